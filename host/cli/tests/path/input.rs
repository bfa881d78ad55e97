use super::*;

#[test]
fn one_file_may_hold_both_ends_of_several_reactions() {
    let folder = Folder::new();
    folder.write("two.xyz", &[HCN, HNC].concat());
    assert_near(&folder.json("path two.xyz")[0]["energy"], HCN_SADDLE, CLOSE);

    let roles = ["product", "ts", "reactant", "reactant", "product"];
    let frames = [HCN, HCN, HNC, HCN, HNC].into_iter().zip(roles);
    let text: String = frames
        .map(|(frame, role)| marked(frame, &format!("role={role}")))
        .collect();
    folder.write("roles.xyz", &text);
    let routes = folder.json("path roles.xyz");
    assert_eq!(routes.len(), 2);
    assert_eq!(routes[0]["minima"][1]["structure"], "C#N");
    assert_eq!(routes[1]["minima"][0]["structure"], "C#N");
}

#[test]
fn ends_that_cannot_be_joined_are_refused_with_the_cause() {
    let cases = [
        (
            "3\n\nH 2.16 0 0\nN 1.16 0 0\nC 0 0 0\n",
            "",
            "atom 2 is N in the end, and C in the start",
        ),
        (
            "2\n\nH 0 0 0\nH 0.74 0 0\n",
            "",
            "the end has 2 atoms, and the start has 3",
        ),
        (
            &marked(HNC, "charge=1 multiplicity=2"),
            "",
            "the end has charge 1",
        ),
        (
            &HNC.replace(".16", ".5"),
            " --freeze 2,3",
            "is frozen, but lies elsewhere",
        ),
        (&HNC.repeat(3), "", "3 frames, and none is marked"),
        (
            &marked(HNC, "role=reactant").repeat(2),
            "",
            "1 reactant and 0 products",
        ),
        (
            &HCN.replace("1.06", "1.1"),
            "",
            "both ends relax to the same minimum",
        ),
    ];
    for (end, flags, cause) in cases {
        let message = with_ends(HCN, end).error(&format!("path a.xyz b.xyz{flags}"));
        assert!(message.contains(cause), "{message}");
    }
    assert!(
        with_ends(HCN, HNC)
            .error("path a.xyz")
            .contains("a path needs two")
    );
}

#[test]
fn no_file_is_overwritten_unasked_and_no_input_at_all() {
    let folder = with_ends(HCN, HNC);
    assert!(
        folder
            .error("path a.xyz b.xyz --out water.xyz")
            .contains("--force")
    );
    assert!(
        folder
            .error("path a.xyz b.xyz --out b.xyz --force")
            .contains("input")
    );
    let read = |name| std::fs::read_to_string(folder.path(name)).unwrap();
    assert_eq!([read("water.xyz"), read("b.xyz")], [WATER, HNC]);
    folder.stdout("path a.xyz b.xyz --out water.xyz --force");
    assert!(read("water.xyz").contains("kind=saddle"));
}
