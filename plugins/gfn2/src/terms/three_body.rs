//! Axilrod–Teller–Muto dispersion of D4 (doi:10.1063/1.5090222), with C6 for neutral atoms:
//!
//! E = Σ_{A<B<C} 5 √(C6_AB C6_AC C6_BC) (1 + 3 cos α cos β cos γ) / p³ / (1 + 6 (P/p)^(16/3))
//!
//! p is the product of the triangle's sides and P that of their damping radii. All but the angles
//! splits into factors of single sides, which are computed once for each pair.

use faer::Accum;
use pulp::Simd;

use super::cutoff::fade;
use super::polarizability::{FREQUENCIES, Polarizability, Quantity};
use super::two_body::{add_coordination_derivatives, damping_radius};
use crate::geometry::{Derivatives, Geometry};
use crate::linalg::{Matrix, Wide, dispatch, multiply};
use crate::system::System;

const CUTOFF: f64 = 25.0;

/// The factors of a side, which are consecutive rows of [`ThreeBody::sides`].
#[derive(Clone, Copy)]
struct Side<S: Simd> {
    /// √C6/r³; zero beyond the cutoff and outside the strict lower triangle.
    strength: Wide<S>,
    /// (R/r)^(16/3)
    damping: Wide<S>,
    square: Wide<S>,
    inverse_square: Wide<S>,
}

pub struct ThreeBody {
    radius: Matrix,
    is_lower: Matrix,
    spectra: Matrix,
    fields: Matrix,
    c6: Matrix,
    /// Four rows for each atom: see [`Side`].
    sides: Matrix,
    /// The energy of all triangles on each side, and later the derivative by its C6.
    shares: Matrix,
    /// The derivative by the square of each side, and later by the side itself.
    slopes: Matrix,
}

impl ThreeBody {
    pub fn new(system: &System) -> Self {
        let atoms = system.atoms();
        Self {
            radius: system.pair_table(damping_radius),
            is_lower: Matrix::from_fn(atoms, atoms, |a, b| f64::from(b < a)),
            spectra: Matrix::zeros(atoms, FREQUENCIES),
            fields: Matrix::zeros(atoms, FREQUENCIES),
            c6: Matrix::zeros(atoms, atoms),
            sides: Matrix::zeros(4 * atoms, atoms),
            shares: Matrix::zeros(atoms, atoms),
            slopes: Matrix::zeros(atoms, atoms),
        }
    }

    /// The energy in hartree.
    pub fn evaluate(
        &mut self,
        geometry: &Geometry,
        model: &mut Polarizability,
        derivatives: &mut Derivatives,
    ) -> f64 {
        let atoms = self.c6.rows();
        model.set_charges(|_| 0.0);
        dispatch!(|simd| for atom in 0..atoms {
            self.spectra[atom].copy_from_slice(&model.spectrum(simd, atom, Quantity::Value));
        });
        let spectra = self.spectra.view();
        multiply(
            self.c6.view_mut(),
            Accum::Replace,
            1.0,
            spectra,
            spectra.transpose(),
        );
        self.shares.clear();
        self.slopes.clear();
        let energy = dispatch!(|simd| {
            self.fill_sides(simd, geometry);
            self.sum_triangles(simd, geometry);
            self.convert_shares(simd, geometry)
        });
        for a in 0..atoms {
            for b in 0..a {
                self.shares[b][a] = self.shares[a][b];
                derivatives.distance[a][b] += self.slopes[a][b];
                derivatives.distance[b][a] += self.slopes[a][b];
            }
        }
        multiply(
            self.fields.view_mut(),
            Accum::Replace,
            1.0,
            self.shares.view(),
            self.spectra.view(),
        );
        add_coordination_derivatives(model, &self.fields, derivatives);
        energy
    }

    #[inline(always)]
    fn fill_sides<S: Simd>(&mut self, simd: S, geometry: &Geometry) {
        for a in 0..self.c6.rows() {
            for b in Wide::<S>::starts(a) {
                let r = Wide::load(simd, &geometry.distance[a], b);
                let inverse = Wide::load(simd, &geometry.inverse[a], b);
                let c6 = Wide::load(simd, &self.c6[a], b) * Wide::load(simd, &self.is_lower[a], b);
                let ratio = Wide::load(simd, &self.radius[a], b) * inverse;
                // ratio^(16/3) = ratio⁶ root², with root = ratio^(−1/3) by Newton's method.
                let bounded = ratio.max(Wide::splat(simd, 0.1));
                let fourth_root = bounded.sqrt().sqrt();
                let mut root = 1.0 / (fourth_root * fourth_root.sqrt().sqrt());
                for _ in 0..5 {
                    root = root * (4.0 / 3.0 - bounded * (1.0 / 3.0) * root * root * root);
                }
                let half_power = ratio * ratio * ratio * root;
                let strength = fade(simd, r, CUTOFF)[0] * c6.sqrt() * inverse * inverse * inverse;
                let factors = [strength, half_power * half_power, r * r, inverse * inverse];
                for (row, factor) in factors.into_iter().enumerate() {
                    factor.store(&mut self.sides[4 * a + row], b);
                }
            }
        }
    }

