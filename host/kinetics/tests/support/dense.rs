//! Dense reference solvers that share no code with the crate.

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

/// Type A contraction as published, on dense conductances and with every term kept.
/// The span of energies must fit a float.
pub fn contracted(landscape: &Landscape, start: usize, conditions: Conditions) -> Vec<f64> {
    let energies = &landscape.free_energies_kj_mol;
    let states = energies.len();
    let weight = |energy: f64| (-energy / (GAS_CONSTANT * conditions.temperature_k)).exp();
    let mut conductances = vec![vec![0.0; states]; states];
    for &(i, j, top) in landscape.edges.iter().filter(|(i, j, _)| i != j) {
        let top = top.max(energies[i]).max(energies[j]);
        conductances[i][j] += BOLTZMANN_OVER_PLANCK * conditions.temperature_k * weight(top);
        conductances[j][i] = conductances[i][j];
    }
    let mut masses: Vec<f64> = energies.iter().map(|&energy| weight(energy)).collect();
    let mut held = vec![0.0; states];
    held[start] = 1.0;
    let mut contractions = Vec::new();
    loop {
        let rate = |state: usize| conductances[state].iter().sum::<f64>() / masses[state];
        let fastest = (0..states)
            .max_by(|&a, &b| rate(a).total_cmp(&rate(b)))
            .unwrap();
        if rate(fastest) * conditions.time_s <= 1.0 {
            break;
        }
        let row = std::mem::replace(&mut conductances[fastest], vec![0.0; states]);
        let total: f64 = row.iter().sum();
        let branches: Vec<f64> = row.iter().map(|conductance| conductance / total).collect();
        for (a, others) in conductances.iter_mut().enumerate() {
            for (conductance, onward) in others.iter_mut().zip(&row) {
                *conductance += branches[a] * onward;
            }
            (others[a], others[fastest]) = (0.0, 0.0);
            held[a] += branches[a] * held[fastest];
            masses[a] += branches[a] * masses[fastest];
        }
        contractions.push((fastest, branches));
    }
    let mut potentials: Vec<f64> = held.iter().zip(&masses).map(|(q, p)| q / p).collect();
    for (state, branches) in contractions.into_iter().rev() {
        potentials[state] = branches.iter().zip(&potentials).map(|(b, u)| b * u).sum();
    }
    potentials
        .iter()
        .zip(energies)
        .map(|(u, &energy)| u * weight(energy))
        .collect()
}
