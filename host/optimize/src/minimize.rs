//! Descent to a minimum.

use afirhost_sdk::{Precision, Result};

use crate::stepper::{Stepper, Trust};
use crate::surface::{Field, Point, Surface};
use crate::vector::{largest_force, scaled};

/// A rise in energy this small (hartree) is put down to the calculator's noise.
pub(crate) const NOISE: f64 = 1e-6;

/// See [`Stepper::new`]. It is low, so that loose molecules settle quickly.
const DRAG: f64 = 1e-4;

/// When a descent is over: both limits hold.
#[derive(Clone, Copy, Debug)]
pub struct Convergence {
    /// Largest gradient component on a free atom, in hartree/bohr.
    pub force: f64,
    /// Energy that the next step is expected to gain, in hartree.
    pub gain: f64,
}

/// A descent on the surface plus a bias, which can be continued to a tighter convergence.
pub struct Minimizer<'a> {
    bias: &'a dyn Field,
    stepper: Stepper,
    trust: Trust,
    trail: Vec<Point>,
    steps: usize,
}

impl<'a> Minimizer<'a> {
    /// Starts from a point that is already evaluated.
    pub fn new(atomic_numbers: &[u8], start: Point, bias: &'a dyn Field) -> Self {
        let stepper = Stepper::new(atomic_numbers, &start.positions, DRAG);
        Self {
            bias,
            stepper,
            trust: Trust::default(),
            trail: vec![start],
            steps: 0,
        }
    }

    /// The lowest point so far.
    pub fn point(&self) -> &Point {
        self.trail
            .last()
            .expect("the trail holds at least the start")
    }

    /// The start and every accepted point, in order.
    pub fn into_trail(self) -> Vec<Point> {
        self.trail
    }

    /// Descends until `convergence` holds (true) or `step_limit` steps are spent in all (false).
    pub fn descend(
        &mut self,
        surface: &mut dyn Surface,
        convergence: Convergence,
        step_limit: usize,
    ) -> Result<bool> {
        self.stepper.freeze(surface.frozen());
        let mut failures_in_a_row = 0;
        loop {
            let (energy, gradient) = self.bias.added_to(self.point());
            let descent = self.stepper.descent(&gradient);
            let size = self.stepper.size(&descent.step);
            let fraction = self.trust.fraction(size);
            if largest_force(&gradient, surface.frozen()) < convergence.force
                && descent.gain_at(fraction) < convergence.gain
            {
                return Ok(true);
            }
            if self.steps >= step_limit {
                return Ok(false);
            }
            self.steps += 1;
            let positions = self
                .stepper
                .chart()
                .displaced(&scaled(&descent.step, fraction));
            let trial = surface.evaluate(positions, Precision::Normal)?;
            let (trial_energy, trial_gradient) = self.bias.added_to(&trial);
            let gain = energy - trial_energy + NOISE;
            self.trust
                .update(fraction * size, gain / descent.gain_at(fraction));
            self.stepper
                .learn(&gradient, &trial.positions, &trial_gradient, gain > 0.0);
            if gain > 0.0 {
                failures_in_a_row = 0;
                self.trail.push(trial);
            } else {
                failures_in_a_row += 1;
                if failures_in_a_row % 3 == 0 {
                    self.stepper.forget();
                }
            }
        }
    }
}
