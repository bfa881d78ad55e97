//! Johnson's modified Broyden mixing (doi:10.1103/PhysRevB.38.12807), with a memory that outlives
//! the geometry: how the moments respond to a change of potential varies little along a path.

use crate::linalg::{Matrix, add_scaled, dispatch, dot};
use crate::moments::Moments;

const CAPACITY: usize = 32;

/// One observed change of input and residual, scaled so that the residual's has length one.
struct Secant {
    /// Its row in the mixer's matrices.
    slot: usize,
    /// The squared relative error expected of it, which keeps the fit from leaning on it.
    doubt: f64,
}

pub struct Mixer {
    /// Oldest first.
    secants: Vec<Secant>,
    residual_changes: Matrix,
    /// The change of the damped step's end point.
    target_changes: Matrix,
    /// Scalar products of the residual changes, by slot.
    gram: [[f64; CAPACITY]; CAPACITY],
    /// The Cholesky factor of `gram` plus the doubts, by age; valid for `factored` rows.
    factor: [[f64; CAPACITY]; CAPACITY],
    factored: usize,
    /// Rows: the residual and the damped step's end point of the last cycle.
    last: Matrix,
    has_last: bool,
    damping: f64,
}

impl Mixer {
    pub fn new(length: usize) -> Self {
        Self {
            secants: Vec::with_capacity(CAPACITY),
            residual_changes: Matrix::zeros(CAPACITY, length),
            target_changes: Matrix::zeros(CAPACITY, length),
            gram: [[0.0; CAPACITY]; CAPACITY],
            factor: [[0.0; CAPACITY]; CAPACITY],
            factored: 0,
            last: Matrix::zeros(2, length),
            has_last: false,
            damping: 0.0,
        }
    }

    /// Forgets everything. `damping` is the share of the charge residual that a plain step takes.
    pub fn restart(&mut self, damping: f64) {
        self.secants.clear();
        self.damping = damping;
        self.carry_over(0.0);
    }

    /// Begins a new problem that resembles the last one, within `doubt`.
    pub fn carry_over(&mut self, doubt: f64) {
        self.secants
            .iter_mut()
            .for_each(|secant| secant.doubt += doubt);
        self.factored = 0;
        self.has_last = false;
    }

    /// Replaces `input` by the best estimate of the self-consistent moments.
    pub fn mix(&mut self, input: &mut Moments, output: &Moments) {
        let (shells, damping) = (input.shells().len(), self.damping);
        let multipole_damping = (2.0 * damping).min(1.0);
        let slot = self.has_last.then(|| self.free_slot());
        if let Some(slot) = slot {
            self.residual_changes[slot].copy_from_slice(&self.last[0]);
            self.target_changes[slot].copy_from_slice(&self.last[1]);
        }
        let [residual, target] = self.last.pair_mut([0, 1]);
        for (index, (old, new)) in input.all().iter().zip(output.all()).enumerate() {
            residual[index] = new - old;
            target[index] = old
                + if index < shells {
                    damping
                } else {
                    multipole_damping
                } * (new - old);
        }
        self.has_last = true;
        if let Some(slot) = slot {
            self.learn(slot);
        }
        self.extend_factor();

        let count = self.secants.len();
        let mut weights = [0.0; CAPACITY];
        dispatch!(|simd| {
            for (i, secant) in self.secants.iter().enumerate() {
                let overlap = dot(simd, &self.residual_changes[secant.slot], &self.last[0]);
                weights[i] = (overlap - inner(&self.factor[i][..i], &weights)) / self.factor[i][i];
            }
            input.all_mut().copy_from_slice(&self.last[1]);
            for i in (0..count).rev() {
                let weight = weights[i] / self.factor[i][i];
                for (earlier, factor) in weights[..i].iter_mut().zip(&self.factor[i]) {
                    *earlier -= weight * factor;
                }
                add_scaled(
                    simd,
                    input.all_mut(),
                    -weight,
                    &self.target_changes[self.secants[i].slot],
                );
            }
        });
    }

    /// An unused slot. When none is left the oldest quarter goes, so that refactoring is rare.
    fn free_slot(&mut self) -> usize {
        if self.secants.len() == CAPACITY {
            self.secants.drain(..CAPACITY / 4);
            self.factored = 0;
        }
        let used = self
            .secants
            .iter()
            .fold(0u64, |bits, secant| bits | 1 << secant.slot);
        used.trailing_ones() as usize
    }

    /// Turns the values of the cycle before, which `slot` holds, into a secant.
    fn learn(&mut self, slot: usize) {
        dispatch!(|simd| {
            add_scaled(simd, &mut self.residual_changes[slot], -1.0, &self.last[0]);
            add_scaled(simd, &mut self.target_changes[slot], -1.0, &self.last[1]);
            let length = dot(
                simd,
                &self.residual_changes[slot],
                &self.residual_changes[slot],
            )
            .sqrt();
            if length > 1e-14 {
                for changes in [&mut self.residual_changes, &mut self.target_changes] {
                    changes[slot]
                        .iter_mut()
                        .for_each(|change| *change *= 1.0 / length);
                }
                self.secants.push(Secant { slot, doubt: 1e-4 });
                for other in &self.secants {
                    let overlap = dot(
                        simd,
                        &self.residual_changes[slot],
                        &self.residual_changes[other.slot],
                    );
                    self.gram[slot][other.slot] = overlap;
                }
            }
        });
    }

    fn extend_factor(&mut self) {
        for (i, secant) in self.secants.iter().enumerate().skip(self.factored) {
            for (j, older) in self.secants[..=i].iter().enumerate() {
                let rest = self.gram[secant.slot][older.slot]
                    - inner(&self.factor[i][..j], &self.factor[j]);
                self.factor[i][j] = if j < i {
                    rest / self.factor[j][j]
                } else {
                    (rest + secant.doubt).sqrt()
                };
            }
        }
        self.factored = self.secants.len();
    }
}

fn inner(left: &[f64], right: &[f64]) -> f64 {
    left.iter().zip(right).map(|(a, b)| a * b).sum()
}
