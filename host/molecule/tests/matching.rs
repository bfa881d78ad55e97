//! Matching and symmetry.

mod common;

use afirhost_molecule::Match;
use afirhost_sdk::units::angstrom;
use common::*;
use nalgebra::Rotation3;
use proptest::prelude::*;

fn matches(a: &Geometry, b: &Geometry, tolerance: f64) -> Option<Match> {
    a.conformation()
        .matches(&b.conformation(), angstrom(tolerance))
}

/// Asserts that a match keeps elements, and distances to within twice the tolerance.
fn assert_matches(a: &Geometry, b: &Geometry, tolerance: f64) -> Match {
    let found = matches(a, b, tolerance).unwrap_or_else(|| panic!("no match for {}", a.name));
    for (j, &image) in found.permutation.iter().enumerate() {
        assert_eq!(a.numbers[j], b.numbers[image]);
        for (i, &other) in found.permutation[..j].iter().enumerate() {
            let change =
                (a.point(i) - a.point(j)).norm() - (b.point(other) - b.point(image)).norm();
            assert!(other != image && change.abs() <= 2.0 * tolerance);
        }
    }
    found
}

/// Ethane with one methyl group turned from the staggered form.
fn ethane(degrees: f64) -> Geometry {
    let methyl = |side: f64, turn| {
        atoms(&[(6, [0.0, 0.0, 0.765 * side])]) + ring(1, 3, 1.02, 1.16 * side, turn)
    };
    methyl(1.0, 0.0) + methyl(-1.0, 0.5 + degrees / 120.0)
}

#[test]
fn a_rotor_matches_after_a_third_of_a_turn_but_not_halfway() {
    assert!(assert_matches(&ethane(0.0), &ethane(120.0), 0.3).rms < 1e-9);
    assert_eq!(matches(&ethane(0.0), &ethane(60.0), 0.3), None);
}

#[test]
fn the_tolerance_bounds_the_least_possible_largest_displacement() {
    // Moving one atom of a row by 0.6 Å along it can be shared out as 0.3 Å each way. A
    // least-squares fit leaves 0.48 Å on that atom.
    let row = |last: f64| -> Geometry {
        [0.0, 4.0, 8.0, 12.0, last]
            .into_iter()
            .map(|x| (18, Vector::x() * x))
            .collect()
    };
    let found = assert_matches(&row(17.0), &row(17.6), 0.31);
    assert!((found.rms - angstrom(0.24)).abs() < 1e-9);
    assert_eq!(matches(&row(17.0), &row(17.6), 0.29), None);
}

#[test]
fn different_species_and_stereoisomers_never_match() {
    for (a, b) in [
        ("C/C=C/C", "C/C=C\\C"),
        ("reactants", "products"),
        ("H2", "CH4"),
    ] {
        assert_eq!(matches(&named(a), &named(b), 10.0), None);
    }
}

#[test]
fn conformers_do_not_match() {
    assert_eq!(
        matches(&named("products"), &named("products, other conformer"), 0.3),
        None
    );
}

#[test]
fn only_a_chiral_geometry_needs_the_mirror() {
    let mirrored = |geometry: Geometry| {
        assert_matches(&geometry, &geometry.moved(|_, point| -point), 0.05).mirrored
    };
    assert!(mirrored(ethane(30.0)));
    assert!(!mirrored(ethane(0.0)));
    assert!(!mirrored(named("H2O")));
}

/// Each geometry with its textbook symmetry number, chirality and count of distinct permutations.
fn point_groups() -> Vec<(Geometry, (u32, bool, usize))> {
    let benzene = ring(6, 6, 1.39, 0.0, 0.0) + ring(1, 6, 2.48, 0.0, 0.0);
    let hexafluoride = ring(9, 4, 1.56, 0.0, 0.0)
        + atoms(&[
            (16, [0.0; 3]),
            (9, [0.0, 0.0, 1.56]),
            (9, [0.0, 0.0, -1.56]),
        ]);
    vec![
        (named("Cl"), (1, false, 1)),
        (named("H2"), (2, false, 2)),
        (named("HCN"), (1, false, 1)),
        (named("CO2"), (2, false, 2)),
        (named("H2O"), (2, false, 2)),
        (named("water dimer"), (1, false, 2)),
        (named("CH3"), (6, false, 6)),
        (named("CH4"), (12, false, 24)),
        (named("diborane"), (4, false, 8)),
        (named("ferrocene"), (10, false, 20)),
        (named("agostic ethyl hydride"), (1, true, 1)),
        (ethane(0.0), (6, false, 12)),
        (ethane(30.0), (6, true, 6)),
        (benzene, (12, false, 12)),
        (hexafluoride, (24, false, 48)),
        (buckminsterfullerene(), (60, false, 120)),
    ]
}

proptest! {
    #![proptest_config(seeded(8))]

    #[test]
    fn symmetry_numbers_are_the_textbook_ones(disguise in disguise(), noise in prop::sample::select(&[0.0, 0.02][..])) {
        for (geometry, expected) in point_groups() {
            let symmetry = disguise.apply(&geometry, noise).conformation().symmetry();
            let found = (symmetry.rotations, symmetry.chiral, symmetry.permutations.len());
            prop_assert_eq!(found, expected, "{}", geometry.species().structure);
        }
    }

    #[test]
    fn a_disguised_geometry_matches_at_the_size_of_its_noise(disguise in disguise()) {
        for geometry in stored().iter().chain(&[buckminsterfullerene()]) {
            assert_matches(geometry, &disguise.apply(geometry, 0.01), 0.0105);
        }
    }

    #[test]
    fn clusters_match_when_each_molecule_has_moved(disguise in disguise()) {
        for name in ["H2", "H2O", "CH4"] {
            let molecule = named(name);
            let size = molecule.numbers.len();
            let place = |k: usize| {
                let site = Vector::new((k % 4) as f64, (k / 4 % 4) as f64, (k / 16) as f64) * 5.0;
                molecule.moved(|_, point| Rotation3::new(disguise.noise(100 + k, 2.0)) * point + site)
            };
            let cluster = (0..64).map(place).reduce(|a, b| a + b).unwrap();
            let jostled = cluster.moved(|atom, point| point + disguise.noise(atom / size, 0.47));
            assert_matches(&cluster, &disguise.apply(&jostled, 0.01), 0.5);
        }
    }
}
