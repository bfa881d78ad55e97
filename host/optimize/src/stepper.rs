//! Proposes steps from one geometry, and learns from the steps taken.

use crate::chart::Chart;
use crate::memory::{Memory, Spring};
use crate::vector::{add_scaled, difference, dot, scaled};

pub(crate) struct Stepper {
    chart: Chart,
    memory: Memory,
}

/// An internal step to the bottom of the quadratic model.
pub(crate) struct Descent {
    pub(crate) step: Vec<f64>,
    /// The expected fall in energy.
    pub(crate) gain: f64,
}

impl Descent {
    /// The expected fall in energy over a fraction of the step.
    pub(crate) fn gain_at(&self, fraction: f64) -> f64 {
        self.gain * fraction * (2.0 - fraction)
    }
}

/// The quadratic model, split into one held coordinate and all the others.
pub(crate) struct Valley {
    /// To the valley floor, with the coordinate held.
    pub(crate) descent: Descent,
    /// The step along the floor that raises the coordinate by one.
    pub(crate) along: Vec<f64>,
    /// First and second derivative of the energy along the floor.
    pub(crate) slope: f64,
    pub(crate) curvature: f64,
}

/// The change of a Cartesian gradient from one chart to another, in internal coordinates.
pub(crate) fn gradient_change(from: &Chart, before: &[f64], to: &Chart, after: &[f64]) -> Vec<f64> {
    difference(
        &to.internal_gradient(after),
        &from.internal_gradient(before),
    )
}

impl Stepper {
    /// `drag` (hartree/bohr²) is the stiffness that the model gives every motion, however free.
    pub(crate) fn new(atomic_numbers: &[u8], positions: &[f64], drag: f64) -> Self {
        Self {
            chart: Chart::new(atomic_numbers, &[], positions, drag),
            memory: Memory::default(),
        }
    }

    /// Keeps these atoms, and no others, in place from now on.
    pub(crate) fn freeze(&mut self, frozen: &[usize]) {
        let model = &self.chart.model;
        if model.frozen != frozen {
            let positions = self.chart.positions();
            self.chart = Chart::new(model.atomic_numbers(), frozen, positions, model.drag);
            self.forget();
        }
    }

    pub(crate) fn chart(&self) -> &Chart {
        &self.chart
    }

    pub(crate) fn forget(&mut self) {
        self.memory.keep_latest(0);
    }

    /// Goes to another geometry, keeping what has been learned.
    pub(crate) fn jump_to(&mut self, positions: &[f64]) {
        if self.chart.positions() == positions {
            return;
        }
        if self.chart.model.suits(positions) {
            self.chart = self.chart.moved_to(positions);
        } else {
            self.choose_coordinates(positions);
        }
    }

    fn choose_coordinates(&mut self, positions: &[f64]) {
        let chart = self.chart.chosen_for(positions);
        self.memory.carry_over(&self.chart, &chart);
        self.chart = chart;
    }

    /// Learns from the Cartesian gradients here and at `positions`, and goes there if `go`.
    pub(crate) fn learn(
        &mut self,
        gradient_here: &[f64],
        positions: &[f64],
        gradient_there: &[f64],
        go: bool,
    ) {
        self.learn_with(
            positions,
            |from, to| gradient_change(from, gradient_here, to, gradient_there),
            go,
        );
    }

    /// The same, with a function that gives the change of the internal gradient between two charts.
    pub(crate) fn learn_with(
        &mut self,
        positions: &[f64],
        change: impl FnOnce(&Chart, &Chart) -> Vec<f64>,
        go: bool,
    ) {
        let there = self.chart.moved_to(positions);
        self.memory.learn(
            &self.chart,
            self.chart.step_to_chart(&there),
            change(&self.chart, &there),
        );
        if go {
            self.chart = there;
            if !self.chart.model.suits(positions) {
                self.choose_coordinates(positions);
            }
        }
    }

    /// The quasi-Newton step for a Cartesian gradient.
    pub(crate) fn descent(&self, gradient: &[f64]) -> Descent {
        let gradient = self.chart.internal_gradient(gradient);
        let uphill = self.memory.inverse(&self.chart, None).times(&gradient);
        Descent {
            gain: 0.5 * dot(&gradient, &uphill),
            step: scaled(&uphill, -1.0),
        }
    }

    /// The valley of a coordinate whose Cartesian derivative is `normal`.
    pub(crate) fn valley(&self, gradient: &[f64], normal: &[f64]) -> Valley {
        let yielding = self.chart.unstrain(&self.chart.internal_gradient(normal));
        let scale = self.chart.length(&yielding);
        let direction = scaled(&yielding, 1.0 / scale);
        let spring = Spring {
            normal: self.chart.strain(&direction),
            direction,
        };
        let inverse = self.memory.inverse(&self.chart, Some(&spring));
        let gradient = self.chart.internal_gradient(gradient);
        let (uphill, along) = (inverse.times(&gradient), inverse.times(&spring.normal));
        let compliance = dot(&spring.normal, &along);
        let slope = dot(&spring.normal, &uphill) / compliance;
        let mut step = scaled(&along, slope);
        add_scaled(&mut step, -1.0, &uphill);
        Valley {
            descent: Descent {
                gain: -0.5 * dot(&gradient, &step),
                step,
            },
            along: scaled(&along, 1.0 / (compliance * scale)),
            slope: slope / scale,
            curvature: (1.0 / compliance - Spring::CONSTANT) / (scale * scale),
        }
    }

    /// The size of an internal step, where 1 is as far as the model is ever trusted.
    pub(crate) fn size(&self, step: &[f64]) -> f64 {
        self.chart.size(step)
    }
}

/// The [`Stepper::size`] of step that recent experience supports.
#[derive(Clone, Copy)]
pub(crate) struct Trust(f64);

impl Default for Trust {
    fn default() -> Self {
        Self(0.8)
    }
}

impl Trust {
    /// The fraction to take of a step of this size.
    pub(crate) fn fraction(self, size: f64) -> f64 {
        (self.0 / size).min(1.0)
    }

    /// Takes in what share of its expected gain a step of this size brought.
    pub(crate) fn update(&mut self, size: f64, share: f64) {
        if share < 0.0 {
            self.0 = 0.4 * size;
        } else if share < 0.25 {
            self.0 = self.0.min(size);
        } else if share > 0.5 {
            self.0 = self.0.max(2.0 * size);
        }
        self.0 = self.0.clamp(0.02, 1.0);
    }
}
