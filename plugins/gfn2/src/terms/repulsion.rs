//! Repulsion between atomic cores.

use pulp::Simd;

use crate::geometry::{Derivatives, Geometry};
use crate::linalg::{Matrix, Wide, dispatch};
use crate::system::System;

const CUTOFF: f64 = 25.0;

pub struct Repulsion {
    charge_product: Matrix,
    decay: Matrix,
    power: Matrix,
}

impl Repulsion {
    pub fn new(system: &System) -> Self {
        Self {
            charge_product: system.pair_table(|a, b| a.rep_z * b.rep_z),
            decay: system.pair_table(|a, b| (a.rep_alpha * b.rep_alpha).sqrt()),
            power: system.pair_table(|a, b| if a.z.max(b.z) <= 2 { 1.0 } else { 1.5 }),
        }
    }

    /// E = Σ_{A<B} z_A z_B exp(−√(a_A a_B) r^k)/r in hartree; k is 1 among H and He, else 1.5.
    pub fn evaluate(&self, geometry: &Geometry, derivatives: &mut Derivatives) -> f64 {
        dispatch!(|simd| self.sum_pairs(simd, geometry, derivatives))
    }

    #[inline(always)]
    fn sum_pairs<S: Simd>(
        &self,
        simd: S,
        geometry: &Geometry,
        derivatives: &mut Derivatives,
    ) -> f64 {
        let mut energy = Wide::zero(simd);
        for a in 0..self.decay.rows() {
            for b in Wide::<S>::starts(self.decay.rows()) {
                let r = Wide::load(simd, &geometry.distance[a], b);
                let inverse = Wide::load(simd, &geometry.inverse[a], b);
                let power = Wide::load(simd, &self.power[a], b);
                let exponent = Wide::load(simd, &self.decay[a], b)
                    * power.if_below(Wide::splat(simd, 1.5), r, r * r.sqrt());
                let charges = Wide::load(simd, &self.charge_product[a], b);
                let pair = r.within(CUTOFF, charges * inverse * (-exponent).exp());
                energy += pair;
                (pair * inverse * (-1.0 - power * exponent))
                    .add_to(&mut derivatives.distance[a], b);
            }
        }
        0.5 * energy.sum()
    }
}
