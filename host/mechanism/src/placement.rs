//! Laying one geometry on another.

use afirhost_optimize::Point;
use afirhost_optimize::vector::atom;
use nalgebra::{DMatrix, Matrix3, Vector3};

/// The weight of a frozen atom in a fit, where a free one has 1.
const ANCHORED: f64 = 1e8;

/// A renumbering of like atoms and a rigid motion, which leave the energy as it is.
pub(crate) struct Placement {
    /// The atom that comes to lie at each place.
    sources: Vec<usize>,
    turn: Matrix3<f64>,
    shift: Vector3<f64>,
    /// Frozen atoms and their places, which rounding must not change.
    pinned: Vec<(usize, [f64; 3])>,
}

/// `moving` turned to lie on `target` atom for atom, and exactly so for the `frozen` atoms. If one of
/// those would have to shift by more than `tolerance` (bohr) for that, it is the error.
pub fn superpose(
    moving: &[f64],
    target: &[f64],
    frozen: &[usize],
    tolerance: f64,
) -> Result<Vec<f64>, usize> {
    let placement = Placement::atom_for_atom(moving, target, frozen);
    let turned = placement.moved(moving, placement.shift);
    let miss = |index: usize| (atom(&turned, index) - atom(target, index)).norm();
    match frozen.iter().max_by(|&&a, &&b| miss(a).total_cmp(&miss(b))) {
        Some(&worst) if miss(worst) > tolerance => Err(worst),
        _ => Ok(placement.positions(moving)),
    }
}

impl Placement {
    /// Moves atom `sources[i]` of `moving` as close to atom `i` of `target` as a rotation, with a
    /// reflection if `mirrored`, can (Kabsch, Acta Cryst. A 1976, 32, 922).
    pub(crate) fn fit(
        moving: &[f64],
        target: &[f64],
        sources: Vec<usize>,
        mirrored: bool,
        frozen: &[usize],
    ) -> Self {
        let mut weights = vec![1.0; sources.len()];
        frozen.iter().for_each(|&index| weights[index] = ANCHORED);
        let pairs =
            || (0..sources.len()).map(|i| (atom(moving, sources[i]), atom(target, i), weights[i]));
        let total: f64 = weights.iter().sum();
        let from = pairs()
            .map(|(a, _, weight)| a * weight)
            .sum::<Vector3<f64>>()
            / total;
        let to = pairs()
            .map(|(_, b, weight)| b * weight)
            .sum::<Vector3<f64>>()
            / total;
        let covariance: Matrix3<f64> = pairs()
            .map(|(a, b, weight)| (b - to) * weight * (a - from).transpose())
            .sum();
        // The shortcut for 3 × 3 matrices squares the spread of the weights, and loses the free atoms.
        let svd = DMatrix::from_column_slice(3, 3, covariance.as_slice()).svd(true, true);
        let [mut left, right] = [svd.u, svd.v_t]
            .map(|it| Matrix3::from_column_slice(it.expect("both were asked for").as_slice()));
        if ((left * right).determinant() < 0.0) != mirrored {
            left.column_mut(2).neg_mut();
        }
        let turn = left * right;
        Self {
            sources,
            turn,
            shift: to - turn * from,
            pinned: (frozen
                .iter()
                .map(|&index| (index, atom(target, index).into())))
            .collect(),
        }
    }

    /// The best rotation that keeps every atom's number, and the frozen atoms at their places.
    pub(crate) fn atom_for_atom(moving: &[f64], target: &[f64], frozen: &[usize]) -> Self {
        Self::fit(
            moving,
            target,
            (0..moving.len() / 3).collect(),
            false,
            frozen,
        )
    }

    fn moved(&self, values: &[f64], shift: Vector3<f64>) -> Vec<f64> {
        let moved = |&source: &usize| <[f64; 3]>::from(self.turn * atom(values, source) + shift);
        self.sources.iter().flat_map(moved).collect()
    }

    pub(crate) fn positions(&self, positions: &[f64]) -> Vec<f64> {
        let mut moved = self.moved(positions, self.shift);
        for &(index, place) in &self.pinned {
            moved.as_chunks_mut().0[index] = place;
        }
        moved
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

#[cfg(test)]
mod tests {
    use afirhost_optimize::vector::largest_shift;
    use nalgebra::Rotation3;

    use super::*;

    const CHIRAL: [f64; 12] = [0.0, 0.0, 0.0, 2.0, 0.1, 0.0, -0.5, 1.7, 0.2, 0.3, -0.4, 3.0];
    const FLAT: [f64; 12] = [0.0, 0.0, 0.0, 2.0, 0.1, 0.0, -0.5, 1.7, 0.0, 0.3, -2.4, 0.0];
    const STRAIGHT: [f64; 12] = [0.0, 0.0, 0.0, 2.0, 0.0, 0.0, 4.3, 0.0, 0.0, 6.1, 0.0, 0.0];

    fn turned(positions: &[f64], sign: f64) -> Vec<f64> {
        let turn = Rotation3::from_euler_angles(0.4, 2.1, -1.3);
        let moved =
            |index| <[f64; 3]>::from((turn * atom(positions, index) * sign).add_scalar(5.0));
        (0..positions.len() / 3).flat_map(moved).collect()
    }

    #[test]
    fn undoes_a_rotation_whatever_the_shape_and_the_frozen_atoms() {
        for shape in [CHIRAL, FLAT, STRAIGHT] {
            for frozen in [&[][..], &[1], &[0, 2], &[0, 1, 3]] {
                let back = superpose(&turned(&shape, 1.0), &shape, frozen, 1e-5).unwrap();
                assert!(largest_shift(&back, &shape) < 1e-5, "{shape:?} {frozen:?}");
                assert!(frozen.iter().all(|&it| atom(&back, it) == atom(&shape, it)));
            }
        }
    }

    #[test]
    fn reflects_only_on_request() {
        let image = turned(&CHIRAL, -1.0);
        let miss = |mirrored| {
            let placement = Placement::fit(&image, &CHIRAL, vec![0, 1, 2, 3], mirrored, &[]);
            largest_shift(&placement.positions(&image), &CHIRAL)
        };
        assert!(miss(true) < 1e-9 && miss(false) > 0.5);
    }
}
