//! Comparing geometries under rotation, translation, reflection and permutation of like atoms.

mod alignment;
mod fingerprint;
mod superposition;
mod symmetry;

use std::sync::OnceLock;

use crate::geometry::{Vector, centroid, points};
use crate::{Bonds, SpeciesName};
use alignment::Plan;
use fingerprint::Fingerprint;
pub use symmetry::Symmetry;

/// A geometry with everything precomputed that comparing it with others needs.
#[derive(Clone, Debug)]
pub struct Conformation {
    numbers: Vec<u8>,
    /// The costliest part, and most comparisons end without it.
    name: OnceLock<SpeciesName>,
    bonds: Bonds,
    classes: Vec<u64>,
    /// Positions from the centroid.
    offsets: Vec<Vector>,
    fingerprint: Fingerprint,
    plan: Plan,
}

/// How one geometry lies on another.
#[derive(Clone, Debug, PartialEq)]
pub struct Match {
    /// Atom `i` of the first geometry is atom `permutation[i]` of the second. Bonds are preserved.
    pub permutation: Vec<usize>,
    /// Whether the superposition includes a reflection.
    pub mirrored: bool,
    /// The least root-mean-square displacement for this permutation, in bohr.
    pub rms: f64,
}

impl Conformation {
    /// Perceives the bonds and the name of a geometry.
    pub fn new(numbers: &[u8], positions: &[f64]) -> Self {
        let bonds = Bonds::perceive(numbers, positions);
        let classes = bonds.atom_classes(numbers);
        let mut offsets = points(numbers, positions);
        let centre = centroid(offsets.iter().copied());
        offsets.iter_mut().for_each(|offset| *offset -= centre);
        let fingerprint = Fingerprint::new(&classes, &offsets);
        let plan = Plan::new(&bonds, &classes, &offsets);
        Self {
            numbers: numbers.to_vec(),
            name: OnceLock::new(),
            bonds,
            classes,
            offsets,
            fingerprint,
            plan,
        }
    }

    pub fn name(&self) -> &SpeciesName {
        self.name
            .get_or_init(|| SpeciesName::from_bonds(&self.numbers, &self.offsets, &self.bonds))
    }

    pub fn bonds(&self) -> &Bonds {
        &self.bonds
    }

    /// A superposition on `other` that displaces no atom by more than `tolerance` (bohr), if both
    /// are the same stereoisomer. It is mirrored only if no unmirrored one is found.
    pub fn matches(&self, other: &Conformation, tolerance: f64) -> Option<Match> {
        if !self.fingerprint.is_within(&other.fingerprint, tolerance)
            || self.name().stereoisomer != other.name().stereoisomer
        {
            return None;
        }
        alignment::superpositions(self, other, tolerance).next()
    }

    /// The point-group operations that hold to within 0.1 Å.
    pub fn symmetry(&self) -> Symmetry {
        Symmetry::of(self)
    }
}
