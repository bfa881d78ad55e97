//! A molecule's stereochemistry as a coloured graph with parities.
//!
//! The first vertices are the atoms. Further ones stand for ligands bound through several atoms
//! and for pairs of trans ligands. Two molecules are the same stereoisomer exactly when some
//! renumbering maps colours, edges and parities onto each other.

use super::Molecule;
use crate::colours::{self, mix};
use crate::graph::Graph;

#[derive(Clone, Debug)]
pub struct StereoGraph {
    pub graph: Graph,
    pub colours: Vec<u64>,
    pub parities: Vec<Parity>,
    pub trans_pairs: Vec<TransPair>,
}

/// A choice between two arrangements in space.
#[derive(Clone, Debug)]
pub struct Parity {
    pub kind: Kind,
    /// The ends of a double bond or cumulene; for a centre, that atom twice.
    pub anchors: [usize; 2],
    /// Lists of vertices. Exchanging two in any one list gives the other arrangement.
    pub groups: Vec<Vec<usize>>,
    /// Which arrangement it is, with the groups in their present order.
    pub sign: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// One group, the neighbours. The sign is true if, seen from the first, the rest run clockwise.
    /// Where there are three, the lone pair is the first.
    Tetrahedral,
    /// A double bond or a flat cumulene, with the substituents of each end as a group. The sign is
    /// true if the first of each are cis.
    CisTrans,
    /// An allene or another twisted cumulene, grouped likewise. The sign is that of the torsion.
    Axial,
    /// The handedness of the ligands around a metal.
    Coordination,
}

/// Two ligands opposite each other, each as its atoms that are bonded to the centre.
#[derive(Clone, Debug)]
pub struct TransPair {
    pub centre: usize,
    pub ligands: [Vec<usize>; 2],
}

impl Parity {
    /// The sign once each group is sorted by `key`; `None` if two keys in a group are equal.
    pub fn sign_by<K: Ord>(&self, key: impl Fn(usize) -> K) -> Option<bool> {
        let mut sign = self.sign;
        for (earlier, later) in self.exchanges() {
            let order = key(earlier).cmp(&key(later));
            if order.is_eq() {
                return None;
            }
            sign ^= order.is_gt();
        }
        Some(sign)
    }

    /// Every two vertices that share a group, in the group's order.
    pub fn exchanges(&self) -> impl Iterator<Item = (usize, usize)> + '_ {
        self.groups.iter().flat_map(|group| {
            (1..group.len())
                .flat_map(move |k| group[..k].iter().map(move |&earlier| (earlier, group[k])))
        })
    }
}

impl StereoGraph {
    pub fn without_stereo(molecule: &Molecule) -> Self {
        Self {
            graph: molecule.graph.clone(),
            colours: colours::atom_classes(&molecule.graph, &molecule.numbers),
            parities: Vec::new(),
            trans_pairs: Vec::new(),
        }
    }

    pub fn has_stereo(&self) -> bool {
        !self.parities.is_empty() || !self.trans_pairs.is_empty()
    }

    /// The mirror image; `None` if reflection changes nothing that is recorded.
    pub fn mirror_image(&self) -> Option<Self> {
        let is_handed = |parity: &Parity| parity.kind != Kind::CisTrans;
        self.parities.iter().any(is_handed).then(|| {
            let mut image = self.clone();
            image
                .parities
                .iter_mut()
                .for_each(|parity| parity.sign ^= is_handed(parity));
            image
        })
    }

    /// Adds a vertex joined to `neighbors`, and returns it. Its colour tells its `role`.
    pub fn add_vertex(&mut self, role: u64, neighbors: &[usize]) -> usize {
        let vertex = self.graph.len();
        let joins = neighbors.iter().map(|&neighbor| (neighbor, vertex));
        self.graph = Graph::new(vertex + 1, self.graph.edges().chain(joins));
        self.colours.push(mix(role, role));
        vertex
    }

    /// The atoms that a vertex was built from, given how many vertices are atoms.
    pub fn atoms_of(&self, vertex: usize, atom_count: usize) -> Vec<usize> {
        if vertex < atom_count {
            return vec![vertex];
        }
        let parts = self
            .graph
            .neighbors(vertex)
            .iter()
            .filter(|&&part| part < vertex);
        parts
            .flat_map(|&part| self.atoms_of(part, atom_count))
            .collect()
    }

    /// Refines `colours` by the edges, and by each parity once the colours suffice to read it.
    pub fn refine(&self, colours: &mut [u64]) {
        let mut unread: Vec<_> = self.parities.iter().collect();
        loop {
            colours::refine(&self.graph, colours);
            let mut marks = Vec::new();
            unread.retain(|parity| {
                let sign = parity.sign_by(|vertex| colours[vertex]);
                if let Some(sign) = sign {
                    let mark = mix(parity.kind as u64, sign.into());
                    marks.extend(parity.anchors.map(|anchor| (anchor, mark)));
                }
                sign.is_none()
            });
            if marks.is_empty() {
                return;
            }
            for (anchor, mark) in marks {
                colours[anchor] = colours[anchor].wrapping_add(mark);
            }
        }
    }

    /// Which vertices remain when trees are pruned, leaf by leaf, sparing those in `pinned`. Of a
    /// graph that is one tree, its one or two central vertices remain.
    pub fn core(&self, pinned: impl Iterator<Item = usize>) -> Vec<bool> {
        let graph = &self.graph;
        let mut is_pinned = vec![false; graph.len()];
        pinned.for_each(|vertex| is_pinned[vertex] = true);
        let mut degrees: Vec<_> = (0..graph.len())
            .map(|vertex| graph.degree(vertex))
            .collect();
        let mut in_core = vec![true; graph.len()];
        let mut remaining = graph.len();
        loop {
            let is_leaf = |&v: &usize| in_core[v] && degrees[v] == 1 && !is_pinned[v];
            let leaves: Vec<_> = (0..graph.len()).filter(is_leaf).collect();
            if leaves.is_empty() || leaves.len() == remaining {
                return in_core;
            }
            remaining -= leaves.len();
            for leaf in leaves {
                in_core[leaf] = false;
                graph
                    .neighbors(leaf)
                    .iter()
                    .for_each(|&neighbor| degrees[neighbor] -= 1);
            }
        }
    }
}
