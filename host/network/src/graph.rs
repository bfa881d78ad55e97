//! EQs, the species that they belong to, and the edges between them.

use std::collections::HashMap;

use afirhost_molecule::Conformation;
use afirhost_sdk::units::{angstrom, kj_mol};
use serde::{Deserialize, Serialize};

use crate::edge::{Edge, Evidence};

/// Two minima are one EQ if their energies agree this well...
pub const SAME_EQ_ENERGY: f64 = kj_mol(1.0);
/// ...and they can be superposed with no atom farther than this from its partner.
pub const SAME_EQ_DISTANCE: f64 = angstrom(0.5);

/// A path top this close below a verified one is taken for the same barrier.
const SAME_BARRIER: f64 = kj_mol(1.0);

/// The atoms that every structure of a network is made of.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct System {
    pub atomic_numbers: Vec<u8>,
    pub charge: i32,
    pub multiplicity: u32,
    /// The atoms that never move, in ascending order.
    pub frozen_atoms: Vec<usize>,
}

/// A minimum.
#[derive(Clone, Debug)]
pub struct Eq {
    pub species: usize,
    pub energy: f64,
    pub positions: Vec<f64>,
    pub conformation: Conformation,
    /// The job that found it.
    pub job: usize,
    /// Indices of the edges that end here.
    pub edges: Vec<usize>,
}

/// All the EQs of one bond graph.
#[derive(Clone, Debug)]
pub struct Species {
    /// Never empty.
    pub eqs: Vec<usize>,
}

/// EQs, species and edges are numbered in order of discovery. EQ 0 is the reactants.
#[derive(Clone, Debug)]
pub struct Network {
    system: System,
    eqs: Vec<Eq>,
    species: Vec<Species>,
    edges: Vec<Edge>,
    species_by_structure: HashMap<String, usize>,
}

impl Network {
    pub fn new(system: System) -> Self {
        Self {
            system,
            eqs: Vec::new(),
            species: Vec::new(),
            edges: Vec::new(),
            species_by_structure: HashMap::new(),
        }
    }

    pub fn system(&self) -> &System {
        &self.system
    }

    pub fn eqs(&self) -> &[Eq] {
        &self.eqs
    }

    pub fn species(&self) -> &[Species] {
        &self.species
    }

    pub fn edges(&self) -> &[Edge] {
        &self.edges
    }

    /// The index of the EQ that this minimum is, which is added if it is new.
    pub fn find_or_add_eq(&mut self, energy: f64, positions: &[f64], job: usize) -> usize {
        let conformation = Conformation::new(&self.system.atomic_numbers, positions);
        let species = self
            .species_by_structure
            .get(&conformation.name().structure);
        let same = species
            .into_iter()
            .flat_map(|&species| &self.species[species].eqs)
            .find(|&&index| {
                let eq = &self.eqs[index];
                (eq.energy - energy).abs() < SAME_EQ_ENERGY
                    && conformation
                        .matches(&eq.conformation, SAME_EQ_DISTANCE)
                        .is_some()
            });
        same.copied()
            .unwrap_or_else(|| self.push_eq(energy, positions.to_vec(), conformation, job))
    }

    /// Adds a minimum that is known to be distinct, as those of a stored run are.
    pub fn add_eq(&mut self, energy: f64, positions: Vec<f64>, job: usize) -> usize {
        let conformation = Conformation::new(&self.system.atomic_numbers, &positions);
        self.push_eq(energy, positions, conformation, job)
    }

    fn push_eq(
        &mut self,
        energy: f64,
        positions: Vec<f64>,
        conformation: Conformation,
        job: usize,
    ) -> usize {
        let species = *self
            .species_by_structure
            .entry(conformation.name().structure.clone())
            .or_insert_with(|| {
                self.species.push(Species { eqs: Vec::new() });
                self.species.len() - 1
            });
        self.species[species].eqs.push(self.eqs.len());
        self.eqs.push(Eq {
            species,
            energy,
            positions,
            conformation,
            job,
            edges: Vec::new(),
        });
        self.eqs.len() - 1
    }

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
        let ((height, positions), (other_height, other_positions)) =
            (self.highest_point(one), self.highest_point(other));
        let shape = |positions| Conformation::new(&self.system.atomic_numbers, positions);
        match (one.evidence, other.evidence) {
            (Evidence::Barrierless, _) => true,
            (Evidence::PathTop, Evidence::PathTop) => height <= other_height,
            (Evidence::Saddle, Evidence::PathTop) => height <= other_height + SAME_BARRIER,
            // The bonds of a saddle are borderline, so its energy alone may have to tell.
            (Evidence::Saddle, Evidence::Saddle) => {
                let gap = (height - other_height).abs();
                gap < 0.2 * SAME_BARRIER
                    || (gap < SAME_BARRIER
                        && shape(positions)
                            .matches(&shape(other_positions), SAME_EQ_DISTANCE)
                            .is_some())
            }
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

    /// Takes back the claim that an edge's top is a saddle.
    pub fn disprove(&mut self, edge: usize) {
        self.edges[edge].evidence = Evidence::PathTop;
    }

    /// The energy and positions of the highest of an edge's top and two ends.
    pub fn highest_point<'a>(&'a self, edge: &'a Edge) -> (f64, &'a [f64]) {
        let ends = [edge.from, edge.to]
            .map(|end| (self.eqs[end].energy, self.eqs[end].positions.as_slice()));
        let top = edge
            .top
            .as_ref()
            .map(|top| (top.energy, top.positions.as_slice()));
        ends.into_iter()
            .chain(top)
            .max_by(|a, b| a.0.total_cmp(&b.0))
            .expect("an edge has ends")
    }

    /// Whether an edge leads from one species to another.
    pub fn changes_species(&self, edge: &Edge) -> bool {
        self.eqs[edge.from].species != self.eqs[edge.to].species
    }

    /// Sums a quantity of the EQs over each species.
    pub fn sum_by_species(&self, by_eq: &[f64]) -> Vec<f64> {
        self.species
            .iter()
            .map(|species| species.eqs.iter().map(|&eq| by_eq[eq]).sum())
            .collect()
    }
}
