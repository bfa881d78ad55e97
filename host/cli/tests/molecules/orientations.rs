//! Several files, in several orientations.

use std::collections::BTreeSet;

use crate::*;

const SEARCH: &str = "--config c.toml";

/// Water, butadiene and ethylene, which form many complexes, with these lines under `[search]`.
fn three_molecules(lines: &str) -> Folder {
    let folder = Folder::with_example("diels_alder");
    let system = "system.geometry = ['water.xyz', 'butadiene.xyz', 'ethylene.xyz']";
    let kinetics = "kinetics = { hessians = false, saddles = false }";
    folder.write(
        "c.toml",
        &format!("{system}\n{kinetics}\n[search]\n{lines}"),
    );
    folder
}

#[test]
fn each_further_orientation_is_a_path_that_joins_eq_0() {
    let folder = three_molecules("automatic = false");
    assert_eq!(folder.search(SEARCH, "run")["paths"], 7);
    let network = folder.network("run");
    let mut reached = BTreeSet::from([0]);
    for edge in list(&network["edges"]) {
        let ends = ["from", "to"].map(|end| edge[end].as_u64().unwrap());
        assert!(ends.iter().any(|end| reached.contains(end)));
        reached.extend(ends);
    }
    assert!(reached.len() > 2);
    assert_eq!(reached.len(), list(&network["eqs"]).len());
}

#[test]
fn threads_and_extension_change_nothing_but_the_seed_does() {
    let folder = three_molecules(
        "window = 3\norientations = 3\nforces = [{ push = [1, 4] }, { pull = [1, 2] }]",
    );
    let found = |paths: u32, flags: &str, run: &str| {
        folder.search(
            &format!("{SEARCH} --set search.max_paths={paths} {flags}"),
            run,
        );
        folder.network(run)
    };
    let direct = found(10, "--threads 1", "direct");
    found(1, "--threads 2", "extended");
    found(4, "--threads 2", "extended");
    assert_eq!(found(10, "--threads 2", "extended"), direct);
    assert_ne!(
        found(1, "--set search.seed=2", "other")["eqs"][0],
        direct["eqs"][0]
    );
}

#[test]
fn a_run_refuses_other_openings() {
    let folder = three_molecules("max_paths = 1");
    folder.search(SEARCH, "run");
    for (key, value) in [
        ("orientations", "2"),
        ("automatic", "false"),
        ("forces", "{push=[1,4]}"),
    ] {
        let message = folder.error(&format!("{SEARCH} --out run --set search.{key}={value}"));
        assert!(message.contains(&format!("`{key}`")), "{message}");
    }
}

#[test]
fn the_user_is_told_of_a_reaction_while_the_input_is_minimised() {
    let folder = Folder::new();
    folder.write("h.xyz", "1\nmultiplicity=2\nH 0 0 0\n");
    folder.write(
        "c.toml",
        "system = { geometry = ['h.xyz', 'h.xyz'], multiplicity = 1 }",
    );
    let notes = String::from_utf8(folder.run(SEARCH, 0).stderr).unwrap();
    assert!(
        notes.contains("minimising the input formed H1-H2"),
        "{notes}"
    );
}
