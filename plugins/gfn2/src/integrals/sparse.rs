//! A small sparse matrix that maps one bank of registers to another.

use pulp::Simd;

use crate::linalg::Wide;

/// Any `u8` indexes this without a bounds check.
pub type Bank<S> = [Wide<S>; 256];

/// Rows are summed this many at a time, so that no sum waits for its last addition.
const TOGETHER: usize = 4;

/// Rows of like length, filled up with zeros to the longest.
struct Slice {
    rows: [u8; TOGETHER],
    entries: Vec<([f64; TOGETHER], [u8; TOGETHER])>,
}

pub struct Sparse(Vec<Slice>);

impl Sparse {
    /// From the row, column and value of each entry.
    pub fn new(height: usize, entries: impl Iterator<Item = (u8, u8, f64)>) -> Self {
        let mut rows: Vec<_> = (0..=u8::MAX)
            .take(height)
            .map(|row| (row, Vec::new()))
            .collect();
        entries.for_each(|(row, column, value)| rows[usize::from(row)].1.push((value, column)));
        rows.sort_by_key(|(_, entries)| std::cmp::Reverse(entries.len()));
        let slices = rows.chunks(TOGETHER).map(|chunk| {
            let rows: [_; TOGETHER] = std::array::from_fn(|index| &chunk[index % chunk.len()]);
            let entries = (0..rows[0].1.len()).map(|place| {
                let entries = rows.map(|row| row.1.get(place).copied().unwrap_or((0.0, 0)));
                (entries.map(|entry| entry.0), entries.map(|entry| entry.1))
            });
            Slice {
                rows: rows.map(|row| row.0),
                entries: entries.collect(),
            }
        });
        Self(slices.collect())
    }

    #[inline(always)]
    pub fn apply<S: Simd>(&self, simd: S, input: &Bank<S>, output: &mut Bank<S>) {
        for slice in &self.0 {
            let mut sums = [Wide::zero(simd); TOGETHER];
            for (values, columns) in &slice.entries {
                for index in 0..TOGETHER {
                    let value = Wide::splat(simd, values[index]);
                    sums[index] = input[usize::from(columns[index])].mul_add(value, sums[index]);
                }
            }
            for index in 0..TOGETHER {
                output[usize::from(slice.rows[index])] = sums[index];
            }
        }
    }
}
