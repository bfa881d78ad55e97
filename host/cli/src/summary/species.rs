//! The yield, free energy and lowest route of each species.

use std::collections::BTreeMap;

use afirhost_kinetics::{Conditions, Landscape, Routes};
use afirhost_network::{Corrections, Network, Site};
use afirhost_search::{PRODUCT_YIELD, verified_shares};
use serde::Serialize;

use crate::config::KineticsConfig;
use crate::failure::{Failure, Result};

/// A species or a stereoisomer. The lists hold one value per temperature.
#[derive(Serialize)]
pub struct Share {
    pub structure: String,
    pub yields: Vec<f64>,
    /// Of all its EQs together, above all the reactants' EQs together.
    pub free_energies_kj_mol: Vec<f64>,
    /// Whether its lowest EQ lacks a Hessian or the second level.
    pub free_energy_estimated: bool,
    pub eqs: usize,
    pub lowest_eq: usize,
}

#[derive(Serialize)]
pub struct SpeciesSummary {
    pub id: usize,
    #[serde(flatten)]
    pub share: Share,
    pub molecules: Vec<String>,
    /// Of the lowest EQ, in hartree.
    pub energy: f64,
    pub route: Route,
    /// At each temperature where it is a product: the share of its net flux on routes whose every
    /// change of species is verified.
    pub verified_shares: Vec<Option<f64>>,
    /// With the search's own energies, if those of a second level gave the yields.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub first_level_yields: Option<Vec<f64>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub stereoisomers: Vec<Share>,
}

/// The way from the reactants whose highest top is lowest.
#[derive(Serialize)]
pub struct Route {
    /// The species passed, the reactants first.
    pub species: Vec<usize>,
    pub edges: Vec<usize>,
    /// Above the reactants.
    pub highest_top_kj_mol: f64,
    /// The largest climb from an EQ on the route to a later top.
    pub highest_barrier_kj_mol: f64,
    /// Whether that top lacks a Hessian or the second level.
    pub barrier_estimated: bool,
    pub barrier_evidence: Option<&'static str>,
}

/// The kinetics of a network at every temperature.
pub struct Kinetics<'a> {
    network: &'a Network,
    corrections: &'a Corrections,
    config: &'a KineticsConfig,
    landscapes: Vec<Landscape>,
    populations: Vec<Vec<f64>>,
    /// The index of the temperature at which EQs and routes are compared.
    shown: usize,
}

impl<'a> Kinetics<'a> {
    pub fn solve(
        network: &'a Network,
        corrections: &'a Corrections,
        config: &'a KineticsConfig,
        shown: usize,
    ) -> Result<Self> {
        let landscapes: Vec<_> = config
            .temperatures
            .iter()
            .map(|&temperature_k| corrections.landscape(network, temperature_k))
            .collect();
        let populations = (landscapes.iter().zip(&config.temperatures))
            .map(|(landscape, &temperature_k)| {
                landscape.populations(
                    0,
                    Conditions {
                        temperature_k,
                        time_s: config.time,
                    },
                    config.method,
                )
            })
            .collect::<std::result::Result<_, _>>()
            .map_err(Failure::new)?;
        Ok(Self {
            network,
            corrections,
            config,
            landscapes,
            populations,
            shown,
        })
    }

    pub fn species(&self) -> Result<Vec<SpeciesSummary>> {
        let zeros = self.free_energies(&self.network.species()[0].eqs);
        let routes = self.landscapes[self.shown].lowest_routes(0);
        let summaries = self
            .network
            .species()
            .iter()
            .enumerate()
            .map(|(id, species)| {
                let name = |eq: usize| self.network.eqs()[eq].conformation.name();
                let mut stereoisomers = BTreeMap::<_, Vec<usize>>::new();
                for &eq in species
                    .eqs
                    .iter()
                    .filter(|_| self.config.split_stereoisomers)
                {
                    stereoisomers
                        .entry(&name(eq).stereoisomer)
                        .or_default()
                        .push(eq);
                }
                let share = self.share(&name(species.eqs[0]).structure, &species.eqs, &zeros);
                SpeciesSummary {
                    id,
                    molecules: name(share.lowest_eq).molecules.clone(),
                    energy: self.network.eqs()[share.lowest_eq].energy,
                    route: self.route(&routes, id, zeros[self.shown]),
                    stereoisomers: stereoisomers
                        .iter()
                        .map(|(structure, eqs)| self.share(structure, eqs, &zeros))
                        .collect(),
                    verified_shares: vec![None; self.landscapes.len()],
                    first_level_yields: None,
                    share,
                }
            });
        let mut summaries: Vec<_> = summaries.collect();
        for (place, (landscape, &temperature_k)) in self
            .landscapes
            .iter()
            .zip(&self.config.temperatures)
            .enumerate()
        {
            let products = (1..summaries.len())
                .filter(|&id| summaries[id].share.yields[place] >= PRODUCT_YIELD);
            let conditions = Conditions {
                temperature_k,
                time_s: self.config.time,
            };
            for (id, share) in verified_shares(self.network, landscape, conditions, products)
                .map_err(Failure::new)?
            {
                summaries[id].verified_shares[place] = Some(share);
            }
        }
        Ok(summaries)
    }

