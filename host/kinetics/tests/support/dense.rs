//! A dense matrix exponential that shares no code or method with the crate.

use afirhost_kinetics::{Conditions, Landscape};

use super::{BOLTZMANN_OVER_PLANCK, GAS_CONSTANT};

/// Squares the transition matrix of a step 1e9 times shorter than any lifetime. All entries are
/// positive and rows are rescaled to sum to 1, so stiffness costs no digits. Good to about 1e-9.
pub fn populations(landscape: &Landscape, start: usize, conditions: Conditions) -> Vec<f64> {
    let energies = &landscape.free_energies_kj_mol;
    let attempts = BOLTZMANN_OVER_PLANCK * conditions.temperature_k * conditions.time_s;
    let mut matrix = vec![vec![0.0; energies.len()]; energies.len()];
    for &(i, j, top) in landscape.edges.iter().filter(|(i, j, _)| i != j) {
        let top = top.max(energies[i]).max(energies[j]);
        for (from, to) in [(i, j), (j, i)] {
            let barrier = (top - energies[from]) / (GAS_CONSTANT * conditions.temperature_k);
            matrix[from][to] += attempts * (-barrier).exp();
        }
    }
    let fastest = matrix
        .iter()
        .map(|row| row.iter().sum())
        .fold(1.0, f64::max);
    let squarings = (fastest * 1e9).log2().ceil() as i32;
    for (state, row) in matrix.iter_mut().enumerate() {
        row.iter_mut()
            .for_each(|entry| *entry *= 0.5_f64.powi(squarings));
        row[state] = 1.0 - row.iter().sum::<f64>();
    }
    for _ in 0..squarings {
        matrix = matrix.iter().map(|row| step(row, &matrix)).collect();
    }
    matrix.swap_remove(start)
}

fn step(populations: &[f64], matrix: &[Vec<f64>]) -> Vec<f64> {
    let mut next = vec![0.0; populations.len()];
    for (population, row) in populations.iter().zip(matrix).filter(|(p, _)| **p > 0.0) {
        for (next, entry) in next.iter_mut().zip(row) {
            *next += population * entry;
        }
    }
    let total: f64 = next.iter().sum();
    // Dropping the tiniest entries keeps their products clear of slow subnormal numbers.
    next.iter()
        .map(|&entry| if entry < 1e-150 { 0.0 } else { entry / total })
        .collect()
}
