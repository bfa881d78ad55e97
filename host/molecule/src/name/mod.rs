//! Canonical names. Each molecule is perceived, put in canonical order and written as SMILES.

mod canonical;
mod coordination;
mod formula;
mod lewis;
mod pi_bonds;
mod slashes;
mod smiles;
mod spelling;
mod stereo;
mod stereo_graph;
mod traversal;

use serde::{Deserialize, Serialize};

use crate::Bonds;
use crate::geometry::{Vector, points};
use crate::graph::Graph;
use crate::periodic::is_metal;
pub use formula::hill_formula;
use spelling::Spelling;
use stereo_graph::StereoGraph;

/// The names of a geometry. None depends on the order of the atoms.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SpeciesName {
    /// Canonical SMILES without stereochemistry: equal exactly when the bond graphs are.
    pub structure: String,
    /// The same with stereochemistry; a geometry and its mirror image share it. What SMILES cannot
    /// say, such as which ligands are trans, follows after a space.
    pub stereoisomer: String,
    /// The Hill formula of each molecule, sorted as strings.
    pub molecules: Vec<String>,
}

impl SpeciesName {
    /// The names of a geometry.
    pub fn of(numbers: &[u8], positions: &[f64]) -> Self {
        Self::from_bonds(
            numbers,
            &points(numbers, positions),
            &Bonds::perceive(numbers, positions),
        )
    }

    pub(crate) fn from_bonds(numbers: &[u8], points: &[Vector], bonds: &Bonds) -> Self {
        let (mut plain, mut as_given, mut mirrored, mut molecules) =
            (vec![], vec![], vec![], vec![]);
        for atoms in bonds.molecules() {
            let molecule = Molecule::among(numbers, &bonds.graph, &atoms);
            let points: Vec<_> = atoms.iter().map(|&atom| points[atom]).collect();
            let bare = StereoGraph::without_stereo(&molecule);
            let spelling = Spelling::of(&molecule, &bare);
            let stereo = stereo::perceive(&molecule, &points, bare);
            let given = if stereo.has_stereo() {
                Spelling::of(&molecule, &stereo)
            } else {
                spelling.clone()
            };
            mirrored.push(match stereo.mirror_image() {
                Some(image) => Spelling::of(&molecule, &image),
                None => given.clone(),
            });
            as_given.push(given);
            plain.push(spelling);
            molecules.push(hill_formula(&molecule.numbers));
        }
        molecules.sort();
        Self {
            structure: spelling::join(plain),
            stereoisomer: spelling::join(as_given).max(spelling::join(mirrored)),
            molecules,
        }
    }
}

/// One connected molecule, with its atoms numbered from zero.
struct Molecule {
    numbers: Vec<u8>,
    graph: Graph,
}

impl Molecule {
    /// The molecule in which `atoms[k]` has become atom `k`.
    fn among(numbers: &[u8], graph: &Graph, atoms: &[usize]) -> Self {
        Self {
            numbers: atoms.iter().map(|&atom| numbers[atom]).collect(),
            graph: graph.subgraph(atoms),
        }
    }

    fn len(&self) -> usize {
        self.numbers.len()
    }

    fn is_metal(&self, atom: usize) -> bool {
        is_metal(self.numbers[atom])
    }

    /// The metals bonded to `atom`.
    fn metals_on(&self, atom: usize) -> impl Iterator<Item = usize> + '_ {
        self.graph
            .neighbors(atom)
            .iter()
            .copied()
            .filter(|&other| self.is_metal(other))
    }
}
