//! The atomic polarizabilities of D4 (doi:10.1063/1.5090222), from which C6 coefficients follow.
//!
//! A spectrum is α(iω) times the square root of the weight of ω in the Casimir–Polder integral,
//! so that C6_AB = (3/π) ∫ α_A α_B dω is the scalar product of two spectra.

use std::f64::consts::PI;
use std::ops::Range;

use pulp::Simd;

use crate::linalg::{Matrix, Wide, dispatch};
use crate::parameters::{PARAMETERS, Reference};
use crate::system::System;

/// 23 frequencies and one column of padding.
pub const FREQUENCIES: usize = 24;

/// Rows of [`Polarizability::table`].
const NUCLEAR_CHARGE: usize = 0;
const REFERENCE_CHARGE: usize = 1;
const STEEPNESS: usize = 2;
const ATOM_CHARGE: usize = 3;
const GAUSSIAN: usize = 4;
const GAUSSIAN_SLOPE: usize = 5;
const WEIGHTS: usize = 6;

/// What a spectrum is wanted for.
#[derive(Clone, Copy)]
pub enum Quantity {
    Value,
    ByCharge,
    ByCoordination,
}

pub struct Polarizability {
    /// The references of all atoms, one after the other.
    references: Vec<&'static Reference>,
    references_of: Vec<Range<usize>>,
    reference_spectra: Matrix,
    /// A column for each reference.
    table: Matrix,
}

impl Polarizability {
    pub fn new(system: &System) -> Self {
        let (mut references, mut owners, mut references_of) = (Vec::new(), Vec::new(), Vec::new());
        for element in &system.elements {
            let first = references.len();
            references.extend(&element.d4.references);
            owners.resize(references.len(), &element.d4);
            references_of.push(first..references.len());
        }
        let grid = &PARAMETERS.frequencies;
        let reference_spectra = Matrix::from_fn(references.len(), grid.len(), |row, point| {
            let trapezoid =
                0.5 * (grid[(point + 1).min(grid.len() - 1)] - grid[point.saturating_sub(1)]);
            references[row].polarizability[point] * (3.0 / PI * trapezoid).sqrt()
        });
        let table = Matrix::from_fn(WEIGHTS + 3, references.len(), |row, column| match row {
            NUCLEAR_CHARGE => owners[column].z,
            REFERENCE_CHARGE => owners[column].z + references[column].charge,
            STEEPNESS => 2.0 * owners[column].hardness,
            _ => 0.0,
        });
        Self {
            references,
            references_of,
            reference_spectra,
            table,
        }
    }

    /// g_a ∝ Σ_{j=1..n_a} exp(−6 j (CN − CN_a)²), normalised over the references of an atom.
    pub fn set_coordination(&mut self, coordination: &[f64]) {
        let [weights, slopes] = self.table.pair_mut([GAUSSIAN, GAUSSIAN_SLOPE]);
        for (range, &number) in self.references_of.iter().zip(coordination) {
            let exponent = |index: usize| 6.0 * (number - self.references[index].cn).powi(2);
            // Taking out the largest term prevents 0/0 for crowded atoms.
            let least = range.clone().map(exponent).fold(f64::INFINITY, f64::min);
            let common = (-least).exp();
            let (mut total, mut total_slope) = (0.0, 0.0);
            for index in range.clone() {
                let reference = self.references[index];
                let first = (least - exponent(index)).exp();
                let (mut term, mut sum, mut moment) = (first, 0.0, 0.0);
                for j in 1..=reference.gaussians {
                    sum += term;
                    moment += f64::from(j) * term;
                    term *= first * common;
                }
                (weights[index], slopes[index]) = (sum, -12.0 * (number - reference.cn) * moment);
                total += sum;
                total_slope += slopes[index];
            }
            for index in range.clone() {
                weights[index] /= total;
                slopes[index] = (slopes[index] - weights[index] * total_slope) / total;
            }
        }
    }

    /// Sets the charge of each atom.
    pub fn set_charges(&mut self, charge: impl Fn(usize) -> f64) {
        for (atom, range) in self.references_of.iter().enumerate() {
            self.table[ATOM_CHARGE][range.clone()].fill(charge(atom));
        }
        dispatch!(|simd| self.scale_weights(simd));
    }

    /// w_a = g_a exp(3 (1 − exp(2 η (1 − (z + q_a)/(z + q))))), and g_a e³ once z + q ≤ 0.
    #[inline(always)]
    fn scale_weights<S: Simd>(&mut self, simd: S) {
        let table = &mut self.table;
        for at in Wide::<S>::starts(self.references.len()) {
            let charge = Wide::load(simd, &table[NUCLEAR_CHARGE], at)
                + Wide::load(simd, &table[ATOM_CHARGE], at);
            let inverse = 1.0 / charge.max(Wide::splat(simd, 1e-9));
            let steepness = Wide::load(simd, &table[STEEPNESS], at);
            let ratio = Wide::load(simd, &table[REFERENCE_CHARGE], at) * inverse;
            let inner = (steepness * (1.0 - ratio)).exp();
            let scale = (3.0 - 3.0 * inner).exp();
            let weight = scale * Wide::load(simd, &table[GAUSSIAN], at);
            let by_charge = -3.0 * weight * inner * steepness * ratio * inverse;
            let by_coordination = scale * Wide::load(simd, &table[GAUSSIAN_SLOPE], at);
            weight.store(&mut table[WEIGHTS + Quantity::Value as usize], at);
            by_charge.store(&mut table[WEIGHTS + Quantity::ByCharge as usize], at);
            by_coordination.store(&mut table[WEIGHTS + Quantity::ByCoordination as usize], at);
        }
    }

    /// The spectrum of an atom, or a derivative of it.
    #[inline(always)]
    pub fn spectrum<S: Simd>(
        &self,
        simd: S,
        atom: usize,
        quantity: Quantity,
    ) -> [f64; FREQUENCIES] {
        let range = self.references_of[atom].clone();
        let weights = &self.table[WEIGHTS + quantity as usize][range.clone()];
        combine_spectra(simd, weights, self.reference_spectra.tail(range.start))
    }
}

/// Σ_i weights_i × the i-th of the consecutive `spectra`.
#[inline(always)]
pub fn combine_spectra<S: Simd>(simd: S, weights: &[f64], spectra: &[f64]) -> [f64; FREQUENCIES] {
    let mut sum = [0.0; FREQUENCIES];
    for (&weight, spectrum) in weights.iter().zip(spectra.as_chunks::<FREQUENCIES>().0) {
        crate::linalg::add_scaled(simd, &mut sum, weight, spectrum);
    }
    sum
}
