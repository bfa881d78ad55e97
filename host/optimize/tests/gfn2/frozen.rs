use afirhost_optimize::vector::{distance, largest, largest_force};
use afirhost_optimize::{Drive, DriveStep, Fidelity, deform, hessian, irc};

use super::paths::{Distance, relaxed};
use super::saddles::turn_to_saddle;
use super::*;

/// Ethane with one methyl group frozen, and a check that a geometry has left that group alone.
fn held_ethane() -> (Molecule, impl Fn(&[f64]) -> bool) {
    let mut molecule = Molecule::new(&ETHANE);
    molecule.frozen = vec![0, 2, 3, 4];
    let (frozen, start) = (molecule.frozen.clone(), molecule.at(&ethane(0.0)).positions);
    let is_held = move |positions: &[f64]| {
        let mut entries = frozen.iter().flat_map(|atom| 3 * atom..3 * atom + 3);
        entries.all(|index| positions[index].to_bits() == start[index].to_bits())
    };
    (molecule, is_held)
}

#[test]
fn a_descent_ignores_the_forces_on_frozen_atoms() {
    let (mut molecule, is_held) = held_ethane();
    let minimum = molecule.minimum(&ethane(20.0));
    assert!(is_held(&minimum.positions));
    assert!(largest(&minimum.gradient) > 1e-3);
    assert!(largest_force(&minimum.gradient, &molecule.frozen) < 3e-4);
}

#[test]
fn drives_and_deformations_move_only_free_atoms() {
    let (mut molecule, is_held) = held_ethane();
    let start = molecule.minimum(&ethane(60.0));
    let (pull, hopeless) = (Distance([0, 1], 1.0), Distance([0, 2], 1.0));
    let deformed = |by| deform(&ETHANE, &molecule.frozen, &start.positions, by, 0.3);
    assert_eq!(deformed(&hopeless), start.positions);
    let stretched = deformed(&pull);
    assert!(is_held(&stretched));
    assert!((distance(&stretched, 0, 1) - distance(&start.positions, 0, 1) - 0.3).abs() < 0.02);

    let mut drive = Drive::new(&ETHANE, start.clone(), &hopeless, 0.05, &());
    assert_eq!(drive.step(&mut molecule).unwrap(), DriveStep::Stalled);
    let mut drive = Drive::new(&ETHANE, start, &pull, 0.05, &());
    drive.kick(&mut molecule, &[0], || 0.1).unwrap();
    assert_eq!(drive.step(&mut molecule).unwrap(), DriveStep::Moved);
    assert!(drive.trail().iter().all(|it| is_held(&it.positions)));
}

#[test]
fn lup_the_saddle_search_and_the_irc_agree_around_frozen_atoms() {
    let (mut molecule, is_held) = held_ethane();
    let path = [-60.0, -38.0, -16.0, 10.0, 35.0, 60.0].map(|twist| molecule.at(&ethane(twist)));
    let path = relaxed(&mut molecule, path.into());
    let (saddle, _) = turn_to_saddle(&mut molecule, 15.0);
    assert!(saddle.converged);
    assert_energy(&saddle.point, path.nodes[path.top].energy, 0.2);
    let down = irc(&mut molecule, &saddle, 1.0, Fidelity::Path).unwrap();
    assert_energy(
        down.last().unwrap(),
        molecule.minimum(&ethane(60.0)).energy,
        1.0,
    );
    assert!(
        path.nodes
            .iter()
            .chain(&down)
            .all(|it| is_held(&it.positions))
    );
}

#[test]
fn the_hessian_is_the_free_atoms_block_of_the_whole() {
    let (mut molecule, _) = held_ethane();
    let positions = molecule.at(&ethane(60.0)).positions;
    let part = hessian(&mut molecule, &positions).unwrap();
    let whole = hessian(&mut Molecule::new(&ETHANE), &positions).unwrap();
    for (index, (part, whole)) in part.iter().zip(whole).enumerate() {
        let atoms = [index / 24 / 3, index % 24 / 3];
        let is_frozen = atoms.iter().any(|atom| molecule.frozen.contains(atom));
        assert!((part - if is_frozen { 0.0 } else { whole }).abs() < 1e-4);
    }
}
