//! The force of one job, and the walk that it drives.

use afirhost_molecule::Bonds;
use afirhost_optimize::vector::{add_scaled, distance};
use afirhost_optimize::{Drive, DriveStep, Field, Point};
use afirhost_sdk::units::angstrom;
use rand::RngExt;

use crate::afir::{self, Separation, bond_length};
use crate::confinement::{CONTACT, Confinement};
use crate::explore::{BARRIER, Explorer};
use crate::moves::{Move, Sign};
use crate::opening::Term;
use crate::worker::Halt;

/// When the force first stalls, the angles at the atoms it acts on change by this many radians.
const KICK: f64 = 0.3;
/// The multiple of the force that brings a pair through [`afir::HEAD_START`].
const HEAD_START_FORCE: f64 = 2.0;
const DRIVE_STEP_LIMIT: usize = 80;
/// A pull among several terms fades over this distance once its fragments are apart.
const FADE: f64 = angstrom(0.5);

/// One term of a force.
struct Part {
    separation: Separation,
    /// The two atoms that it mainly acts on.
    pair: [usize; 2],
    /// The distance at which a pull has done its work.
    apart: Option<f64>,
    /// Its share of the strongest term's force.
    weight: f64,
}

/// Terms that act at once. As a [`Field`] it is the coordinate Σ (α_t/α) s_t, where α is the
/// strongest of the terms' forces α_t, and s_t is a term's [`Separation`].
pub(crate) struct Thrust {
    parts: Vec<Part>,
    /// α, in hartree/bohr.
    force: f64,
    /// The sum of the terms' collision energies.
    gamma: f64,
    /// The pair of an automatic move, which gets a head start and tells when a pull is over.
    leading_pair: Option<[usize; 2]>,
}

/// The distance at which two atoms, pulled from `start` bohr, count as apart.
fn apart(atomic_numbers: &[u8], [i, j]: [usize; 2], start: f64) -> f64 {
    (bond_length(atomic_numbers, i, j) + CONTACT).max(start + angstrom(2.0))
}

impl Thrust {
    pub(crate) fn of_move(
        atomic_numbers: &[u8],
        start: &[f64],
        chosen: Move,
        separation: Separation,
        gamma: f64,
    ) -> Self {
        let pair @ [i, j] = chosen.atoms;
        let part = Part {
            separation,
            pair,
            apart: (chosen.sign == Sign::Pull)
                .then(|| apart(atomic_numbers, pair, distance(start, i, j))),
            weight: 1.0,
        };
        Self {
            parts: vec![part],
            force: afir::force(gamma),
            gamma,
            leading_pair: Some(pair),
        }
    }

    pub(crate) fn of_terms(atomic_numbers: &[u8], start: &[f64], terms: &[Term]) -> Self {
        let force = afir::force(terms.iter().map(|term| term.gamma).fold(0.0, f64::max));
        let part = |term: &Term| {
            let separation = Separation::between(atomic_numbers, &term.fragments, term.sign);
            let pair = separation.closest_pair(start);
            Part {
                apart: (term.sign == Sign::Pull)
                    .then(|| apart(atomic_numbers, pair, separation.at(start).0)),
                separation,
                pair,
                weight: afir::force(term.gamma) / force,
            }
        };
        Self {
            parts: terms.iter().map(part).collect(),
            force,
            gamma: terms.iter().map(|term| term.gamma).sum(),
            leading_pair: None,
        }
    }

    /// Whether every term is a pull that has done its work.
    fn is_spent(&self, positions: &[f64]) -> bool {
        let length = |part: &Part| match self.leading_pair {
            Some([i, j]) => distance(positions, i, j),
            None => part.separation.at(positions).0,
        };
        let mut parts = self.parts.iter();
        parts.all(|part| part.apart.is_some_and(|apart| length(part) > apart))
    }

    /// The multiple of α that may be used at `here`.
    fn boost(&self, start: &[f64], here: &[f64]) -> f64 {
        let change = |[i, j]: [usize; 2]| distance(here, i, j) / distance(start, i, j) - 1.0;
        match self.leading_pair {
            Some(pair) if change(pair).abs() <= afir::HEAD_START => HEAD_START_FORCE,
            _ => 1.0,
        }
    }
}

