use afirhost_sdk::ErrorKind;

use crate::*;

fn assert_fails(outcome: Result<Evaluation>, kind: ErrorKind, words: &str) {
    let error = outcome.unwrap_err();
    assert_eq!(error.kind, kind, "{error}");
    assert!(error.message.contains(words), "{error}");
}

#[test]
fn impossible_charges_and_multiplicities_are_refused() {
    for (charge, multiplicity, words) in [
        (0, 2, "8 valence electrons"),
        (1, 1, "must be 2, 4, 6"),
        (0, 0, "must be 1, 3, 5"),
        (0, 7, "lower the multiplicity"),
        (0, u32::MAX, "lower the multiplicity"),
        (10, 1, "change the charge"),
        (i32::MIN, 1, "change the charge"),
    ] {
        let case = Case {
            charge,
            multiplicity,
            ..reference("water")
        };
        assert_fails(
            case.evaluate(&mut potential(Accuracy::Default)),
            ErrorKind::RefuseSystem,
            words,
        );
    }
}

#[test]
fn unknown_elements_and_wrong_lengths_are_refused() {
    let cases: [(&[u8], &[f64], &str); 4] = [
        (&[92], &[0.0; 3], "no parameters for U"),
        (&[0], &[0.0; 3], "atomic number 0"),
        (&[], &[], "at least one atom"),
        (&[2], &[0.0; 2], "3 coordinates"),
    ];
    for (atomic_numbers, positions, words) in cases {
        let request = Request {
            atomic_numbers,
            positions,
            charge: 0,
            multiplicity: 1,
            precision: Precision::Normal,
        };
        assert_fails(
            potential(Accuracy::Default).evaluate(&request),
            ErrorKind::RefuseSystem,
            words,
        );
    }
}

#[test]
fn a_bad_geometry_costs_that_call_alone() {
    let (water, mut gfn2) = (reference("water"), potential(Accuracy::Default));
    let mut coincident = water.positions();
    coincident.copy_within(0..3, 6);
    let geometries = [
        (vec![f64::NAN; 9], "NaN"),
        (vec![f64::INFINITY; 9], "inf"),
        (vec![1e200; 9], "1e200"),
        (coincident, "atoms 1 and 3 coincide"),
    ];
    for (positions, words) in geometries {
        assert_fails(
            water.evaluate_at(&mut gfn2, &positions, Precision::Normal),
            ErrorKind::DropPath,
            words,
        );
        water.check(&mut gfn2, Accuracy::Default);
    }
}

#[test]
fn crushed_and_exploded_molecules_give_a_number_or_an_error() {
    for name in ["sicl4", "element-Pt", "benzene"] {
        let (case, mut gfn2) = (reference(name), potential(Accuracy::Default));
        for scale in [0.6, 0.3, 0.1, 0.03, 3.0, 1e3] {
            let positions: Vec<f64> = case.positions().iter().map(|x| scale * x).collect();
            match case.evaluate_at(&mut gfn2, &positions, Precision::Normal) {
                Ok(found) => assert!(found.energy.is_finite()),
                Err(error) => assert_eq!(error.kind, ErrorKind::DropPath),
            }
            case.check(&mut gfn2, Accuracy::Default);
        }
    }
}

#[test]
fn a_bare_proton_and_a_full_basis_are_valid() {
    for charge in [1, -1] {
        let ion = Case {
            charge,
            multiplicity: 1,
            ..reference("hydrogen-atom")
        };
        let found = ion.evaluate(&mut potential(Accuracy::Default)).unwrap();
        assert!((found.charges.unwrap()[0] - f64::from(charge)).abs() < 1e-9);
    }
}

#[test]
fn an_unconverged_scf_is_an_error() {
    let mut gfn2 = Gfn2::new(Settings {
        max_iterations: 1,
        ..Settings::default()
    });
    assert_fails(
        reference("wilkinson-0").evaluate(&mut gfn2),
        ErrorKind::DropPath,
        "did not converge",
    );
}

#[test]
fn settings_are_checked() {
    let read = |text: &str| serde_json::from_str::<Settings>(text);
    assert_eq!(read("{}").unwrap(), Settings::default());
    assert_eq!(
        read(r#"{"accuracy": "tight"}"#).unwrap().accuracy,
        Accuracy::Tight
    );
    assert!(read(r#"{"accuracy": "loose"}"#).is_err());
    assert!(read(r#"{"acuracy": "tight"}"#).is_err());
    for key in ["electronic_temperature", "max_iterations"] {
        let mut gfn2 = Gfn2::new(read(&format!(r#"{{"{key}": 0}}"#)).unwrap());
        assert_fails(
            reference("water").evaluate(&mut gfn2),
            ErrorKind::StopRun,
            key,
        );
    }
}
