//! Johnson's modified Broyden mixing (doi:10.1103/PhysRevB.38.12807), with a memory that outlives
//! the geometry: how the moments respond to a change of potential varies little along a path.

use crate::linalg::{GrowingCholesky, Matrix, add_scaled, dispatch, dot};
use crate::moments::Moments;

const CAPACITY: usize = 48;
/// The doubt of a new secant that is well above the noise: Johnson's w₀².
const LEAST_DOUBT: f64 = 1e-4;
/// Multipoles screen themselves less than charges do, and bear a step this many times as long.
const MULTIPOLE_BOOST: f64 = 2.0;

/// Rows of [`Mixer::cycle`] and [`Mixer::last_cycle`]: output less input, and the end of a plain
/// damped step.
const RESIDUAL: usize = 0;
const TARGET: usize = 1;

/// One observed change of residual and target, scaled so that the residual's has length one.
struct Secant {
    /// Its row in the mixer's matrices.
    slot: usize,
    /// The squared relative error expected of it, which keeps the fit from leaning on it.
    doubt: f64,
}

pub struct Mixer {
    /// Oldest first.
    secants: Vec<Secant>,
    /// Of the residual and of the target. They only steer, so single precision is enough.
    changes: [Matrix<f32>; 2],
    /// Scalar products of the residual changes, by the newer slot and the older.
    gram: [[f64; CAPACITY]; CAPACITY],
    /// `gram` plus the doubts, by age. It may lack the newest secants.
    equations: GrowingCholesky<CAPACITY>,
    cycle: Matrix,
    last_cycle: Matrix,
    has_last_cycle: bool,
    scratch: Matrix<f32>,
    damping: f64,
}

impl Mixer {
    pub fn new(length: usize) -> Self {
        Self {
            secants: Vec::with_capacity(CAPACITY),
            changes: [RESIDUAL, TARGET].map(|_| Matrix::zeros(CAPACITY, length)),
            gram: [[0.0; CAPACITY]; CAPACITY],
            equations: GrowingCholesky::new(),
            cycle: Matrix::zeros(2, length),
            last_cycle: Matrix::zeros(2, length),
            has_last_cycle: false,
            scratch: Matrix::zeros(2, length),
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
        if self.secants.len() > CAPACITY - CAPACITY / 6 {
            self.drop_oldest();
        }
        self.secants
            .iter_mut()
            .for_each(|secant| secant.doubt += doubt);
        self.equations.clear();
        self.has_last_cycle = false;
    }

    /// Replaces `input` by the best estimate of the self-consistent moments. `noise` is the length
    /// of the error to expect in `output`.
    pub fn mix(&mut self, input: &mut Moments, output: &Moments, noise: f64) {
        let (shells, damping) = (input.shells().len(), self.damping);
        std::mem::swap(&mut self.cycle, &mut self.last_cycle);
        let [residual, target] = self.cycle.pair_mut([RESIDUAL, TARGET]);
        residual.copy_from_slice(output.all());
        target.copy_from_slice(input.all());
        dispatch!(|simd| {
            add_scaled(simd, residual, -1.0, target);
            add_scaled(simd, &mut target[..shells], damping, &residual[..shells]);
            add_scaled(
                simd,
                &mut target[shells..],
                MULTIPOLE_BOOST * damping,
                &residual[shells..],
            );
        });
        if std::mem::replace(&mut self.has_last_cycle, true) {
            self.learn(noise);
        }

        dispatch!(|simd| {
            self.extend_equations();
            self.scratch.set_row(RESIDUAL, &self.cycle[RESIDUAL]);
            let mut weights = [0.0; CAPACITY];
            for (weight, secant) in weights.iter_mut().zip(&self.secants) {
                *weight = dot(
                    simd,
                    &self.changes[RESIDUAL][secant.slot],
                    &self.scratch[RESIDUAL],
                );
            }
            let weights = self.equations.solve(&weights);
            let correction = &mut self.scratch[TARGET];
            correction.fill(0.0);
            for (&weight, secant) in weights.iter().zip(&self.secants) {
                add_scaled(simd, correction, weight, &self.changes[TARGET][secant.slot]);
            }
            let steps = self.cycle[TARGET].iter().zip(&*correction);
            for (moment, (target, &correction)) in input.all_mut().iter_mut().zip(steps) {
                *moment = target - f64::from(correction);
            }
        });
    }

    /// Several go at once, since the equations must then be factored again.
    fn drop_oldest(&mut self) {
        self.secants.drain(..CAPACITY / 6);
        self.equations.clear();
    }

    /// Makes a secant of the last two cycles.
    fn learn(&mut self, noise: f64) {
        if self.secants.len() == CAPACITY {
            self.drop_oldest();
        }
        let used = self
            .secants
            .iter()
            .fold(0u64, |bits, secant| bits | 1 << secant.slot);
        let slot = used.trailing_ones() as usize;
        dispatch!(|simd| {
            let change = &mut self.last_cycle;
            add_scaled(simd, change.flat_mut(), -1.0, self.cycle.flat());
            let length = dot(simd, &change[RESIDUAL], &change[RESIDUAL]).sqrt();
            if length > 1e-14 {
                let scale = length.recip();
                change
                    .flat_mut()
                    .iter_mut()
                    .for_each(|value| *value *= scale);
                for row in [RESIDUAL, TARGET] {
                    self.changes[row].set_row(slot, &change[row]);
                }
                let residuals = &self.changes[RESIDUAL];
                for older in &self.secants {
                    self.gram[slot][older.slot] =
                        dot(simd, &residuals[slot], &residuals[older.slot]);
                }
                self.secants.push(Secant {
                    slot,
                    doubt: LEAST_DOUBT + (noise * scale).powi(2),
                });
            }
        });
    }

    #[inline(always)]
    fn extend_equations(&mut self) {
        for (age, secant) in self.secants.iter().enumerate().skip(self.equations.size()) {
            let mut couplings = [0.0; CAPACITY];
            for (coupling, older) in couplings.iter_mut().zip(&self.secants[..age]) {
                *coupling = self.gram[secant.slot][older.slot];
            }
            self.equations.push(&couplings, 1.0 + secant.doubt);
        }
    }
}
