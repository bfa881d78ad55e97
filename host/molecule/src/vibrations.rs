//! Harmonic frequencies from a Hessian.

use afirhost_sdk::units::WAVENUMBERS_PER_HARTREE;
use nalgebra::{DMatrix, DVector, Dyn, QR};
use serde::{Deserialize, Serialize};

use crate::geometry::{Vector, points};
use crate::inertia::RigidBody;

/// A motion adds nothing to those before it if less than this share of its length is new.
const DEPENDENCE_TOLERANCE: f64 = 1e-6;
/// Frozen atoms this close to one line, in bohr, leave the molecule free to turn about it.
const ON_AXIS: f64 = 1e-3;

/// The harmonic modes of a geometry.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Vibrations {
    /// In cm⁻¹ and ascending, an imaginary one as negative.
    pub wavenumbers: Vec<f64>,
}

impl Vibrations {
    /// The modes of a 3N × 3N Hessian in hartree/bohr², which need not be exactly symmetric:
    /// ω² are the eigenvalues of M^(−1/2) H M^(−1/2) once translation and rotation are projected
    /// out. That leaves 3N − 6 modes, 3N − 5 if linear, and none for an atom.
    ///
    /// `path_tangent`, a Cartesian displacement of any length, is projected out too (Miller,
    /// Handy and Adams' reaction path Hamiltonian), unless it is only translation and rotation.
    pub fn of(
        numbers: &[u8],
        positions: &[f64],
        hessian: &[f64],
        path_tangent: Option<&[f64]>,
    ) -> Self {
        Self::of_free_atoms(numbers, positions, hessian, &[], path_tangent)
    }

    /// The same with the `frozen` atoms held in place, as if of infinite mass. Their rows and
    /// columns of the Hessian play no part. Rotations that move none of them are projected out.
    pub fn of_free_atoms(
        numbers: &[u8],
        positions: &[f64],
        hessian: &[f64],
        frozen: &[usize],
        path_tangent: Option<&[f64]>,
    ) -> Self {
        let space = Space::new(numbers, positions, frozen, path_tangent);
        let mut squares: Vec<f64> = match space.restrict(hessian) {
            Some(matrix) => matrix.symmetric_eigenvalues().data.into(),
            None => Vec::new(),
        };
        squares.sort_by(f64::total_cmp);
        Self::of_squares(squares)
    }

    /// The modes of [`Self::of_free_atoms`], and the Cartesian displacement of each as a unit vector.
    pub fn with_displacements(
        numbers: &[u8],
        positions: &[f64],
        hessian: &[f64],
        frozen: &[usize],
    ) -> (Self, Vec<Vec<f64>>) {
        let space = Space::new(numbers, positions, frozen, None);
        let Some(eigen) = space.restrict(hessian).map(DMatrix::symmetric_eigen) else {
            return (Self::of_squares([]), Vec::new());
        };
        let displacements = space.displacements(eigen.eigenvectors);
        let mut modes: Vec<_> = eigen
            .eigenvalues
            .iter()
            .copied()
            .zip(displacements)
            .collect();
        modes.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (squares, displacements): (Vec<_>, _) = modes.into_iter().unzip();
        (Self::of_squares(squares), displacements)
    }

    fn of_squares(squares: impl IntoIterator<Item = f64>) -> Self {
        let wavenumber =
            |square: f64| square.abs().sqrt().copysign(square) * WAVENUMBERS_PER_HARTREE;
        Self {
            wavenumbers: squares.into_iter().map(wavenumber).collect(),
        }
    }
}

/// The mass-weighted motions that count as vibrations.
struct Space {
    masses: Vec<f64>,
    /// The Cartesian coordinates that may move.
    free: Vec<usize>,
    /// Householder reflections that turn the excluded motions into the first axes, if there are any.
    reflections: Option<QR<f64, Dyn, Dyn>>,
    excluded: usize,
}

