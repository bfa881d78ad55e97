//! Harmonic frequencies from a Hessian.

use afirhost_sdk::units::WAVENUMBERS_PER_HARTREE;
use nalgebra::{DMatrix, DVector};
use serde::{Deserialize, Serialize};

use crate::geometry::{Vector, points};
use crate::inertia::RigidBody;

/// A motion adds nothing to those before it if less than this share of its length is new.
const DEPENDENCE_TOLERANCE: f64 = 1e-6;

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
        let size = positions.len();
        assert_eq!(hessian.len(), size * size, "a 3N × 3N Hessian");
        let body = RigidBody::new(numbers, positions);
        let tangent = path_tangent.map(|tangent| points(numbers, tangent));
        let excluded = excluded_motions(&body, tangent);
        if excluded.len() == size {
            return Self {
                wavenumbers: Vec::new(),
            };
        }

        let weighted = DMatrix::from_fn(size, size, |i, j| {
            let mean = 0.5 * (hessian[i * size + j] + hessian[j * size + i]);
            mean / (body.masses[i / 3] * body.masses[j / 3]).sqrt()
        });
        let mut squares: Vec<f64> = restrict(weighted, &excluded)
            .symmetric_eigenvalues()
            .data
            .into();
        squares.sort_by(f64::total_cmp);
        let wavenumber =
            |square: f64| square.abs().sqrt().copysign(square) * WAVENUMBERS_PER_HARTREE;
        Self {
            wavenumbers: squares.into_iter().map(wavenumber).collect(),
        }
    }
}

/// An orthonormal, mass-weighted basis of the translations, the rotations and the tangent.
fn excluded_motions(body: &RigidBody, tangent: Option<Vec<Vector>>) -> Vec<DVector<f64>> {
    let atoms = body.masses.len();
    let translations = (0..3).map(|axis| vec![Vector::ith(axis, 1.0); atoms]);
    let rotations = body.rotations.iter().map(|rotation| {
        body.offsets
            .iter()
            .map(|offset| rotation.axis.cross(offset))
            .collect()
    });
    let mut basis: Vec<DVector<f64>> = Vec::new();
    for motion in translations.chain(rotations).chain(tangent) {
        let mut weighted = DVector::from_fn(3 * atoms, |i, _| {
            motion[i / 3][i % 3] * body.masses[i / 3].sqrt()
        });
        let length = weighted.norm();
        for earlier in &basis {
            weighted -= earlier * earlier.dot(&weighted);
        }
        basis.extend(weighted.try_normalize(DEPENDENCE_TOLERANCE * length));
    }
    basis
}

/// A symmetric matrix within the space at right angles to `excluded`. Householder reflections
/// turn those vectors into the first axes, whose rows and columns are then dropped.
fn restrict(mut matrix: DMatrix<f64>, excluded: &[DVector<f64>]) -> DMatrix<f64> {
    let reflections = DMatrix::from_columns(excluded).qr();
    reflections.q_tr_mul(&mut matrix);
    matrix.transpose_mut();
    reflections.q_tr_mul(&mut matrix);
    matrix
        .view_range(excluded.len().., excluded.len()..)
        .into_owned()
}
