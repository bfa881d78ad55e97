//! Internal coordinates around one geometry: steps from there to others, and back.

use std::rc::Rc;

use crate::linearization::Linearization;
use crate::model::{Model, Values};
use crate::vector::{add_scaled, difference, largest, largest_shift};

/// The most Gauss–Newton iterations in [`Chart::displaced`]. They end once a step or correction is
/// this short, in bohr.
const BENDING_ITERATIONS: usize = 3;
const STRAIGHT_ENOUGH: f64 = 0.04;
/// A linearisation, the costliest part of a step, serves until an atom has moved this many bohr.
const STILL_LINEAR: f64 = 0.25;

pub(crate) struct Chart {
    values: Values,
    linearization: Rc<Linearization>,
}

impl std::ops::Deref for Chart {
    type Target = Linearization;

    fn deref(&self) -> &Linearization {
        &self.linearization
    }
}

impl Chart {
    /// A chart with coordinates chosen for `positions`, in which no two atoms may coincide.
    pub(crate) fn new(atomic_numbers: &[u8], positions: &[f64], drag: f64) -> Self {
        let model = Rc::new(Model::new(atomic_numbers, positions, drag));
        let values = model.values(positions);
        Self {
            linearization: Rc::new(Linearization::new(model, &values)),
            values,
        }
    }

    /// The same coordinates around another geometry.
    pub(crate) fn moved_to(&self, positions: &[f64]) -> Self {
        let values = self.model.values(positions);
        let linearization = if largest_shift(positions, &self.made_at) < STILL_LINEAR {
            Rc::clone(&self.linearization)
        } else {
            Rc::new(Linearization::new(Rc::clone(&self.model), &values))
        };
        Self {
            values,
            linearization,
        }
    }

    pub(crate) fn positions(&self) -> &[f64] {
        &self.values.positions
    }

    /// The internal step from here to `positions`.
    pub(crate) fn step_to(&self, positions: &[f64]) -> Vec<f64> {
        self.model.step(&self.values, &self.model.values(positions))
    }

    /// The internal step from here to a chart with the same coordinates.
    pub(crate) fn step_to_chart(&self, other: &Self) -> Vec<f64> {
        self.model.step(&self.values, &other.values)
    }

    /// The geometry after an internal step. The straight Cartesian step is bent, by Gauss–Newton
    /// iterations, so that a turning group keeps its bond lengths and angles.
    pub(crate) fn displaced(&self, step: &[f64]) -> Vec<f64> {
        let mut positions = self.positions().to_vec();
        let straight = self.cartesian_step(step);
        add_scaled(&mut positions, 1.0, &straight);
        let mut last_size = largest(&straight);
        for _ in 0..BENDING_ITERATIONS {
            if last_size < STRAIGHT_ENOUGH {
                break;
            }
            let correction = self.cartesian_step(&difference(step, &self.step_to(&positions)));
            let size = largest(&correction);
            if size.is_nan() || size > last_size {
                break;
            }
            add_scaled(&mut positions, 1.0, &correction);
            last_size = size;
        }
        positions
    }
}
