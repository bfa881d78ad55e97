use serde_json::json;

use super::*;

const FORMALDEHYDE: &str = "4\n\nC 0 0 0\nO 1.2 0 0\nH -0.58 0.94 0\nH -0.58 -0.94 0\n";
const CIS_CARBENE: &str = "4\n\nC 0 0 0\nO 1.3 0 0\nH -0.3 1.08 0\nH 1.7 0.88 0\n";

#[test]
fn finds_the_saddle_between_linear_ends_that_face_any_way() {
    let route = &with_ends(HCN, HNC).json("path a.xyz b.xyz")[0];
    assert_near(&route["energy"], HCN_SADDLE, CLOSE);
    assert_eq!(route["converged"], true);
    assert!((20..200).contains(&route["gradients"].as_u64().unwrap()));
    let [step] = list(route, "steps") else {
        panic!("{route}")
    };
    assert_eq!(step["evidence"], "saddle");
    assert_near(&step["barrier"], HCN_SADDLE + 5.504_066_227, CLOSE);
    assert_near(&step["reverse_barrier"], HCN_SADDLE + 5.472_159_893, CLOSE);
}

#[test]
fn finds_an_intermediate_and_both_its_saddles() {
    let folder = with_ends(FORMALDEHYDE, CIS_CARBENE);
    let route = &folder.json("path a.xyz b.xyz --attempts 8 --out route.xyz")[0];
    let [shift, twist] = [-7.029_080_777, -7.052_045_345];
    assert_near(&route["energy"], shift, CLOSE);
    let expected = [-7.175_648_096, shift, -7.093_177_697, twist, -7.096_182_440];
    let written = folder.json("eval route.xyz");
    assert_eq!(written.len(), expected.len());
    for (index, energy) in expected.into_iter().enumerate() {
        assert_near(&written[index]["energy"], energy, CLOSE);
        assert_near(
            &route[["minima", "steps"][index % 2]][index / 2]["energy"],
            energy,
            CLOSE,
        );
    }
}

#[test]
fn prints_the_steps_in_kj_per_mol() {
    let text = with_ends(HCN, HNC).stdout("path a.xyz b.xyz");
    let rows: Vec<Vec<&str>> = text
        .lines()
        .map(|it| it.split_whitespace().collect())
        .collect();
    assert_eq!(rows[2], ["start", "0.0", "C#N"], "{text}");
    assert_eq!(rows[3], ["step", "1", "306.4", "306.4", "222.6", "saddle"]);
    assert_eq!(rows[4][..2], ["end", "83.8"]);
}

#[test]
fn an_inversion_is_a_route_although_its_ends_are_alike() {
    let ammonia =
        |height| format!("4\n\nN 0 0 {height}\nH 0.94 0 0\nH -0.47 0.82 0\nH -0.47 -0.82 0\n");
    let route = &with_ends(&ammonia(0.37), &ammonia(-0.37)).json("path a.xyz b.xyz")[0];
    assert_near(&route["energy"], -4.416_506_825, CLOSE);
    assert_eq!(route["steps"][0]["evidence"], "saddle");
    assert_eq!(route["steps"][0]["reaction"], false);
}

#[test]
fn frozen_atoms_stay_at_their_places_in_the_start() {
    let stretched = [HCN.replace("1.14", "1.25"), HNC.replace(".16", ".25")];
    let route = &with_ends(&stretched[0], &stretched[1]).json("path a.xyz b.xyz --freeze 2,3")[0];
    // Where SciPy's root finder makes the force on the hydrogen vanish.
    assert_near(&route["energy"], -5.383_772_410, CLOSE);
    for structure in list(route, "minima").iter().chain(list(route, "steps")) {
        let positions = &structure["positions_angstrom"];
        assert_eq!(positions[1], json!([0.0, 0.0, 0.0]));
        for (axis, place) in [1.25, 0.0, 0.0].into_iter().enumerate() {
            assert_near(&positions[2][axis], place, 1e-12);
        }
    }
}

#[test]
fn an_exhausted_budget_gives_an_upper_bound_and_says_so() {
    let output = with_ends(HCN, HNC).run("path a.xyz b.xyz --max-gradients 1 --json", 1);
    let route = &json_lines(&output)[0];
    assert_eq!(route["converged"], false);
    assert_eq!(route["steps"][0]["evidence"], "path_top");
    assert!(String::from_utf8_lossy(&output.stderr).contains("--max-gradients"));
}

#[test]
fn all_points_make_an_unbroken_film() {
    let folder = with_ends(FORMALDEHYDE, CIS_CARBENE);
    folder.stdout("path a.xyz b.xyz --out film.xyz --all-points");
    let text = std::fs::read_to_string(folder.path("film.xyz")).unwrap();
    let lines: Vec<&str> = text.lines().collect();
    let coordinates = |frame: &[&str]| -> Vec<f64> {
        let words = frame[2..]
            .iter()
            .flat_map(|line| line.split_whitespace().skip(1).take(3));
        words.map(|word| word.parse().unwrap()).collect()
    };
    let frames: Vec<_> = lines.chunks(6).map(coordinates).collect();
    assert!(frames.len() > 15);
    for pair in frames.windows(2) {
        assert!(
            pair[0]
                .iter()
                .zip(&pair[1])
                .all(|(a, b)| (a - b).abs() < 0.6)
        );
    }
}
