//! Johnson's modified Broyden mixing (doi:10.1103/PhysRevB.38.12807), with a memory that outlives
//! the geometry: how the moments respond to a change of potential varies little along a path.

use crate::linalg::{GrowingCholesky, Matrix, add_scaled, dispatch, dot};
use crate::moments::Moments;

const CAPACITY: usize = 48;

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
    /// `gram` plus the doubts, by age. It may lack the newest secants.
    equations: GrowingCholesky<CAPACITY>,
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
            equations: GrowingCholesky::new(),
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
        self.equations.clear();
        self.has_last = false;
    }

    /// Replaces `input` by the best estimate of the self-consistent moments.
    /// `noise` is the length of the error to expect in `output`.
    pub fn mix(&mut self, input: &mut Moments, output: &Moments, noise: f64) {
        let (shells, damping) = (input.shells().len(), self.damping);
        let multipole_damping = (2.0 * damping).min(1.0);
        let slot = self.has_last.then(|| self.free_slot());
        if let Some(slot) = slot {
            self.residual_changes[slot].copy_from_slice(&self.last[0]);
            self.target_changes[slot].copy_from_slice(&self.last[1]);
        }
        let [residual, target] = self.last.pair_mut([0, 1]);
        residual.copy_from_slice(output.all());
        target.copy_from_slice(input.all());
        dispatch!(|simd| {
            add_scaled(simd, residual, -1.0, target);
            add_scaled(simd, &mut target[..shells], damping, &residual[..shells]);
            add_scaled(
                simd,
                &mut target[shells..],
                multipole_damping,
                &residual[shells..],
            );
        });
        self.has_last = true;
        if let Some(slot) = slot {
            self.learn(slot, noise);
        }

        dispatch!(|simd| {
            let mut weights = [0.0; CAPACITY];
            for (age, secant) in self.secants.iter().enumerate() {
                if age == self.equations.size() {
                    let mut couplings = [0.0; CAPACITY];
                    for (coupling, older) in couplings.iter_mut().zip(&self.secants[..age]) {
                        *coupling = self.gram[secant.slot][older.slot];
                    }
                    self.equations.push(couplings, 1.0 + secant.doubt);
                }
                weights[age] = dot(simd, &self.residual_changes[secant.slot], &self.last[0]);
            }
            self.equations.solve(&mut weights);
            input.all_mut().copy_from_slice(&self.last[1]);
            for (weight, secant) in weights.iter().zip(&self.secants) {
                add_scaled(
                    simd,
                    input.all_mut(),
                    -weight,
                    &self.target_changes[secant.slot],
                );
            }
        });
    }

    /// An unused slot. When none is left the oldest quarter goes, so that refactoring is rare.
    fn free_slot(&mut self) -> usize {
        if self.secants.len() == 32.0 as usize {
            self.secants.drain(..8);
            self.equations.clear();
        }
        let used = self
            .secants
            .iter()
            .fold(0u64, |bits, secant| bits | 1 << secant.slot);
        used.trailing_ones() as usize
    }

    /// Turns the values of the cycle before, which `slot` holds, into a secant.
    fn learn(&mut self, slot: usize, noise: f64) {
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
                self.secants.push(Secant {
                    slot,
                    doubt: 1e-4 + (noise / length).powi(2) + 0.0 * length * length,
                });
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
}
