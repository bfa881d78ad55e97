//! Follows a [`Recipe`] for a register of shell pairs: forwards for the integrals, and backwards
//! for the gradient of a weighted sum of them.

use pulp::Simd;

use super::recipe::{Recipe, monomials_of};
use super::sparse::Bank;
use crate::linalg::Wide;

/// That of a quadrupole between two d shells. Loops run to this constant so that they unroll.
const HIGHEST_DEGREE: usize = 6;
const MONOMIALS: usize = monomials_of(HIGHEST_DEGREE).end;

/// Aligned so that no register straddles two cache lines.
#[repr(align(64))]
pub struct Registers<S: Simd> {
    simd: S,
    /// The result of [`Self::integrate`], or the weights for [`Self::differentiate`].
    pub integrals: Bank<S>,
    products: Bank<S>,
    monomials: [Wide<S>; MONOMIALS],
    by_monomial: [Wide<S>; MONOMIALS],
}

impl<S: Simd> Registers<S> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        let (bank, monomials) = ([Wide::zero(simd); 256], [Wide::zero(simd); MONOMIALS]);
        Self {
            simd,
            integrals: bank,
            products: bank,
            monomials,
            by_monomial: monomials,
        }
    }

    /// The monomials of degree n are x times all those of degree n − 1, then y times the last n
    /// of those, then z times the very last.
    #[inline(always)]
    fn raise(&mut self, recipe: &Recipe, &[x, y, z]: &[Wide<S>; 3]) {
        self.monomials[0] = Wide::splat(self.simd, 1.0);
        for degree in 1..HIGHEST_DEGREE + 1 {
            if degree <= recipe.highest_degree {
                let (lower, end) = (monomials_of(degree - 1), monomials_of(degree).end);
                for parent in lower.clone() {
                    self.monomials[parent + lower.len()] = x * self.monomials[parent];
                }
                for back in 1..degree + 1 {
                    self.monomials[end - 1 - back] = y * self.monomials[lower.end - back];
                }
                self.monomials[end - 1] = z * self.monomials[lower.end - 1];
            }
        }
    }

    /// The reverse of [`Self::raise`]: turns `by_monomial` into the gradient by d.
    #[inline(always)]
    fn lower(&mut self, recipe: &Recipe, d: &[Wide<S>; 3]) -> [Wide<S>; 3] {
        let mut gradient = [Wide::zero(self.simd); 3];
        for degree in (1..HIGHEST_DEGREE + 1).rev() {
            if degree <= recipe.highest_degree {
                let (lower, end) = (monomials_of(degree - 1), monomials_of(degree).end);
                for parent in lower.clone() {
                    self.pass_down(parent + lower.len(), parent, d[0], &mut gradient[0]);
                }
                for back in 1..degree + 1 {
                    self.pass_down(end - 1 - back, lower.end - back, d[1], &mut gradient[1]);
                }
                self.pass_down(end - 1, lower.end - 1, d[2], &mut gradient[2]);
            }
        }
        gradient
    }

    /// The product rule for child = factor × parent.
    #[inline(always)]
    fn pass_down(&mut self, child: usize, parent: usize, factor: Wide<S>, by_factor: &mut Wide<S>) {
        let weight = self.by_monomial[child];
        self.by_monomial[parent] = weight.mul_add(factor, self.by_monomial[parent]);
        *by_factor = weight.mul_add(self.monomials[parent], *by_factor);
    }

    /// A radial function (`order` 0) or its derivative by r² (`order` 1).
    #[inline(always)]
    fn radial(&self, radials: &[f64], index: usize, order: usize) -> Wide<S> {
        Wide::load(self.simd, radials, (2 * index + order) * Wide::<S>::WIDTH)
    }

    #[inline(always)]
    pub fn integrate(&mut self, recipe: &Recipe, radials: &[f64], d: &[Wide<S>; 3]) {
        self.raise(recipe, d);
        let mut first = 0;
        for (index, &degree) in recipe.degrees.iter().enumerate() {
            let (radial, monomials) = (
                self.radial(radials, index, 0),
                &self.monomials[monomials_of(degree)],
            );
            for (product, &monomial) in self.products[first..].iter_mut().zip(monomials) {
                *product = radial * monomial;
            }
            first += monomials.len();
        }
        recipe
            .forwards
            .apply(self.simd, &self.products, &mut self.integrals);
    }

    /// The gradient by d of Σ weight × integral.
    #[inline(always)]
    pub fn differentiate(
        &mut self,
        recipe: &Recipe,
        radials: &[f64],
        d: &[Wide<S>; 3],
    ) -> [Wide<S>; 3] {
        let zero = Wide::zero(self.simd);
        self.raise(recipe, d);
        recipe
            .backwards
            .apply(self.simd, &self.integrals, &mut self.products);
        self.by_monomial[..monomials_of(recipe.highest_degree).end].fill(zero);
        let (mut first, mut by_r_squared) = (0, zero);
        for (index, &degree) in recipe.degrees.iter().enumerate() {
            let (radial, slope) = (
                self.radial(radials, index, 0),
                self.radial(radials, index, 1),
            );
            let (range, mut angular) = (monomials_of(degree), zero);
            let monomials = self.monomials[range.clone()]
                .iter()
                .zip(&mut self.by_monomial[range.clone()]);
            for (weight, (&monomial, by_monomial)) in self.products[first..].iter().zip(monomials) {
                *by_monomial = weight.mul_add(radial, *by_monomial);
                angular = weight.mul_add(monomial, angular);
            }
            by_r_squared = angular.mul_add(slope, by_r_squared);
            first += range.len();
        }
        let ([x, y, z], stretch) = (self.lower(recipe, d), 2.0 * by_r_squared);
        [
            stretch.mul_add(d[0], x),
            stretch.mul_add(d[1], y),
            stretch.mul_add(d[2], z),
        ]
    }
}
