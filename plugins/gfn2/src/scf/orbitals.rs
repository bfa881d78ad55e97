//! Orbitals that follow a changing Fock matrix without ever diagonalising it in full.
//!
//! The density only needs the couplings between orbitals of different occupation to vanish. Strong
//! couplings are removed pair by pair ([`super::jacobi`]), and the weak ones that remain all at
//! once, by first-order perturbation theory. Occupations always follow from the orbital energies,
//! so a crossing is handled like any other change.

use std::f64::consts::PI;

use faer::dyn_stack::{MemBuffer, MemStack};
use faer::linalg::cholesky::llt::factor::{cholesky_in_place, cholesky_in_place_scratch};
use faer::linalg::triangular_solve::solve_lower_triangular_in_place;
use faer::{Accum, Par};
use pulp::Simd;

use super::filling::Filling;
use super::jacobi::{CLASS, ENERGY, Jacobi, LARGEST_ANGLE, OCCUPATION};
use super::{Failure, Goal};
use crate::linalg::{Lanes, Matrix, Real, dispatch, multiply};

const MOST_SWEEPS: usize = 60;

pub struct Orbitals<T> {
    /// C: a row for each orbital, those that hold more electrons first.
    pub coefficients: Matrix<T>,
    /// C F Cᵀ as it was before the last rotation, in hartree.
    pub couplings: Matrix<T>,
    pub filling: Filling,
    energies: Vec<f64>,
    /// C F
    images: Matrix<T>,
    /// The occupied rows of the antisymmetric matrix K of angles.
    generator: Matrix<T>,
    scratch: [Matrix<T>; 2],
    jacobi: Jacobi<T>,
    cholesky_memory: MemBuffer,
}

impl<T: Real> Orbitals<T> {
    pub fn new(size: usize) -> Self {
        let square = || Matrix::zeros(size, size);
        Self {
            coefficients: square(),
            couplings: square(),
            filling: Filling::new(size),
            energies: vec![0.0; size],
            images: square(),
            generator: square(),
            scratch: [square(), square()],
            jacobi: Jacobi::new(size),
            cholesky_memory: MemBuffer::new(cholesky_in_place_scratch::<T>(
                size,
                Par::Seq,
                Default::default(),
            )),
        }
    }

    /// Gram–Schmidt in the order of the rows, which keeps the span of the occupied orbitals.
    pub fn orthonormalise(&mut self, overlap: &Matrix<T>) -> Result<(), Failure> {
        let [image, metric] = &mut self.scratch;
        multiply(
            image.view_mut(),
            Accum::Replace,
            1.0,
            self.coefficients.view(),
            overlap.view(),
        );
        multiply(
            metric.view_mut(),
            Accum::Replace,
            1.0,
            image.view(),
            self.coefficients.view().transpose(),
        );
        let memory = MemStack::new(&mut self.cholesky_memory);
        cholesky_in_place(
            metric.view_mut().transpose_mut(),
            Default::default(),
            Par::Seq,
            memory,
            Default::default(),
        )
        .map_err(|_| Failure::DependentBasis)?;
        solve_lower_triangular_in_place(
            metric.view().transpose(),
            self.coefficients.view_mut(),
            Par::Seq,
        );
        Ok(())
    }

    /// One step towards the eigenvectors of `fock`. Returns the size of the perturbation: an angle
    /// times the share of an electron pair that it moves.
    pub fn follow(&mut self, fock: &Matrix<T>, goal: Goal) -> Result<f64, Failure> {
        let electrons = goal.electrons;
        // Over a long convergence, more rotations at the start pay off.
        let within_class = if goal.tolerance <= 1e-5 { 0.005 } else { 0.3 };
        let size = self.energies.len();
        multiply(
            self.images.view_mut(),
            Accum::Replace,
            1.0,
            self.coefficients.view(),
            fock.view(),
        );
        for _ in 0..MOST_SWEEPS {
            self.project(size);
            if !self.energies.iter().sum::<f64>().is_finite() {
                break;
            }
            self.filling.update(&self.energies, electrons);
            let is_weak =
                self.jacobi
                    .survey(&self.couplings, &self.energies, &self.filling, within_class);
            if is_weak && self.filling.is_sorted() {
                return Ok(self.perturb(goal));
            }
            self.jacobi
                .sweep(&mut self.coefficients, &mut self.images, &mut self.energies);
            self.filling.update(&self.energies, electrons);
            for matrix in [&mut self.coefficients, &mut self.images] {
                for (row, &orbital) in self.filling.order.iter().enumerate() {
                    self.scratch[0][row].copy_from_slice(&matrix[orbital]);
                }
                std::mem::swap(matrix, &mut self.scratch[0]);
            }
        }
        Err(Failure::Diverged)
    }

    /// Like [`Self::follow`] at under half its cost, for a Fock matrix that has changed so little
    /// since then that the occupations and the energies of empty orbitals can stay.
    pub fn refine(&mut self, fock: &Matrix<T>, goal: Goal) -> f64 {
        let occupied = self.filling.bounds()[1];
        multiply(
            self.images.band_mut(0..occupied),
            Accum::Replace,
            1.0,
            self.coefficients.band(0..occupied),
            fock.view(),
        );
        self.project(occupied);
        self.perturb(goal)
    }

