//! Curvature learned from earlier steps: limited-memory BFGS (Nocedal, Math. Comp. 1980, 35, 773)
//! in internal coordinates, on top of the model Hessian of the current geometry.

use std::borrow::Cow;
use std::collections::VecDeque;

use crate::chart::Chart;
use crate::vector::{add_scaled, dot, largest_shift};

/// Steps remembered, and how many of them survive a change of coordinates.
const REMEMBERED: usize = 10;
const CARRIED_OVER: usize = 4;
/// A step teaches nothing once an atom is this many bohr from where it was taken.
const LOCALITY: f64 = 1.0;
/// The least share of the model's curvature that an update leaves to any mode.
const SOFTEST: f64 = 0.08;

/// A term c n nᵀ added to the Hessian. It makes a ridge that n crosses look like a valley, so that
/// BFGS can learn it, and leaves steps normal to n as they are.
pub(crate) struct Spring {
    /// An internal step of unit length.
    pub(crate) direction: Vec<f64>,
    /// n: the model's strain after that step.
    pub(crate) normal: Vec<f64>,
}

impl Spring {
    /// c, as a multiple of the model's own curvature.
    pub(crate) const CONSTANT: f64 = 3.0;
}

/// A step s and the change y of the gradient over it. H is the model Hessian.
struct Secant {
    from: Vec<f64>,
    step: Vec<f64>,
    change: Vec<f64>,
    /// H s
    model_change: Vec<f64>,
    /// sᵀ H s
    step_squared: f64,
    /// yᵀ H⁻¹ y
    change_squared: f64,
}

/// One BFGS update.
struct Update<'a> {
    step: &'a [f64],
    change: Cow<'a, [f64]>,
    curvature: f64,
}

impl Secant {
    /// The update, with the spring added to both the surface and the model.
    ///
    /// Where the surface is flat or concave, BFGS would predict huge steps. So y is topped up with
    /// θ H s until the update's softest mode keeps a share f of the model's curvature. With a the
    /// curvature along s and p the part of y across s, both relative to the model, that mode has
    /// about a / (1 + a + p²/a).
    fn update(&self, spring: Option<&Spring>) -> Update<'_> {
        const C: f64 = Spring::CONSTANT;
        let (stretch, pull) = spring.map_or((0.0, 0.0), |spring| {
            (
                dot(&spring.normal, &self.step),
                dot(&spring.direction, &self.change),
            )
        });
        let step_squared = self.step_squared + C * stretch * stretch;
        let change_squared =
            self.change_squared - pull * pull + (pull + C * stretch).powi(2) / (1.0 + C);
        let along = (dot(&self.step, &self.change) + C * stretch * stretch) / step_squared;
        let across_squared = (change_squared / step_squared - along * along).max(0.0);
        let f = SOFTEST;
        let least = (f + (f * f + 4.0 * f * (1.0 - f) * across_squared).sqrt()) / (2.0 * (1.0 - f));
        let top_up = (least - along).max(0.0);

        let mut change = Cow::from(&self.change);
        if top_up > 0.0 {
            add_scaled(change.to_mut(), top_up, &self.model_change);
        }
        if let Some(spring) = spring {
            add_scaled(
                change.to_mut(),
                (1.0 + top_up) * C * stretch,
                &spring.normal,
            );
        }
        Update {
            step: &self.step,
            change,
            curvature: (along + top_up) * step_squared,
        }
    }
}

#[derive(Default)]
pub(crate) struct Memory(VecDeque<Secant>);

impl Memory {
    pub(crate) fn learn(&mut self, chart: &Chart, step: Vec<f64>, change: Vec<f64>) {
        let model_change = chart.strain(&step);
        let step_squared = dot(&step, &model_change);
        if step_squared < 1e-14 {
            return;
        }
        let change_squared = dot(&change, &chart.unstrain(&change));
        self.keep_latest(REMEMBERED - 1);
        self.0.push_back(Secant {
            from: chart.positions().to_vec(),
            step,
            change,
            model_change,
            step_squared,
            change_squared,
        });
    }

    pub(crate) fn keep_latest(&mut self, count: usize) {
        self.0.drain(..self.0.len().saturating_sub(count));
    }

    /// Restates the latest steps in another set of coordinates.
    pub(crate) fn carry_over(&mut self, from: &Chart, to: &Chart) {
        self.0.retain(|secant| secant.is_near(to));
        self.keep_latest(CARRIED_OVER);
        for secant in std::mem::take(&mut self.0) {
            let [step, change] = from.restated(&secant.step, &secant.change, to);
            self.learn(to, step, change);
        }
    }

    /// The inverse of the learned Hessian, with a spring added if one is given.
    pub(crate) fn inverse<'a>(
        &'a self,
        chart: &'a Chart,
        spring: Option<&'a Spring>,
    ) -> Inverse<'a> {
        let near = self.0.iter().filter(|secant| secant.is_near(chart));
        Inverse {
            chart,
            spring,
            updates: near.map(|secant| secant.update(spring)).collect(),
        }
    }
}

impl Secant {
    fn is_near(&self, chart: &Chart) -> bool {
        largest_shift(&self.from, chart.positions()) < LOCALITY
    }
}

pub(crate) struct Inverse<'a> {
    chart: &'a Chart,
    spring: Option<&'a Spring>,
    updates: Vec<Update<'a>>,
}

impl Inverse<'_> {
    /// The internal step with which the surface is expected to yield to an internal force.
    pub(crate) fn times(&self, force: &[f64]) -> Vec<f64> {
        let mut force = force.to_vec();
        let mut shares = Vec::with_capacity(self.updates.len());
        for update in self.updates.iter().rev() {
            let share = dot(update.step, &force) / update.curvature;
            add_scaled(&mut force, -share, &update.change);
            shares.push(share);
        }
        let mut step = self
            .chart
            .internal_step(&self.chart.response(self.chart.cartesian_gradient(&force)));
        if let Some(Spring { normal, direction }) = self.spring {
            // Sherman–Morrison formula for the model Hessian with the spring added.
            let along = dot(normal, &step);
            add_scaled(
                &mut step,
                -along * Spring::CONSTANT / (1.0 + Spring::CONSTANT),
                direction,
            );
        }
        for (update, share) in self.updates.iter().zip(shares.into_iter().rev()) {
            let excess = dot(&update.change, &step) / update.curvature;
            add_scaled(&mut step, share - excess, update.step);
        }
        step
    }
}
