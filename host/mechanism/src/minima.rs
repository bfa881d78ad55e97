//! The minima met on the way, each kept once.

use afirhost_molecule::{Conformation, SpeciesName};
use afirhost_network::{SAME_EQ_DISTANCE, SAME_EQ_ENERGY};
use afirhost_optimize::vector::largest_shift;
use afirhost_optimize::{Convergence, Field, Minimizer, Point, Surface};
use afirhost_sdk::units::kj_mol;
use afirhost_sdk::{Error, Result};

use crate::placement::Placement;

/// Close enough to a minimum to tell whether it is a known one.
pub const RECOGNISABLE: Convergence = Convergence {
    force: 2e-3,
    gain: kj_mol(0.2),
};
/// A minimum. The force limit is GRRM's.
pub const CONVERGED: Convergence = Convergence {
    force: 3e-4,
    gain: kj_mol(0.02),
};

/// What two geometries may differ in and still be one structure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Likeness {
    /// The numbering of like atoms, and a reflection, as in a network.
    Mirrored,
    /// The numbering of like atoms.
    Renumbered,
    /// A renumbering that leaves every bond between the same two numbers, as when a methyl group
    /// turns.
    SameBonds,
    /// Nothing but a rigid motion.
    Exact,
}

pub(crate) struct Minima {
    atomic_numbers: Vec<u8>,
    frozen: Vec<usize>,
    likeness: Likeness,
    known: Vec<Point>,
}

impl Minima {
    /// Starts with the two ends as 0 and 1, unless they are exactly alike. `likeness` is narrowed
    /// where it would hide a degenerate rearrangement, or move a frozen atom.
    pub(crate) fn new(
        surface: &dyn Surface,
        ends: [&Point; 2],
        likeness: Likeness,
    ) -> Option<Self> {
        let mut minima = Self {
            atomic_numbers: surface.atomic_numbers().to_vec(),
            frozen: surface.frozen().to_vec(),
            likeness,
            known: ends.map(Point::clone).into(),
        };
        let [first, last] = ends.map(|end| SpeciesName::of(&minima.atomic_numbers, &end.positions));
        if likeness == Likeness::Renumbered && first.structure == last.structure {
            minima.likeness = Likeness::SameBonds;
        }
        if !minima.frozen.is_empty() || minima.lay(ends[0], ends[1]).is_some() {
            minima.likeness = Likeness::Exact;
        }
        minima.lay(ends[0], ends[1]).is_none().then_some(minima)
    }

    pub(crate) fn len(&self) -> usize {
        self.known.len()
    }

    pub(crate) fn point(&self, index: usize) -> &Point {
        &self.known[index]
    }

    /// How `moving` lies on `target`, if they are one structure.
    pub(crate) fn lay(&self, moving: &Point, target: &Point) -> Option<Placement> {
        if (moving.energy - target.energy).abs() >= SAME_EQ_ENERGY {
            return None;
        }
        let (moving, target) = (&moving.positions, &target.positions);
        let plain = Placement::atom_for_atom(moving, target, &self.frozen);
        let is_close = largest_shift(&plain.positions(moving), target) < SAME_EQ_DISTANCE;
        let conformation = |positions| Conformation::new(&self.atomic_numbers, positions);
        let (from, onto) = (conformation(moving), conformation(target));
        if is_close && from.bonds() == onto.bonds() && from.name() == onto.name() {
            return Some(plain);
        }
        let found = match self.likeness {
            Likeness::Exact => None,
            Likeness::SameBonds if from.bonds() != onto.bonds() => None,
            _ => onto.matches(&from, SAME_EQ_DISTANCE),
        }?;
        (!found.mirrored || self.likeness == Likeness::Mirrored)
            .then(|| Placement::fit(moving, target, found.permutation, found.mirrored, &[]))
    }

    /// Descends to a minimum, and returns its index and the trail. The descent stops early near a
    /// known minimum, and the trail then ends on a copy of that.
    pub(crate) fn descend(
        &mut self,
        surface: &mut dyn Surface,
        from: Point,
        bias: &dyn Field,
    ) -> Result<(usize, Vec<Point>)> {
        let mut minimizer = Minimizer::new(&self.atomic_numbers, from, bias);
        for convergence in [RECOGNISABLE, CONVERGED] {
            converge(&mut minimizer, surface, convergence)?;
            let copy = self.known.iter().enumerate().find_map(|(index, known)| {
                Some((index, self.lay(known, minimizer.point())?.point(known)))
            });
            if let Some((index, copy)) = copy {
                let mut trail = minimizer.into_trail();
                if largest_shift(&copy.positions, &trail[trail.len() - 1].positions) < 1e-3 {
                    trail.pop();
                }
                trail.push(copy);
                return Ok((index, trail));
            }
        }
        self.known.push(minimizer.point().clone());
        Ok((self.known.len() - 1, minimizer.into_trail()))
    }
}

/// Continues a descent, and fails if it does not converge.
pub(crate) fn converge(
    minimizer: &mut Minimizer,
    surface: &mut dyn Surface,
    convergence: Convergence,
) -> Result<()> {
    let step_limit = 300 + 10 * surface.atomic_numbers().len();
    match minimizer.descend(surface, convergence, step_limit)? {
        true => Ok(()),
        false => Err(Error::drop_path(format!(
            "a minimisation did not converge in {step_limit} steps"
        ))),
    }
}