    /// Fills the first rows of the couplings, and those orbitals' energies.
    fn project(&mut self, rows: usize) {
        let transposed = self.coefficients.view().transpose();
        multiply(
            self.couplings.band_mut(0..rows),
            Accum::Replace,
            1.0,
            self.images.band(0..rows),
            transposed,
        );
        for (orbital, energy) in self.energies[..rows].iter_mut().enumerate() {
            *energy = self.couplings[orbital][orbital].widen();
        }
    }

    fn perturb(&mut self, goal: Goal) -> f64 {
        let [angle, effect] = dispatch!(|simd| self.fill_generator(simd));
        self.rotate(angle, (0.02 * goal.tolerance).min(1e-6));
        effect
    }

    /// K_ij = F_ij/(ε_i − ε_j) between orbitals of different occupation, for occupied i. Returns
    /// the length of the longest row, plain and weighted by the differences in occupation.
    #[inline(always)]
    fn fill_generator<S: Simd>(&mut self, simd: S) -> [f64; 2] {
        let (size, labels) = (self.energies.len(), &self.jacobi.labels);
        let zero = Lanes::<T, S>::zero(simd);
        // What the survey let pass above this limit is rounding noise.
        let limit = Lanes::splat(simd, T::narrow(4.0 * LARGEST_ANGLE * LARGEST_ANGLE));
        let [full, occupied] = self.filling.bounds();
        let mut longest = [0.0_f64; 2];
        for i in 0..occupied {
            let (mut length, mut effect) = (zero, zero);
            let skipped = if i < full {
                full / Lanes::<T, S>::WIDTH
            } else {
                0
            };
            for j in Lanes::<T, S>::starts(size).skip(skipped) {
                let gap =
                    Lanes::splat(simd, labels[ENERGY][i]) - Lanes::load(simd, &labels[ENERGY], j);
                let unlike =
                    Lanes::splat(simd, labels[CLASS][i]) - Lanes::load(simd, &labels[CLASS], j);
                let moved = Lanes::splat(simd, labels[OCCUPATION][i])
                    - Lanes::load(simd, &labels[OCCUPATION], j);
                let angle = Lanes::load(simd, &self.couplings[i], j) / gap;
                let angle = zero.if_below(
                    unlike * unlike,
                    (angle * angle).if_below(limit, angle, zero),
                    zero,
                );
                angle.store(&mut self.generator[i], j);
                length = angle.mul_add(angle, length);
                effect = (angle * moved).mul_add(angle * moved, effect);
            }
            longest = [
                longest[0].max(length.sum()),
                longest[1].max(0.25 * effect.sum()),
            ];
        }
        // Between close orbitals, rounding would spoil the antisymmetry.
        for i in full..occupied {
            for j in 0..i {
                self.generator[i][j] = T::narrow(-self.generator[j][i].widen());
            }
        }
        longest.map(f64::sqrt)
    }

    /// C ← B(K) C, where B is the Butterworth polynomial of degree n, scaled to start as 1 + K.
    /// No other of that degree is closer to orthogonal: BᵀB = 1 + (−K² sin²γ)ⁿ with γ = π/2n.
    /// The degree is the least that keeps the orbitals orthonormal within `tolerance`.
    fn rotate(&mut self, angle: f64, tolerance: f64) {
        // The spectral norm of K is a little above the length of its longest row.
        let norm = 1.5 * angle;
        let gamma = |degree: i32| PI / f64::from(2 * degree);
        let degree = (1..12)
            .find(|&n| (norm * gamma(n).sin()).powi(2 * n) < tolerance)
            .unwrap_or(12);
        let (size, [full, occupied]) = (self.energies.len(), self.filling.bounds());
        let [inner, outer] = &mut self.scratch;
        for k in (0..degree).rev() {
            let (gamma, phase) = (gamma(degree), f64::from(k) * gamma(degree));
            let factor = gamma.sin() * phase.cos() / (phase + gamma).sin();
            let source = if k + 1 == degree {
                &self.coefficients
            } else {
                &*inner
            };
            outer.flat_mut().copy_from_slice(self.coefficients.flat());
            for (rows, partners) in [(0..full, full..size), (full..occupied, 0..size)] {
                let angles = self
                    .generator
                    .band(rows.clone())
                    .subcols(partners.start, partners.len());
                multiply(
                    outer.band_mut(rows),
                    Accum::Add,
                    factor,
                    angles,
                    source.band(partners),
                );
            }
            let angles = self
                .generator
                .band(0..occupied)
                .subcols(occupied, size - occupied);
            multiply(
                outer.band_mut(occupied..size),
                Accum::Add,
                -factor,
                angles.transpose(),
                source.band(0..occupied),
            );
            std::mem::swap(inner, outer);
        }
        std::mem::swap(inner, &mut self.coefficients);
    }

    /// P = Cᵀ f C
    pub fn density(&mut self, density: &mut Matrix<T>) {
        super::densities::fill_density(
            &self.coefficients,
            &self.filling,
            &mut self.scratch[0],
            density,
        );
    }
}
