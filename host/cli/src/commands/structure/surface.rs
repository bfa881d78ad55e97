//! A calculator as the optimisers' surface.

use afirhost_network::System;
use afirhost_optimize::{Point, Surface};
use afirhost_sdk::{Potential, Precision, Request, Result};

/// A potential bound to one system, which counts the gradients that it is asked for.
pub struct Counted<'a> {
    potential: &'a mut dyn Potential,
    pub system: &'a System,
    pub gradients: usize,
}

impl<'a> Counted<'a> {
    /// Resets the potential, so that no result depends on what it computed before.
    pub fn new(potential: &'a mut dyn Potential, system: &'a System) -> Self {
        potential.reset();
        Self {
            potential,
            system,
            gradients: 0,
        }
    }
}

impl Surface for Counted<'_> {
    fn atomic_numbers(&self) -> &[u8] {
        &self.system.atomic_numbers
    }

    fn frozen(&self) -> &[usize] {
        &self.system.frozen_atoms
    }

    fn evaluate(&mut self, positions: Vec<f64>, precision: Precision) -> Result<Point> {
        self.gradients += 1;
        let evaluation = self.potential.evaluate(&Request {
            atomic_numbers: &self.system.atomic_numbers,
            positions: &positions,
            charge: self.system.charge,
            multiplicity: self.system.multiplicity,
            precision,
        })?;
        Ok(Point {
            positions,
            energy: evaluation.energy,
            gradient: evaluation.gradient,
        })
    }
}
