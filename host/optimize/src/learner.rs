//! A walker that learns a Hessian of any signature on top of the model's.
//!
//! Its vectors are *scaled*: with the model Hessian L Lᵀ, a Cartesian step x becomes Lᵀx and a
//! gradient g becomes L⁻¹g. The model is then the unit matrix, a curvature is a multiple of the
//! model's, and a length is in √hartree. What is learned is kept in internal coordinates, so that
//! it turns with the atoms.

use afirhost_sdk::{Precision, Result};
use nalgebra::Vector3;

use crate::chart::Chart;
use crate::spectrum::{Corrected, Vector, new_direction};
use crate::stepper::gradient_change;
use crate::surface::{Point, Surface};
use crate::vector::{atom, clear_atoms};

/// An internal step, and the change of the internal gradient over it.
pub(crate) type Secant = [Vec<f64>; 2];

/// A point that has been evaluated but not yet gone to.
pub(crate) struct Trial {
    pub(crate) point: Point,
    pub(crate) secant: Secant,
    chart: Chart,
}

pub(crate) struct Learner {
    pub(crate) point: Point,
    pub(crate) chart: Chart,
    /// An internal step that is kept up to date with the coordinates, for the owner's use.
    pub(crate) heading: Vec<f64>,
    secants: Vec<Secant>,
    capacity: usize,
}

impl Learner {
    /// Remembers up to `capacity` steps. For `drag` see [`crate::stepper::Stepper::new`].
    pub(crate) fn new(surface: &dyn Surface, point: Point, drag: f64, capacity: usize) -> Self {
        let (numbers, frozen) = (surface.atomic_numbers(), surface.frozen());
        let chart = Chart::new(numbers, frozen, &point.positions, drag);
        Self {
            heading: chart.step_to_chart(&chart),
            point,
            chart,
            secants: Vec::new(),
            capacity,
        }
    }

    /// The scaled form of a Cartesian gradient.
    pub(crate) fn scaled_force(&self, mut gradient: Vec<f64>) -> Vector {
        clear_atoms(&mut gradient, &self.chart.model.frozen);
        self.chart.factor.substitute::<true, false>(&mut gradient);
        gradient.into()
    }

    /// The scaled gradient here.
    pub(crate) fn gradient(&self) -> Vector {
        self.scaled_force(self.point.gradient.clone())
    }

    /// The scaled form of an internal step.
    pub(crate) fn scaled_step(&self, step: &[f64]) -> Vector {
        self.scaled_force(self.chart.cartesian_gradient(&self.chart.strain(step)))
    }

    pub(crate) fn scaled_secant(&self, [step, change]: &Secant) -> [Vector; 2] {
        let change = self.scaled_force(self.chart.cartesian_gradient(change));
        [self.scaled_step(step), change]
    }

    /// The Cartesian form of a scaled step.
    pub(crate) fn cartesian_step(&self, step: &Vector) -> Vec<f64> {
        let mut step = step.as_slice().to_vec();
        self.chart.factor.substitute::<false, true>(&mut step);
        step
    }

    /// The internal form of a scaled step.
    pub(crate) fn internal_step(&self, step: &Vector) -> Vec<f64> {
        self.chart.internal_step(&self.cartesian_step(step))
    }

    /// An orthonormal, scaled basis of the translations and rotations that move no frozen atom.
    pub(crate) fn rigid_motions(&self) -> Vec<Vector> {
        let (positions, frozen) = (&self.point.positions, &self.chart.model.frozen);
        let pivot = atom(positions, frozen.first().copied().unwrap_or(0));
        let arm = |index: usize| atom(positions, index) - pivot;
        let axes = match frozen.get(1) {
            None => vec![Vector3::x(), Vector3::y(), Vector3::z()],
            Some(&second) => vec![arm(second).normalize()],
        };
        let atoms = 0..positions.len() / 3;
        let shifts = axes.iter().map(|&axis| vec![axis; atoms.len()]);
        let turns =
            (axes.iter()).map(|axis| atoms.clone().map(|it| axis.cross(&arm(it))).collect());
        let mut basis = Vec::new();
        for motion in shifts.chain(turns) {
            let moves = |index: usize| motion[index].norm() > 1e-6;
            if atoms.clone().any(moves) && !frozen.iter().copied().any(moves) {
                // Of the model's constants, only the drag resists a rigid motion.
                let force = motion.iter().flatten().copied().collect();
                basis.extend(new_direction(self.scaled_force(force), &basis));
            }
        }
        basis
    }

    /// The learned Hessian, scaled, unless no motion is left that it could tell about.
    pub(crate) fn hessian(&self) -> Option<Corrected> {
        let secants: Vec<_> = self
            .secants
            .iter()
            .map(|it| self.scaled_secant(it))
            .collect();
        Corrected::new(&secants, &self.gradient(), &self.rigid_motions())
    }

    /// Evaluates the surface an internal step away.
    pub(crate) fn try_step(
        &self,
        surface: &mut dyn Surface,
        step: &[f64],
        precision: Precision,
    ) -> Result<Trial> {
        let point = surface.evaluate(self.chart.displaced(step), precision)?;
        let chart = self.chart.moved_to(&point.positions);
        let secant = [
            self.chart.step_to_chart(&chart),
            gradient_change(&self.chart, &self.point.gradient, &chart, &point.gradient),
        ];
        Ok(Trial {
            point,
            secant,
            chart,
        })
    }

    pub(crate) fn learn(&mut self, secant: Secant) {
        if self.secants.len() == self.capacity {
            self.secants.remove(0);
        }
        self.secants.push(secant);
    }

    /// Learns from a trial and goes there.
    pub(crate) fn accept(&mut self, trial: Trial) {
        self.learn(trial.secant);
        (self.point, self.chart) = (trial.point, trial.chart);
        if !self.chart.model.suits(&self.point.positions) {
            let chart = self.chart.chosen_for(&self.point.positions);
            for secant in &mut self.secants {
                *secant = self.chart.restated(&secant[0], &secant[1], &chart);
            }
            self.heading = chart.internal_step(&self.chart.cartesian_step(&self.heading));
            self.chart = chart;
        }
    }
}
