//! Jacobi rotations of the few orbital pairs that are coupled too strongly for perturbation theory.

use pulp::Simd;

use super::filling::Filling;
use crate::linalg::{Lanes, Matrix, Real, dispatch, dot};

/// The largest F_ij/(ε_i − ε_j) that is weak, between orbitals of different occupation.
pub const LARGEST_ANGLE: f64 = 0.1;
/// A sweep takes in the pairs whose squared coupling is above this share of its limit, so that the
/// next one is not due soon.
const LISTED: f64 = 0.1;

/// Rows of [`Jacobi::labels`]. Orbitals of one class have the same whole occupation.
pub const ENERGY: usize = 0;
pub const CLASS: usize = 1;
pub const OCCUPATION: usize = 2;
const DEPTH: usize = 3;
const INDEX: usize = 4;

pub struct Jacobi<T> {
    /// A column for each orbital.
    pub labels: Matrix<T>,
    pairs: Vec<[u32; 2]>,
}

impl<T: Real> Jacobi<T> {
    pub fn new(size: usize) -> Self {
        Self {
            labels: Matrix::from_fn(5, size, |_, index| index as f64),
            pairs: Vec::new(),
        }
    }

    /// Lists the pairs that the next sweep would rotate, and says whether it can be spared.
    ///
    /// Couplings within a class leave the density alone, but slow the perturbation steps unless
    /// they are small beside the distances of both orbitals from the Fermi level: their
    /// squares may be `within_class` times the product of those, over the number of orbitals.
    pub fn survey(
        &mut self,
        couplings: &Matrix<T>,
        energies: &[f64],
        filling: &Filling,
        within_class: f64,
    ) -> bool {
        for (orbital, &energy) in energies.iter().enumerate() {
            let depth = filling.depths[orbital];
            let class = if depth > 0.0 {
                filling.occupations[orbital]
            } else {
                3.0 + orbital as f64
            };
            for (row, label) in [
                (ENERGY, energy),
                (CLASS, class),
                (OCCUPATION, filling.occupations[orbital]),
                (DEPTH, depth),
            ] {
                self.labels[row][orbital] = T::narrow(label);
            }
        }
        dispatch!(|simd| self.list_pairs(simd, couplings, within_class))
    }

    #[inline(always)]
    fn list_pairs<S: Simd>(&mut self, simd: S, couplings: &Matrix<T>, within_class: f64) -> bool {
        let (size, labels) = (couplings.rows(), &self.labels);
        let within_class = within_class / size as f64;
        let noise = (8.0 * T::ROUNDING).max(1e-12).powi(2);
        let zero = Lanes::<T, S>::zero(simd);
        let mut worst = zero;
        let mut excesses = [T::default(); 16];
        self.pairs.clear();
        for i in 1..size {
            let (energy, class) = (
                Lanes::splat(simd, labels[ENERGY][i]),
                Lanes::splat(simd, labels[CLASS][i]),
            );
            let (index, depth) = (
                Lanes::splat(simd, labels[INDEX][i]),
                labels[DEPTH][i].widen() * within_class,
            );
            for first in Lanes::<T, S>::starts(i) {
                let gap = (energy - Lanes::load(simd, &labels[ENERGY], first)) * LARGEST_ANGLE;
                let unlike = class - Lanes::load(simd, &labels[CLASS], first);
                let limit = noise
                    + zero.if_below(
                        unlike * unlike,
                        gap * gap,
                        Lanes::load(simd, &labels[DEPTH], first) * depth,
                    );
                let coupling = Lanes::load(simd, &couplings[i], first);
                let square = Lanes::load(simd, &labels[INDEX], first).if_below(
                    index,
                    coupling * coupling,
                    zero,
                );
                worst = worst.max(square - limit);
                let excess = square - limit * LISTED;
                if excess.largest() > 0.0 {
                    excess.store(&mut excesses, 0);
                    let lanes =
                        (0..Lanes::<T, S>::WIDTH).filter(|&lane| excesses[lane].widen() > 0.0);
                    self.pairs
                        .extend(lanes.map(|lane| [i as u32, (first + lane) as u32]));
                }
            }
        }
        worst.largest() == 0.0
    }

    /// Decouples each listed pair in turn. A coupling is the scalar product of one orbital with
    /// the image of the other, so only rows are touched.
    pub fn sweep(
        &self,
        coefficients: &mut Matrix<T>,
        images: &mut Matrix<T>,
        energies: &mut [f64],
    ) {
        dispatch!(|simd| for pair in &self.pairs {
            let [i, j] = [pair[0] as usize, pair[1] as usize];
            let coupling = dot(simd, &coefficients[i], &images[j]);
            let half_gap = 0.5 * (energies[i] - energies[j]);
            let splitting = (half_gap * half_gap + coupling * coupling).sqrt() + f64::MIN_POSITIVE;
            let tangent = coupling / (half_gap + splitting.copysign(half_gap));
            let cosine = 1.0 / (1.0 + tangent * tangent).sqrt();
            energies[i] += tangent * coupling;
            energies[j] -= tangent * coupling;
            turn(
                simd,
                coefficients.pair_mut([i, j]),
                cosine,
                tangent * cosine,
            );
            turn(simd, images.pair_mut([i, j]), cosine, tangent * cosine);
        });
    }
}

#[inline(always)]
fn turn<T: Real, S: Simd>(simd: S, [first, second]: [&mut [T]; 2], cosine: f64, sine: f64) {
    let (cosine, sine) = (
        Lanes::splat(simd, T::narrow(cosine)),
        Lanes::splat(simd, T::narrow(sine)),
    );
    for at in Lanes::<T, S>::starts(first.len()) {
        let (x, y) = (Lanes::load(simd, first, at), Lanes::load(simd, second, at));
        x.mul_add(cosine, y * sine).store(first, at);
        y.mul_add(cosine, x * -sine).store(second, at);
    }
}
