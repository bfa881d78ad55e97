//! Expected values are from ASE 3.30's `Vibrations`, `IdealGasThermo` and `HarmonicThermo`, with
//! the masses of the commonest isotopes.

use afirhost_molecule::{SoftModes, Thermochemistry, Vibrations, anchored_free_energy_correction};
use afirhost_optimize::vector::{distance, largest_shift};
use afirhost_sdk::units::KJ_MOL_PER_HARTREE;

use super::*;

/// With C2v symmetry, which GFN2 makes a saddle for the turning of the methyl groups.
const ACETONE: &str = "10\n
O 0 0 1.405155
C 0 0 0.201689
C 0 1.268213 -0.616181
C 0 -1.268213 -0.616181
H 0 2.136587 0.036904
H 0 -2.136587 0.036904
H -0.880105 1.294791 -1.254826
H 0.880105 1.294791 -1.254826
H 0.880105 -1.294791 -1.254826
H -0.880105 -1.294791 -1.254826
";

fn acetone(flags: &str) -> Value {
    let folder = Folder::new();
    folder.write("acetone.xyz", ACETONE);
    folder.json(&format!("freq acetone.xyz {flags}")).remove(0)
}

#[track_caller]
fn assert_wavenumbers(result: &Value, expected: &[f64]) {
    assert_eq!(numbers(&result["wavenumbers"]).len(), expected.len());
    for (mode, &expected) in expected.iter().enumerate() {
        assert_near(&result["wavenumbers"][mode], expected, 1.0);
    }
}

#[test]
fn modes_and_thermochemistry_match_ase() {
    let result = acetone("--temperature 25C");
    assert_wavenumbers(
        &result,
        &[
            -62.6, 113.5, 378.8, 490.5, 519.8, 844.7, 872.8, 923.4, 1061.4, 1069.1, 1199.8, 1365.6,
            1375.0, 1446.4, 1456.1, 1458.9, 1468.8, 1784.7, 3026.6, 3031.5, 3031.7, 3038.0, 3059.6,
            3060.5,
        ],
    );
    assert_eq!(result["symmetry_number"], 2);
    assert_eq!(result["gradients"], 62);
    assert_near(&result["zero_point_energy"], 0.082_189_97, 1e-5);
    let compressed = acetone("--temperature 300,400 --pressure 24.46");
    for (row, [enthalpy, entropy, free_energy]) in [
        (
            &result["thermochemistry"][0],
            [-13.446_401_6, 1.069_537e-4, -13.478_289_9],
        ),
        (
            &compressed["thermochemistry"][1],
            [-13.443_303_0, 1.057_197e-4, -13.485_590_9],
        ),
    ] {
        assert_near(&row["enthalpy"], enthalpy, 1e-5);
        assert_near(&row["entropy"], entropy, 3e-8);
        assert_near(&row["free_energy"], free_energy, 1e-5);
    }
}

#[test]
fn grimmes_entropy_matches_goodvibes() {
    let entropy = |rule| {
        let result = acetone(&format!("--quasi-harmonic {rule}"));
        result["thermochemistry"][0]["entropy"].as_f64().unwrap() * KJ_MOL_PER_HARTREE * 1e3
    };
    // In J/mol/K, from GoodVibes' calc_rrho_entropy, calc_freerot_entropy and calc_damp.
    assert_near(&(entropy("grimme") - entropy("none")).into(), -0.7335, 0.01);
}

#[test]
fn the_floor_counts_soft_modes_as_50_wavenumbers() {
    let vibrations = Vibrations {
        wavenumbers: vec![3.0, 41.0, 120.0],
    };
    for free_energy in [
        Thermochemistry::anchored(&vibrations, 1, SoftModes::Floor, 298.15).free_energy(),
        anchored_free_energy_correction(&vibrations, 1, 298.15),
    ] {
        assert_near(&free_energy.into(), -0.003_182_929_9, 1e-8);
    }
}

#[test]
fn frozen_atoms_leave_the_modes_of_the_others() {
    let result = acetone("--freeze H");
    assert_wavenumbers(
        &result,
        &[
            72.9, 284.6, 427.3, 639.5, 711.8, 1022.0, 1044.3, 1071.2, 1078.5, 1126.5, 1220.0,
            1777.8,
        ],
    );
    assert_eq!(result["gradients"], 26);
    assert_near(
        &result["thermochemistry"][0]["free_energy"],
        -13.511_931_3,
        1e-5,
    );
}

#[test]
fn free_motions_are_not_counted_as_modes() {
    let folder = Folder::new();
    folder.write(
        "small.xyz",
        "1\n\nHe 0 0 0\n3\n\nC 0 0 0\nO 0 0 1.144\nO 0 0 -1.144\n",
    );
    let modes = |arguments: &str| -> Vec<usize> {
        let results = folder.json(&format!("freq {arguments}"));
        results
            .iter()
            .map(|it| numbers(&it["wavenumbers"]).len())
            .collect()
    };
    assert_eq!(modes("small.xyz"), [0, 4]);
    assert_eq!(modes("water.xyz --freeze 1"), [3]);
    assert_eq!(modes("water.xyz --freeze 1,2"), [2]);
}

#[test]
fn a_structure_that_is_not_stationary_gets_a_warning() {
    let folder = Folder::new();
    folder.run("opt water.xyz --out minimum.xyz", 0);
    let warns = |file| {
        let output = folder.run(&format!("freq {file}"), 0);
        String::from_utf8_lossy(&output.stderr).contains("not stationary")
    };
    assert!(warns("water.xyz") && !warns("minimum.xyz"));
}

#[test]
fn the_animation_shows_each_mode() {
    let folder = Folder::new();
    folder.run("freq water.xyz --out modes.xyz", 0);
    let frames = frames(&folder, "modes.xyz");
    assert_eq!(frames.len(), 3 * 16);
    let rest = &frames[0].1;
    let stretches = |mode: usize| {
        let (comment, extreme) = &frames[16 * mode + 4];
        assert!(comment.contains(&format!("mode={}", mode + 1)));
        assert!((largest_shift(extreme, rest) - 0.25).abs() < 1e-6);
        [1, 2].map(|atom| distance(extreme, 0, atom) - distance(rest, 0, atom))
    };
    let [bend, first, second] = [0, 1, 2].map(stretches);
    assert!(bend.iter().all(|it| it.abs() < 0.06));
    assert!(first.iter().chain(&second).all(|it| it.abs() > 0.2));
    // One stretch is symmetric, and the other is not.
    assert!(first[0] * first[1] * second[0] * second[1] < 0.0);
}
