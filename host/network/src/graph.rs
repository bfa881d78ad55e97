//! EQs, the species that they belong to, and the edges between them.

use std::collections::HashMap;

use afirhost_molecule::Conformation;
use afirhost_sdk::units::{angstrom, kj_mol};
use afirhost_sdk::{Precision, Request};
use serde::{Deserialize, Serialize};

use crate::edge::Edge;

/// Two minima are one EQ if their energies agree this well...
pub const SAME_EQ_ENERGY: f64 = kj_mol(1.0);
/// ...and they can be superposed with no atom farther than this from its partner.
pub const SAME_EQ_DISTANCE: f64 = angstrom(0.5);

/// The atoms that every structure of a network is made of.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct System {
    pub atomic_numbers: Vec<u8>,
    pub charge: i32,
    pub multiplicity: u32,
    /// The atoms that never move, in ascending order.
    pub frozen_atoms: Vec<usize>,
}

impl System {
    /// What a calculator is asked for these atoms at `positions`.
    pub fn request<'a>(&'a self, positions: &'a [f64], precision: Precision) -> Request<'a> {
        Request {
            atomic_numbers: &self.atomic_numbers,
            positions,
            charge: self.charge,
            multiplicity: self.multiplicity,
            precision,
        }
    }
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
    pub(crate) eqs: Vec<Eq>,
    species: Vec<Species>,
    pub(crate) edges: Vec<Edge>,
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
