//! What a run has found, as `summary.json` holds it.

mod doubts;
mod failures;
mod species;
mod start;
mod table;

use std::collections::BTreeMap;

use afirhost_kinetics::Method;
use afirhost_network::Evidence;
use afirhost_search::Ending;
use afirhost_store::Reader;
use serde::Serialize;

use self::failures::count_by_reason;
use self::species::{Kinetics, SpeciesSummary};
pub use self::start::BondChanges;
use crate::args::Common;
use crate::config::KineticsConfig;
use crate::failure::Result;
use crate::output;
use crate::results::Results;

#[derive(Serialize)]
pub struct Summary {
    method: String,
    /// The method of `afirhost refine`, if the yields rest on it, and how many structures have it.
    second_level: Option<String>,
    second_level_structures: usize,
    /// None while the run is going, or if it was interrupted.
    ending: Option<Ending>,
    paths: usize,
    /// By reason.
    failed_paths: BTreeMap<String, usize>,
    failed_refinements: BTreeMap<String, usize>,
    /// None if minimising the input kept its bonds.
    input_bond_changes: Option<BondChanges>,
    gradients: usize,
    hessians: usize,
    saddles: usize,
    barrierless_edges: usize,
    eqs: usize,
    edges: usize,
    /// Those whose top is only an upper bound.
    unconverged_edges: usize,
    cpu_seconds: f64,
    calculator_seconds: f64,
    wall_seconds: f64,
    kinetics_method: Method,
    tunnelling: bool,
    temperatures: Vec<f64>,
    time_s: f64,
    /// The temperature of the routes and their barriers.
    route_temperature: f64,
    /// Reasons not to trust the yields, as sentences.
    doubts: Vec<String>,
    /// In order of discovery, so that a species' id is its index.
    species: Vec<SpeciesSummary>,
}

impl Summary {
    pub fn of_stored(store: &Reader, config: &KineticsConfig) -> Result<Self> {
        let results = Results::load(store, config)?;
        let (network, cost, usage) = (&results.network, store.cost()?, store.usage()?);
        let (identity, records, survey) = (store.identity()?, store.records()?, store.survey()?);
        let from_room = |&place: &usize| (config.temperatures[place] - 298.15).abs();
        let shown = (0..config.temperatures.len())
            .min_by(|a, b| from_room(a).total_cmp(&from_room(b)))
            .unwrap_or(0);
        let species = if network.eqs().is_empty() {
            Vec::new()
        } else {
            let kinetics = Kinetics::solve(network, &results.corrections, config, shown)?;
            let mut species = kinetics.species()?;
            if results.level.is_some() {
                let mut corrections = results.corrections.clone();
                corrections.recomputed.clear();
                let first_level = Kinetics::solve(network, &corrections, config, shown)?;
                for (summary, species) in species.iter_mut().zip(network.species()) {
                    summary.first_level_yields = Some(first_level.yields(&species.eqs));
                }
            }
            species
        };
        let edges_with = |evidence| {
            network
                .edges()
                .iter()
                .filter(|edge| edge.evidence == evidence)
                .count()
        };
        let mut summary = Self {
            method: store.method()?,
            second_level: results.level.as_ref().map(|level| level.method.clone()),
            second_level_structures: results.corrections.recomputed.len(),
            ending: store.ending()?,
            paths: records.len().saturating_sub(1),
            failed_paths: count_by_reason(records.iter().filter_map(|it| it.failure.as_ref())),
            failed_refinements: count_by_reason(store.failed_calculations()?.iter()),
            input_bond_changes: BondChanges::of_start(network, &identity.geometry),
            gradients: cost.gradients,
            hessians: results.corrections.hessian_keys().len(),
            saddles: edges_with(Evidence::Saddle),
            barrierless_edges: edges_with(Evidence::Barrierless),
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
            tunnelling: config.tunnelling,
            doubts: Vec::new(),
            temperatures: config.temperatures.clone(),
            time_s: config.time,
            route_temperature: config.temperatures[shown],
            species,
        };
        let starts: Vec<_> = store
            .plans()?
            .iter()
            .take(summary.paths)
            .map(|plan| plan.eq)
            .collect();
        summary.doubts = summary.doubts(
            &results,
            survey.fruitless_paths(),
            &starts,
            identity.settings.automatic,
        );
        Ok(summary)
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
