//! Network generators and plain reference solvers, shared by the tests and the benchmark.
#![allow(dead_code, reason = "each test target uses a part")]

pub mod dense;
pub mod differences;
pub mod networks;

use afirhost_kinetics::{Conditions, Landscape, Traffic};

/// In kJ/(mol K), CODATA 2018.
pub const GAS_CONSTANT: f64 = 8.314_462_618_153e-3;
/// k_B/h in 1/(s K), CODATA 2018.
pub const BOLTZMANN_OVER_PLANCK: f64 = 2.083_661_912_333e10;

pub fn at(temperature_k: f64, time_s: f64) -> Conditions {
    Conditions {
        temperature_k,
        time_s,
    }
}

/// NaN if either side holds one.
pub fn largest_difference(left: &[f64], right: &[f64]) -> f64 {
    assert_eq!(left.len(), right.len());
    left.iter()
        .zip(right)
        .map(|(a, b)| (a - b).abs())
        .max_by(f64::total_cmp)
        .unwrap()
}

/// The largest gap between what a state holds and what its edges brought to it.
pub fn largest_imbalance(landscape: &Landscape, start: usize, traffic: &Traffic) -> f64 {
    let mut brought = vec![0.0; traffic.populations.len()];
    brought[start] = 1.0;
    for (&(from, to, _), flux) in landscape.edges.iter().zip(&traffic.through_edges) {
        brought[from] -= flux;
        brought[to] += flux;
    }
    largest_difference(&brought, &traffic.populations)
}
