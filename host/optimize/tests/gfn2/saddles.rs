use afirhost_optimize::vector::{difference, dot, largest_shift};
use afirhost_optimize::{Fidelity, Saddle, find_saddle, irc};

use super::*;

/// The search from ethane at `twist` degrees, along the turn of a methyl group.
pub fn turn_to_saddle(molecule: &mut Molecule, twist: f64) -> (Saddle, Vec<f64>) {
    let start = molecule.at(&ethane(twist));
    let tangent = difference(
        &molecule.at(&ethane(twist + 1.0)).positions,
        &start.positions,
    );
    (
        find_saddle(molecule, start, Some(&tangent), 3e-4, 30).unwrap(),
        tangent,
    )
}

#[test]
fn a_tangent_leads_to_a_soft_saddle_and_sets_the_sign_of_its_mode() {
    for twist in [-15.0, 15.0] {
        let (saddle, tangent) = turn_to_saddle(&mut Molecule::new(&ETHANE), twist);
        assert!(saddle.converged);
        assert_energy(&saddle.point, ECLIPSED_ETHANE, 0.02);
        assert!(dot(&saddle.mode, &tangent) > 0.0);
    }
}

#[test]
fn a_minimum_is_not_taken_for_a_saddle() {
    let mut molecule = Molecule::new(&ETHANE);
    let minimum = molecule.minimum(&ethane(60.0));
    assert!(
        !find_saddle(&mut molecule, minimum, None, 3e-4, 0)
            .unwrap()
            .converged
    );
}

#[test]
fn the_irc_falls_steadily_into_a_different_basin_on_each_side() {
    let mut molecule = Molecule::new(&ETHANE);
    let (saddle, _) = turn_to_saddle(&mut molecule, 10.0);
    let [ahead, back] = [1.0, -1.0].map(|sign| {
        let mut path = irc(&mut molecule, &saddle, sign, Fidelity::Path).unwrap();
        assert_eq!(path[0], saddle.point);
        assert!(path.windows(2).all(|pair| {
            pair[1].energy < pair[0].energy
                && largest_shift(&pair[0].positions, &pair[1].positions) < 1.0
        }));
        let away = difference(&path[1].positions, &saddle.point.positions);
        assert!(sign * dot(&away, &saddle.mode) > 0.0);
        assert_energy(path.last().unwrap(), STAGGERED_ETHANE, 1.0);
        path.pop().unwrap()
    });
    assert!(largest_shift(&ahead.positions, &back.positions) > 1.5);
}
