//! Internal coordinates linearised at one geometry.
//!
//! With B the derivative of the coordinates and K their force constants, the model Hessian is
//! H = BᵀKB. The Cartesians are among the coordinates, so H is positive definite, and one Cholesky
//! factor converts both gradients and steps between the two spaces.

use std::rc::Rc;

use faer::linalg::solvers::{Llt, Solve};
use faer::{Col, Mat, Side};
use nalgebra::Vector3;

use crate::model::Model;
use crate::vector::{add_scaled, add_to_atom, atom, difference, dot, largest};

/// The most Gauss–Newton iterations in [`Chart::displaced`].
const BENDING_ITERATIONS: usize = 3;

pub(crate) struct Chart {
    model: Rc<Model>,
    values: Vec<f64>,
    stiffness: Vec<f64>,
    stretch_directions: Vec<Vector3<f64>>,
    angle_derivatives: Vec<[Vector3<f64>; 4]>,
    factor: Llt<f64>,
}

/// Adds k b bᵀ to the lower triangle, for a row b of B that touches only `atoms`.
fn add_row(hessian: &mut Mat<f64>, stiffness: f64, atoms: &[usize], row: &[Vector3<f64>]) {
    for (&right, by_right) in atoms.iter().zip(row) {
        for axis in 0..3 {
            let column = hessian.col_as_slice_mut(3 * right + axis);
            for (&left, by_left) in atoms.iter().zip(row).filter(|&(&left, _)| left >= right) {
                add_to_atom(column, left, by_left * (stiffness * by_right[axis]));
            }
        }
    }
}

impl Chart {
    /// A chart with coordinates chosen for `positions`, in which no two atoms may coincide.
    pub(crate) fn new(atomic_numbers: &[u8], positions: &[f64], drag: f64) -> Self {
        Self::with_model(
            Rc::new(Model::new(atomic_numbers, positions, drag)),
            positions,
        )
    }

    /// The same coordinates, linearised elsewhere.
    pub(crate) fn moved_to(&self, positions: &[f64]) -> Self {
        Self::with_model(Rc::clone(&self.model), positions)
    }

    fn with_model(model: Rc<Model>, positions: &[f64]) -> Self {
        let values = model.values(positions);
        let stiffness = model.stiffness(positions, &values);
        let stretch_directions: Vec<_> = (model.stretches.iter().zip(&values))
            .map(|(stretch, length)| {
                (atom(positions, stretch.atoms[0]) - atom(positions, stretch.atoms[1])) / *length
            })
            .collect();
        let angle_derivatives: Vec<_> = model
            .angles
            .iter()
            .map(|angle| angle.derivative(positions))
            .collect();

        let mut hessian = Mat::zeros(positions.len(), positions.len());
        let mut constants = stiffness.iter().copied();
        for ((stretch, &along), constant) in model
            .stretches
            .iter()
            .zip(&stretch_directions)
            .zip(&mut constants)
        {
            add_row(&mut hessian, constant, &stretch.atoms, &[along, -along]);
        }
        for ((angle, row), constant) in model
            .angles
            .iter()
            .zip(&angle_derivatives)
            .zip(&mut constants)
        {
            add_row(&mut hessian, constant, angle.atoms(), row);
        }
        for (index, constant) in constants.enumerate() {
            hessian[(index, index)] += constant;
        }
        let factor = hessian
            .llt(Side::Lower)
            .expect("squares plus a positive diagonal are positive definite");
        Self {
            model,
            values,
            stiffness,
            stretch_directions,
            angle_derivatives,
            factor,
        }
    }

    pub(crate) fn model(&self) -> &Model {
        &self.model
    }

    pub(crate) fn positions(&self) -> &[f64] {
        self.cartesian_part(&self.values)
    }

