//! The converged wavefunction in double precision.

use faer::Accum;

use super::Failure;
use super::filling::Filling;
use super::orbitals::Orbitals;
use crate::integrals::Integrals;
use crate::linalg::{Matrix, Real, add_scaled, dispatch, dot, multiply};
use crate::moments::Moments;
use crate::system::System;

/// One Löwdin step squares the error in orthonormality, which may be at most this.
const WORST_ORTHONORMALITY: f64 = 3e-5;

pub struct Densities {
    /// P = Cᵀ f C
    pub density: Matrix,
    /// W = Cᵀ f ε C, in hartree.
    pub energy_weighted: Matrix,
    /// Σ P H0 and the entropy term, in hartree.
    pub energy: f64,
    coefficients: Matrix,
    scratch: [Matrix; 2],
}

impl Densities {
    pub fn new(size: usize) -> Self {
        let square = || Matrix::zeros(size, size);
        Self {
            density: square(),
            energy_weighted: square(),
            energy: 0.0,
            coefficients: square(),
            scratch: [square(), square()],
        }
    }

    /// Makes the occupied orbitals orthonormal to double precision, and recomputes the charges.
    /// The energy is variational, so all other errors of the SCF then enter it only squared.
    pub fn update<T: Real>(
        &mut self,
        system: &System,
        integrals: &Integrals,
        orbitals: &Orbitals<T>,
        moments: &mut Moments,
    ) -> Result<(), Failure> {
        let (filling, occupied) = (&orbitals.filling, orbitals.filling.bounds()[1]);
        let [rows, small] = &mut self.scratch;
        (0..occupied).for_each(|i| rows.set_row(i, &orbitals.coefficients[i]));
        let rough = rows.band(0..occupied);
        multiply(
            self.coefficients.band_mut(0..occupied),
            Accum::Replace,
            1.0,
            rough,
            integrals.overlap.view(),
        );
        let metric = small.view_mut().submatrix_mut(0, 0, occupied, occupied);
        multiply(
            metric,
            Accum::Replace,
            -0.5,
            self.coefficients.band(0..occupied),
            rough.transpose(),
        );
        for i in 0..occupied {
            small[i][i] += 0.5;
            if !small[i][..occupied]
                .iter()
                .all(|error| error.abs() < 0.5 * WORST_ORTHONORMALITY)
            {
                return Err(Failure::LostOrthonormality);
            }
            small[i][i] += 1.0;
        }
        let correction = small.view().submatrix(0, 0, occupied, occupied);
        multiply(
            self.coefficients.band_mut(0..occupied),
            Accum::Replace,
            1.0,
            correction,
            rough,
        );
        fill_density(&self.coefficients, filling, rows, &mut self.density);

        // Orbitals of equal occupation are still coupled, so ε is a matrix.
        for i in 0..occupied {
            for j in 0..occupied {
                let occupation = 0.5 * (filling.occupations[i] + filling.occupations[j]);
                small[i][j] = occupation * orbitals.couplings[i][j].widen();
            }
        }
        let (weights, orbitals) = (
            small.view().submatrix(0, 0, occupied, occupied),
            self.coefficients.band(0..occupied),
        );
        multiply(
            rows.band_mut(0..occupied),
            Accum::Replace,
            1.0,
            weights,
            orbitals,
        );
        multiply(
            self.energy_weighted.view_mut(),
            Accum::Replace,
            1.0,
            orbitals.transpose(),
            rows.band(0..occupied),
        );

        dispatch!(|simd| {
            self.energy =
                dot(simd, self.density.flat(), integrals.core.flat()) + filling.entropy_term;
            for (index, shell) in system.shells.iter().enumerate() {
                let mut charge = shell.parameters.occupation;
                for row in system.orbitals_of(index) {
                    charge -= dot(simd, &self.density[row], &integrals.overlap[row]);
                }
                moments.shells_mut()[index] = charge;
            }
        });
        Ok(())
    }
}

/// P = Cᵀ f C
pub fn fill_density<T: Real>(
    coefficients: &Matrix<T>,
    filling: &Filling,
    scratch: &mut Matrix<T>,
    density: &mut Matrix<T>,
) {
    let occupied = filling.bounds()[1];
    dispatch!(|simd| for orbital in 0..occupied {
        scratch[orbital].fill(T::default());
        add_scaled(
            simd,
            &mut scratch[orbital],
            filling.occupations[orbital],
            &coefficients[orbital],
        );
    });
    multiply(
        density.view_mut(),
        Accum::Replace,
        1.0,
        coefficients.band(0..occupied).transpose(),
        scratch.band(0..occupied),
    );
}