impl Space {
    fn new(numbers: &[u8], positions: &[f64], frozen: &[usize], tangent: Option<&[f64]>) -> Self {
        let body = RigidBody::new(numbers, positions);
        let free: Vec<usize> = (0..positions.len())
            .filter(|index| !frozen.contains(&(index / 3)))
            .collect();
        let tangent = tangent.map(|tangent| points(numbers, tangent));
        let mut basis: Vec<DVector<f64>> = Vec::new();
        for motion in rigid_motions(&body, frozen).into_iter().chain(tangent) {
            let entries = (free.iter()).map(|i| motion[i / 3][i % 3] * body.masses[i / 3].sqrt());
            let mut weighted = DVector::from_iterator(free.len(), entries);
            let length = weighted.norm();
            for earlier in &basis {
                weighted -= earlier * earlier.dot(&weighted);
            }
            basis.extend(weighted.try_normalize(DEPENDENCE_TOLERANCE * length));
        }
        Self {
            masses: body.masses,
            free,
            reflections: (!basis.is_empty()).then(|| DMatrix::from_columns(&basis).qr()),
            excluded: basis.len(),
        }
    }

    /// The mass-weighted Hessian within this space, unless the space is empty.
    fn restrict(&self, hessian: &[f64]) -> Option<DMatrix<f64>> {
        let (size, count) = (3 * self.masses.len(), self.free.len());
        assert_eq!(hessian.len(), size * size, "a 3N × 3N Hessian");
        let mut matrix = DMatrix::from_fn(count, count, |i, j| {
            let (i, j) = (self.free[i], self.free[j]);
            let mean = 0.5 * (hessian[i * size + j] + hessian[j * size + i]);
            mean / (self.masses[i / 3] * self.masses[j / 3]).sqrt()
        });
        if let Some(reflections) = &self.reflections {
            reflections.q_tr_mul(&mut matrix);
            matrix.transpose_mut();
            reflections.q_tr_mul(&mut matrix);
        }
        let kept = self.excluded..;
        (self.excluded < count).then(|| matrix.view_range(kept.clone(), kept).into_owned())
    }

    /// The Cartesian unit vectors that go with columns in this space.
    fn displacements(&self, modes: DMatrix<f64>) -> Vec<Vec<f64>> {
        let mut axes = DMatrix::identity(self.free.len(), self.free.len());
        if let Some(reflections) = &self.reflections {
            reflections.q_tr_mul(&mut axes);
        }
        let weighted = axes.rows_range(self.excluded..).transpose() * modes;
        let unweighted = weighted.column_iter().map(|mode| {
            let mut displacement = DVector::zeros(3 * self.masses.len());
            for (&index, entry) in self.free.iter().zip(&mode) {
                displacement[index] = entry / self.masses[index / 3].sqrt();
            }
            displacement.normalize().data.into()
        });
        unweighted.collect()
    }
}

/// The translations and rotations that move no frozen atom.
fn rigid_motions(body: &RigidBody, frozen: &[usize]) -> Vec<Vec<Vector>> {
    let pivot = frozen
        .first()
        .map_or(Vector::zeros(), |&it| body.offsets[it]);
    let turn = |axis: Vector| -> Vec<Vector> {
        let arms = body.offsets.iter().map(|offset| offset - pivot);
        arms.map(|arm| axis.cross(&arm)).collect()
    };
    let rotations = body.rotations.iter().map(|rotation| turn(rotation.axis));
    match *frozen {
        [] => (0..3)
            .map(|axis| vec![Vector::ith(axis, 1.0); body.masses.len()])
            .chain(rotations)
            .collect(),
        [_] => rotations.collect(),
        [_, second, ..] => {
            let motion = turn((body.offsets[second] - pivot).normalize());
            let stays = |&atom: &usize| motion[atom].norm() < ON_AXIS;
            let is_free = body.rotations.len() == 3 && frozen.iter().all(stays);
            is_free.then_some(motion).into_iter().collect()
        }
    }
}
