//! Frozen atoms stay where their file has them.

use crate::*;

/// Checks atoms 1 and 2 against `file` in every EQ, top and path, and that atom 3 does move.
fn assert_first_two_stay(folder: &Folder, arguments: &str, file: &str) {
    folder.search(&format!("{arguments} --set system.frozen_atoms=1-2"), "run");
    let text = std::fs::read_to_string(folder.path(file)).unwrap();
    let drawn = text
        .lines()
        .skip(2)
        .take(2)
        .flat_map(|line| line.split_whitespace().skip(1));
    let drawn: Vec<f64> = drawn.map(|it| it.parse().unwrap()).collect();
    let network = folder.network("run");
    let (eqs, edges) = (list(&network["eqs"]), list(&network["edges"]));
    let frames = folder.json("export run --paths");
    assert!(!edges.is_empty() && !frames.is_empty());
    for structure in eqs.iter().chain(edges).chain(&frames) {
        for (index, &expected) in drawn.iter().enumerate() {
            assert_near(
                &structure["positions_angstrom"][index / 3][index % 3],
                expected,
                1e-9,
            );
        }
    }
    assert_ne!(
        eqs[0]["positions_angstrom"][2],
        eqs[1]["positions_angstrom"][2]
    );
}

#[test]
fn in_one_molecule() {
    let folder = Folder::with_example("formaldehyde");
    let search = "--config formaldehyde.toml --set search.max_paths=30";
    assert_first_two_stay(&folder, search, "formaldehyde.xyz");
}

#[test]
fn in_the_smaller_of_two_molecules_that_are_turned() {
    let folder = Folder::with_example("diels_alder");
    folder.write(
        "c.toml",
        "system.geometry = ['water.xyz', 'ethylene.xyz']\nsearch.max_paths = 20",
    );
    assert_first_two_stay(&folder, "--config c.toml", "water.xyz");
}

/// Of the three pairs of water only O-H3 and H2-H3 are left, each to push and to pull.
#[test]
fn no_path_is_spent_on_two_frozen_atoms() {
    let folder = Folder::new();
    folder.write(
        "c.toml",
        "system = { geometry = 'water.xyz', frozen_atoms = [1, 2] }\nsearch.gamma = 20",
    );
    let summary = folder.search("--config c.toml", "run");
    assert_eq!(summary["ending"], "exhausted");
    assert_eq!(summary["paths"], 4);
}
