//! Pairing the unused valences of neighbouring atoms into π bonds, by maximum matching.

use petgraph::algo::maximum_matching;
use petgraph::graph::{NodeIndex, UnGraph};

use super::Molecule;
use crate::periodic::{is_donor, valences};

/// No atom of the octet has more than two π bonds.
const MOST_PI_BONDS: usize = 2;

/// The unused valences of a molecule.
pub struct FreeValences<'a> {
    molecule: &'a Molecule,
    /// The atom of each unused valence, ascending.
    owners: Vec<usize>,
    /// Indices into `owners` of the valences that may stay unpaired at no cost, because a bond to
    /// a metal can use them: the nitrogen of a bound imine pairs, the oxygen of an alkoxide does not.
    optional: Vec<usize>,
}

impl<'a> FreeValences<'a> {
    pub fn of(molecule: &'a Molecule) -> Self {
        let graph = &molecule.graph;
        let may_be_dative = |atom: usize| {
            if is_donor(molecule.numbers[atom]) {
                molecule.metals_on(atom).count()
            } else {
                0
            }
        };
        let available = |atom: usize| {
            let valence = valences(molecule.numbers[atom]).first().unwrap_or(&0);
            valence
                .saturating_sub(graph.degree(atom) - may_be_dative(atom))
                .min(MOST_PI_BONDS)
        };
        let (mut owners, mut optional) = (Vec::new(), Vec::new());
        for atom in 0..molecule.len() {
            // A valence that no neighbour could take up would only hide a better pairing in a tie.
            let offered = graph
                .neighbors(atom)
                .iter()
                .map(|&other| available(other))
                .sum();
            for _ in 0..available(atom).min(offered) {
                if may_be_dative(atom) > 0 {
                    optional.push(owners.len());
                }
                owners.push(atom);
            }
        }
        Self {
            molecule,
            owners,
            optional,
        }
    }

    /// How many π bonds `atom` could form.
    pub fn count(&self, atom: usize) -> usize {
        self.of_atom(atom).len()
    }

    /// One best set of π bonds; a triple bond is listed twice. It depends on the atom order.
    pub fn pi_bonds(&self) -> Vec<(usize, usize)> {
        let is_required = |slot: usize| slot < self.owners.len() && !self.optional.contains(&slot);
        let mut pairs = self.pair_up(|_, _| true);
        pairs.retain(|&(a, b)| is_required(a) || is_required(b));
        pairs
            .into_iter()
            .map(|(a, b)| (self.owners[a], self.owners[b]))
            .collect()
    }

    /// Whether every best set has a π bond between `i` and `j`, whatever the atom order.
    pub fn is_localised(&self, i: usize, j: usize) -> bool {
        let without = self.pair_up(|a, b| (a, b) != (i.min(j), i.max(j)));
        without.len() < self.pair_up(|_, _| true).len()
    }

    fn of_atom(&self, atom: usize) -> std::ops::Range<usize> {
        self.owners.partition_point(|&o| o < atom)..self.owners.partition_point(|&o| o <= atom)
    }

    /// A maximum matching of the valences across the bonds that `allows` lets through. Optional
    /// valences can also pair with each other, or with a spare one that makes the total even.
    fn pair_up(&self, allows: impl Fn(usize, usize) -> bool) -> Vec<(usize, usize)> {
        let mut links = Vec::new();
        for (i, j) in self.molecule.graph.edges().filter(|&(i, j)| allows(i, j)) {
            for a in self.of_atom(i) {
                links.extend(self.of_atom(j).map(|b| (a, b)));
            }
        }
        if links.is_empty() && self.optional.is_empty() {
            return links;
        }
        let spare = (self.owners.len() % 2 == 1).then_some(self.owners.len());
        for (k, &a) in self.optional.iter().enumerate() {
            links.extend(
                self.optional[k + 1..]
                    .iter()
                    .copied()
                    .chain(spare)
                    .map(|b| (a, b)),
            );
        }
        let nodes = links
            .iter()
            .map(|&(a, b)| (NodeIndex::new(a), NodeIndex::new(b)));
        let graph: UnGraph<(), ()> = UnGraph::from_edges(nodes);
        maximum_matching(&graph)
            .edges()
            .map(|(a, b)| (a.index(), b.index()))
            .collect()
    }
}
