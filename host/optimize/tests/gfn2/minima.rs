use afirhost_optimize::hessian;

use super::*;

#[test]
fn a_bent_molecule_straightens_through_180_degrees() {
    let minimum =
        Molecule::new(&[6, 8, 8]).minimum(&[[0.0, 0.0, 0.0], [1.2, 0.5, 0.0], [-1.1, 0.5, 0.1]]);
    assert_energy(&minimum, CO2, 0.02);
}

#[test]
fn atoms_exactly_on_an_axis_are_no_trouble() {
    let minimum =
        Molecule::new(&[1, 6, 7]).minimum(&[[-1.3, 0.0, 0.0], [0.0, 0.0, 0.0], [1.3, 0.0, 0.0]]);
    assert_energy(&minimum, HCN, 0.02);
}

#[test]
fn a_methyl_group_turns_down_from_near_its_barrier() {
    assert_energy(
        &Molecule::new(&ETHANE).minimum(&ethane(5.0)),
        STAGGERED_ETHANE,
        0.02,
    );
}

#[test]
fn the_hessian_predicts_the_energy_nearby() {
    let mut molecule = Molecule::new(&ETHANE);
    let centre = molecule.minimum(&ethane(60.0));
    let hessian = hessian(&mut molecule, &centre.positions).unwrap();
    let step: Vec<f64> = (0..24).map(|i| 0.01 * f64::from(i * i).sin()).collect();
    let predicted: f64 = (0..24 * 24)
        .map(|k| step[k / 24] * hessian[k] * step[k % 24])
        .sum();
    let mut rise = |sign: f64| {
        let positions = centre
            .positions
            .iter()
            .zip(&step)
            .map(|(x, dx)| x + sign * dx)
            .collect();
        molecule
            .evaluate(positions, Precision::FiniteDifference)
            .unwrap()
            .energy
            - centre.energy
    };
    assert!(((rise(1.0) + rise(-1.0)) / predicted - 1.0).abs() < 2e-3);
}
