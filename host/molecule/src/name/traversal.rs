//! The order in which SMILES walks a molecule: from one end, with the longest chain last.

use std::cmp::Reverse;

use super::Molecule;
use super::lewis::Lewis;
use crate::periodic::CARBON;

/// A depth-first spanning tree of the atoms that are written.
pub struct Traversal {
    pub parents: Vec<Option<usize>>,
    /// Smallest branch first.
    pub children: Vec<Vec<usize>>,
    /// The atoms to which each has a bond outside the tree.
    pub ring_partners: Vec<Vec<usize>>,
    /// The written atoms from left to right.
    pub order: Vec<usize>,
}

impl Traversal {
    /// Ties are broken by `classes` and then by atom number, so that the stereoisomers of one
    /// structure are walked alike. Unspecified bonds are taken first, since RDKit reads one that
    /// closes a ring as single.
    pub fn new(molecule: &Molecule, lewis: &Lewis, classes: &[u64], is_written: &[bool]) -> Self {
        let graph = &molecule.graph;
        let neighbors: Vec<Vec<usize>> = (0..molecule.len())
            .map(|atom| {
                let mut written: Vec<_> = graph
                    .neighbors(atom)
                    .iter()
                    .copied()
                    .filter(|&other| is_written[other])
                    .collect();
                written.sort_by_key(|&other| {
                    (
                        !lewis.is_unspecified(atom, other),
                        molecule.is_metal(other),
                        Reverse(molecule.numbers[other]),
                        classes[other],
                    )
                });
                written
            })
            .collect();
        let written = (0..molecule.len()).filter(|&atom| is_written[atom]);
        let fewest = written.clone().map(|atom| neighbors[atom].len()).min();
        let root = written
            .filter(|&atom| Some(neighbors[atom].len()) == fewest)
            .min_by_key(|&atom| {
                let reach = graph
                    .walk(atom, |_, to| is_written[to])
                    .last()
                    .map(|visit| visit.distance);
                let number = molecule.numbers[atom];
                (
                    Reverse(reach),
                    number != CARBON,
                    Reverse(number),
                    classes[atom],
                )
            });

        let mut traversal = Self {
            parents: vec![None; molecule.len()],
            children: vec![Vec::new(); molecule.len()],
            ring_partners: vec![Vec::new(); molecule.len()],
            order: Vec::new(),
        };
        let mut pending = Vec::from_iter(root);
        if let Some(root) = root {
            traversal.grow(root, &neighbors, &mut vec![false; molecule.len()]);
        }
        while let Some(atom) = pending.pop() {
            traversal.order.push(atom);
            pending.extend(traversal.children[atom].iter().rev());
        }
        traversal
    }

    /// Grows the tree below `atom`, and returns the size of that branch.
    fn grow(&mut self, atom: usize, neighbors: &[Vec<usize>], seen: &mut [bool]) -> usize {
        seen[atom] = true;
        let mut branches = Vec::new();
        for &other in &neighbors[atom] {
            if !seen[other] {
                self.parents[other] = Some(atom);
                branches.push((self.grow(other, neighbors, seen), other));
            } else if self.parents[atom] != Some(other) {
                self.ring_partners[atom].push(other);
            }
        }
        branches.sort_by_key(|&(size, _)| size);
        self.children[atom] = branches.iter().map(|&(_, child)| child).collect();
        1 + branches.iter().map(|&(size, _)| size).sum::<usize>()
    }
}
