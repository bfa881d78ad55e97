//! One evaluation from geometry to gradient, with all the memory that one set of atoms needs.

use afirhost_sdk::{Error, Evaluation, Request, Result};

use crate::geometry::{Derivatives, Geometry};
use crate::integrals::Integrals;
use crate::moments::Moments;
use crate::parameters::BOLTZMANN;
use crate::scf::{Electrons, Goal, Problem, Scf};
use crate::settings::Settings;
use crate::system::System;
use crate::terms::Terms;
use crate::terms::coordination::GFN2;

/// Atoms closer than this, in bohr, feel such forces that a small error in the density shows.
const COLLISION: f64 = 1.2;

pub struct Engine {
    pub system: System,
    pub scf: Scf,
    geometry: Geometry,
    terms: Terms,
    integrals: Integrals,
    derivatives: Derivatives,
    unused_potentials: Moments,
}

impl Engine {
    pub fn new(system: System) -> Self {
        let geometry = Geometry::new(&system);
        Self {
            scf: Scf::new(&system, &geometry),
            geometry,
            terms: Terms::new(&system),
            integrals: Integrals::new(&system),
            derivatives: Derivatives::new(&system),
            unused_potentials: Moments::zeros(&system),
            system,
        }
    }

    pub fn evaluate(&mut self, settings: &Settings, request: &Request<'_>) -> Result<Evaluation> {
        let Self {
            system,
            scf,
            geometry,
            terms,
            integrals,
            derivatives,
            ..
        } = self;
        geometry.update(system, request.positions)?;
        let strictness = if geometry.closest < COLLISION {
            0.1
        } else {
            1.0
        };
        let goal = Goal {
            electrons: Electrons {
                counts: system.electrons(request.charge, request.multiplicity)?,
                thermal_energy: BOLTZMANN * settings.electronic_temperature,
            },
            tolerance: strictness * settings.tolerance(request.precision),
            most_cycles: settings.max_iterations,
            patience: settings.max_iterations,
        };
        terms.update(system, geometry);
        integrals.update(system, geometry, &terms.coordination.numbers[GFN2]);
        scf.solve(
            &mut Problem {
                system,
                geometry,
                terms,
                integrals,
            },
            goal,
        )
        .map_err(|failure| Error::drop_path(format!("GFN2-xTB failed: {failure}")))?;

        let (densities, moments) = (&scf.state.densities, &scf.state.output);
        derivatives.clear();
        let energy = densities.energy
            + terms.interact(system, geometry, moments, &mut self.unused_potentials)
            + terms.finish(system, geometry, moments, derivatives);
        integrals.differentiate(
            system,
            geometry,
            densities,
            &scf.state.potentials,
            derivatives,
        );
        terms.coordination.propagate(derivatives);
        let gradient = derivatives.gradient(geometry);
        if !(energy + gradient.iter().sum::<f64>()).is_finite() {
            scf.forget();
            return Err(Error::drop_path(
                "GFN2-xTB has no finite energy at this geometry",
            ));
        }

        let mut charges = vec![0.0; system.atoms()];
        moments.atomic_charges(system, &mut charges);
        let dipole = [0, 1, 2].map(|axis| {
            let atoms = charges
                .iter()
                .zip(&geometry.atoms[axis])
                .zip(moments.multipole(axis));
            atoms
                .map(|((charge, position), dipole)| charge * position + dipole)
                .sum()
        });
        Ok(Evaluation {
            energy,
            gradient,
            charges: Some(charges),
            dipole: Some(dipole),
        })
    }
}
