//! Laying one geometry on another.

use afirhost_optimize::Point;
use afirhost_optimize::vector::atom;
use nalgebra::{Matrix3, Vector3};

/// A renumbering of like atoms and a rigid motion, which leave the energy as it is.
pub(crate) struct Placement {
    /// The atom that comes to lie at each place.
    sources: Vec<usize>,
    turn: Matrix3<f64>,
    shift: Vector3<f64>,
}

impl Placement {
    /// Moves atom `sources[i]` of `moving` as close to atom `i` of `target` as a rotation, with a
    /// reflection if `mirrored`, can (Kabsch, Acta Cryst. A 1976, 32, 922).
    pub(crate) fn fit(moving: &[f64], target: &[f64], sources: Vec<usize>, mirrored: bool) -> Self {
        let pairs = || (0..sources.len()).map(|i| (atom(moving, sources[i]), atom(target, i)));
        let count = sources.len() as f64;
        let from = pairs().map(|(a, _)| a).sum::<Vector3<f64>>() / count;
        let to = pairs().map(|(_, b)| b).sum::<Vector3<f64>>() / count;
        let covariance: Matrix3<f64> = pairs()
            .map(|(a, b)| (b - to) * (a - from).transpose())
            .sum();
        let svd = covariance.svd(true, true);
        let (mut left, right) = svd.u.zip(svd.v_t).expect("both were asked for");
        if ((left * right).determinant() < 0.0) != mirrored {
            left.column_mut(2).neg_mut();
        }
        let turn = left * right;
        Self {
            sources,
            turn,
            shift: to - turn * from,
        }
    }

    /// The best rotation that keeps every atom's number. Frozen atoms allow no motion at all.
    pub(crate) fn atom_for_atom(moving: &[f64], target: &[f64], frozen: &[usize]) -> Self {
        let sources = (0..moving.len() / 3).collect();
        if frozen.is_empty() {
            return Self::fit(moving, target, sources, false);
        }
        Self {
            sources,
            turn: Matrix3::identity(),
            shift: Vector3::zeros(),
        }
    }

    fn moved(&self, values: &[f64], shift: Vector3<f64>) -> Vec<f64> {
        let moved = |&source: &usize| <[f64; 3]>::from(self.turn * atom(values, source) + shift);
        self.sources.iter().flat_map(moved).collect()
    }

    pub(crate) fn positions(&self, positions: &[f64]) -> Vec<f64> {
        self.moved(positions, self.shift)
    }

    pub(crate) fn direction(&self, direction: &[f64]) -> Vec<f64> {
        self.moved(direction, Vector3::zeros())
    }

    pub(crate) fn point(&self, point: &Point) -> Point {
        Point {
            positions: self.positions(&point.positions),
            energy: point.energy,
            gradient: self.direction(&point.gradient),
        }
    }
}
