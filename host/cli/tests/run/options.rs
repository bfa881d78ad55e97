//! The ways of stopping, of searching and of reporting.

use afirhost_sdk::units::KJ_MOL_PER_HARTREE;
use serde_json::json;

use crate::*;

/// The energy of H2 is that of tblite 0.8.0, minimised with ASE's BFGS.
#[test]
fn tiny_systems_run_out_of_moves() {
    let hydrogen = Folder::with_geometry("2\n\nH 0 0 0\nH 0 0 0.74\n");
    let summary = hydrogen.search("--config c.toml", "run");
    assert_eq!(summary["ending"], "exhausted");
    assert_near(&species(&summary, "[H][H]")["energy"], -0.9826862, 1e-5);

    let atom = Folder::with_geometry("1\n\nHe 0 0 0\n");
    for _ in 0..2 {
        let summary = atom.search("--config c.toml", "run");
        assert_eq!(summary["ending"], "exhausted");
        assert_eq!(summary["paths"], 0);
        assert_eq!(species(&summary, "[He]")["yields"], json!([1.0]));
    }
}

#[test]
fn an_early_stop_is_named_and_lifting_it_leads_to_the_direct_network() {
    let folder = Folder::with_example("claisen");
    let search = "--config claisen.toml --set search.max_paths=40 --set kinetics.hessians=false";
    let direct = folder.search(search, "direct");
    assert_eq!(direct["ending"], "max_paths");
    for (limit, ending) in [
        ("max_time=1e-9", "max_time"),
        ("stop_after_fruitless=5", "converged"),
    ] {
        let limited = format!("{search} --set search.{limit}");
        let summary = folder.search(&limited, ending);
        assert_eq!(summary["ending"], ending);
        assert!(count(&summary["paths"]) < count(&direct["paths"]));
        assert_eq!(folder.search(&limited, ending)["paths"], summary["paths"]);
        folder.search(search, ending);
        assert_eq!(folder.findings(ending), folder.findings("direct"));
    }
    assert!(count(&folder.status("converged")["paths"]) >= 5);
}

#[test]
fn each_search_option_takes_effect_and_still_finds_reactions() {
    let folder = Folder::with_example("claisen");
    let search = "--config claisen.toml --set search.max_paths=40 --set search.window=4 \
        --set kinetics.hessians=false";
    folder.search(search, "default");
    let default = folder.findings("default");
    for option in ["navigation=thermal", "scorer=random", "relax_paths=false"] {
        let summary = folder.search(&format!("{search} --set search.{option}"), option);
        assert!(list(&summary["species"]).len() > 1, "{option}");
        assert!(folder.findings(option) != default, "{option}");
    }
}

#[test]
fn without_hessians_energies_stand_in_and_they_can_be_added_later() {
    let folder = Folder::with_carbene();
    let bare = folder.search(&format!("{SEARCH} --set kinetics.hessians=false"), "run");
    assert_eq!(bare["hessians"], 0);
    assert_says(&folder.stdout("status run"), "ΔE");
    let product = species(&bare, "C=O");
    let height = number(&product["energy"]) - number(&bare["species"][0]["energy"]);
    // Pooling n conformers lowers a level by at most RT ln n.
    let pooling = 8.3145e-3 * 300.0 * number(&bare["species"][0]["eqs"]).ln();
    assert_near(
        &product["free_energies_kj_mol"][0],
        height * KJ_MOL_PER_HARTREE,
        pooling + 1e-6,
    );

    assert!(count(&folder.search(SEARCH, "run")["hessians"]) > 0);
    folder.search(SEARCH, "direct");
    assert_eq!(folder.findings("run"), folder.findings("direct"));
}

#[test]
fn the_yield_of_an_imine_splits_into_its_e_and_z_forms() {
    let xyz = "5\n\nC 0 0.62 0\nN 0 -0.62 0\nF 1.1 1.4 0\nH -0.9 1.2 0\nH -0.92 -1.05 0\n";
    let folder = Folder::with_geometry(xyz);
    let search = "--config c.toml --set search.gamma=400 --set search.max_paths=60";
    assert!(folder.search(search, "run")["species"][0]["stereoisomers"].is_null());

    let summary = folder.search(
        &format!("{search} --set kinetics.split_stereoisomers=true"),
        "run",
    );
    let imine = &summary["species"][0];
    let [one, other] = list(&imine["stereoisomers"]) else {
        panic!("two forms are expected in {imine}");
    };
    let total = number(&one["yields"][0]) + number(&other["yields"][0]);
    assert_near(&imine["yields"][0], total, 1e-12);
    let table = folder.stdout("status run");
    for form in [one, other] {
        assert_says(&table, form["structure"].as_str().unwrap());
    }
}

#[test]
fn the_user_is_told_when_minimising_the_input_changes_its_bonds() {
    let apart = "4\ncharge=1\nO 0 0 0\nH 0 0.76 0.6\nH 0 -0.76 0.6\nH 0.3 0 -1.7\n";
    let folder = Folder::with_geometry(apart);
    let output = folder.run("--config c.toml --out run", 0);
    for text in [&output.stderr, &output.stdout] {
        let expected = "formed O1-H4, so the reactants are [OH3+]";
        assert_says(&String::from_utf8_lossy(text), expected);
    }
    let changes = json!({ "formed": ["O1-H4"], "broken": [] });
    assert_eq!(folder.summary("run")["input_bond_changes"], changes);

    let water = Folder::with_geometry(WATER).search("--config c.toml", "run");
    assert!(water["input_bond_changes"].is_null());
}

#[test]
fn kinetics_of_a_run_repeats_its_yields_or_gives_them_for_other_conditions() {
    let folder = Folder::with_carbene();
    let summary = folder.search(
        &format!("{SEARCH} --set kinetics.temperatures=[2000]"),
        "run",
    );
    let yields = list(&summary["species"])
        .iter()
        .map(|it| it["yields"][0].clone());
    let [stored] = folder.json("kinetics run").try_into().unwrap();
    assert_eq!(stored["yields"], yields.collect::<Value>());
    assert_eq!(summary["eqs"], list(&stored["populations"]).len());
    assert!(number(&stored["yields"][0]) < 0.5);

    let [cold, hot] = folder
        .json("kinetics run --temperature 100 --temperature 2000")
        .try_into()
        .unwrap();
    assert_near(&cold["yields"][0], 1.0, 1e-9);
    assert_eq!(hot, stored);
    assert_near(
        &folder.json("kinetics run --time 0")[0]["populations"][0],
        1.0,
        1e-9,
    );
    assert_says(&folder.stdout("kinetics run --time 2e-9"), "after 2e-9 s");
}
