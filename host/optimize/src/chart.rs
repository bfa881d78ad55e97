//! Internal coordinates around one geometry: steps from there to others, and back.

use std::rc::Rc;

use crate::linearization::Linearization;
use crate::model::{Model, Values};
use crate::vector::{add_scaled, difference, largest};

/// The most Gauss–Newton iterations in [`Chart::displaced`]. They end once a step or correction is
/// this short, in bohr.
const BENDING_ITERATIONS: usize = 3;
const STRAIGHT_ENOUGH: f64 = 0.04;
/// The longest step, as a [`Linearization::length`] and along any one Cartesian axis in bohr.
const LONGEST_STEP: f64 = 0.2;
const LONGEST_SHIFT: f64 = 0.8;

pub(crate) struct Chart {
    values: Values,
    linearization: Linearization,
}

impl std::ops::Deref for Chart {
    type Target = Linearization;

    fn deref(&self) -> &Linearization {
        &self.linearization
    }
}

impl Chart {
    /// A chart with coordinates chosen for `positions`, in which no two atoms may coincide.
    /// Its steps leave the `frozen` atoms in place.
    pub(crate) fn new(
        atomic_numbers: &[u8],
        frozen: &[usize],
        positions: &[f64],
        drag: f64,
    ) -> Self {
        Self::with_model(
            Rc::new(Model::new(atomic_numbers, frozen, positions, drag)),
            positions,
        )
    }

    /// A chart of the same atoms, with coordinates chosen anew for `positions`.
    pub(crate) fn chosen_for(&self, positions: &[f64]) -> Self {
        let model = &self.model;
        Self::new(model.atomic_numbers(), &model.frozen, positions, model.drag)
    }

    /// The same coordinates around another geometry.
    pub(crate) fn moved_to(&self, positions: &[f64]) -> Self {
        Self::with_model(Rc::clone(&self.model), positions)
    }

    fn with_model(model: Rc<Model>, positions: &[f64]) -> Self {
        let values = model.values(positions);
        Self {
            linearization: Linearization::new(model, &values),
            values,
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
        // Adding zero would turn a frozen −0 into +0.
        for &atom in &self.model.frozen {
            positions[3 * atom..][..3].copy_from_slice(&self.positions()[3 * atom..][..3]);
        }
        positions
    }

    /// The size of an internal step, where 1 is as far as the model is ever trusted.
    pub(crate) fn size(&self, step: &[f64]) -> f64 {
        (self.length(step) / LONGEST_STEP).max(largest(self.cartesian_part(step)) / LONGEST_SHIFT)
    }

    /// A step and a change of gradient, restated in the coordinates of another chart.
    pub(crate) fn restated(&self, step: &[f64], change: &[f64], to: &Self) -> [Vec<f64>; 2] {
        [
            to.internal_step(&self.cartesian_step(step)),
            to.internal_gradient(&self.cartesian_gradient(change)),
        ]
    }
}
