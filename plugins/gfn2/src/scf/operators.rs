//! The two linear maps of an SCF cycle: potentials to Fock matrix, and density to moments.

use pulp::Simd;

use crate::geometry::Geometry;
use crate::integrals::Integrals;
use crate::linalg::{Lanes, Matrix, Real, dispatch};
use crate::moments::{MULTIPOLES, Moments};
use crate::system::System;

/// The integrals in the precision of the SCF.
pub struct Operators<T> {
    pub overlap: Matrix<T>,
    core: Matrix<T>,
    multipoles: Matrix<T>,
    half_fock: Matrix<T>,
}

impl<T: Real> Operators<T> {
    pub fn new(orbitals: usize) -> Self {
        Self {
            overlap: Matrix::zeros(orbitals, orbitals),
            core: Matrix::zeros(orbitals, orbitals),
            multipoles: Matrix::zeros(MULTIPOLES * orbitals, orbitals),
            half_fock: Matrix::zeros(orbitals, orbitals),
        }
    }

    pub fn update(&mut self, system: &System, geometry: &Geometry, integrals: &mut Integrals) {
        integrals.assemble(system, geometry, &mut self.multipoles);
        self.overlap.convert_from(&integrals.overlap);
        self.core.convert_from(&integrals.core);
    }

    /// F = H0 − ½ (X + Xᵀ), with X = S v_s + Σ_k O_k v_k for the potentials at the row's shell.
    pub fn fock(&mut self, system: &System, potentials: &Moments, fock: &mut Matrix<T>) {
        dispatch!(|simd| self.fill_half_fock(simd, system, potentials));
        self.half_fock.transpose_into(fock);
        dispatch!(|simd| crate::linalg::add_scaled(
            simd,
            fock.flat_mut(),
            1.0,
            self.half_fock.flat()
        ));
    }

    #[inline(always)]
    fn fill_half_fock<S: Simd>(&mut self, simd: S, system: &System, potentials: &Moments) {
        let stride = self.core.stride();
        for (index, shell) in system.shells.iter().enumerate() {
            let mut fields = [Lanes::zero(simd); MULTIPOLES];
            for (k, field) in fields.iter_mut().enumerate() {
                *field = Lanes::splat(simd, T::narrow(potentials.multipole(k)[shell.atom]));
            }
            let potential = potentials.shells()[index];
            for row in system.orbitals_of(index) {
                let (overlap, core) = (&self.overlap[row], &self.core[row]);
                let multipoles = self.multipoles.tail(MULTIPOLES * row);
                let half_fock = &mut self.half_fock[row];
                for at in Lanes::<T, S>::starts(stride) {
                    let mut shift = Lanes::load(simd, overlap, at) * potential;
                    for (k, &field) in fields.iter().enumerate() {
                        shift =
                            Lanes::load(simd, multipoles, k * stride + at).mul_add(field, shift);
                    }
                    (0.5 * (Lanes::load(simd, core, at) - shift)).store(half_fock, at);
                }
            }
        }
    }

    /// Mulliken's partition: each shell and atom gets −Σ P O over its rows.
    pub fn moments(&self, system: &System, density: &Matrix<T>, moments: &mut Moments) {
        moments.all_mut().fill(0.0);
        dispatch!(|simd| self.partition(simd, system, density, moments));
    }

    #[inline(always)]
    fn partition<S: Simd>(
        &self,
        simd: S,
        system: &System,
        density: &Matrix<T>,
        moments: &mut Moments,
    ) {
        let stride = self.core.stride();
        for (index, shell) in system.shells.iter().enumerate() {
            let (mut population, mut sums) = (Lanes::zero(simd), [Lanes::zero(simd); MULTIPOLES]);
            for row in system.orbitals_of(index) {
                let (overlap, density) = (&self.overlap[row], &density[row]);
                let multipoles = self.multipoles.tail(MULTIPOLES * row);
                for at in Lanes::<T, S>::starts(stride) {
                    let density = Lanes::load(simd, density, at);
                    population = density.mul_add(Lanes::load(simd, overlap, at), population);
                    for (k, sum) in sums.iter_mut().enumerate() {
                        *sum =
                            density.mul_add(Lanes::load(simd, multipoles, k * stride + at), *sum);
                    }
                }
            }
            moments.shells_mut()[index] = shell.parameters.occupation - population.sum();
            for (k, sum) in sums.into_iter().enumerate() {
                moments.multipole_mut(k)[shell.atom] -= sum.sum();
            }
        }
    }
}
