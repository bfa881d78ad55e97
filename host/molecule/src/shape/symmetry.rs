//! The point group, as the superpositions of a geometry on itself.

use std::collections::BTreeSet;

use afirhost_sdk::units::angstrom;

use super::{Conformation, alignment};

/// How far an operation may displace an atom from its image: wide enough for the soft modes of a
/// loosely converged minimum.
const TOLERANCE: f64 = angstrom(0.1);

/// The symmetry of a rigid geometry.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Symmetry {
    /// The rotational symmetry number: 1 for an atom, and 1 or 2 for a linear molecule.
    pub rotations: u32,
    /// Whether the geometry differs from its mirror image.
    pub chiral: bool,
    /// The distinct permutations of all proper and improper operations, the identity first.
    pub permutations: Vec<Vec<usize>>,
}

/// Whether an operation is improper, and where it sends each atom.
type Operation = (bool, Vec<usize>);

impl Symmetry {
    pub(super) fn of(conformation: &Conformation) -> Self {
        let identity = (false, (0..conformation.offsets.len()).collect());
        let mut group = BTreeSet::from([identity]);
        let mut generators = Vec::new();
        for found in alignment::superpositions(conformation, conformation, TOLERANCE) {
            let operation = (found.mirrored, found.permutation);
            if !group.contains(&operation) {
                generators.push(operation);
                close(&mut group, &generators);
            }
        }
        let proper = group.iter().filter(|(improper, _)| !improper).count();
        let chiral = proper == group.len();
        let permutations: BTreeSet<_> = group
            .into_iter()
            .map(|(_, permutation)| permutation)
            .collect();
        Self {
            rotations: proper as u32,
            chiral,
            permutations: permutations.into_iter().collect(),
        }
    }
}

/// Adds every product with the generators. Near the tolerance a product of two operations can
/// itself just fail, and the symmetry number must be the order of a group.
fn close(group: &mut BTreeSet<Operation>, generators: &[Operation]) {
    let mut pending: Vec<_> = group.iter().cloned().collect();
    while let Some((improper, permutation)) = pending.pop() {
        for (flips, images) in generators {
            let product = (
                improper != *flips,
                permutation.iter().map(|&atom| images[atom]).collect(),
            );
            if group.insert(Operation::clone(&product)) {
                pending.push(product);
            }
        }
    }
}
