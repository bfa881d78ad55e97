//! Adding and removing edges, so that no barrier counts twice.

use afirhost_molecule::Conformation;
use afirhost_sdk::units::{angstrom, kj_mol};

use crate::edge::{Edge, Evidence};
use crate::graph::{Network, SAME_EQ_DISTANCE};

/// A path top this close below a verified one is taken for the same barrier.
const SAME_BARRIER: f64 = kj_mol(1.0);
/// Two saddles are one if their sorted interatomic distances agree this well.
const SAME_DISTANCES: f64 = angstrom(0.15);

fn sorted_distances(positions: &[f64]) -> Vec<f64> {
    let atoms = positions.as_chunks::<3>().0;
    let pairs = atoms
        .iter()
        .enumerate()
        .flat_map(|(i, a)| atoms[..i].iter().map(move |b| (a, b)));
    let mut distances: Vec<_> = pairs
        .map(|(a, b)| (a[0] - b[0]).hypot(a[1] - b[1]).hypot(a[2] - b[2]))
        .collect();
    distances.sort_by(f64::total_cmp);
    distances
}

impl Network {
    /// Keeps an edge unless a known one makes it redundant, drops those that it makes redundant, and
    /// returns its index. Between two EQs only the lowest path top counts, and saddles add only if
    /// they are distinct.
    pub fn offer_edge(&mut self, edge: Edge) -> Option<usize> {
        let parallel = self.eqs[edge.from]
            .edges
            .iter()
            .filter(|&&index| self.edges[index].other_end(edge.from) == edge.to);
        if edge.from == edge.to
            || parallel
                .clone()
                .any(|&index| self.covers(&self.edges[index], &edge))
        {
            return None;
        }
        let mut redundant: Vec<_> = parallel
            .copied()
            .filter(|&index| self.covers(&edge, &self.edges[index]))
            .collect();
        redundant.sort_unstable();
        let Some((&first, others)) = redundant.split_first() else {
            return Some(self.add_edge(edge));
        };
        others
            .iter()
            .rev()
            .for_each(|&index| self.remove_edge_at(index));
        self.edges[first] = edge;
        Some(first)
    }

    /// Whether one edge leaves nothing for another between the same EQs to add.
    fn covers(&self, one: &Edge, other: &Edge) -> bool {
        let (height, other_height) = (self.highest_point(one).0, self.highest_point(other).0);
        match (one.evidence, other.evidence) {
            (Evidence::Barrierless, _) => true,
            (Evidence::PathTop, Evidence::PathTop) => height <= other_height,
            (Evidence::Saddle, Evidence::PathTop) => height <= other_height + SAME_BARRIER,
            (Evidence::Saddle, Evidence::Saddle) => self.share_a_saddle(one, other),
            _ => false,
        }
    }

    /// Adds an edge that is known to be distinct, as those of a stored run are.
    pub fn add_edge(&mut self, edge: Edge) -> usize {
        let index = self.edges.len();
        self.eqs[edge.from].edges.push(index);
        self.eqs[edge.to].edges.push(index);
        self.edges.push(edge);
        index
    }

    /// Removes an edge if it is still there. The last edge takes its index.
    pub fn remove_edge(&mut self, edge: &Edge) {
        if let Some(&index) = self.eqs[edge.from]
            .edges
            .iter()
            .find(|&&index| self.edges[index] == *edge)
        {
            self.remove_edge_at(index);
        }
    }

    fn remove_edge_at(&mut self, index: usize) {
        let removed = self.edges.swap_remove(index);
        for end in [removed.from, removed.to] {
            self.eqs[end].edges.retain(|&edge| edge != index);
        }
        if let Some(moved) = self.edges.get(index) {
            for end in [moved.from, moved.to] {
                self.eqs[end]
                    .edges
                    .iter_mut()
                    .filter(|edge| **edge == self.edges.len())
                    .for_each(|edge| *edge = index);
            }
        }
    }

    /// Whether two edges cross one saddle. Its bonds are borderline, which can defeat the test for
    /// EQs, so the distances decide too.
    fn share_a_saddle(&self, one: &Edge, other: &Edge) -> bool {
        let [(height, ours), (other_height, theirs)] =
            [one, other].map(|edge| self.highest_point(edge));
        let shape = |positions| Conformation::new(&self.system().atomic_numbers, positions);
        let distances_agree = || {
            sorted_distances(ours)
                .iter()
                .zip(sorted_distances(theirs))
                .all(|(a, b)| (a - b).abs() < SAME_DISTANCES)
        };
        [one.evidence, other.evidence] == [Evidence::Saddle; 2]
            && (height - other_height).abs() < SAME_BARRIER
            && (distances_agree()
                || shape(ours)
                    .matches(&shape(theirs), SAME_EQ_DISTANCE)
                    .is_some())
    }

    /// The edges to offer for a verified one. That is the edge itself, unless its saddle is known
    /// between other EQs of the same species, as when two descents from it settle in different conformers. Then the
    /// saddle stays where it is, and each new end is joined to the known one on its side, over a
    /// top that is at most the saddle.
    pub fn without_known_saddle(&self, edge: Edge) -> Vec<Edge> {
        let species = |edge: &Edge| {
            let [a, b] = [edge.from, edge.to].map(|end| self.eqs[end].species);
            [a.min(b), a.max(b)]
        };
        let is_same =
            |known: &&Edge| species(known) == species(&edge) && self.share_a_saddle(known, &edge);
        let Some(known) = self.edges.iter().find(is_same) else {
            return vec![edge];
        };
        let unlike = |a: usize, b: usize| {
            let (a, b) = (&self.eqs[a], &self.eqs[b]);
            f64::from(a.species != b.species) + (a.energy - b.energy).abs()
        };
        let misfit = |&[from, to]: &[usize; 2]| unlike(edge.from, from) + unlike(edge.to, to);
        let (same_way, reversed) = ([known.from, known.to], [known.to, known.from]);
        let ends = if misfit(&same_way) <= misfit(&reversed) {
            same_way
        } else {
            reversed
        };
        let link = |(from, to)| Edge {
            from,
            to,
            evidence: Evidence::PathTop,
            converged: false,
            ..edge.clone()
        };
        [edge.from, edge.to]
            .into_iter()
            .zip(ends)
            .map(link)
            .collect()
    }
}
