//! What a worker does for the refinement.

use afirhost_mechanism::{CONVERGED, Leg, verify};
use afirhost_molecule::{Bonds, Vibrations};
use afirhost_network::{Key, Modes, Recomputed};
use afirhost_optimize::vector::largest_shift;
use afirhost_optimize::{Field, Minimizer, Point, Surface, find_saddle, hessian};
use afirhost_sdk::Precision;
use afirhost_sdk::units::angstrom;
use serde::{Deserialize, Serialize};

use crate::job::Failure;
use crate::worker::Halt;

const REOPTIMISATION_STEPS: usize = 200;
/// A saddle in which an atom has moved farther than this belongs to another step.
const SAME_SADDLE: f64 = angstrom(1.0);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Calculation {
    /// A saddle and its IRC, or the proof that there is none.
    Verification { path: Vec<Point> },
    /// `tangent` is projected out of a path top. A saddle loses its lowest mode instead.
    Hessian {
        positions: Vec<f64>,
        tangent: Option<Vec<f64>>,
        is_saddle: bool,
    },
    /// The energy at a second level. With a `tangent`, the structure is a top.
    Energy {
        positions: Vec<f64>,
        tangent: Option<Vec<f64>>,
        reoptimise: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Verification,
    Hessian,
    Energy,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Finding {
    Legs(Vec<Leg>),
    Modes(Modes),
    Energy(Recomputed),
}

pub type Outcome = Result<Finding, Failure>;

impl Calculation {
    pub fn kind(&self) -> Kind {
        match self {
            Self::Verification { .. } => Kind::Verification,
            Self::Hessian { .. } => Kind::Hessian,
            Self::Energy { .. } => Kind::Energy,
        }
    }

    /// Names its input. For one structure, that is the network's key of the site.
    pub fn key(&self) -> Key {
        match self {
            Self::Verification { path } => Key::of(path.iter().flat_map(|node| &node.positions)),
            Self::Hessian {
                positions, tangent, ..
            }
            | Self::Energy {
                positions, tangent, ..
            } => Key::of_structure(positions, tangent.as_deref()),
        }
    }

    pub(crate) fn perform(
        &self,
        surface: &mut dyn Surface,
        confinement: &dyn Field,
    ) -> Result<Finding, Halt> {
        Ok(match self {
            Self::Verification { path } => {
                Finding::Legs(verify(surface, path.clone(), confinement)?)
            }
            Self::Hessian {
                positions,
                tangent,
                is_saddle,
            } => {
                let hessian = hessian(surface, positions)?;
                let tangent = tangent.as_deref().filter(|_| !is_saddle);
                let mut vibrations = Vibrations::of_free_atoms(
                    surface.atomic_numbers(),
                    positions,
                    &hessian,
                    surface.frozen(),
                    tangent,
                );
                let reaction_wavenumber = is_saddle.then(|| vibrations.wavenumbers.remove(0));
                Finding::Modes(Modes {
                    vibrations,
                    reaction_wavenumber,
                })
            }
            Self::Energy {
                positions,
                tangent,
                reoptimise,
            } => {
                let start = surface.evaluate(positions.clone(), Precision::Normal)?;
                Finding::Energy(if *reoptimise {
                    let Point {
                        energy, positions, ..
                    } = reoptimised(surface, start, tangent.as_deref(), confinement)?;
                    Recomputed {
                        energy,
                        positions: Some(positions),
                    }
                } else {
                    Recomputed {
                        energy: start.energy,
                        positions: None,
                    }
                })
            }
        })
    }
}

/// The same minimum or saddle on another surface.
fn reoptimised(
    surface: &mut dyn Surface,
    start: Point,
    tangent: Option<&[f64]>,
    confinement: &dyn Field,
) -> Result<Point, Halt> {
    let before = start.positions.clone();
    let found = if tangent.is_some() {
        let saddle = find_saddle(
            surface,
            start,
            tangent,
            CONVERGED.force,
            REOPTIMISATION_STEPS,
        )?;
        (saddle.converged && largest_shift(&before, &saddle.point.positions) < SAME_SADDLE)
            .then_some(saddle.point)
    } else {
        let mut minimizer = Minimizer::new(surface.atomic_numbers(), start, confinement);
        let converged = minimizer.descend(surface, CONVERGED, REOPTIMISATION_STEPS)?;
        let bonds = |positions| Bonds::perceive(surface.atomic_numbers(), positions);
        (converged && bonds(&before) == bonds(&minimizer.point().positions))
            .then(|| minimizer.point().clone())
    };
    found.ok_or(Halt::Job(Failure::NoCounterpart))
}