    pub(crate) fn cartesian_part<'a>(&self, internal: &'a [f64]) -> &'a [f64] {
        &internal[self.stretch_directions.len() + self.angle_derivatives.len()..]
    }

    /// B x: the change of the coordinates under a small Cartesian step.
    pub(crate) fn internal_step(&self, step: &[f64]) -> Vec<f64> {
        let stretches =
            (self.model.stretches.iter().zip(&self.stretch_directions)).map(|(stretch, along)| {
                along.dot(&(atom(step, stretch.atoms[0]) - atom(step, stretch.atoms[1])))
            });
        let angles = (self.model.angles.iter().zip(&self.angle_derivatives)).map(|(angle, row)| {
            angle
                .atoms()
                .iter()
                .zip(row)
                .map(|(&index, by)| by.dot(&atom(step, index)))
                .sum()
        });
        stretches
            .chain(angles)
            .chain(step.iter().copied())
            .collect()
    }

    /// Bᵀ g: the Cartesian form of an internal gradient.
    pub(crate) fn cartesian_gradient(&self, gradient: &[f64]) -> Vec<f64> {
        let mut cartesian = self.cartesian_part(gradient).to_vec();
        let mut entries = gradient.iter();
        for ((stretch, along), &entry) in self
            .model
            .stretches
            .iter()
            .zip(&self.stretch_directions)
            .zip(&mut entries)
        {
            add_to_atom(&mut cartesian, stretch.atoms[0], along * entry);
            add_to_atom(&mut cartesian, stretch.atoms[1], along * -entry);
        }
        for ((angle, row), &entry) in self
            .model
            .angles
            .iter()
            .zip(&self.angle_derivatives)
            .zip(entries)
        {
            for (&index, by) in angle.atoms().iter().zip(row) {
                add_to_atom(&mut cartesian, index, by * entry);
            }
        }
        cartesian
    }

    /// H⁻¹ g: the Cartesian step with which the model yields to a Cartesian force.
    pub(crate) fn response(&self, force: &[f64]) -> Vec<f64> {
        let mut solution = Col::from_fn(force.len(), |index| force[index]);
        self.factor.solve_in_place(solution.as_mat_mut());
        solution.iter().copied().collect()
    }

    /// K q: the internal gradient that the model expects after an internal step.
    pub(crate) fn strain(&self, step: &[f64]) -> Vec<f64> {
        step.iter()
            .zip(&self.stiffness)
            .map(|(step, constant)| step * constant)
            .collect()
    }

    /// K B H⁻¹ g: the internal form of a Cartesian gradient.
    pub(crate) fn internal_gradient(&self, gradient: &[f64]) -> Vec<f64> {
        self.strain(&self.internal_step(&self.response(gradient)))
    }

    /// H⁻¹ Bᵀ K q: the Cartesian step that comes closest to an internal one, to first order.
    pub(crate) fn cartesian_step(&self, step: &[f64]) -> Vec<f64> {
        self.response(&self.cartesian_gradient(&self.strain(step)))
    }

    /// √(qᵀKq), in √hartree: a length in which stiff coordinates count for more.
    pub(crate) fn length(&self, step: &[f64]) -> f64 {
        dot(step, &self.strain(step)).sqrt()
    }

    /// The internal step from here to `positions`.
    pub(crate) fn step_to(&self, positions: &[f64]) -> Vec<f64> {
        self.step_to_values(&self.model.values(positions))
    }

    /// The internal step from here to a chart with the same coordinates.
    pub(crate) fn step_to_chart(&self, other: &Self) -> Vec<f64> {
        self.step_to_values(&other.values)
    }

    fn step_to_values(&self, values: &[f64]) -> Vec<f64> {
        let mut step = difference(values, &self.values);
        for (change, angle) in step[self.stretch_directions.len()..]
            .iter_mut()
            .zip(&self.model.angles)
        {
            *change = angle.wrap(*change);
        }
        step
    }

    /// The geometry after an internal step. The straight Cartesian step is bent, by Gauss–Newton
    /// iterations, so that a turning group keeps its bond lengths and angles.
    pub(crate) fn displaced(&self, step: &[f64]) -> Vec<f64> {
        let mut positions = self.positions().to_vec();
        let straight = self.cartesian_step(step);
        add_scaled(&mut positions, 1.0, &straight);
        let mut last_size = largest(&straight);
        for _ in 0..BENDING_ITERATIONS {
            if last_size < 0.01 {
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
