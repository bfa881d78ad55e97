//! The normal equations of a small least-squares fit, factored one unknown at a time.

/// Keeps the inverse M of the Cholesky factor. Unlike substitution, products with M and Mᵀ have
/// no chain of dependent steps, and their whole rows stay in registers.
pub struct GrowingCholesky<const CAPACITY: usize> {
    rows: [[f64; CAPACITY]; CAPACITY],
    columns: [[f64; CAPACITY]; CAPACITY],
    size: usize,
}

impl<const CAPACITY: usize> GrowingCholesky<CAPACITY> {
    pub fn new() -> Self {
        let zeros = [[0.0; CAPACITY]; CAPACITY];
        Self {
            rows: zeros,
            columns: zeros,
            size: 0,
        }
    }

    pub fn size(&self) -> usize {
        self.size
    }

    pub fn clear(&mut self) {
        self.columns[..self.size].fill([0.0; CAPACITY]);
        self.size = 0;
    }

    /// Adds an unknown, given its matrix elements with those before it and with itself.
    #[inline(always)]
    pub fn push(&mut self, couplings: &[f64; CAPACITY], diagonal: f64) {
        let factor_row = combine(&self.columns[..self.size], couplings);
        let known: f64 = factor_row[..self.size]
            .iter()
            .map(|entry| entry * entry)
            .sum();
        let pivot = (diagonal - known).sqrt().recip();
        let mut row = combine(&self.rows[..self.size], &factor_row);
        row.iter_mut().for_each(|entry| *entry *= -pivot);
        row[self.size] = pivot;
        for (column, &entry) in self.columns[..=self.size].iter_mut().zip(&row) {
            column[self.size] = entry;
        }
        self.rows[self.size] = row;
        self.size += 1;
    }

    #[inline(always)]
    pub fn solve(&self, right_side: &[f64; CAPACITY]) -> [f64; CAPACITY] {
        combine(
            &self.rows[..self.size],
            &combine(&self.columns[..self.size], right_side),
        )
    }
}

/// Σ weight × vector
#[inline(always)]
fn combine<const N: usize>(vectors: &[[f64; N]], weights: &[f64; N]) -> [f64; N] {
    let mut sum = [0.0; N];
    for (vector, weight) in vectors.iter().zip(weights) {
        for index in 0..N {
            sum[index] += weight * vector[index];
        }
    }
    sum
}