    /// The population of some EQs at each temperature.
    pub fn yields(&self, eqs: &[usize]) -> Vec<f64> {
        self.populations
            .iter()
            .map(|populations| eqs.iter().map(|&eq| populations[eq]).sum::<f64>().min(1.0))
            .collect()
    }

    /// −RT ln Σ exp(−G/RT) over some EQs, in kJ/mol, at each temperature.
    fn free_energies(&self, eqs: &[usize]) -> Vec<f64> {
        let pooled = self.landscapes.iter().zip(&self.config.temperatures).map(
            |(landscape, &temperature_k)| {
                landscape
                    .pooled(
                        eqs,
                        Conditions {
                            temperature_k,
                            time_s: self.config.time,
                        },
                    )
                    .0
            },
        );
        pooled.collect()
    }

    fn share(&self, structure: &str, eqs: &[usize], zeros: &[f64]) -> Share {
        let lowest_eq = lowest(eqs, |eq| {
            self.landscapes[self.shown].free_energies_kj_mol[eq]
        });
        Share {
            structure: structure.into(),
            yields: self.yields(eqs),
            free_energies_kj_mol: self
                .free_energies(eqs)
                .iter()
                .zip(zeros)
                .map(|(level, zero)| level - zero)
                .collect(),
            free_energy_estimated: self
                .corrections
                .is_estimated(self.network, Site::Eq(lowest_eq)),
            eqs: eqs.len(),
            lowest_eq,
        }
    }

    fn route(&self, routes: &Routes, species: usize, zero: f64) -> Route {
        const CONNECTED: &str = "every EQ is found by a path from an earlier one";
        let Landscape {
            free_energies_kj_mol: levels,
            edges: tops,
        } = &self.landscapes[self.shown];
        let nearest = lowest(&self.network.species()[species].eqs, |eq| {
            routes.highest_top(eq).expect(CONNECTED)
        });
        let mut route = Route {
            species: vec![0],
            edges: Vec::new(),
            highest_top_kj_mol: levels[0] - zero,
            highest_barrier_kj_mol: 0.0,
            barrier_estimated: false,
            barrier_evidence: None,
        };
        let (mut eq, mut floor) = (0, levels[0]);
        for edge in routes.edges_to(nearest).expect(CONNECTED) {
            if self.network.eqs()[eq].species == species {
                break;
            }
            let top = tops[edge].2;
            route.edges.push(edge);
            route.highest_top_kj_mol = route.highest_top_kj_mol.max(top - zero);
            eq = self.network.edges()[edge].other_end(eq);
            if top - floor > route.highest_barrier_kj_mol {
                route.highest_barrier_kj_mol = top - floor;
                route.barrier_estimated = self.corrections.is_estimated(
                    self.network,
                    self.network.top_site(edge).unwrap_or(Site::Eq(eq)),
                );
                route.barrier_evidence = Some(self.network.edges()[edge].evidence.name());
            }
            floor = floor.min(levels[eq]);
            route.species.push(self.network.eqs()[eq].species);
        }
        route.species.dedup();
        route
    }
}

fn lowest(eqs: &[usize], key: impl Fn(usize) -> f64) -> usize {
    *eqs.iter()
        .min_by(|&&a, &&b| key(a).total_cmp(&key(b)))
        .expect("a species has an EQ")
}
