//! Walks a structure along a coordinate under a limited force.
//!
//! The walk descends F = E − α s, for a coordinate s and a force α, as AFIR does. A free descent
//! of F is dragged far up the valley's wall by the full force. Here each step instead advances s by
//! a fixed stride and relaxes all else, so it uses only as much of α as the surface demands, and
//! the trail stays near the valley floor.

use afirhost_sdk::{Precision, Result};

use crate::chart::Chart;
use crate::stepper::{Stepper, Trust, gradient_change};
use crate::surface::{Field, Point, Surface};
use crate::vector::{add_scaled, dot, largest, largest_force, scaled};

/// See [`Stepper::new`].
const DRAG: f64 = 3e-4;
/// The largest stride, as a [`Stepper::size`] and in bohr.
const STRIDE_SIZE: f64 = 0.45;
const STRIDE_BOHR: f64 = 0.5;
/// Strides shorten when more energy than this (hartree) is left to relax.
const RELAXED: f64 = 0.004;
/// The walk ends when F is expected to fall by less than this (hartree).
const STALLED: f64 = 2e-4;

/// A walk in progress.
pub struct Drive<'a> {
    coordinate: &'a dyn Field,
    force: f64,
    bias: &'a dyn Field,
    stepper: Stepper,
    trust: Trust,
    trail: Vec<Point>,
    slope: f64,
}

/// What came of one step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DriveStep {
    /// The trail has a new point.
    Moved,
    /// The surface balances the whole force: this is the minimum of F.
    Stalled,
}

impl<'a> Drive<'a> {
    /// Raises `coordinate` (bohr) from `start`, with at most `force` (hartree/bohr).
    pub fn new(
        atomic_numbers: &[u8],
        start: Point,
        coordinate: &'a dyn Field,
        force: f64,
        bias: &'a dyn Field,
    ) -> Self {
        let stepper = Stepper::new(atomic_numbers, &start.positions, DRAG);
        Self {
            coordinate,
            force,
            bias,
            stepper,
            trust: Trust::default(),
            trail: vec![start],
            slope: 0.0,
        }
    }

    /// Every point so far, the start first.
    pub fn trail(&self) -> &[Point] {
        &self.trail
    }

    /// The force that the surface put up against the coordinate at the start of the last step.
    pub fn slope(&self) -> f64 {
        self.slope
    }

    /// Changes the limit on the force.
    pub fn set_force(&mut self, force: f64) {
        self.force = force;
    }

    /// Ends the walk.
    pub fn into_trail(self) -> Vec<Point> {
        self.trail
    }

    /// Changes every angle that one of `atoms` takes part in, by `radians()` each, for one gradient.
    /// A linear or planar structure may have stalled only because it is balanced on its symmetry.
    pub fn kick(
        &mut self,
        surface: &mut dyn Surface,
        atoms: &[usize],
        mut radians: impl FnMut() -> f64,
    ) -> Result<()> {
        self.stepper.freeze(surface.frozen());
        let chart = self.stepper.chart();
        let mut step = chart.internal_step(&vec![0.0; chart.positions().len()]);
        for (change, angle) in step[chart.model.stretches.len()..]
            .iter_mut()
            .zip(&chart.model.angles)
        {
            if atoms.iter().any(|atom| angle.atoms().contains(atom)) {
                *change = radians();
            }
        }
        let point = surface.evaluate(chart.displaced(&step), Precision::Normal)?;
        self.stepper.forget();
        self.stepper.jump_to(&point.positions);
        self.trust = Trust::default();
        self.trail.push(point);
        Ok(())
    }

    /// Takes one step, for one gradient.
    pub fn step(&mut self, surface: &mut dyn Surface) -> Result<DriveStep> {
        self.stepper.freeze(surface.frozen());
        let here = self
            .trail
            .last()
            .expect("the trail holds at least the start");
        let (energy, gradient) = self.bias.added_to(here);
        let (value, normal) = self.coordinate.at(&here.positions);
        if largest_force(&normal, surface.frozen()) == 0.0 {
            return Ok(DriveStep::Stalled);
        }
        let valley = self.stepper.valley(&gradient, &normal);

        self.slope = valley.slope;
        let spare_force = self.force - valley.slope;
        let stride = (STRIDE_SIZE / self.stepper.size(&valley.along)).min(STRIDE_BOHR);
        let to_balance = if valley.curvature > 0.0 {
            spare_force / valley.curvature
        } else {
            f64::INFINITY.copysign(spare_force)
        };
        // Where much is left to relax, the walk waits for the rest of the structure to catch up.
        let haste = (RELAXED / valley.descent.gain.max(1e-12)).clamp(0.25, 1.0);
        let advance = to_balance.clamp(-0.5 * stride, haste * stride);
        if spare_force * advance.max(0.0) + valley.descent.gain < STALLED
            && spare_force < 0.3 * self.force
        {
            return Ok(DriveStep::Stalled);
        }

        let size = self.stepper.size(&valley.descent.step);
        let fraction = self.trust.fraction(size);
        let mut step = scaled(&valley.descent.step, fraction);
        add_scaled(&mut step, advance, &valley.along);
        let next = surface.evaluate(self.stepper.chart().displaced(&step), Precision::Normal)?;

        let (next_energy, next_gradient) = self.bias.added_to(&next);
        let (next_value, next_normal) = self.coordinate.at(&next.positions);
        // Near the floor the gradient is mostly the driving force; what is left tells the curvature.
        let change = |from: &Chart, to: &Chart| {
            let mut change = gradient_change(from, &gradient, to, &next_gradient);
            add_scaled(
                &mut change,
                -valley.slope,
                &gradient_change(from, &normal, to, &next_normal),
            );
            change
        };
        self.stepper.learn_with(&next.positions, change, true);
        let climb = valley.slope * (next_value - value)
            + 0.5 * valley.curvature.max(0.0) * advance * advance;
        let slack = 1e-3;
        let share =
            (energy + climb - next_energy + slack) / (valley.descent.gain_at(fraction) + slack);
        self.trust.update((fraction * size).max(0.2), share);
        self.trail.push(next);
        Ok(DriveStep::Moved)
    }
}

/// The geometry in which `coordinate` has changed by about `change` while bonds and angles keep
/// their values as well as they can. It costs no gradients, and moves no `frozen` atom.
pub fn deform(
    atomic_numbers: &[u8],
    frozen: &[usize],
    positions: &[f64],
    coordinate: &dyn Field,
    change: f64,
) -> Vec<f64> {
    let chart = Chart::new(atomic_numbers, frozen, positions, DRAG);
    let (_, normal) = coordinate.at(positions);
    let response = chart.response(normal.clone());
    if largest(&response) == 0.0 {
        return positions.to_vec();
    }
    // Beyond 2 bohr a single curvilinear step is no longer reliable.
    let force = (change.abs() / dot(&normal, &response))
        .min(2.0 / largest(&response))
        .copysign(change);
    chart.displaced(&chart.internal_step(&scaled(&response, force)))
}
