//! What one kind of shell, on atom B, needs to meet all shells of one group, on atoms A.

use std::f64::consts::PI;

use afirhost_sdk::units::angstrom;
use pulp::Simd;

use super::recipe::{MOST_RADIALS, radial_powers};
use crate::linalg::{Matrix, Wide};
use crate::parameters::{PARAMETERS, ShellParameters};
use crate::system::{Shell, System};

/// Integrals are dropped once the most diffuse primitives overlap by less than e to the minus this.
const NEGLIGIBLE_EXPONENT: f64 = 25.0;
/// The Hückel constants by the two angular momenta.
const HUECKEL: [[f64; 3]; 3] = [[1.85, 2.04, 2.0], [2.04, 2.23, 2.0], [2.0, 2.0, 2.23]];

/// Rows of [`Pairing::constants`].
const REACH_SQUARED: usize = 0;
const SCALE: usize = 1;
const INVERSE_RADIUS: usize = 2;
const POLYNOMIAL: usize = 3;

/// Every matrix has a column for each shell of the group.
pub struct Pairing {
    own_exponents: Vec<f64>,
    own_polynomial: f64,
    /// For each own primitive and each of the partner's: the overlap at zero distance without its
    /// angular part, then the variance h.
    primitives: Matrix,
    constants: Matrix,
}

/// The exponent and the coefficient, normalisation included, of each primitive.
fn primitives(shell: &ShellParameters) -> Vec<(f64, f64)> {
    let expansion = &PARAMETERS.sto[&shell.sto];
    let normalise = |(exponent, coefficient): (&f64, &f64)| {
        let exponent = exponent * shell.zeta * shell.zeta;
        let angular = [1.0, 2.0 * exponent.sqrt(), 8.0_f64.sqrt() * exponent][shell.l];
        (
            exponent,
            coefficient * angular * (2.0 * exponent / PI).powf(0.75),
        )
    };
    expansion
        .exponents
        .iter()
        .zip(&expansion.coefficients)
        .map(normalise)
        .collect()
}

impl Pairing {
    pub fn new(system: &System, own: &Shell, partners: &[Shell]) -> Self {
        let own_primitives = primitives(own.parameters);
        let others: Vec<_> = partners
            .iter()
            .map(|shell| primitives(shell.parameters))
            .collect();
        let depth = others.iter().map(Vec::len).max().unwrap_or(0);
        let mut table = Matrix::zeros(2 * own_primitives.len() * depth, partners.len());
        let mut constants = Matrix::zeros(4, partners.len());
        for (column, partner) in partners.iter().enumerate() {
            let mut slowest_decay = f64::INFINITY;
            for (i, (beta, own_weight)) in own_primitives.iter().enumerate() {
                for (j, (alpha, weight)) in others[column].iter().enumerate() {
                    let (row, width) = (2 * (i * depth + j), PI / (alpha + beta));
                    table[row][column] = own_weight * weight * width * width.sqrt();
                    table[row + 1][column] = 0.5 / (alpha + beta);
                    slowest_decay = slowest_decay.min(alpha * beta / (alpha + beta));
                }
            }
            let (s, t) = (partner.parameters, own.parameters);
            let (a, b) = (system.elements[partner.atom], system.elements[own.atom]);
            constants[REACH_SQUARED][column] = NEGLIGIBLE_EXPONENT / slowest_decay;
            constants[SCALE][column] = HUECKEL[s.l][t.l]
                * (2.0 * (s.zeta * t.zeta).sqrt() / (s.zeta + t.zeta)).sqrt()
                * (1.0 + 0.02 * (a.en - b.en).powi(2));
            constants[INVERSE_RADIUS][column] =
                1.0 / angstrom(a.poly_radius_angstrom + b.poly_radius_angstrom);
            constants[POLYNOMIAL][column] = s.poly;
        }
        Self {
            own_exponents: own_primitives.iter().map(|primitive| primitive.0).collect(),
            own_polynomial: own.parameters.poly,
            primitives: table,
            constants,
        }
    }

    /// One in the lanes that hold a partner within reach, else zero.
    #[inline(always)]
    pub fn in_reach<S: Simd>(&self, simd: S, column: usize, r_squared: Wide<S>) -> Wide<S> {
        let reach = Wide::load(simd, &self.constants[REACH_SQUARED], column);
        r_squared.if_below(reach, Wide::splat(simd, 1.0), Wide::zero(simd))
    }

    /// H0 / (S × the mean level of the two shells), and its derivative by r². It is 1 on one atom,
    /// and else K √(2 √(ζ_s ζ_t)/(ζ_s + ζ_t)) (1 + 0.02 ΔEN²)(1 + k_s ρ)(1 + k_t ρ), ρ = √(r/R_AB).
    #[inline(always)]
    pub fn hueckel_factor<S: Simd>(
        &self,
        simd: S,
        column: usize,
        r_squared: Wide<S>,
    ) -> [Wide<S>; 2] {
        let same_atom = Wide::splat(simd, 1e-9);
        let scale = Wide::load(simd, &self.constants[SCALE], column);
        let rho =
            (r_squared.sqrt() * Wide::load(simd, &self.constants[INVERSE_RADIUS], column)).sqrt();
        let on_a = rho * Wide::load(simd, &self.constants[POLYNOMIAL], column);
        let on_b = rho * self.own_polynomial;
        let factor = scale * (1.0 + on_a) * (1.0 + on_b);
        let slope = 0.25 * scale * (on_a + on_b + 2.0 * on_a * on_b) / r_squared.max(same_atom);
        [
            r_squared.if_below(same_atom, Wide::splat(simd, 1.0), factor),
            slope,
        ]
    }

    /// Writes a register for each radial function and one for its derivative by r², in turn.
    #[inline(always)]
    pub fn radial_functions<S: Simd, const LA: usize, const LB: usize>(
        &self,
        simd: S,
        column: usize,
        r_squared: Wide<S>,
        output: &mut [f64],
    ) {
        let (powers, count) = const { radial_powers(LA, LB) };
        let mut sums = [[Wide::zero(simd); 2]; MOST_RADIALS];
        let depth = self.primitives.rows() / (2 * self.own_exponents.len());
        for (i, &beta) in self.own_exponents.iter().enumerate() {
            for row in i * depth..(i + 1) * depth {
                let h = Wide::load(simd, &self.primitives[2 * row + 1], column);
                let a = h * (-2.0 * beta);
                let b = a + 1.0;
                let decay = b * -beta;
                let overlap =
                    Wide::load(simd, &self.primitives[2 * row], column) * (decay * r_squared).exp();
                for index in 0..count {
                    let mut term = overlap;
                    for (base, power) in [(a, 0), (h, 2), (b, 1)] {
                        for _ in 0..powers[index][power] {
                            term = term * base;
                        }
                    }
                    sums[index][0] += term;
                    sums[index][1] = term.mul_add(decay, sums[index][1]);
                }
            }
        }
        let in_reach = self.in_reach(simd, column, r_squared);
        for (index, sum) in sums[..count].as_flattened().iter().enumerate() {
            (*sum * in_reach).store(output, index * Wide::<S>::WIDTH);
        }
    }
}
