//! Overlap, multipole integrals and the core Hamiltonian, and their part of the gradient.
//!
//! Work goes by batches: one shell, which gives rows of the matrices, against a register of
//! consecutive shells of one angular momentum, which give consecutive columns. Each pair is thus
//! met twice, and in return nothing is ever gathered, scattered or shifted to another origin.

mod gradient;
mod pairing;
mod recipe;
mod registers;
mod sparse;

use pulp::Simd;

use crate::geometry::{Geometry, inner, separation};
use crate::linalg::{Matrix, Real, Wide, dispatch, padded};
use crate::moments::MULTIPOLES;
use crate::parameters::EV_PER_HARTREE;
use crate::system::System;
use pairing::Pairing;
use recipe::{OPERATORS, RECIPES, radial_powers};
use registers::Registers;

struct Batch {
    /// The angular momentum of the partners.
    l: usize,
    /// The first partner's place in its group.
    column: usize,
    /// Where its radial functions start.
    radials: usize,
}

pub struct Integrals {
    pub overlap: Matrix,
    /// H0 in hartree.
    pub core: Matrix,
    /// For each kind of shell, and each group of partners.
    pairings: Vec<[Pairing; 3]>,
    kind_of: Vec<usize>,
    /// One row: the level of each shell in hartree.
    levels: Matrix,
    /// For each shell, the batches that have a partner within reach.
    batches: Vec<Vec<Batch>>,
    radials: Matrix,
    /// The multipole rows of one shell, before they are rounded to the SCF's precision.
    staging: Matrix,
    /// The gradient by the position of each shell.
    by_shell: Matrix,
}

impl Integrals {
    pub fn new(system: &System) -> Self {
        let (mut kinds, mut pairings, mut kind_of) = (Vec::new(), Vec::new(), Vec::new());
        let mut radials = 0;
        for shell in &system.shells {
            let kind = (system.elements[shell.atom].z, shell.parameters.l);
            kind_of.push(
                kinds
                    .iter()
                    .position(|&known| known == kind)
                    .unwrap_or_else(|| {
                        kinds.push(kind);
                        let partners = system
                            .groups
                            .each_ref()
                            .map(|group| &system.shells[group.shells.clone()]);
                        pairings
                            .push(partners.map(|partners| Pairing::new(system, shell, partners)));
                        kinds.len() - 1
                    }),
            );
            for (l, group) in system.groups.iter().enumerate() {
                radials += 2 * radial_powers(l, kind.1).1 * padded::<f64>(group.shells.len());
            }
        }
        let (shells, orbitals) = (system.shells.len(), system.orbitals);
        Self {
            overlap: Matrix::zeros(orbitals, orbitals),
            core: Matrix::zeros(orbitals, orbitals),
            pairings,
            kind_of,
            levels: Matrix::zeros(1, shells),
            batches: (0..shells).map(|_| Vec::new()).collect(),
            radials: Matrix::zeros(1, radials),
            staging: Matrix::zeros(5 * MULTIPOLES, orbitals),
            by_shell: Matrix::zeros(3, shells + padded::<f64>(1)),
        }
    }

    /// Prepares for [`Self::assemble`]. A shell's level is h − k CN.
    pub fn update(&mut self, system: &System, geometry: &Geometry, coordination: &[f64]) {
        for (level, shell) in self.levels[0].iter_mut().zip(&system.shells) {
            let shift = shell.parameters.kcn_ev * coordination[shell.atom];
            *level = (shell.parameters.level_ev - shift) / EV_PER_HARTREE;
        }
        dispatch!(|simd| self.tabulate(simd, system, geometry));
    }

