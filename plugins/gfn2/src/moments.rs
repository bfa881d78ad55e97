//! The variables of the SCF: shell charges, atomic dipoles and atomic quadrupoles.

use crate::linalg::{Matrix, dispatch, largest_difference, padded};
use crate::system::System;

/// Three components of a dipole, then five of a quadrupole.
///
/// A quadrupole is Σ_k θ_k E_k, where the traceless matrices E_k are orthonormal and
/// xᵀE_k x = √2 xy, √2 yz, √2 xz, (x² − y²)/√2 and (2z² − x² − y²)/√6.
pub const MULTIPOLES: usize = 8;

/// Moments in atomic units, or the derivatives of the energy by them: their potentials.
pub struct Moments {
    /// One row: the charges, then each multipole component of all atoms, every part padded.
    values: Matrix,
    shells: usize,
    atoms: usize,
}

impl Moments {
    pub fn zeros(system: &System) -> Self {
        let shells = padded::<f64>(system.shells.len());
        let atoms = padded::<f64>(system.atoms());
        Self {
            values: Matrix::zeros(1, shells + MULTIPOLES * atoms),
            shells,
            atoms,
        }
    }

    #[inline(always)]
    pub fn all(&self) -> &[f64] {
        self.values.flat()
    }

    #[inline(always)]
    pub fn all_mut(&mut self) -> &mut [f64] {
        self.values.flat_mut()
    }

    #[inline(always)]
    pub fn shells(&self) -> &[f64] {
        &self.all()[..self.shells]
    }

    #[inline(always)]
    pub fn shells_mut(&mut self) -> &mut [f64] {
        &mut self.values.flat_mut()[..self.shells]
    }

    /// One component for every atom.
    #[inline(always)]
    pub fn multipole(&self, component: usize) -> &[f64] {
        &self.all()[self.shells + component * self.atoms..][..self.atoms]
    }

    #[inline(always)]
    pub fn multipole_mut(&mut self, component: usize) -> &mut [f64] {
        &mut self.values.flat_mut()[self.shells + component * self.atoms..][..self.atoms]
    }

    /// The largest difference in any component.
    pub fn distance(&self, other: &Self) -> f64 {
        dispatch!(|simd| largest_difference(simd, self.all(), other.all()))
    }

    /// Writes the charge of each atom.
    pub fn atomic_charges(&self, system: &System, charges: &mut [f64]) {
        charges.fill(0.0);
        for (shell, charge) in system.shells.iter().zip(self.shells()) {
            charges[shell.atom] += charge;
        }
    }
}
