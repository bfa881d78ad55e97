//! Self-consistent pair dispersion of D4 with rational damping (doi:10.1063/1.5090222):
//!
//! E = −Σ_{A<B} C6_AB [1/(r⁶ + R⁶) + 2.7 Q/(r⁸ + R⁸)]

use faer::Accum;
use pulp::Simd;

use super::coordination::D4;
use super::cutoff::fade;
use super::polarizability::{FREQUENCIES, Polarizability, Quantity, combine_spectra};
use crate::geometry::{Derivatives, Geometry};
use crate::linalg::{Matrix, Wide, dispatch, dot, multiply};
use crate::parameters::Element;
use crate::system::System;

const CUTOFF: f64 = 50.0;

/// Q = C8/C6 in bohr².
fn c8_ratio(a: &Element, b: &Element) -> f64 {
    let size = |element: &Element| (0.5 * element.d4.r4r2 * f64::from(element.z).sqrt()).sqrt();
    3.0 * size(a) * size(b)
}

/// R = 0.52 √Q + 5 in bohr.
pub fn damping_radius(a: &Element, b: &Element) -> f64 {
    0.52 * c8_ratio(a, b).sqrt() + 5.0
}

pub struct TwoBody {
    c8_ratio: Matrix,
    radius: Matrix,
    /// The energy of each pair over its C6.
    kernel: Matrix,
    /// The derivative of `kernel` by the distance.
    slope: Matrix,
    spectra: Matrix,
    /// The derivative of the energy by each atom's spectrum.
    fields: Matrix,
    c6: Matrix,
}

impl TwoBody {
    pub fn new(system: &System) -> Self {
        let atoms = system.atoms();
        Self {
            c8_ratio: system.pair_table(c8_ratio),
            radius: system.pair_table(damping_radius),
            kernel: Matrix::zeros(atoms, atoms),
            slope: Matrix::zeros(atoms, atoms),
            spectra: Matrix::zeros(atoms, FREQUENCIES),
            fields: Matrix::zeros(atoms, FREQUENCIES),
            c6: Matrix::zeros(atoms, atoms),
        }
    }

    pub fn update(&mut self, geometry: &Geometry) {
        dispatch!(|simd| self.fill_kernel(simd, geometry));
    }

    #[inline(always)]
    fn fill_kernel<S: Simd>(&mut self, simd: S, geometry: &Geometry) {
        for a in 0..self.kernel.rows() {
            for b in Wide::<S>::starts(self.kernel.rows()) {
                let r = Wide::load(simd, &geometry.distance[a], b);
                let radius = Wide::load(simd, &self.radius[a], b);
                let (r2, radius2) = (r * r, radius * radius);
                let (r4, radius4) = (r2 * r2, radius2 * radius2);
                let sixth = 1.0 / (r4 * r2 + radius4 * radius2);
                let eighth = 1.0 / (r4 * r4 + radius4 * radius4);
                let c8_part = 2.7 * Wide::load(simd, &self.c8_ratio[a], b) * eighth;
                let slope = r4 * r * (6.0 * sixth * sixth + 8.0 * r2 * c8_part * eighth);
                let (kernel, [share, fading]) = (-(sixth + c8_part), fade(simd, r, CUTOFF));
                let slope = share * slope + fading * kernel;
                (share * kernel).store(&mut self.kernel[a], b);
                slope.store(&mut self.slope[a], b);
            }
        }
    }

    /// The energy in hartree. Adds its derivatives by the atomic charges to `potentials`.
    pub fn evaluate(
        &mut self,
        model: &mut Polarizability,
        charges: &[f64],
        potentials: &mut [f64],
    ) -> f64 {
        model.set_charges(|atom| charges[atom]);
        let atoms = self.kernel.rows();
        dispatch!(|simd| {
            for atom in 0..atoms {
                self.spectra[atom].copy_from_slice(&model.spectrum(simd, atom, Quantity::Value));
            }
            let mut energy = 0.0;
            for (atom, potential) in potentials[..atoms].iter_mut().enumerate() {
                let field = combine_spectra(simd, &self.kernel[atom], self.spectra.flat());
                self.fields[atom].copy_from_slice(&field);
                energy += 0.5 * dot(simd, &field, &self.spectra[atom]);
                *potential += dot(
                    simd,
                    &field,
                    &model.spectrum(simd, atom, Quantity::ByCharge),
                );
            }
            energy
        })
    }

    /// Differentiates at the charges of the last [`Self::evaluate`].
    pub fn differentiate(&mut self, model: &Polarizability, derivatives: &mut Derivatives) {
        let spectra = self.spectra.view();
        multiply(
            self.c6.view_mut(),
            Accum::Replace,
            1.0,
            spectra,
            spectra.transpose(),
        );
        let pairs = self.c6.flat().iter().zip(self.slope.flat());
        for (by_distance, (c6, slope)) in derivatives.distance.flat_mut().iter_mut().zip(pairs) {
            *by_distance += c6 * slope;
        }
        add_coordination_derivatives(model, &self.fields, derivatives);
    }
}

/// Turns derivatives by the spectra, a row for each atom, into ones by coordination numbers.
pub fn add_coordination_derivatives(
    model: &Polarizability,
    fields: &Matrix,
    derivatives: &mut Derivatives,
) {
    dispatch!(|simd| for atom in 0..fields.rows() {
        let change = model.spectrum(simd, atom, Quantity::ByCoordination);
        derivatives.coordination[D4][atom] += dot(simd, &change, &fields[atom]);
    });
}