    #[inline(always)]
    fn tabulate<S: Simd>(&mut self, simd: S, system: &System, geometry: &Geometry) {
        let mut radials = 0;
        for (shell, batches) in self.batches.iter_mut().enumerate() {
            batches.clear();
            let own_l = system.shells[shell].parameters.l;
            for (l, group) in system.groups.iter().enumerate() {
                let pairing = &self.pairings[self.kind_of[shell]][l];
                for column in Wide::<S>::starts(group.shells.len()) {
                    let d = separation(simd, &geometry.shells, group.shells.start + column, shell);
                    let r_squared = inner(&d, &d);
                    if pairing.in_reach(simd, column, r_squared).sum() == 0.0 {
                        continue;
                    }
                    batches.push(Batch { l, column, radials });
                    let output = &mut self.radials[0][radials..];
                    macro_rules! by_angular_momenta {
                        ($($la:literal $lb:literal),*) => {
                            match (l, own_l) {
                                $(($la, $lb) => {
                                    pairing.radial_functions::<S, $la, $lb>(simd, column, r_squared, output);
                                    const { radial_powers($la, $lb).1 }
                                })*
                                _ => unreachable!("the basis ends with d shells"),
                            }
                        };
                    }
                    let count = by_angular_momenta!(0 0, 0 1, 0 2, 1 0, 1 1, 1 2, 2 0, 2 1, 2 2);
                    radials += 2 * count * Wide::<S>::WIDTH;
                }
            }
        }
    }

    /// Fills the overlap, the core Hamiltonian and `multipoles`, whose row 8ν + k holds
    /// ⟨μ|o_k|ν⟩ with the operator o_k centred on the atom of ν.
    pub fn assemble<T: Real>(
        &mut self,
        system: &System,
        geometry: &Geometry,
        multipoles: &mut Matrix<T>,
    ) {
        self.assemble_shells(system, geometry, &mut |shell, staging| {
            dispatch!(
                |simd| for (m, orbital) in system.orbitals_of(shell).enumerate() {
                    for k in 0..MULTIPOLES {
                        multipoles.set_row(orbital * MULTIPOLES + k, &staging[m * MULTIPOLES + k]);
                    }
                }
            );
        });
    }

    fn assemble_shells(
        &mut self,
        system: &System,
        geometry: &Geometry,
        deliver: &mut dyn FnMut(usize, &Matrix),
    ) {
        self.overlap.clear();
        self.core.clear();
        dispatch!(|simd| {
            let mut registers = Registers::new(simd);
            for shell in 0..system.shells.len() {
                self.assemble_rows(simd, system, geometry, shell, &mut registers);
                deliver(shell, &self.staging);
            }
        });
    }

    #[inline(always)]
    fn assemble_rows<S: Simd>(
        &mut self,
        simd: S,
        system: &System,
        geometry: &Geometry,
        shell: usize,
        registers: &mut Registers<S>,
    ) {
        let own_l = system.shells[shell].parameters.l;
        let used = (2 * own_l + 1) * MULTIPOLES * self.staging.stride();
        self.staging.flat_mut()[..used].fill(0.0);
        for batch in &self.batches[shell] {
            let group = &system.groups[batch.l];
            let first = group.shells.start + batch.column;
            let lanes = (group.shells.end - first).min(Wide::<S>::WIDTH);
            let d = separation(simd, &geometry.shells, first, shell);
            registers.integrate(
                &RECIPES[batch.l][own_l],
                &self.radials[0][batch.radials..],
                &d,
            );
            let pairing = &self.pairings[self.kind_of[shell]][batch.l];
            let [factor, _] = pairing.hueckel_factor(simd, batch.column, inner(&d, &d));
            let level =
                0.5 * (Wide::load(simd, self.levels.tail(0), first) + self.levels[0][shell]);
            let width = 2 * batch.l + 1;
            for (mb, row) in system.orbitals_of(shell).enumerate() {
                for ma in 0..width {
                    let start = group.orbital(first, ma);
                    let columns = start..start + lanes;
                    let index = mb * OPERATORS * width + ma;
                    let overlap = registers.integrals[index];
                    overlap.store_clipped(&mut self.overlap[row][columns.clone()]);
                    (overlap * factor * level).store_clipped(&mut self.core[row][columns.clone()]);
                    for k in 0..MULTIPOLES {
                        let target = &mut self.staging[mb * MULTIPOLES + k][columns.clone()];
                        registers.integrals[index + (k + 1) * width].store_clipped(target);
                    }
                }
            }
        }
    }
}
