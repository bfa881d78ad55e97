//! Saddles in the main job, tunnelling, and `afirhost refine`.

use afirhost_sdk::units::{BOLTZMANN, KJ_MOL_PER_HARTREE, WAVENUMBERS_PER_HARTREE};

use crate::*;

const HCN: &str = "3\n\nH -1.06 0 0\nC 0 0 0\nN 1.14 0 0\n";
/// Hot enough for a slow isomerisation.
const HOT: &str = "--config c.toml --set search.gamma=600 --set kinetics.temperatures=[900] --set kinetics.time=1e-3";
/// GFN2 with its electrons at 6000 K is a second level that is cheap and clearly different.
const REFINE: &str = "refine run --calculator hot --set plugins.hot.use=gfn2 --set plugins.hot.electronic_temperature=6000";

fn hnc(summary: &Value) -> &Value {
    species(summary, "[C-]#[NH+]")
}

/// The saddle's energy is that of tblite 0.8.0 and Sella 2.6.
#[test]
fn the_step_that_decides_a_yield_becomes_a_first_order_saddle() {
    let folder = Folder::with_geometry(HCN);
    let hotter = format!("{HOT} --set kinetics.temperatures=[4000]");
    let summary = folder.search(&hotter, "run");
    assert_eq!(hnc(&summary)["verified_shares"][0], 1.0);
    let edge = &folder.network("run")["edges"][0];
    assert_eq!(edge["evidence"], "saddle");
    assert_near(&edge["energy"], -5.387_373_5, 1e-5);
    let signs: Vec<_> = list(&edge["wavenumbers"])
        .iter()
        .map(|it| number(it) > 0.0)
        .collect();
    assert_eq!(signs, [false, true, true]);

    for (setting, caution) in [
        ("saddles=false", "not verified as saddles"),
        ("max_refinements=1", "max_refinements"),
    ] {
        assert!(!summary["doubts"].to_string().contains(caution));
        let rough = folder.search(&format!("{hotter} --set kinetics.{setting}"), "run");
        assert_says(&rough["doubts"].to_string(), caution);
        assert_eq!(hnc(&rough)["verified_shares"][0], 0.0);
        assert_eq!(folder.network("run")["edges"][0]["evidence"], "path_top");
    }
}

#[test]
fn tunnelling_speeds_a_slow_step_by_wigners_factor() {
    let folder = Folder::with_geometry(HCN);
    let classical = folder.search(HOT, "run");
    let quantum = folder.search(&format!("{HOT} --set kinetics.tunnelling=wigner"), "run");
    let wavenumber = number(&folder.network("run")["edges"][0]["wavenumbers"][0]);
    let kappa = 1.0 + (wavenumber / WAVENUMBERS_PER_HARTREE / (BOLTZMANN * 900.0)).powi(2) / 24.0;
    let ratio = number(&hnc(&quantum)["yields"][0]) / number(&hnc(&classical)["yields"][0]);
    assert!(
        kappa > 1.1 && (ratio / kappa - 1.0).abs() < 0.02,
        "{ratio} against {kappa}"
    );
}

#[test]
fn a_second_level_moves_each_energy_by_what_its_calculator_gives_and_keeps_the_first() {
    let folder = Folder::with_geometry(HCN);
    let first = folder.search(HOT, "run");
    assert_says(&folder.stdout(REFINE), "single points for 3 structures");
    let second = folder.summary("run");
    assert_eq!(hnc(&second)["first_level_yields"], hnc(&first)["yields"]);
    let unrefined = folder
        .json("status run --set kinetics.second_level=false")
        .remove(0);
    assert_eq!(unrefined["species"], first["species"]);

    folder.run("export run --format extxyz --out all.xyz", 0);
    let evaluated = folder.json("eval all.xyz --set plugins.gfn2.electronic_temperature=6000");
    let network = folder.network("run");
    let structures = list(&network["eqs"]).iter().chain(list(&network["edges"]));
    let shifts: Vec<_> = (structures.zip(&evaluated))
        .map(|(structure, evaluated)| {
            assert_near(
                &structure["second_level"]["energy"],
                number(&evaluated["energy"]),
                1e-6,
            );
            (number(&evaluated["energy"]) - number(&structure["energy"])) * KJ_MOL_PER_HARTREE
        })
        .collect();
    assert!((shifts[2] - shifts[0]).abs() > 1.0);
    let barrier = |summary| &hnc(summary)["route"]["highest_barrier_kj_mol"];
    assert_near(
        barrier(&second),
        number(barrier(&first)) + shifts[2] - shifts[0],
        0.01,
    );
}

#[test]
fn a_second_level_keeps_to_its_budget_and_never_repeats_a_calculation() {
    let folder = Folder::with_geometry(HCN);
    let gradients = count(&folder.search(HOT, "run")["gradients"]);
    let partial = folder.json(&format!("{REFINE} --budget 2")).remove(0);
    assert_eq!(count(&partial["gradients"]), gradients + 2);
    assert_says(&partial["doubts"].to_string(), "--budget");
    assert_eq!(hnc(&partial)["route"]["barrier_estimated"], true);
    for _ in 0..2 {
        assert_eq!(count(&folder.json(REFINE)[0]["gradients"]), gradients + 3);
    }

    let single_points = folder.network("run");
    folder.run(&format!("{REFINE} --reoptimise"), 0);
    let [before, after] =
        [&single_points, &folder.network("run")].map(|it| it["edges"][0]["second_level"].clone());
    assert_ne!(before["positions_angstrom"], after["positions_angstrom"]);
    assert_says(after["method"].as_str().unwrap(), "optimisations");
}

#[test]
fn refine_needs_a_run_and_a_calculator() {
    let folder = Folder::with_geometry(HCN);
    assert_says(&folder.error(REFINE), "no run");
    folder.search(HOT, "run");
    assert_says(&folder.error("refine run"), "--calculator");
}
