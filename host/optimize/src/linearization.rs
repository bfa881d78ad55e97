//! Internal coordinates linearised at one geometry.
//!
//! With B the derivative of the coordinates and K their force constants, the model Hessian is
//! H = BᵀKB. The Cartesians are among the coordinates, so H is positive definite, and one Cholesky
//! factor converts both gradients and steps between the two spaces. An internal vector holds the
//! stretches, then the angles, then the Cartesians. Frozen atoms are cut out of H, and feel no force.

use std::cell::RefCell;
use std::rc::Rc;

use faer::Mat;
use nalgebra::Vector3;

use crate::factor::Factor;
use crate::model::{Model, Values};
use crate::vector::{add_scaled, add_to_atom, atom, clear_atoms, dot};

pub(crate) struct Linearization {
    pub(crate) model: Rc<Model>,
    stiffness: Vec<f64>,
    stretch_directions: Vec<Vector3<f64>>,
    angle_derivatives: Vec<[Vector3<f64>; 4]>,
    pub(crate) factor: Factor,
    /// Cartesian gradients and their internal forms: the optimisers ask for each more than once.
    converted: RefCell<Vec<(Vec<f64>, Vec<f64>)>>,
}

/// A symmetric matrix in 3 × 3 blocks, of which those on and below the diagonal are kept.
struct Blocks(Vec<[[f64; 3]; 3]>);

impl Blocks {
    fn place(row: usize, column: usize) -> usize {
        row * (row + 1) / 2 + column
    }

    /// Adds k b bᵀ, for a row b of B that touches only `atoms`.
    #[inline(always)]
    fn add_row<const N: usize>(
        &mut self,
        stiffness: f64,
        atoms: [usize; N],
        row: [Vector3<f64>; N],
    ) {
        for first in 0..N {
            for second in 0..=first {
                let (left, right) = if atoms[first] >= atoms[second] {
                    (first, second)
                } else {
                    (second, first)
                };
                let block = &mut self.0[Self::place(atoms[left], atoms[right])];
                let (by_left, by_right) = (row[left], row[right] * stiffness);
                for (column, by_right) in block.iter_mut().zip(&by_right) {
                    *column = (Vector3::from(*column) + by_left * *by_right).into();
                }
            }
        }
    }

    /// The same for a stretch, whose three blocks differ only in sign.
    fn add_stretch(&mut self, stiffness: f64, [i, j]: [usize; 2], along: Vector3<f64>) {
        let block = along * (along * stiffness).transpose();
        for (place, sign) in [
            (Self::place(i, i), 1.0),
            (Self::place(j, j), 1.0),
            (Self::place(i.max(j), i.min(j)), -1.0),
        ] {
            add_scaled(self.0[place].as_flattened_mut(), sign, block.as_slice());
        }
    }

    /// Clears the rows and columns of one of the atoms.
    fn cut_out(&mut self, atom: usize, atoms: usize) {
        for other in 0..atoms {
            self.0[Self::place(atom.max(other), atom.min(other))] = [[0.0; 3]; 3];
        }
    }

    /// The lower triangle, with `shift` added to the diagonal.
    fn into_matrix(self, atoms: usize, shift: f64) -> Mat<f64> {
        let mut matrix = Factor::blank(3 * atoms);
        for index in 0..3 * atoms {
            let column = matrix.col_as_slice_mut(index);
            for (row, entries) in column
                .as_chunks_mut()
                .0
                .iter_mut()
                .enumerate()
                .skip(index / 3)
            {
                *entries = self.0[Self::place(row, index / 3)][index % 3];
            }
            column[index] += shift;
        }
        matrix
    }
}

impl Linearization {
    pub(crate) fn new(model: Rc<Model>, values: &Values) -> Self {
        let positions = &values.positions;
        let stiffness = model.stiffness(values);
        let stretch_directions: Vec<_> = (model.stretches.iter().zip(&values.lengths))
            .map(|(stretch, length)| {
                (atom(positions, stretch.atoms[0]) - atom(positions, stretch.atoms[1]))
                    * length.recip()
            })
            .collect();
        let angle_derivatives: Vec<_> = model
            .angles
            .iter()
            .map(|angle| angle.derivative(positions))
            .collect();

        let atoms = positions.len() / 3;
        let mut hessian = Blocks(vec![[[0.0; 3]; 3]; Blocks::place(atoms, 0)]);
        let (of_stretches, of_angles) = stiffness.split_at(model.stretches.len());
        for ((stretch, &along), &constant) in model
            .stretches
            .iter()
            .zip(&stretch_directions)
            .zip(of_stretches)
        {
            hessian.add_stretch(constant, stretch.atoms, along);
        }
        for ((angle, &[a, b, c, d]), &constant) in
            model.angles.iter().zip(&angle_derivatives).zip(of_angles)
        {
            match *angle.atoms() {
                [i, j, k, l] => hessian.add_row(constant, [i, j, k, l], [a, b, c, d]),
                ref three => hessian.add_row(constant, [three[0], three[1], three[2]], [a, b, c]),
            }
        }
        for &atom in &model.frozen {
            hessian.cut_out(atom, atoms);
        }
        let factor = Factor::new(hessian.into_matrix(atoms, model.drag));
        Self {
            model,
            stiffness,
            stretch_directions,
            angle_derivatives,
            factor,
            converted: RefCell::default(),
        }
    }

