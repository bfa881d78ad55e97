//! Laying one list of points on another, point for point, by rotation and translation.

use nalgebra::{Matrix3, Matrix4, Quaternion, UnitQuaternion};

use crate::geometry::Vector;

/// Reweighting settles all but cases within about a percent of the tolerance in this many rounds.
const MOST_REWEIGHTINGS: usize = 200;

/// A point and the point that it should land on.
pub type Pair = (Vector, Vector);

/// The motion x → rotation x + shift.
pub struct Superposition {
    pub rotation: Matrix3<f64>,
    shift: Vector,
}

impl Superposition {
    /// The motion with the least sum of squared displacements.
    pub fn least_squares(pairs: &[Pair]) -> Self {
        Self::weighted(pairs, &vec![1.0 / pairs.len() as f64; pairs.len()])
    }

    /// Minimises Σ w |R a + t − b|² for weights that sum to one. R is the quaternion that is the
    /// top eigenvector of Horn's matrix (J. Opt. Soc. Am. A 1987, 4, 629), which also holds for
    /// points in a plane or on a line.
    fn weighted(pairs: &[Pair], weights: &[f64]) -> Self {
        let weighted = || pairs.iter().zip(weights);
        let from: Vector = weighted().map(|((a, _), &w)| a * w).sum();
        let to: Vector = weighted().map(|((_, b), &w)| b * w).sum();
        let s: Matrix3<f64> = weighted()
            .map(|((a, b), &w)| (a - from) * w * (b - to).transpose())
            .sum();

        let twist = Vector::new(s.m23 - s.m32, s.m31 - s.m13, s.m12 - s.m21);
        let mut horn = Matrix4::from_element(s.trace());
        horn.fixed_view_mut::<3, 1>(1, 0).copy_from(&twist);
        horn.fixed_view_mut::<1, 3>(0, 1)
            .copy_from(&twist.transpose());
        horn.fixed_view_mut::<3, 3>(1, 1)
            .copy_from(&(s + s.transpose() - Matrix3::identity() * s.trace()));
        let eigen = horn.symmetric_eigen();
        let q = eigen.eigenvectors.column(eigen.eigenvalues.imax());
        let quaternion = UnitQuaternion::from_quaternion(Quaternion::new(q[0], q[1], q[2], q[3]));
        let rotation = quaternion.to_rotation_matrix().into_inner();
        Self {
            rotation,
            shift: to - rotation * from,
        }
    }

    pub fn rms(&self, pairs: &[Pair]) -> f64 {
        let squares = pairs.iter().map(|pair| self.displacement(pair).powi(2));
        (squares.sum::<f64>() / pairs.len().max(1) as f64).sqrt()
    }

    fn displacement(&self, (from, to): &Pair) -> f64 {
        (self.rotation * from + self.shift - to).norm()
    }

    /// Whether this least-squares motion, or any other, displaces no point by more than
    /// `tolerance`.
    ///
    /// Lawson's iteration multiplies each weight by its point's displacement and fits again, which
    /// tends to the least largest displacement. Every weighted RMS on the way is a lower bound on it.
    pub fn can_be_brought_within(mut self, pairs: &[Pair], tolerance: f64) -> bool {
        let mut weights = vec![1.0 / pairs.len() as f64; pairs.len()];
        for _ in 0..MOST_REWEIGHTINGS {
            let (mut largest, mut mean_square, mut total) = (0.0_f64, 0.0, 0.0);
            for (pair, weight) in pairs.iter().zip(&mut weights) {
                let displacement = self.displacement(pair);
                largest = largest.max(displacement);
                mean_square += *weight * displacement * displacement;
                *weight *= displacement;
                total += *weight;
            }
            if largest <= tolerance {
                return true;
            }
            if mean_square > tolerance * tolerance || total == 0.0 {
                return false;
            }
            weights.iter_mut().for_each(|weight| *weight /= total);
            self = Self::weighted(pairs, &weights);
        }
        false
    }
}
