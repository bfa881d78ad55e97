//! Which structures the yields depend on.

use afirhost_kinetics::{Conditions, Error, Landscape, Traffic};
use afirhost_network::{Corrections, Network, Site};

use crate::settings::Settings;

/// A species with this yield is a product, whose routes matter however little of the whole they
/// carry.
pub const PRODUCT_YIELD: f64 = 0.01;
/// An EQ matters if it holds this share of the population, and an edge if it carries this share of
/// the population or of a product.
const IMPORTANT: f64 = 2e-3;
/// What an edge counts for that would carry flux only if its top were too high.
const HYPOTHETICAL: f64 = 0.05;
/// Conformers that interconvert over less than this (kJ/mol) are at equilibrium, whatever the top.
const FAST_KJ_MOL: f64 = 35.0;
/// So many of the species reached over the lowest tops matter whatever their traffic, and so do
/// those tops.
const NEAREST_SPECIES: usize = 12;

/// An EQ or an edge.
#[derive(Clone, Copy, Debug)]
pub(super) enum Part {
    Eq(usize),
    Edge(usize),
}

impl Part {
    pub(super) fn site(self, network: &Network) -> Option<Site> {
        match self {
            Self::Eq(eq) => Some(Site::Eq(eq)),
            Self::Edge(edge) => network.top_site(edge),
        }
    }
}

/// The parts that matter, the most important first. `doubt` says by how many kJ/mol an edge's top
/// may be too high.
pub(super) fn ranked_parts(
    network: &Network,
    corrections: &Corrections,
    settings: &Settings,
    doubt: impl Fn(usize) -> f64,
) -> Result<Vec<Part>, Error> {
    let mut ranking = Ranking {
        network,
        eqs: vec![0.0; network.eqs().len()],
        edges: vec![0.0; network.edges().len()],
    };
    ranking.eqs[0] = f64::INFINITY;
    for &temperature_k in &settings.temperatures {
        let conditions = Conditions {
            temperature_k,
            time_s: settings.time,
        };
        let mut landscape = corrections.landscape(network, temperature_k);
        ranking.add_traffic(&landscape, &landscape.traffic(0, conditions)?, 1.0);
        ranking.add_nearest_species(&landscape);
        for (edge, (.., top)) in landscape.edges.iter_mut().enumerate() {
            *top -= doubt(edge);
        }
        ranking.add_traffic(&landscape, &landscape.traffic(0, conditions)?, HYPOTHETICAL);
    }
    let eqs = ranking
        .eqs
        .into_iter()
        .enumerate()
        .map(|(eq, importance)| (Part::Eq(eq), importance));
    let edges = ranking
        .edges
        .into_iter()
        .enumerate()
        .map(|(edge, importance)| (Part::Edge(edge), importance));
    let mut ranked: Vec<_> = eqs
        .chain(edges)
        .filter(|&(_, importance)| importance >= IMPORTANT)
        .collect();
    ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
    Ok(ranked.into_iter().map(|(part, _)| part).collect())
}

struct Ranking<'a> {
    network: &'a Network,
    eqs: Vec<f64>,
    edges: Vec<f64>,
}

impl Ranking<'_> {
    fn lowest_eq(&self, landscape: &Landscape, species: usize) -> usize {
        let level = |eq: &usize| landscape.free_energies_kj_mol[*eq];
        self.network.species()[species]
            .eqs
            .iter()
            .copied()
            .min_by(|a, b| level(a).total_cmp(&level(b)))
            .expect("a species has an EQ")
    }

    fn raise_eq(&mut self, eq: usize, importance: f64) {
        self.eqs[eq] = self.eqs[eq].max(importance);
    }

    /// An edge's barrier is measured from the lowest EQ of the species on each side.
    fn raise_edge(&mut self, landscape: &Landscape, edge: usize, importance: f64) {
        let (from, to, top) = landscape.edges[edge];
        let floors =
            [from, to].map(|end| self.lowest_eq(landscape, self.network.eqs()[end].species));
        if floors[0] != floors[1] || top - landscape.free_energies_kj_mol[floors[0]] > FAST_KJ_MOL {
            self.edges[edge] = self.edges[edge].max(importance);
            floors
                .into_iter()
                .for_each(|eq| self.raise_eq(eq, importance));
        }
    }

    fn add_traffic(&mut self, landscape: &Landscape, traffic: &Traffic, weight: f64) {
        let yields = self.network.sum_by_species(&traffic.populations);
        let of_own_product =
            traffic
                .populations
                .iter()
                .zip(self.network.eqs())
                .map(|(population, eq)| {
                    // Hypothetical products count by their size, and real ones in full.
                    if weight == 1.0 && yields[eq.species] >= 0.5 * PRODUCT_YIELD {
                        population / yields[eq.species]
                    } else {
                        *population
                    }
                });
        for (edge, share) in landscape
            .trace_back(traffic, of_own_product.collect())
            .into_iter()
            .enumerate()
        {
            if weight * share >= IMPORTANT {
                self.raise_edge(landscape, edge, weight * share.min(1.0));
            }
        }
        for (eq, population) in traffic.populations.iter().enumerate() {
            self.raise_eq(eq, weight * population);
        }
    }

    fn add_nearest_species(&mut self, landscape: &Landscape) {
        let routes = landscape.lowest_routes(0);
        let lowest =
            (0..self.network.species().len()).map(|species| self.lowest_eq(landscape, species));
        let mut reached: Vec<_> = lowest
            .filter_map(|eq| Some((eq, routes.highest_top(eq)?)))
            .collect();
        reached.sort_by(|a, b| a.1.total_cmp(&b.1));
        for &(eq, _) in reached.iter().take(NEAREST_SPECIES) {
            self.raise_eq(eq, IMPORTANT);
            let height = |&edge: &usize| landscape.edges[edge].2;
            let route = routes.edges_to(eq).into_iter().flatten();
            if let Some(highest) = route.max_by(|a, b| height(a).total_cmp(&height(b))) {
                self.raise_edge(landscape, highest, IMPORTANT);
            }
        }
    }
}

/// For each species that is asked for, the share of its net flux that runs on routes whose every
/// change of species is a verified saddle or barrierless.
pub fn verified_shares(
    network: &Network,
    landscape: &Landscape,
    conditions: Conditions,
    species: impl Iterator<Item = usize>,
) -> Result<Vec<(usize, f64)>, Error> {
    let traffic = landscape.traffic(0, conditions)?;
    let is_trusted = |edge: usize| {
        network.edges()[edge].is_verified() || !network.changes_species(&network.edges()[edge])
    };
    Ok(species
        .map(|species| {
            (
                species,
                landscape.share_on_routes(&traffic, &network.species()[species].eqs, is_trusted),
            )
        })
        .collect())
}
