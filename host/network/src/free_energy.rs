//! Free energies of a whole network from the Hessians of a part of it.

use std::collections::BTreeMap;

use afirhost_kinetics::Landscape;
use afirhost_molecule::{Conformation, Symmetry, Vibrations, free_energy_correction};
use afirhost_sdk::units::KJ_MOL_PER_HARTREE;
use serde::{Deserialize, Serialize};

use crate::graph::Network;

/// A structure that can have a Hessian.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Site {
    Eq(usize),
    /// An edge's top, as one job found it: a later job may replace it with a lower one.
    Top {
        edge: usize,
        job: usize,
    },
}

impl Network {
    /// The site of an edge's present top, unless it is barrierless.
    pub fn top_site(&self, edge: usize) -> Option<Site> {
        self.edges()[edge].top.as_ref().map(|_| Site::Top {
            edge,
            job: self.edges()[edge].job,
        })
    }

    /// The positions at a present site and, for a top, the path's tangent.
    pub fn geometry(&self, site: Site) -> (&[f64], Option<&[f64]>) {
        match site {
            Site::Eq(eq) => (&self.eqs()[eq].positions, None),
            Site::Top { edge, .. } => {
                let top = self.edges()[edge]
                    .top
                    .as_ref()
                    .expect("only an edge with a top has a site");
                (&top.positions, Some(&top.tangent))
            }
        }
    }
}

/// What the rigid rotor and harmonic oscillator need of one structure.
#[derive(Clone, Debug)]
struct Harmonics {
    vibrations: Vibrations,
    symmetry: Symmetry,
}

/// The structures that have a Hessian. With none, free energies are plain energies throughout.
#[derive(Clone, Debug, Default)]
pub struct Thermochemistry(BTreeMap<Site, Harmonics>);

/// The mean of each group's values.
fn means(values: impl Iterator<Item = (usize, f64)>) -> BTreeMap<usize, f64> {
    let mut sums = BTreeMap::<usize, (f64, f64)>::new();
    for (group, value) in values {
        let (sum, count) = sums.entry(group).or_default();
        (*sum, *count) = (*sum + value, *count + 1.0);
    }
    sums.into_iter()
        .map(|(group, (sum, count))| (group, sum / count))
        .collect()
}

impl Thermochemistry {
    pub fn insert(&mut self, network: &Network, site: Site, vibrations: Vibrations) {
        let symmetry =
            Conformation::new(&network.system().atomic_numbers, network.geometry(site).0)
                .symmetry();
        self.0.insert(
            site,
            Harmonics {
                vibrations,
                symmetry,
            },
        );
    }

    /// Whether the site's correction is computed rather than estimated.
    pub fn contains(&self, site: Site) -> bool {
        self.0.contains_key(&site)
    }

    pub fn sites(&self) -> impl ExactSizeIterator<Item = Site> {
        self.0.keys().copied()
    }

    /// G − E in hartree, where there is a Hessian.
    fn correction(&self, network: &Network, site: Site, temperature_k: f64) -> Option<f64> {
        let (
            Harmonics {
                vibrations,
                symmetry,
            },
            system,
        ) = (self.0.get(&site)?, network.system());
        let positions = network.geometry(site).0;
        Some(free_energy_correction(
            &system.atomic_numbers,
            positions,
            vibrations,
            symmetry,
            system.multiplicity,
            temperature_k,
        ))
    }

    /// G − E of every EQ. One without a Hessian takes the mean of those that have one: in its
    /// species if there are any, or else among the EQs with the nearest number of molecules.
    fn eq_corrections(&self, network: &Network, temperature_k: f64) -> Vec<f64> {
        let eqs = network.eqs();
        let computed: Vec<_> = (0..eqs.len())
            .map(|eq| self.correction(network, Site::Eq(eq), temperature_k))
            .collect();
        let known = || {
            eqs.iter()
                .zip(&computed)
                .filter_map(|(eq, correction)| Some((eq, (*correction)?)))
        };
        let molecules = |eq: &crate::Eq| eq.conformation.name().molecules.len();
        let by_species = means(known().map(|(eq, correction)| (eq.species, correction)));
        let by_molecules = means(known().map(|(eq, correction)| (molecules(eq), correction)));
        let estimate = |eq: &crate::Eq| {
            let nearest = || {
                by_molecules
                    .iter()
                    .min_by_key(|(count, _)| count.abs_diff(molecules(eq)))
                    .map(|(_, mean)| mean)
            };
            by_species
                .get(&eq.species)
                .or_else(nearest)
                .copied()
                .unwrap_or(0.0)
        };
        eqs.iter()
            .zip(&computed)
            .map(|(eq, correction)| correction.unwrap_or_else(|| estimate(eq)))
            .collect()
    }

    /// Free energies in kJ/mol above EQ 0, with edges in the network's order. A top without a
    /// Hessian takes the mean correction of its ends, and a barrierless edge is level with its
    /// higher end.
    pub fn landscape(&self, network: &Network, temperature_k: f64) -> Landscape {
        let corrections = self.eq_corrections(network, temperature_k);
        let zero = network.eqs()[0].energy + corrections[0];
        let relative = |free_energy: f64| (free_energy - zero) * KJ_MOL_PER_HARTREE;
        let states: Vec<_> = network
            .eqs()
            .iter()
            .zip(&corrections)
            .map(|(eq, correction)| relative(eq.energy + correction))
            .collect();
        let edges = network.edges().iter().enumerate().map(|(index, edge)| {
            let computed = network
                .top_site(index)
                .and_then(|site| self.correction(network, site, temperature_k));
            let correction =
                computed.unwrap_or(0.5 * (corrections[edge.from] + corrections[edge.to]));
            let top = edge
                .top
                .as_ref()
                .map_or(f64::NEG_INFINITY, |top| relative(top.energy + correction));
            (
                edge.from,
                edge.to,
                top.max(states[edge.from]).max(states[edge.to]),
            )
        });
        Landscape {
            edges: edges.collect(),
            free_energies_kj_mol: states,
        }
    }
}