    /// Turns the sums over triangles into derivatives by C6 and by distance. Returns the energy.
    #[inline(always)]
    fn convert_shares<S: Simd>(&mut self, simd: S, geometry: &Geometry) -> f64 {
        let (mut energy, tiny) = (Wide::zero(simd), Wide::splat(simd, 1e-100));
        for a in 0..self.c6.rows() {
            for b in Wide::<S>::starts(a) {
                let r = Wide::load(simd, &geometry.distance[a], b);
                let share = Wide::load(simd, &self.shares[a], b);
                let [kept, fading] = fade(simd, r, CUTOFF);
                let by_square = Wide::load(simd, &self.slopes[a], b);
                (2.0 * r * by_square + share * fading / kept.max(tiny))
                    .store(&mut self.slopes[a], b);
                (0.5 * share / Wide::load(simd, &self.c6[a], b).max(tiny))
                    .store(&mut self.shares[a], b);
                energy += share;
            }
        }
        energy.sum() / 3.0
    }

    /// The sides from `atom` to those from `first` on or, if `REPEAT`, to `first` in every lane.
    #[inline(always)]
    fn side<S: Simd, const REPEAT: bool>(&self, simd: S, atom: usize, first: usize) -> Side<S> {
        let mut factors = [Wide::zero(simd); 4];
        for (index, factor) in factors.iter_mut().enumerate() {
            let row = &self.sides[4 * atom + index];
            *factor = if REPEAT {
                Wide::splat(simd, row[first])
            } else {
                Wide::load(simd, row, first)
            };
        }
        let [strength, damping, square, inverse_square] = factors;
        Side {
            strength,
            damping,
            square,
            inverse_square,
        }
    }

    #[inline(always)]
    fn sum_triangles<S: Simd>(&mut self, simd: S, geometry: &Geometry) {
        for a in 0..self.c6.rows() {
            for b in 1..a {
                if geometry.distance[a][b] >= CUTOFF {
                    continue;
                }
                let ab = self.side::<S, true>(simd, a, b);
                let (mut share, mut by_square) = (Wide::zero(simd), Wide::zero(simd));
                for c in Wide::<S>::starts(b) {
                    let (ac, bc) = (
                        self.side::<S, false>(simd, a, c),
                        self.side::<S, false>(simd, b, c),
                    );
                    let (energy, [by_ab, by_ac, by_bc]) = triangle(ab, ac, bc);
                    share += energy;
                    by_square += by_ab;
                    for (atom, slope) in [(a, by_ac), (b, by_bc)] {
                        energy.add_to(&mut self.shares[atom], c);
                        slope.add_to(&mut self.slopes[atom], c);
                    }
                }
                self.shares[a][b] += share.sum();
                self.slopes[a][b] += by_square.sum();
            }
        }
    }
}

/// The energy of a triangle and its derivatives by the squares of the sides.
#[inline(always)]
fn triangle<S: Simd>(x: Side<S>, y: Side<S>, z: Side<S>) -> (Wide<S>, [Wide<S>; 3]) {
    let damping = 1.0 / (1.0 + 6.0 * x.damping * y.damping * z.damping);
    let isotropic = 5.0 * x.strength * y.strength * z.strength * damping;
    // By the law of cosines, 3 cos α cos β cos γ = (3/8) u v w / p².
    let u = y.square + z.square - x.square;
    let v = x.square + z.square - y.square;
    let w = x.square + y.square - z.square;
    let scale = isotropic * (0.375 * x.inverse_square) * y.inverse_square * z.inverse_square;
    let (uv, uw, vw) = (u * v, u * w, v * w);
    let angular = scale * uv * w;
    let energy = isotropic + angular;
    let radial = energy * (7.0 / 6.0 - 8.0 / 3.0 * damping) - angular;
    let slopes = [
        radial.mul_add(x.inverse_square, scale * (uv + uw - vw)),
        radial.mul_add(y.inverse_square, scale * (uv + vw - uw)),
        radial.mul_add(z.inverse_square, scale * (uw + vw - uv)),
    ];
    (energy, slopes)
}
