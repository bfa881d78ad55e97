//! Forces that the user names.

use crate::*;

/// Searches bromomethane (C1, Br2, H3-5) and chloride (6) with these lines under `[search]`.
fn search(lines: &str) -> Value {
    let folder = Folder::with_example("sn2");
    let system = "system.geometry = ['bromomethane.xyz', 'chloride.xyz']";
    folder.write("c.toml", &format!("{system}\n[search]\n{lines}"));
    folder.search("--config c.toml", "run")
}

const SUBSTITUTION: &str = "
    [search.fragments]
    methyl = [1, '3-5']
    [[search.forces]]
    terms = [{ push = [1, 'Cl'] }, { pull = ['methyl', 2], gamma = 100 }]";

#[test]
fn a_force_is_one_path_in_each_orientation() {
    let summary = search(&format!(
        "automatic = false\norientations = 3{SUBSTITUTION}"
    ));
    assert_eq!(summary["paths"], 3);
    assert_eq!(summary["ending"], "exhausted");
    assert_eq!(structures(&summary), ["CBr.[Cl]", "CCl.[Br]"]);
}

#[test]
fn the_automatic_search_goes_on_after_the_forces() {
    let summary = search(&format!("max_paths = 10\norientations = 3{SUBSTITUTION}"));
    assert_eq!(summary["paths"], 10);
}

#[test]
fn a_force_has_its_own_gamma() {
    let with = |gamma: u32| {
        let force = format!("forces = [{{ push = [1, 6], gamma = {gamma} }}]");
        structures(&search(&format!(
            "automatic = false\norientations = 4\n{force}"
        )))
        .len()
    };
    assert_eq!((with(2), with(300)), (1, 2));
}

/// Neither bond of cyclobutane forms without the other.
#[test]
fn the_terms_of_a_force_act_at_once() {
    let folder = Folder::with_example("diels_alder");
    folder.write(
        "c.toml",
        "system.geometry = ['ethylene.xyz', 'ethylene.xyz']
         [search]
         automatic = false
         forces = [{ terms = [{ push = [1, 7] }, { push = [2, 8] }], gamma = 600 }]
         [kinetics]
         saddles = false",
    );
    assert!(structures(&folder.search("--config c.toml", "run")).contains(&"C1CCC1"));
}
