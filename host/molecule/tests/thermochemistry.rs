//! Frequencies and free energies, against ASE on the same GFN2-xTB Hessians.

mod common;

use afirhost_molecule::{Symmetry, Vibrations, free_energy_correction};
use afirhost_sdk::elements::mass;
use afirhost_sdk::units::{
    BOLTZMANN, ELECTRON_MASSES_PER_DALTON, KJ_MOL_PER_HARTREE, WAVENUMBERS_PER_HARTREE,
};
use common::*;
use serde::Deserialize;

#[derive(Deserialize)]
struct Reference {
    #[serde(flatten)]
    geometry: Geometry,
    multiplicity: u32,
    hessian: Vec<f64>,
    wavenumbers: Vec<f64>,
    corrections: Vec<(f64, f64)>,
}

impl Reference {
    fn named(name: &str) -> Self {
        load::<Self>("thermochemistry")
            .into_iter()
            .find(|r| r.geometry.name == name)
            .unwrap()
    }

    fn vibrations(&self, tangent: Option<&[f64]>) -> Vibrations {
        Vibrations::of(
            &self.geometry.numbers,
            &self.geometry.bohr(),
            &self.hessian,
            tangent,
        )
    }
}

/// ASE does not project, and its Hessians are finite differences: 0.05 cm⁻¹ covers both.
fn assert_wavenumbers(found: &Vibrations, expected: &[f64]) {
    assert_eq!(found.wavenumbers.len(), expected.len());
    for (found, expected) in found.wavenumbers.iter().zip(expected) {
        assert!(
            (found - expected).abs() < 0.05,
            "{found} against {expected}"
        );
    }
}

#[test]
fn frequencies_and_free_energies_agree_with_ase() {
    for reference in load::<Reference>("thermochemistry") {
        let geometry = &reference.geometry;
        let vibrations = reference.vibrations(None);
        assert_wavenumbers(&vibrations, &reference.wavenumbers);
        let symmetry = geometry.conformation().symmetry();
        for (kelvin, expected) in reference.corrections {
            let found = free_energy_correction(
                &geometry.numbers,
                &geometry.bohr(),
                &vibrations,
                &symmetry,
                reference.multiplicity,
                kelvin,
            );
            // 0.05 cm⁻¹ in every mode of ethane would be 2e-6 hartree.
            assert!(
                (found - expected).abs() < 1e-6,
                "{}: {found} against {expected}",
                geometry.name
            );
        }
    }
}

/// CODATA Key Values: the entropy of argon at 298.15 K and 1 bar is 154.846 J/(mol K).
#[test]
fn argon_has_its_measured_entropy() {
    let argon = atoms(&[(18, [0.0; 3])]);
    let (none, symmetry) = (
        Vibrations {
            wavenumbers: vec![],
        },
        argon.conformation().symmetry(),
    );
    let free_energy =
        |kelvin| free_energy_correction(&[18], &[0.0; 3], &none, &symmetry, 1, kelvin);
    let entropy = free_energy(297.65) - free_energy(298.65) + BOLTZMANN * 1.01325_f64.ln();
    assert!((entropy * KJ_MOL_PER_HARTREE * 1e3 - 154.846).abs() < 0.01);
}

#[test]
fn a_slightly_bent_linear_molecule_keeps_its_modes() {
    let mut reference = Reference::named("HCN");
    reference.geometry = reference
        .geometry
        .moved(|atom, point| point + Vector::x() * 0.01 * (atom % 2) as f64);
    assert_eq!(reference.vibrations(None).wavenumbers.len(), 4);
}

#[test]
fn negative_curvature_gives_a_negative_wavenumber() {
    let mut reference = Reference::named("H2");
    reference
        .hessian
        .iter_mut()
        .for_each(|entry| *entry = -*entry);
    assert_wavenumbers(&reference.vibrations(None), &[-reference.wavenumbers[0]]);
}

/// A chain with one spring has one mode, ω² = k (1/m₁ + 1/m₂), in which each end moves as 1/m.
/// Projecting that out leaves nothing only if the tangent is weighted by the masses correctly.
#[test]
fn the_tangent_is_projected_out_as_a_displacement() {
    let chain = atoms(&[(1, [0.0; 3]), (6, [0.0, 0.0, 1.1]), (7, [0.0, 0.0, 2.3])]);
    let mut hessian = vec![0.0; 81];
    for (row, column, value) in [(2, 2, 0.4), (5, 5, 0.4), (2, 5, -0.4), (5, 2, -0.4)] {
        hessian[9 * row + column] = value;
    }
    let vibrations = |tangent| Vibrations::of(&chain.numbers, &chain.bohr(), &hessian, tangent);
    let [light, heavy] = [1, 6].map(|number| 1.0 / mass(number));
    let stretch =
        (0.4 * (light + heavy) / ELECTRON_MASSES_PER_DALTON).sqrt() * WAVENUMBERS_PER_HARTREE;
    assert_wavenumbers(&vibrations(None), &[0.0, 0.0, 0.0, stretch]);
    let mode = [0.0, 0.0, light, 0.0, 0.0, -heavy, 0.0, 0.0, 0.0];
    assert_wavenumbers(&vibrations(Some(&mode)), &[0.0; 3]);
}

#[test]
fn a_tangent_that_moves_nothing_inside_removes_no_mode() {
    let water = Reference::named("H2O");
    for tangent in [[0.0; 9], [1.0; 9]] {
        assert_wavenumbers(&water.vibrations(Some(&tangent)), &water.wavenumbers);
    }
}

#[test]
fn soft_modes_are_raised_and_mirror_images_count_twice() {
    let water = named("H2O");
    let free_energy = |wavenumber: f64, chiral: bool| {
        let symmetry = Symmetry {
            rotations: 1,
            chiral,
            permutations: vec![],
        };
        let vibrations = Vibrations {
            wavenumbers: vec![wavenumber],
        };
        free_energy_correction(
            &water.numbers,
            &water.bohr(),
            &vibrations,
            &symmetry,
            1,
            300.0,
        )
    };
    let floor = free_energy(50.0, false);
    assert_eq!(
        [free_energy(3.0, false), free_energy(-400.0, false)],
        [floor; 2]
    );
    assert!(free_energy(51.0, false) > floor);
    assert!((floor - free_energy(50.0, true) - BOLTZMANN * 300.0 * 2_f64.ln()).abs() < 1e-15);
}
