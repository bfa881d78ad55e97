//! A row-major matrix whose rows start on cache lines.

use std::ops::{Index, IndexMut, Range};

use faer::{Accum, MatMut, MatRef, Par};

use super::Real;

/// Bytes in a cache line, and in the widest register.
const LINE: usize = 64;

/// The length of a row of `length` numbers once it is filled up to whole cache lines.
pub fn padded<T>(length: usize) -> usize {
    length.next_multiple_of(LINE / size_of::<T>())
}

/// `matrix[i]` is row i with its padding. The fixed alignment also makes every result
/// independent of where the allocator puts the numbers.
pub struct Matrix<T = f64> {
    storage: Vec<T>,
    first: usize,
    rows: usize,
    columns: usize,
    stride: usize,
}

impl<T: Real> Matrix<T> {
    pub fn zeros(rows: usize, columns: usize) -> Self {
        let stride = padded::<T>(columns);
        // One line to align the start, and one so that a register can be read from any column.
        let storage = vec![T::default(); rows * stride + 2 * padded::<T>(1)];
        let first = storage.as_ptr().addr().wrapping_neg() % LINE / size_of::<T>();
        Self {
            storage,
            first,
            rows,
            columns,
            stride,
        }
    }

    pub fn from_fn(rows: usize, columns: usize, entry: impl Fn(usize, usize) -> f64) -> Self {
        let mut matrix = Self::zeros(rows, columns);
        for row in 0..rows {
            for column in 0..columns {
                matrix[row][column] = T::narrow(entry(row, column));
            }
        }
        matrix
    }

    #[inline(always)]
    pub fn rows(&self) -> usize {
        self.rows
    }

    #[inline(always)]
    pub fn stride(&self) -> usize {
        self.stride
    }

    /// All rows, one after the other.
    #[inline(always)]
    pub fn flat(&self) -> &[T] {
        &self.storage[self.first..][..self.rows * self.stride]
    }

    #[inline(always)]
    pub fn flat_mut(&mut self) -> &mut [T] {
        &mut self.storage[self.first..][..self.rows * self.stride]
    }

    /// Everything from the start of a row on, for loads that may run over its end.
    #[inline(always)]
    pub fn tail(&self, row: usize) -> &[T] {
        &self.storage[self.first + row * self.stride..]
    }

    /// Two different rows.
    #[inline(always)]
    pub fn pair_mut(&mut self, rows: [usize; 2]) -> [&mut [T]; 2] {
        let ranges = [self.range(rows[0]), self.range(rows[1])];
        self.storage
            .get_disjoint_mut(ranges)
            .expect("the rows differ")
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.flat_mut().fill(T::default());
    }

    /// Copies the numbers of a matrix of the same shape and any precision.
    #[inline(always)]
    pub fn convert_from<U: Real>(&mut self, source: &Matrix<U>) {
        for row in 0..self.rows {
            self.set_row(row, &source[row]);
        }
    }

    #[inline(always)]
    pub fn set_row<U: Real>(&mut self, row: usize, source: &[U]) {
        for (target, value) in self[row].iter_mut().zip(source) {
            *target = T::narrow(value.widen());
        }
    }

    pub fn transpose_into(&self, target: &mut Self) {
        target.view_mut().copy_from(self.view().transpose());
    }

    pub fn view(&self) -> MatRef<'_, T> {
        MatRef::from_row_major_slice_with_stride(self.flat(), self.rows, self.columns, self.stride)
    }

    pub fn view_mut(&mut self) -> MatMut<'_, T> {
        let Self {
            rows,
            columns,
            stride,
            ..
        } = *self;
        MatMut::from_column_major_slice_with_stride_mut(self.flat_mut(), columns, rows, stride)
            .transpose_mut()
    }

    pub fn band(&self, rows: Range<usize>) -> MatRef<'_, T> {
        self.view().subrows(rows.start, rows.len())
    }

    pub fn band_mut(&mut self, rows: Range<usize>) -> MatMut<'_, T> {
        self.view_mut().subrows_mut(rows.start, rows.len())
    }

    #[inline(always)]
    fn range(&self, row: usize) -> Range<usize> {
        let start = self.first + row * self.stride;
        start..start + self.stride
    }
}

impl<T: Real> Index<usize> for Matrix<T> {
    type Output = [T];
    #[inline(always)]
    fn index(&self, row: usize) -> &[T] {
        &self.storage[self.range(row)]
    }
}

impl<T: Real> IndexMut<usize> for Matrix<T> {
    #[inline(always)]
    fn index_mut(&mut self, row: usize) -> &mut [T] {
        let range = self.range(row);
        &mut self.storage[range]
    }
}

/// target = left × right, or target += that, times `factor`.
pub fn multiply<T: Real>(
    target: MatMut<'_, T>,
    mode: Accum,
    factor: f64,
    left: MatRef<'_, T>,
    right: MatRef<'_, T>,
) {
    faer::linalg::matmul::matmul(target, mode, left, right, T::narrow(factor), Par::Seq);
}
