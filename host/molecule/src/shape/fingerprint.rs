//! Numbers that rule out a superposition without searching for it. None can rule out a true one.

use nalgebra::Matrix3;

use crate::geometry::Vector;

/// At most this many distances are kept, which bounds the memory and time for large systems.
const MOST_DISTANCES: usize = 1024;
/// Covers rounding, in bohr: distances are stored in single precision.
const ROUNDING: f64 = 1e-4;

#[derive(Clone, Debug)]
pub struct Fingerprint {
    /// The RMS extent along each principal axis, ascending.
    extents: Vector,
    /// Interatomic distances, grouped by the classes of their atoms and ascending in each group.
    distances: Vec<f32>,
}

impl Fingerprint {
    pub fn new(classes: &[u64], offsets: &[Vector]) -> Self {
        let spread: Matrix3<f64> = offsets.iter().map(|r| r * r.transpose()).sum();
        let mut extents = (spread / offsets.len().max(1) as f64)
            .symmetric_eigenvalues()
            .map(|variance| variance.max(0.0).sqrt());
        extents.as_mut_slice().sort_by(f64::total_cmp);

        let mut pairs = Vec::with_capacity(offsets.len() * offsets.len() / 2);
        for (j, offset) in offsets.iter().enumerate() {
            for (i, other) in offsets[..j].iter().enumerate() {
                // The bits of floats that are not negative sort as the floats do.
                let distance = ((offset - other).norm() as f32).to_bits();
                pairs.push((classes[i].wrapping_add(classes[j]), distance));
            }
        }
        pairs.sort_unstable();
        let stride = pairs.len().div_ceil(MOST_DISTANCES).max(1);
        let distances = pairs
            .iter()
            .step_by(stride)
            .map(|pair| f32::from_bits(pair.1))
            .collect();
        Self { extents, distances }
    }

    /// False only if every superposition of the two geometries, which are of one species, moves
    /// some atom by more than `tolerance`.
    ///
    /// The extents are singular values of the coordinates, so together they change by no more than
    /// the RMS displacement (Mirsky's inequality). No distance changes by more than twice the
    /// largest displacement, and sorting cannot widen the largest difference between two lists.
    pub fn is_within(&self, other: &Self, tolerance: f64) -> bool {
        let limit = (2.0 * tolerance + ROUNDING) as f32;
        (self.extents - other.extents).norm() <= tolerance + ROUNDING
            && self
                .distances
                .iter()
                .zip(&other.distances)
                .all(|(a, b)| (a - b).abs() <= limit)
    }
}
