//! The two coordination numbers, both with r_c = 4/3 of the sum of the covalent radii.

use std::f64::consts::FRAC_2_SQRT_PI;

use afirhost_sdk::units::angstrom;
use pulp::Simd;

use crate::geometry::{Derivatives, Geometry};
use crate::linalg::{Matrix, Wide, dispatch};
use crate::system::System;

/// The row of GFN2's own coordination numbers.
pub const GFN2: usize = 0;
/// The row of D4's coordination numbers.
pub const D4: usize = 1;

const CUTOFF: f64 = 25.0;
/// erfc is below 1e-12 from here on.
const ERFC_REACH: f64 = 5.1;

pub struct Coordination {
    /// Rows [`GFN2`] and [`D4`]; a column for each atom.
    pub numbers: Matrix,
    bond_length: Matrix,
    polarity_weight: Matrix,
    /// The derivative of each pair's count by its distance.
    slopes: [Matrix; 2],
}

impl Coordination {
    pub fn new(system: &System) -> Self {
        Self {
            numbers: Matrix::zeros(2, system.atoms()),
            bond_length: system.pair_table(|a, b| {
                4.0 / 3.0 * angstrom(a.cn_radius_angstrom + b.cn_radius_angstrom)
            }),
            polarity_weight: system.pair_table(|a, b| {
                let shifted = (a.d4.en - b.d4.en).abs() + 19.08857;
                4.10451 * (-0.5 * (shifted / 11.28174).powi(2)).exp()
            }),
            slopes: [GFN2, D4].map(|_| Matrix::zeros(system.atoms(), system.atoms())),
        }
    }

    pub fn update(&mut self, geometry: &Geometry) {
        dispatch!(|simd| self.count_gfn2(simd, geometry));
        self.count_d4(geometry);
    }

    /// CN = Σ σ(10 (r_c/r − 1)) σ(20 ((r_c + 2)/r − 1)), with the logistic function σ.
    #[inline(always)]
    fn count_gfn2<S: Simd>(&mut self, simd: S, geometry: &Geometry) {
        let atoms = self.bond_length.rows();
        for a in 0..atoms {
            let mut number = Wide::zero(simd);
            for b in Wide::<S>::starts(atoms) {
                let r = Wide::load(simd, &geometry.distance[a], b);
                let inverse = Wide::load(simd, &geometry.inverse[a], b);
                let bond = Wide::load(simd, &self.bond_length[a], b);
                let (near, far) = (10.0 * bond * inverse, 20.0 * (bond + 2.0) * inverse);
                let (near_step, far_step) = ((near - 10.0).logistic(), (far - 20.0).logistic());
                let count = r.within(CUTOFF, near_step * far_step);
                number += count;
                let slope = count * inverse * (near * (near_step - 1.0) + far * (far_step - 1.0));
                slope.store(&mut self.slopes[GFN2][a], b);
            }
            self.numbers[GFN2][a] = number.sum();
        }
    }

    /// CN = Σ w ½ erfc(7.5 (r − r_c)/r_c), where w falls with the electronegativity difference.
    fn count_d4(&mut self, geometry: &Geometry) {
        let numbers = &mut self.numbers[D4];
        numbers.fill(0.0);
        self.slopes[D4].clear();
        for a in 0..self.bond_length.rows() {
            let pairs = geometry.distance[a][..a].iter().zip(&self.bond_length[a]);
            for (b, (&r, &bond)) in pairs.enumerate() {
                if r < bond * (1.0 + ERFC_REACH / 7.5) {
                    let (stretch, weight) =
                        (7.5 * (r / bond - 1.0), 0.5 * self.polarity_weight[a][b]);
                    let count = weight * libm::erfc(stretch);
                    let slope = -weight * FRAC_2_SQRT_PI * (-stretch * stretch).exp() * 7.5 / bond;
                    for (atom, partner) in [(a, b), (b, a)] {
                        numbers[atom] += count;
                        self.slopes[D4][atom][partner] = slope;
                    }
                }
            }
        }
    }

    /// Turns the derivatives by coordination numbers into derivatives by distances.
    pub fn propagate(&self, derivatives: &mut Derivatives) {
        for (kind, slopes) in self.slopes.iter().enumerate() {
            let by_number = &derivatives.coordination[kind];
            for a in 0..slopes.rows() {
                let pairs = derivatives.distance[a]
                    .iter_mut()
                    .zip(&slopes[a])
                    .zip(by_number);
                for ((by_distance, slope), by_partner) in pairs {
                    *by_distance += slope * (by_number[a] + by_partner);
                }
            }
        }
    }
}
