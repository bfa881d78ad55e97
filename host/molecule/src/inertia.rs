//! A geometry as a rigid body.

use afirhost_sdk::elements::mass;
use afirhost_sdk::units::{ELECTRON_MASSES_PER_DALTON, angstrom};
use nalgebra::Matrix3;

use crate::geometry::{Vector, perpendicular_part, points};

/// A molecule is linear if no atom is further than this from its long axis. Optimisers stop a
/// degree or two short of 180°.
const LINEAR_TOLERANCE: f64 = angstrom(0.05);

pub struct RigidBody {
    /// In electron masses.
    pub masses: Vec<f64>,
    /// Positions from the centre of mass.
    pub offsets: Vec<Vector>,
    /// The principal axes that it can turn about: none for an atom, two if linear, or three.
    pub rotations: Vec<Rotation>,
}

pub struct Rotation {
    pub axis: Vector,
    /// The moment of inertia in electron masses × bohr².
    pub moment: f64,
}

impl RigidBody {
    pub fn new(numbers: &[u8], positions: &[f64]) -> Self {
        let masses: Vec<_> = numbers
            .iter()
            .map(|&z| mass(z) * ELECTRON_MASSES_PER_DALTON)
            .collect();
        let mut offsets = points(numbers, positions);
        let weighted: Vector = offsets.iter().zip(&masses).map(|(r, &m)| r * m).sum();
        let centre = weighted / masses.iter().sum::<f64>();
        offsets.iter_mut().for_each(|offset| *offset -= centre);

        // I = Σ m (r² 1 − r rᵀ)
        let tensor: Matrix3<f64> = offsets
            .iter()
            .zip(&masses)
            .map(|(r, &m)| (Matrix3::identity() * r.norm_squared() - r * r.transpose()) * m)
            .sum();
        let principal = tensor.symmetric_eigen();
        let rotations = (0..3)
            .map(|k| Rotation {
                axis: principal.eigenvectors.column(k).into(),
                moment: principal.eigenvalues[k],
            })
            .filter(|rotation| {
                let lever = |r: &Vector| perpendicular_part(*r, rotation.axis).norm();
                offsets
                    .iter()
                    .any(|offset| lever(offset) > LINEAR_TOLERANCE)
            })
            .collect();
        Self {
            masses,
            offsets,
            rotations,
        }
    }
}
