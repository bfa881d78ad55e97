//! The derivative of Σ_μν [P (H0 − S v_s − Σ_k O_k v_k) − W S] at fixed P, W and potentials v.

use pulp::Simd;

use super::Integrals;
use super::recipe::{OPERATORS, RECIPES};
use super::registers::Registers;
use crate::geometry::{Derivatives, Geometry, inner, separation};
use crate::linalg::{Wide, dispatch};
use crate::moments::{MULTIPOLES, Moments};
use crate::parameters::EV_PER_HARTREE;
use crate::scf::Densities;
use crate::system::System;
use crate::terms::coordination::GFN2;

impl Integrals {
    pub fn differentiate(
        &mut self,
        system: &System,
        geometry: &Geometry,
        densities: &Densities,
        potentials: &Moments,
        derivatives: &mut Derivatives,
    ) {
        self.by_shell.clear();
        dispatch!(|simd| {
            let mut registers = Registers::new(simd);
            for (index, shell) in system.shells.iter().enumerate() {
                let by_level = self.differentiate_rows(
                    simd,
                    (system, geometry),
                    index,
                    (densities, potentials),
                    &mut registers,
                );
                derivatives.coordination[GFN2][shell.atom] -=
                    by_level * shell.parameters.kcn_ev / EV_PER_HARTREE;
            }
        });
        for (index, shell) in system.shells.iter().enumerate() {
            for axis in 0..3 {
                derivatives.atoms[axis][shell.atom] += self.by_shell[axis][index];
            }
        }
    }

    /// Adds the gradient of the rows of one shell. Returns the derivative by its level.
    #[inline(always)]
    fn differentiate_rows<S: Simd>(
        &mut self,
        simd: S,
        (system, geometry): (&System, &Geometry),
        shell: usize,
        (densities, potentials): (&Densities, &Moments),
        registers: &mut Registers<S>,
    ) -> f64 {
        let (atom, own_l) = (system.shells[shell].atom, system.shells[shell].parameters.l);
        let fields: [f64; MULTIPOLES] = std::array::from_fn(|k| -potentials.multipole(k)[atom]);
        let (mut by_level, mut recoil) = (Wide::zero(simd), [Wide::zero(simd); 3]);
        for batch in &self.batches[shell] {
            let group = &system.groups[batch.l];
            let first = group.shells.start + batch.column;
            let d = separation(simd, &geometry.shells, first, shell);
            let r_squared = inner(&d, &d);
            let pairing = &self.pairings[self.kind_of[shell]][batch.l];
            let [factor, slope] = pairing.hueckel_factor(simd, batch.column, r_squared);
            let level =
                0.5 * (Wide::load(simd, self.levels.tail(0), first) + self.levels[0][shell]);
            let by_overlap = factor * level - potentials.shells()[shell];
            let width = 2 * batch.l + 1;
            let mut population = Wide::zero(simd);
            for (mb, row) in system.orbitals_of(shell).enumerate() {
                for ma in 0..width {
                    let (start, index) = (group.orbital(first, ma), mb * OPERATORS * width + ma);
                    let density = Wide::load(simd, densities.density.tail(row), start);
                    let weighted = Wide::load(simd, densities.energy_weighted.tail(row), start);
                    population += density * Wide::load(simd, self.overlap.tail(row), start);
                    registers.integrals[index] = density * by_overlap - weighted;
                    for (k, field) in fields.into_iter().enumerate() {
                        registers.integrals[index + (k + 1) * width] = density * field;
                    }
                }
            }
            population = population * pairing.in_reach(simd, batch.column, r_squared);
            by_level += population * factor;
            let stretch = 2.0 * population * level * slope;
            let recipe = &RECIPES[batch.l][own_l];
            let gradient = registers.differentiate(recipe, &self.radials[0][batch.radials..], &d);
            for axis in 0..3 {
                let component = stretch.mul_add(d[axis], gradient[axis]);
                component.add_to(&mut self.by_shell[axis], first);
                recoil[axis] += component;
            }
        }
        for (axis, component) in recoil.into_iter().enumerate() {
            self.by_shell[axis][shell] -= component.sum();
        }
        by_level.sum()
    }
}