    pub(crate) fn cartesian_part<'a>(&self, internal: &'a [f64]) -> &'a [f64] {
        &internal[self.stretch_directions.len() + self.angle_derivatives.len()..]
    }

    /// B x: the change of the coordinates under a small Cartesian step.
    pub(crate) fn internal_step(&self, step: &[f64]) -> Vec<f64> {
        let mut internal = Vec::with_capacity(self.stiffness.len());
        internal.extend(
            (self.model.stretches.iter().zip(&self.stretch_directions)).map(|(stretch, along)| {
                along.dot(&(atom(step, stretch.atoms[0]) - atom(step, stretch.atoms[1])))
            }),
        );
        internal.extend((self.model.angles.iter().zip(&self.angle_derivatives)).map(
            |(angle, row)| {
                angle
                    .atoms()
                    .iter()
                    .zip(row)
                    .map(|(&index, by)| by.dot(&atom(step, index)))
                    .sum::<f64>()
            },
        ));
        internal.extend_from_slice(step);
        internal
    }

    /// Bᵀ g: the Cartesian form of an internal gradient.
    pub(crate) fn cartesian_gradient(&self, gradient: &[f64]) -> Vec<f64> {
        let mut cartesian = self.cartesian_part(gradient).to_vec();
        let (of_stretches, of_angles) = gradient.split_at(self.stretch_directions.len());
        for ((stretch, along), &entry) in self
            .model
            .stretches
            .iter()
            .zip(&self.stretch_directions)
            .zip(of_stretches)
        {
            let force = along * entry;
            add_to_atom(&mut cartesian, stretch.atoms[0], force);
            add_to_atom(&mut cartesian, stretch.atoms[1], -force);
        }
        for ((angle, row), &entry) in self
            .model
            .angles
            .iter()
            .zip(&self.angle_derivatives)
            .zip(of_angles)
        {
            for (&index, by) in angle.atoms().iter().zip(row) {
                add_to_atom(&mut cartesian, index, by * entry);
            }
        }
        cartesian
    }

    /// H⁻¹ g: the Cartesian step with which the model yields to a Cartesian force.
    pub(crate) fn response(&self, mut force: Vec<f64>) -> Vec<f64> {
        clear_atoms(&mut force, &self.model.frozen);
        self.factor.solve(&mut force);
        force
    }

    /// K q: the internal gradient that the model expects after an internal step.
    pub(crate) fn strain(&self, step: &[f64]) -> Vec<f64> {
        step.iter()
            .zip(&self.stiffness)
            .map(|(step, constant)| step * constant)
            .collect()
    }

    /// K⁻¹ g: the internal step that goes with an internal gradient. A coordinate that has faded
    /// away takes no part.
    pub(crate) fn unstrain(&self, gradient: &[f64]) -> Vec<f64> {
        gradient
            .iter()
            .zip(&self.stiffness)
            .map(|(slope, constant)| slope / constant.max(1e-6))
            .collect()
    }

    /// K B H⁻¹ g: the internal form of a Cartesian gradient.
    pub(crate) fn internal_gradient(&self, gradient: &[f64]) -> Vec<f64> {
        let mut converted = self.converted.borrow_mut();
        if let Some((_, internal)) = converted
            .iter()
            .find(|(cartesian, _)| cartesian == gradient)
        {
            return internal.clone();
        }
        let internal = self.strain(&self.internal_step(&self.response(gradient.to_vec())));
        converted.push((gradient.to_vec(), internal.clone()));
        internal
    }

    /// H⁻¹ Bᵀ K q: the Cartesian step that comes closest to an internal one, to first order.
    pub(crate) fn cartesian_step(&self, step: &[f64]) -> Vec<f64> {
        self.response(self.cartesian_gradient(&self.strain(step)))
    }

    /// √(qᵀKq), in √hartree: a length in which stiff coordinates count for more.
    pub(crate) fn length(&self, step: &[f64]) -> f64 {
        dot(step, &self.strain(step)).sqrt()
    }
}
