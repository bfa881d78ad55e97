//! Verification on model surfaces whose stationary points are known in closed form.

use std::f64::consts::PI;

use afirhost_mechanism::{Leg, Proof, verify};
use afirhost_optimize::vector::{add_distance_gradient, distance};
use afirhost_optimize::{Point, Surface};
use afirhost_sdk::units::kj_mol;
use afirhost_sdk::{Error, Precision, Result};

/// Two carbon atoms, which count as bonded up to 3.59 bohr. The profile gives the energy and its
/// slope at a distance.
struct Pair<F>(F);

impl<F: FnMut(f64, Precision) -> Result<(f64, f64)>> Surface for Pair<F> {
    fn atomic_numbers(&self) -> &[u8] {
        &[6, 6]
    }

    fn evaluate(&mut self, positions: Vec<f64>, precision: Precision) -> Result<Point> {
        let (energy, slope) = (self.0)(distance(&positions, 0, 1), precision)?;
        let mut gradient = vec![0.0; 6];
        add_distance_gradient(&positions, 0, 1, slope, &mut gradient);
        Ok(Point {
            positions,
            energy,
            gradient,
        })
    }
}

/// The profile that has its turning points at 3, 4, 5... bohr, with these energies in kJ/mol.
fn profile(turns: &[f64], length: f64) -> (f64, f64) {
    let place = (length - 3.0).clamp(0.0, turns.len() as f64 - 1.0);
    let index = (place as usize).min(turns.len() - 2);
    let (rise, phase) = (turns[index + 1] - turns[index], PI * (place - index as f64));
    let outside = length - 3.0 - place;
    let energy = turns[index] + 0.5 * rise * (1.0 - phase.cos()) + 200.0 * outside * outside;
    (
        kj_mol(energy),
        kj_mol(0.5 * PI * rise * phase.sin() + 400.0 * outside),
    )
}

/// Verifies the path from 3 bohr to `end`, on nodes that miss every turning point between.
fn verified(surface: &mut dyn Surface, end: f64) -> Result<Vec<Leg>> {
    let lengths = (0..)
        .map(|step| 3.0 + 0.23 * f64::from(step))
        .take_while(|&it| it < end);
    let point = |length| surface.evaluate(vec![0.0, 0.0, 0.0, length, 0.0, 0.0], Precision::Normal);
    let path = lengths.chain([end]).map(point).collect::<Result<_>>()?;
    verify(surface, path, &())
}

#[track_caller]
fn assert_energies(legs: &[Leg], expected: &[[f64; 3]]) {
    let found: Vec<_> = (legs.iter())
        .map(|leg| {
            [leg.first().energy, leg.height(), leg.last().energy]
                .map(|it| (it / kj_mol(0.1)).round() / 10.0)
        })
        .collect();
    assert_eq!(found, expected);
}

#[test]
fn a_path_over_two_barriers_is_rewired_through_the_minimum_between() {
    let mut surface = Pair(|length, _| Ok(profile(&[0.0, 40.0, 10.0, 70.0, -20.0], length)));
    let legs = verified(&mut surface, 7.0).unwrap();
    assert_energies(&legs, &[[0.0, 40.0, 10.0], [10.0, 70.0, -20.0]]);
    assert!(
        legs.iter()
            .all(|leg| matches!(leg.proof, Proof::Saddle { .. }))
    );
    assert!(
        afirhost_optimize::vector::largest_shift(
            &legs[0].last().positions,
            &legs[1].first().positions
        ) < 1e-9
    );
}

#[test]
fn a_barrier_under_one_kj_per_mol_counts_as_none() {
    for (top, is_barrierless) in [(0.6, true), (2.0, false)] {
        let mut surface = Pair(|length, _| Ok(profile(&[0.0, top, -50.0], length)));
        let legs = verified(&mut surface, 5.0).unwrap();
        assert_energies(
            &legs,
            &[[0.0, if is_barrierless { 0.0 } else { top }, -50.0]],
        );
        assert_eq!(legs[0].proof == Proof::Barrierless, is_barrierless);
    }
}

#[test]
fn a_barrier_below_the_higher_end_is_not_overlooked() {
    let mut surface = Pair(|length, _| Ok(profile(&[0.0, 40.0, 10.0, 60.5, 60.0], length)));
    let legs = verified(&mut surface, 7.0).unwrap();
    assert_energies(&legs, &[[0.0, 40.0, 10.0], [10.0, 60.0, 60.0]]);
    assert!(matches!(legs[0].proof, Proof::Saddle { .. }));
    assert_eq!(legs[1].proof, Proof::Barrierless);
}

#[test]
fn a_failed_saddle_search_leaves_a_path_top_and_a_broken_calculator_stops() {
    let failing_with = |error: Error| {
        let mut surface = Pair(|length, precision| match precision {
            Precision::FiniteDifference => Err(error.clone()),
            _ => Ok(profile(&[0.0, 40.0, 10.0], length)),
        });
        verified(&mut surface, 5.0)
    };
    let legs = failing_with(Error::drop_path("no SCF")).unwrap();
    assert_eq!(legs.len(), 1);
    assert_eq!(legs[0].proof, Proof::PathTop { converged: true });
    assert!((legs[0].height() - kj_mol(40.0)).abs() < kj_mol(0.5));
    assert_eq!(
        failing_with(Error::stop_run("no licence")),
        Err(Error::stop_run("no licence"))
    );
}
