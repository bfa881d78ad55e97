//! After the search: Hessians for the structures that the yields depend on.
//!
//! This is a layer on top of the network. It never steers the search, and what it picks depends on
//! the network alone, so an extended run ends with the same yields as a direct one.

use std::collections::{BTreeMap, BTreeSet};

use afirhost_kinetics::Conditions;
use afirhost_molecule::Vibrations;
use afirhost_network::{Network, Site, Thermochemistry};

use crate::driver::{Error, Journal};
use crate::job::Failure;
use crate::settings::Settings;
use crate::worker::{Report, Task, Workers};

/// A structure gets a Hessian if this share of the population rests in it or crosses it.
const IMPORTANT: f64 = 1e-3;
/// The kinetics is solved again after this many Hessians, since they shift what is important.
const ROUND: usize = 24;
/// So many of the species reached over the lowest tops get a Hessian whatever their traffic, and so
/// do those tops.
const NEAREST_SPECIES: usize = 12;

/// Hessians by site, with those that failed.
pub type Hessians = BTreeMap<Site, Result<Vibrations, Failure>>;

/// Computes Hessians, the most important first, until no important structure is without one or
/// `limit` are in use. Those among `stored` are not computed again.
pub fn compute_thermochemistry<J: Journal>(
    network: &Network,
    settings: &Settings,
    limit: usize,
    mut stored: Hessians,
    workers: &mut Workers,
    journal: &mut J,
) -> Result<Thermochemistry, J::Error> {
    let mut thermochemistry = Thermochemistry::default();
    let mut tried = BTreeSet::new();
    loop {
        let ranked = ranked_sites(network, &thermochemistry, settings).map_err(Error::from)?;
        let round: Vec<_> = ranked
            .into_iter()
            .filter(|site| !tried.contains(site))
            .take(ROUND.min(limit - tried.len()))
            .collect();
        if round.is_empty() {
            return Ok(thermochemistry);
        }
        for &site in round.iter().filter(|site| !stored.contains_key(site)) {
            let (positions, tangent) = network.geometry(site);
            workers.submit(Task::Vibrations {
                site,
                positions: positions.to_vec(),
                tangent: tangent.map(<[f64]>::to_vec),
            });
        }
        while let Some(Report::Vibrations {
            site,
            vibrations,
            cost,
        }) = workers.next_report().map_err(Error::from)?
        {
            journal.hessian_finished(site, &vibrations, cost)?;
            stored.insert(site, vibrations);
        }
        for site in round {
            tried.insert(site);
            if let Some(Ok(vibrations)) = stored.remove(&site) {
                thermochemistry.insert(network, site, vibrations);
            }
        }
    }
}

/// The important sites, the most important first.
fn ranked_sites(
    network: &Network,
    thermochemistry: &Thermochemistry,
    settings: &Settings,
) -> Result<Vec<Site>, afirhost_kinetics::Error> {
    let mut importance = BTreeMap::from([(Site::Eq(0), f64::INFINITY)]);
    let mut raise = |site: Site, value: f64| {
        if value >= IMPORTANT {
            let known = importance.entry(site).or_default();
            *known = known.max(value);
        }
    };
    for &temperature_k in &settings.temperatures {
        let landscape = thermochemistry.landscape(network, temperature_k);
        let traffic = landscape.traffic(
            0,
            Conditions {
                temperature_k,
                time_s: settings.time,
            },
        )?;
        for (eq, &population) in traffic.populations.iter().enumerate() {
            raise(Site::Eq(eq), population);
        }
        let lowest = |eqs: &[usize]| {
            let free_energy = |eq: &usize| landscape.free_energies_kj_mol[*eq];
            *eqs.iter()
                .min_by(|a, b| free_energy(a).total_cmp(&free_energy(b)))
                .expect("a species has an EQ")
        };
        for (index, (edge, flux)) in network
            .edges()
            .iter()
            .zip(&traffic.through_edges)
            .enumerate()
        {
            // Conformers mostly trade population far faster than it reacts, so their tops matter less.
            let flux = flux.abs()
                * if network.changes_species(edge) {
                    1.0
                } else {
                    0.02
                };
            network
                .top_site(index)
                .into_iter()
                .for_each(|site| raise(site, flux));
            for end in [edge.from, edge.to] {
                raise(
                    Site::Eq(lowest(&network.species()[network.eqs()[end].species].eqs)),
                    flux,
                );
            }
        }
        let routes = landscape.lowest_routes(0);
        let reached = network
            .species()
            .iter()
            .map(|species| lowest(&species.eqs))
            .filter_map(|eq| Some((eq, routes.highest_top(eq)?)));
        let mut reached: Vec<_> = reached.collect();
        reached.sort_by(|a, b| a.1.total_cmp(&b.1));
        for &(eq, _) in reached.iter().take(NEAREST_SPECIES) {
            raise(Site::Eq(eq), IMPORTANT);
            let height = |&edge: &usize| landscape.edges[edge].2;
            let highest = routes
                .edges_to(eq)
                .into_iter()
                .flatten()
                .max_by(|a, b| height(a).total_cmp(&height(b)));
            highest
                .and_then(|edge| network.top_site(edge))
                .into_iter()
                .for_each(|site| raise(site, IMPORTANT));
        }
    }
    let mut ranked: Vec<_> = importance.into_iter().collect();
    ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
    Ok(ranked.into_iter().map(|(site, _)| site).collect())
}
