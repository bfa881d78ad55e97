//! Baker's test sets, against the gradients that Sella 2.6 needs for them.

use std::path::PathBuf;

use super::*;

/// Sella's gradients and energy for one case.
struct Case {
    gradients: u64,
    energy: f64,
}

/// A folder with the set as `set.xyz`, and its cases.
fn set(name: &str) -> (Folder, Vec<Case>) {
    let data =
        std::env::var_os("AFIRHOST_REFERENCE_DATA").expect("AFIRHOST_REFERENCE_DATA is not set");
    let read = |file: &str| {
        std::fs::read_to_string(PathBuf::from(&data).join("reactions").join(file)).unwrap()
    };
    let folder = Folder::new();
    folder.write("set.xyz", &read(&format!("ts/gpl/{name}.extxyz")));
    let table = read("sella_baker.csv");
    let rows = table
        .lines()
        .map(|line| line.split(',').collect::<Vec<_>>());
    let cases = rows.filter(|row| row[0] == name).map(|row| Case {
        gradients: row[2].parse().unwrap(),
        energy: row[3].parse().unwrap(),
    });
    (folder, cases.collect())
}

fn assert_no_more_gradients(results: &[Value], cases: &[Case]) {
    assert_eq!(results.len(), cases.len());
    let ours: u64 = results
        .iter()
        .map(|it| it["gradients"].as_u64().unwrap())
        .sum();
    let sellas: u64 = cases.iter().map(|it| it.gradients).sum();
    println!(
        "{ours} gradients for {} cases; Sella takes {sellas}",
        cases.len()
    );
    assert!(ours <= sellas);
}

#[test]
#[ignore = "needs AFIRHOST_REFERENCE_DATA"]
fn every_guess_gives_a_first_order_saddle() {
    let (folder, cases) = set("baker_chan_ts");
    assert_no_more_gradients(&folder.json("ts set.xyz --out saddles.xyz"), &cases);
    for (number, result) in (1..).zip(folder.json("freq saddles.xyz")) {
        assert_eq!(result["imaginary_modes"], 1, "case {number}");
    }
}

#[test]
#[ignore = "needs AFIRHOST_REFERENCE_DATA"]
fn every_start_gives_sellas_minimum() {
    let (folder, cases) = set("baker_minima");
    let results = folder.json("opt set.xyz");
    assert_no_more_gradients(&results, &cases);
    for (result, case) in results.iter().zip(&cases) {
        assert_near(&result["energy"], case.energy, 2e-5);
    }
}
