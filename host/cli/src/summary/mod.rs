//! What a run has found, as `summary.json` holds it.

mod failures;
mod species;
mod start;
mod table;

use std::collections::BTreeMap;

use afirhost_kinetics::Method;
use afirhost_network::Thermochemistry;
use afirhost_search::{Ending, Progress};
use afirhost_store::Reader;
use serde::Serialize;

use self::failures::count_by_reason;
use self::species::{Kinetics, SpeciesSummary};
pub use self::start::BondChanges;
use crate::args::Common;
use crate::config::KineticsConfig;
use crate::failure::Result;
use crate::output;

#[derive(Serialize)]
pub struct Summary {
    method: String,
    /// None while the run is going, or if it was interrupted.
    ending: Option<Ending>,
    paths: usize,
    /// By reason.
    failed_paths: BTreeMap<String, usize>,
    failed_hessians: BTreeMap<String, usize>,
    /// None if minimising the input kept its bonds.
    input_bond_changes: Option<BondChanges>,
    gradients: u64,
    hessians: usize,
    eqs: usize,
    edges: usize,
    /// Those whose top is only an upper bound.
    unconverged_edges: usize,
    cpu_seconds: f64,
    calculator_seconds: f64,
    wall_seconds: f64,
    kinetics_method: Method,
    temperatures: Vec<f64>,
    time_s: f64,
    /// The temperature of the routes and their barriers.
    route_temperature: f64,
    /// In order of discovery, so that a species' id is its index.
    species: Vec<SpeciesSummary>,
    /// Of each EQ, at each temperature.
    #[serde(skip)]
    pub populations: Vec<Vec<f64>>,
}

impl Summary {
    /// Of a run as it is stored, with the Hessians that it has.
    pub fn of_stored(store: &Reader, config: &KineticsConfig) -> Result<Self> {
        let progress = store.progress()?;
        let thermochemistry = if config.hessians {
            store.thermochemistry(&progress.network)?
        } else {
            Thermochemistry::default()
        };
        Self::new(store, &progress, &thermochemistry, config)
    }

    pub fn new(
        store: &Reader,
        progress: &Progress,
        thermochemistry: &Thermochemistry,
        config: &KineticsConfig,
    ) -> Result<Self> {
        let (network, cost, usage) = (&progress.network, store.cost()?, store.usage()?);
        let (records, hessians) = (progress.records.iter(), store.hessians()?);
        let from_room = |&place: &usize| (config.temperatures[place] - 298.15).abs();
        let shown = (0..config.temperatures.len())
            .min_by(|a, b| from_room(a).total_cmp(&from_room(b)))
            .unwrap_or(0);
        let (species, populations) = if network.eqs().is_empty() {
            Default::default()
        } else {
            let kinetics = Kinetics::solve(network, thermochemistry, config, shown)?;
            (kinetics.species(), kinetics.populations)
        };
        Ok(Self {
            method: store.method()?,
            ending: store.ending()?,
            paths: progress.paths(),
            failed_paths: count_by_reason(records.filter_map(|it| it.failure.as_ref())),
            failed_hessians: count_by_reason(hessians.values().filter_map(|it| it.as_ref().err())),
            input_bond_changes: BondChanges::of_start(network, &store.identity()?.geometry),
            gradients: cost.gradients,
            hessians: thermochemistry.sites().len(),
            eqs: network.eqs().len(),
            edges: network.edges().len(),
            unconverged_edges: network
                .edges()
                .iter()
                .filter(|edge| !edge.converged)
                .count(),
            cpu_seconds: usage.cpu_seconds,
            calculator_seconds: cost.calculator_seconds,
            wall_seconds: usage.wall_seconds,
            kinetics_method: config.method,
            temperatures: config.temperatures.clone(),
            time_s: config.time,
            route_temperature: config.temperatures[shown],
            species,
            populations,
        })
    }

    /// The yield of each species at one of the temperatures.
    pub fn yields(&self, temperature: usize) -> Vec<f64> {
        self.species
            .iter()
            .map(|species| species.share.yields[temperature])
            .collect()
    }

    /// As a table, or as JSON if asked.
    pub fn print(&self, common: &Common) -> Result<()> {
        if common.json {
            output::line(serde_json::json!(self))
        } else {
            output::line(self)
        }
    }
}
