//! A calculator as the optimisers' surface.

use afirhost_network::System;
use afirhost_optimize::{Point, Surface};
use afirhost_sdk::{Potential, Precision, Result};
use cpu_time::ThreadTime;

use crate::job::Cost;

/// A calculator bound to one system, which counts what it is asked for.
pub struct Metered<'a> {
    potential: &'a mut dyn Potential,
    pub system: &'a System,
    pub cost: Cost,
    /// Whether any call has failed, even one that an algorithm worked around.
    pub has_failed: bool,
}

impl<'a> Metered<'a> {
    /// Resets the calculator, so that no result depends on what it computed before.
    pub fn new(potential: &'a mut dyn Potential, system: &'a System) -> Self {
        potential.reset();
        Self {
            potential,
            system,
            cost: Cost::default(),
            has_failed: false,
        }
    }
}

impl Surface for Metered<'_> {
    fn atomic_numbers(&self) -> &[u8] {
        &self.system.atomic_numbers
    }

    fn frozen(&self) -> &[usize] {
        &self.system.frozen_atoms
    }

    fn evaluate(&mut self, positions: Vec<f64>, precision: Precision) -> Result<Point> {
        let started = ThreadTime::now();
        let evaluation = self
            .potential
            .evaluate(&self.system.request(&positions, precision));
        self.cost.gradients += 1;
        self.cost.calculator_seconds += started.elapsed().as_secs_f64();
        self.has_failed |= evaluation.is_err();
        evaluation.map(|evaluation| Point {
            positions,
            energy: evaluation.energy,
            gradient: evaluation.gradient,
        })
    }
}
