use afirhost_optimize::vector::{add_distance_gradient, distance, largest_shift};
use afirhost_optimize::{Drive, DriveStep, Field, Relaxation, RelaxedPath, relax_path};

use super::*;

/// A distance times a sign.
pub struct Distance(pub [usize; 2], pub f64);

impl Field for Distance {
    fn add_gradient(&self, positions: &[f64], gradient: &mut [f64]) -> f64 {
        let Self([i, j], sign) = *self;
        add_distance_gradient(positions, i, j, sign, gradient);
        sign * distance(positions, i, j)
    }
}

pub fn relaxed(molecule: &mut Molecule, path: Vec<Point>) -> RelaxedPath {
    let path = relax_path(
        molecule,
        path,
        Relaxation {
            tolerance: kj_mol(0.1),
            budget: 200,
        },
    )
    .unwrap();
    assert!(path.converged);
    assert!(
        path.nodes
            .windows(2)
            .all(|pair| largest_shift(&pair[0].positions, &pair[1].positions) < 1.5)
    );
    path
}

#[test]
fn a_push_that_overshoots_relaxes_to_the_saddle() {
    let mut molecule = Molecule::new(&[1, 6, 7]);
    let start = molecule.at(&[[-1.05, 0.15, 0.0], [0.0, 0.0, 0.0], [1.14, 0.0, 0.0]]);
    let push = Distance([0, 2], -1.0);
    let mut drive = Drive::new(&[1, 6, 7], start, &push, 0.3, &());
    while drive.trail().len() < 60 && drive.step(&mut molecule).unwrap() == DriveStep::Moved {}
    let mut path = drive.into_trail();
    let squeezed = path.pop().unwrap();
    path.extend(molecule.descend(squeezed));
    assert_energy(path.last().unwrap(), HNC, 0.02);
    let path = relaxed(&mut molecule, path);
    assert_energy(&path.nodes[path.top], HCN_SADDLE, 0.5);
}

#[test]
fn a_drive_stalls_where_the_surface_balances_the_force() {
    let mut molecule = Molecule::new(&ETHANE);
    let pull = Distance([0, 1], 1.0);
    let mut drive = Drive::new(&ETHANE, molecule.minimum(&ethane(60.0)), &pull, 0.05, &());
    assert!((0..20).any(|_| drive.step(&mut molecule).unwrap() == DriveStep::Stalled));
    let end = drive.trail().last().unwrap();
    let tension: f64 = [0, 2, 3, 4]
        .iter()
        .map(|atom| end.gradient[3 * atom + 2])
        .sum();
    assert!((tension - 0.05).abs() < 0.01, "{tension}");
}

#[test]
fn a_top_between_two_nodes_is_found() {
    let mut molecule = Molecule::new(&ETHANE);
    let path = [-60.0, -38.0, -16.0, 10.0, 35.0, 60.0].map(|twist| molecule.at(&ethane(twist)));
    let path = relaxed(&mut molecule, path.into());
    assert_energy(&path.nodes[path.top], ECLIPSED_ETHANE, 0.2);
}

#[test]
fn a_downhill_path_has_its_top_at_the_start() {
    let mut molecule = Molecule::new(&ETHANE);
    let start = molecule.at(&ethane(20.0));
    let path = molecule.descend(start);
    assert_eq!(relaxed(&mut molecule, path).top, 0);
}
