//! Follows a [`Recipe`] for a register of shell pairs: forwards for the integrals, and backwards
//! for the gradient of a weighted sum of them.

use pulp::Simd;

use super::recipe::Recipe;
use super::sparse::Bank;
use crate::linalg::Wide;

/// Aligned so that no register straddles two cache lines.
#[repr(align(64))]
pub struct Registers<S: Simd> {
    simd: S,
    /// The result of [`Self::integrate`], or the weights for [`Self::differentiate`].
    pub integrals: Bank<S>,
    products: Bank<S>,
    monomials: Bank<S>,
    by_monomial: Bank<S>,
}

impl<S: Simd> Registers<S> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        let bank = [Wide::zero(simd); 256];
        Self {
            simd,
            integrals: bank,
            products: bank,
            monomials: bank,
            by_monomial: bank,
        }
    }

    #[inline(always)]
    fn raise(&mut self, recipe: &Recipe, d: &[Wide<S>; 3]) {
        self.monomials[0] = Wide::splat(self.simd, 1.0);
        for (index, &(parent, axis)) in recipe.monomials.iter().enumerate() {
            self.monomials[index + 1] = self.monomials[usize::from(parent)] * d[usize::from(axis)];
        }
    }

    /// A radial function (`order` 0) or its derivative by r² (`order` 1).
    #[inline(always)]
    fn radial(&self, radials: &[f64], index: u8, order: usize) -> Wide<S> {
        Wide::load(
            self.simd,
            radials,
            (2 * usize::from(index) + order) * Wide::<S>::WIDTH,
        )
    }

    #[inline(always)]
    pub fn integrate(&mut self, recipe: &Recipe, radials: &[f64], d: &[Wide<S>; 3]) {
        self.raise(recipe, d);
        for (index, &(radial, monomial)) in recipe.products.iter().enumerate() {
            self.products[index] =
                self.radial(radials, radial, 0) * self.monomials[usize::from(monomial)];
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
        self.by_monomial[..=recipe.monomials.len()].fill(zero);
        let mut by_r_squared = zero;
        for (index, &(radial, monomial)) in recipe.products.iter().enumerate() {
            let (weight, monomial) = (self.products[index], usize::from(monomial));
            self.by_monomial[monomial] =
                weight.mul_add(self.radial(radials, radial, 0), self.by_monomial[monomial]);
            by_r_squared = (weight * self.monomials[monomial])
                .mul_add(self.radial(radials, radial, 1), by_r_squared);
        }
        let stretch = 2.0 * by_r_squared;
        let mut gradient = [stretch * d[0], stretch * d[1], stretch * d[2]];
        for (index, &(parent, axis)) in recipe.monomials.iter().enumerate().rev() {
            let (weight, parent, axis) = (
                self.by_monomial[index + 1],
                usize::from(parent),
                usize::from(axis),
            );
            self.by_monomial[parent] = weight.mul_add(d[axis], self.by_monomial[parent]);
            gradient[axis] = weight.mul_add(self.monomials[parent], gradient[axis]);
        }
        gradient
    }
}
