//! The terms of GFN2-xTB (doi:10.1021/acs.jctc.8b01176) that need no orbitals: functions of the
//! geometry and of the moments. Each module owns one energy and its derivatives.

pub mod coordination;
mod cutoff;
mod isotropic;
mod multipole;
mod polarizability;
mod repulsion;
#[cfg(test)]
mod tests;
mod three_body;
mod two_body;

use crate::geometry::{Derivatives, Geometry};
use crate::linalg::Matrix;
use crate::moments::Moments;
use crate::system::System;
use coordination::{Coordination, D4, GFN2};
use isotropic::Isotropic;
use multipole::Multipole;
use polarizability::Polarizability;
use repulsion::Repulsion;
use three_body::ThreeBody;
use two_body::TwoBody;

pub struct Terms {
    pub coordination: Coordination,
    repulsion: Repulsion,
    isotropic: Isotropic,
    multipole: Multipole,
    polarizability: Polarizability,
    two_body: TwoBody,
    three_body: ThreeBody,
    /// Row 0: the charge of each atom. Row 1: the derivative of the energy by it.
    atomic: Matrix,
}

impl Terms {
    pub fn new(system: &System) -> Self {
        Self {
            coordination: Coordination::new(system),
            repulsion: Repulsion::new(system),
            isotropic: Isotropic::new(system),
            multipole: Multipole::new(system),
            polarizability: Polarizability::new(system),
            two_body: TwoBody::new(system),
            three_body: ThreeBody::new(system),
            atomic: Matrix::zeros(2, system.atoms()),
        }
    }

    pub fn update(&mut self, system: &System, geometry: &Geometry) {
        self.coordination.update(geometry);
        self.isotropic.update(geometry);
        self.multipole
            .update(system, geometry, &self.coordination.numbers[GFN2]);
        self.polarizability
            .set_coordination(&self.coordination.numbers[D4]);
        self.two_body.update(geometry);
    }

    /// The energy of the moments in hartree. Writes its derivatives by them to `potentials`.
    pub fn interact(
        &mut self,
        system: &System,
        geometry: &Geometry,
        moments: &Moments,
        potentials: &mut Moments,
    ) -> f64 {
        let [charges, by_charge] = self.atomic.pair_mut([0, 1]);
        moments.atomic_charges(system, charges);
        by_charge.fill(0.0);
        potentials.all_mut().fill(0.0);
        let energy = self
            .isotropic
            .evaluate(moments.shells(), potentials.shells_mut())
            + self
                .multipole
                .evaluate(geometry, (charges, moments), (by_charge, potentials))
            + self
                .two_body
                .evaluate(&mut self.polarizability, charges, by_charge);
        for (potential, shell) in potentials.shells_mut().iter_mut().zip(&system.shells) {
            *potential += by_charge[shell.atom];
        }
        energy
    }

    /// Adds the derivatives of all terms at the moments of the last [`Self::interact`], and
    /// returns the energy of those that depend on the geometry alone.
    pub fn finish(
        &mut self,
        system: &System,
        geometry: &Geometry,
        moments: &Moments,
        derivatives: &mut Derivatives,
    ) -> f64 {
        self.isotropic
            .differentiate(system, geometry, moments.shells(), derivatives);
        self.multipole
            .differentiate(geometry, &self.atomic[0], moments, derivatives);
        self.two_body
            .differentiate(&self.polarizability, derivatives);
        self.repulsion.evaluate(geometry, derivatives)
            + self
                .three_body
                .evaluate(geometry, &mut self.polarizability, derivatives)
    }
}