impl Field for Thrust {
    fn add_gradient(&self, positions: &[f64], gradient: &mut [f64]) -> f64 {
        let mut sum = 0.0;
        for part in &self.parts {
            let mut share = part.weight;
            let (separation, derivative) = part.separation.at(positions);
            let value = match part.apart {
                // A fragment that has come off would take up the whole walk, and stop the rest.
                Some(apart) if self.parts.len() > 1 && separation > apart => {
                    let faded = ((separation - apart) / FADE).tanh();
                    share *= 1.0 - faded * faded;
                    apart + FADE * faded
                }
                _ => separation,
            };
            add_scaled(gradient, share, &derivative);
            sum += part.weight * value;
        }
        sum
    }
}

impl Explorer<'_> {
    /// Drives until bonds have changed and the barrier is behind (true), or nothing more can come
    /// of it (false).
    pub(crate) fn drive(
        &mut self,
        start: Point,
        thrust: &Thrust,
    ) -> Result<(Vec<Point>, bool), Halt> {
        let bonds = |point: &Point| Bonds::perceive(self.atomic_numbers, &point.positions);
        let (start_bonds, ceiling) = (bonds(&start), start.energy + 1.2 * thrust.gamma);
        let confinement = Confinement::new(self.atomic_numbers, self.settings.confinement);
        let kicked: Vec<usize> = thrust.parts.iter().flat_map(|part| part.pair).collect();
        let mut highest = start.energy;
        let mut boost = thrust.boost(&start.positions, &start.positions);
        let force = boost * thrust.force;
        let mut drive = Drive::new(self.atomic_numbers, start, thrust, force, &confinement);
        let mut has_reacted_downhill = false;
        let mut has_been_kicked = false;
        while drive.trail().len() < DRIVE_STEP_LIMIT {
            let step = drive.step(self.surface)?;
            let here = drive.trail().last().expect("a drive has a start");
            if step == DriveStep::Stalled {
                if std::mem::replace(&mut has_been_kicked, true) {
                    break;
                }
                drive.kick(self.surface, &kicked, || {
                    if self.random.random() { KICK } else { -KICK }
                })?;
                continue;
            }
            highest = highest.max(here.energy);
            let is_falling = drive.slope() < 0.25 * thrust.force && here.energy < highest - BARRIER;
            has_reacted_downhill = is_falling && bonds(here) != start_bonds;
            if has_reacted_downhill || thrust.is_spent(&here.positions) || here.energy > ceiling {
                break;
            }
            boost = boost.min(thrust.boost(&drive.trail()[0].positions, &here.positions));
            drive.set_force(boost * thrust.force);
        }
        Ok((drive.into_trail(), has_reacted_downhill))
    }
}

#[cfg(test)]
mod tests {
    use afirhost_sdk::units::{ANGSTROM_PER_BOHR, KJ_MOL_PER_HARTREE, kj_mol};

    use super::*;
    use crate::afir::tests::assert_gradient_matches_finite_differences;

    /// Pushes atoms 0 and 1 together and pulls atom 2 from atom 1, starting 2 bohr from it.
    fn push_and_pull() -> Thrust {
        let term = |[i, j]: [usize; 2], sign, gamma| Term {
            fragments: [vec![i], vec![j]],
            sign,
            gamma: kj_mol(gamma),
        };
        let terms = [
            term([0, 1], Sign::Push, 200.0),
            term([1, 2], Sign::Pull, 100.0),
        ];
        Thrust::of_terms(&[1; 3], &in_a_row(2.0), &terms)
    }

    fn in_a_row(last: f64) -> [f64; 9] {
        [-4.0, 0.0, 0.0, 0.0, 0.0, 0.0, last, 0.0, 0.0]
    }

    /// α is 205.4526 and 118.8099 kJ/mol/Å for γ of 200 and 100 kJ/mol.
    #[test]
    fn each_term_exerts_its_own_force() {
        let thrust = push_and_pull();
        let (_, slopes) = thrust.at(&in_a_row(2.0));
        let force =
            |index: usize| thrust.force * slopes[index] * KJ_MOL_PER_HARTREE / ANGSTROM_PER_BOHR;
        assert!((force(0) - 205.4526).abs() < 1e-3 && (force(6) - 118.8099).abs() < 1e-3);
    }

    #[test]
    fn a_finished_pull_fades_smoothly_and_leaves_the_push_running() {
        let thrust = push_and_pull();
        assert_gradient_matches_finite_differences(&thrust, &in_a_row(6.5));
        assert!(thrust.at(&in_a_row(15.0)).1[6].abs() < 1e-6);
        assert!(!thrust.is_spent(&in_a_row(15.0)));
    }
}
