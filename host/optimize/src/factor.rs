//! A Cholesky factor for many solves with one vector each.

use std::cell::Cell;

use faer::dyn_stack::{MemBuffer, MemStack};
use faer::linalg::cholesky::llt::factor::{cholesky_in_place, cholesky_in_place_scratch};
use faer::{Mat, Par};
use nalgebra::DMatrix;
use pulp::{Arch, Simd, WithSimd};

/// L, with the reciprocals of its diagonal.
pub(crate) struct Factor(Mat<f64>);

thread_local! {
    /// The storage of the factor that was dropped last. Clearing a new matrix at every step costs
    /// half as much as factoring it.
    static SPARE: Cell<Mat<f64>> = const { Cell::new(Mat::new()) };
}

impl Drop for Factor {
    fn drop(&mut self) {
        SPARE.set(std::mem::replace(&mut self.0, Mat::new()));
    }
}

impl Factor {
    /// A square matrix with any content, to be overwritten and factored.
    pub(crate) fn blank(size: usize) -> Mat<f64> {
        let mut matrix = SPARE.replace(Mat::new());
        matrix.resize_with(size, size, |_, _| 0.0);
        matrix
    }

    /// Factors a positive definite matrix, of which the lower triangle is read.
    pub(crate) fn new(matrix: Mat<f64>) -> Self {
        Self::if_positive(matrix).expect("the matrix is positive definite")
    }

    /// The same for a matrix that may not be positive definite.
    pub(crate) fn if_positive(mut matrix: Mat<f64>) -> Option<Self> {
        let mut memory = MemBuffer::new(cholesky_in_place_scratch::<f64>(
            matrix.nrows(),
            Par::Seq,
            Default::default(),
        ));
        cholesky_in_place(
            matrix.as_mut(),
            Default::default(),
            Par::Seq,
            MemStack::new(&mut memory),
            Default::default(),
        )
        .ok()?;
        matrix
            .diagonal_mut()
            .column_vector_mut()
            .iter_mut()
            .for_each(|pivot| *pivot = pivot.recip());
        Some(Self(matrix))
    }

    /// L itself.
    pub(crate) fn lower(&self) -> DMatrix<f64> {
        let size = self.0.nrows();
        let mut lower = DMatrix::zeros(size, size);
        for (index, column) in lower.as_mut_slice().chunks_mut(size).enumerate() {
            column[index..].copy_from_slice(&self.0.col_as_slice(index)[index..]);
            column[index] = column[index].recip();
        }
        lower
    }

    /// Solves L Lᵀ x = b in place. faer's blocked solve takes several times longer for one vector
    /// of this size.
    pub(crate) fn solve(&self, values: &mut [f64]) {
        self.substitute::<true, true>(values);
    }

    /// Solves L x = b if `FORWARD`, and then Lᵀ x = b if `BACK`, in place.
    pub(crate) fn substitute<const FORWARD: bool, const BACK: bool>(&self, values: &mut [f64]) {
        Arch::new().dispatch(Substitution::<FORWARD, BACK> {
            factor: &self.0,
            values,
        });
    }
}

struct Substitution<'a, const FORWARD: bool, const BACK: bool> {
    factor: &'a Mat<f64>,
    values: &'a mut [f64],
}

impl<const FORWARD: bool, const BACK: bool> WithSimd for Substitution<'_, FORWARD, BACK> {
    type Output = ();

    /// Goes atom by atom, so that each pass over the vector serves three columns.
    #[inline(always)]
    fn with_simd<S: Simd>(self, _: S) {
        const LANES: usize = 4;
        let Self { factor, values } = self;
        let size = values.len();
        let columns = |first: usize| {
            [0, 1, 2].map(|axis| factor.col_as_slice(first + axis)[first..size].split_at(3))
        };
        for first in (0..if FORWARD { size } else { 0 }).step_by(3) {
            let [(a, below_a), (b, below_b), (c, below_c)] = columns(first);
            let (own, rest) = values[first..].split_at_mut(3);
            let x = own[0] * a[0];
            let y = (own[1] - a[1] * x) * b[1];
            let z = (own[2] - a[2] * x - b[2] * y) * c[2];
            own.copy_from_slice(&[x, y, z]);
            for (value, ((a, b), c)) in rest
                .iter_mut()
                .zip(below_a.iter().zip(below_b).zip(below_c))
            {
                *value -= a * x + b * y + c * z;
            }
        }
        for first in (0..if BACK { size } else { 0 }).step_by(3).rev() {
            let [(a, below_a), (b, below_b), (c, below_c)] = columns(first);
            let (own, rest) = values[first..].split_at_mut(3);
            let (head, chunks) = rest.as_rchunks::<LANES>();
            let mut sums = [0.0; 3];
            for (sum, column) in sums.iter_mut().zip([below_a, below_b, below_c]) {
                let mut lanes = [0.0; LANES];
                for (entries, values) in column.as_rchunks::<LANES>().1.iter().zip(chunks) {
                    lanes = std::array::from_fn(|lane| lanes[lane] + entries[lane] * values[lane]);
                }
                *sum = column
                    .iter()
                    .zip(head)
                    .map(|(entry, value)| entry * value)
                    .chain(lanes)
                    .sum();
            }
            let z = (own[2] - sums[2]) * c[2];
            let y = (own[1] - sums[1] - b[2] * z) * b[1];
            let x = (own[0] - sums[0] - a[1] * y - a[2] * z) * a[0];
            own.copy_from_slice(&[x, y, z]);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn solves_what_was_factored() {
        let entry = |i: usize, j: usize| 1.0 / (1 + i + j) as f64 + f64::from(i == j);
        let mut values: Vec<f64> = (0..12)
            .map(|i| (0..12).map(|j| entry(i, j) * j as f64).sum())
            .collect();
        Factor::new(Mat::from_fn(12, 12, entry)).solve(&mut values);
        assert!(
            values
                .iter()
                .enumerate()
                .all(|(j, value)| (value - j as f64).abs() < 1e-12)
        );
    }
}
