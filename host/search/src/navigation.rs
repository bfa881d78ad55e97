//! How much each EQ deserves to be searched from.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use afirhost_kinetics::{Conditions, Error, Landscape};
use afirhost_network::{Corrections, Network, Species};
use afirhost_sdk::units::{BOLTZMANN, KJ_MOL_PER_HARTREE};
use serde::{Deserialize, Serialize};

use crate::settings::Settings;

/// k_B/h, in 1/(s K).
const ATTEMPTS_PER_KELVIN: f64 = 2.083_661_912e10;
/// The barrier of the easy way out that every EQ is credited with.
const OUTLET_KJ_MOL: f64 = 40.0;
/// A change in a species' population, or a traffic through it, that matters.
const SIGNIFICANT: f64 = 0.01;

/// An EQ's weight is this power of its traffic. A young network overestimates barriers, so a
/// traffic of 1e-4 still earns a tenth of the effort.
const TRAFFIC_POWER: f64 = 0.25;

/// How the next EQ is chosen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Navigation {
    /// By the population that reaches it.
    #[default]
    Kinetic,
    /// By its Boltzmann factor.
    Thermal,
    /// By how much of the starting species it would yield, to find the reactants of a product.
    Backward,
}

/// The kinetics of the network as it stood after some job.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Survey {
    /// The job after which it was made.
    pub(crate) job: usize,
    /// The logarithm of the weight of each EQ that existed then.
    pub(crate) log_weights: Vec<f64>,
    /// The last job after which the kinetics differed significantly from `baseline`.
    pub(crate) changed_at: usize,
    /// For each species, its [`Outlook::by_species`] at all temperatures.
    baseline: Vec<Vec<f64>>,
}

impl Survey {
    /// How many paths in a row have changed no species' population or traffic by 1 %.
    pub fn fruitless_paths(&self) -> usize {
        self.job - self.changed_at
    }

    /// Whether the network has grown enough for a new survey. Its cost per job stays constant.
    pub(crate) fn is_due(&self, job: usize) -> bool {
        job >= self.job + self.log_weights.len() / 25
    }

    pub(crate) fn renew(
        &mut self,
        network: &Network,
        settings: &Settings,
        job: usize,
    ) -> Result<(), Error> {
        self.job = job;
        let mut reaches = vec![f64::NEG_INFINITY; network.eqs().len()];
        let mut state = vec![Vec::new(); network.species().len()];
        // Hessians are computed after the search, so that they never steer it.
        let landscape = Corrections::default().landscape(network, 0.0);
        for &temperature_k in &settings.temperatures {
            let conditions = Conditions {
                temperature_k,
                time_s: settings.time,
            };
            let outlook = match settings.navigation {
                Navigation::Backward => Outlook::backward(network, &landscape, conditions)?,
                _ => Outlook::forward(network, &landscape, conditions)?,
            };
            for (best, found) in reaches.iter_mut().zip(outlook.log_reaches) {
                *best = best.max(found);
            }
            for (state, found) in state.iter_mut().zip(outlook.by_species) {
                state.extend(found);
            }
        }
        let has_changed = state.iter().enumerate().any(|(species, now)| {
            let before = |place: usize| {
                self.baseline
                    .get(species)
                    .map_or(0.0, |before| before[place])
            };
            now.iter()
                .enumerate()
                .any(|(place, now)| (now - before(place)).abs() > SIGNIFICANT)
        });
        if has_changed {
            (self.baseline, self.changed_at) = (state, job);
        }
        self.log_weights = match settings.navigation {
            Navigation::Kinetic | Navigation::Backward => {
                reaches.iter().map(|reach| TRAFFIC_POWER * reach).collect()
            }
            Navigation::Thermal => {
                let thermal_energy = BOLTZMANN * settings.thermal_temperature;
                network
                    .eqs()
                    .iter()
                    .map(|eq| (network.eqs()[0].energy - eq.energy) / thermal_energy)
                    .collect()
            }
        };
        Ok(())
    }
}

/// The kinetics at one temperature.
struct Outlook {
    /// The logarithm of how much each EQ could matter, at most 0.
    log_reaches: Vec<f64>,
    /// The figures of each species whose change shows that the search still finds something.
    by_species: Vec<Vec<f64>>,
}

impl Outlook {
    /// An EQ's reach is the traffic that it would carry if it had one more, easy, way out.
    ///
    /// Net traffic alone would neglect a short-lived intermediate whose way forward is not yet
    /// found. The estimate is the smaller of what the outlet could take, t p k, and what can
    /// arrive: the smallest one-way traffic t p k along the best route from the start.
    fn forward(
        network: &Network,
        landscape: &Landscape,
        conditions: Conditions,
    ) -> Result<Self, Error> {
        let traffic = landscape.traffic(0, conditions)?;
        let (attempts, thermal_energy) = (log_attempts(conditions), thermal_energy(conditions));
        let log_traffic = |eq: usize, barrier: f64| {
            floored_log(traffic.populations[eq]) + attempts - barrier / thermal_energy
        };
        let supplies = widest_routes(network, |eq, edge| {
            log_traffic(
                eq,
                landscape.edges[edge].2 - landscape.free_energies_kj_mol[eq],
            )
        });
        let reach = |(eq, supply): (usize, f64)| supply.min(log_traffic(eq, OUTLET_KJ_MOL));
        let mut inflows = vec![0.0; network.species().len()];
        for (edge, flux) in network.edges().iter().zip(&traffic.through_edges) {
            if network.changes_species(edge) {
                let fed = if *flux > 0.0 { edge.to } else { edge.from };
                inflows[network.eqs()[fed].species] += flux.abs();
            }
        }
        let held = network.sum_by_species(&traffic.populations);
        Ok(Self {
            log_reaches: supplies.into_iter().enumerate().map(reach).collect(),
            by_species: held
                .into_iter()
                .zip(inflows)
                .map(|(held, inflow)| vec![held, inflow])
                .collect(),
        })
    }

    /// An EQ's reach is the yield of the starting species from it, relative to the best EQ's.
    ///
    /// The yield alone would neglect a short-lived intermediate that a faster step, for all that is
    /// known yet, takes elsewhere. So each EQ is also credited with what it would yield if it lived
    /// as long as the outlet's barrier allows, τ: the smallest τ k y along its best route, where k
    /// is the rate from this EQ over a top and y the yield from beyond that top.
    fn backward(
        network: &Network,
        landscape: &Landscape,
        conditions: Conditions,
    ) -> Result<Self, Error> {
        let yields = landscape.mean_yields_by_start(&network.species()[0].eqs, conditions)?;
        let log_best = floored_log(yields.iter().copied().fold(0.0, f64::max));
        let log_yield = |eq: usize| floored_log(yields[eq]) - log_best;
        let (levels, thermal_energy) =
            (&landscape.free_energies_kj_mol, thermal_energy(conditions));
        let attempts = log_attempts(conditions).min(OUTLET_KJ_MOL / thermal_energy);
        let widths = widest_routes(network, |beyond, edge| {
            log_yield(beyond) - (landscape.edges[edge].2 - levels[0]) / thermal_energy
        });
        let reach = |(eq, width): (usize, f64)| {
            let credited = width + attempts + (levels[eq] - levels[0]) / thermal_energy;
            credited.min(0.0).max(log_yield(eq))
        };
        let figures = |species: &Species| vec![largest(species, &yields)];
        Ok(Self {
            log_reaches: widths.into_iter().enumerate().map(reach).collect(),
            by_species: network.species().iter().map(figures).collect(),
        })
    }
}

/// RT in kJ/mol.
fn thermal_energy(conditions: Conditions) -> f64 {
    BOLTZMANN * KJ_MOL_PER_HARTREE * conditions.temperature_k
}

/// ln(t k_B T/h)
fn log_attempts(conditions: Conditions) -> f64 {
    floored_log(ATTEMPTS_PER_KELVIN * conditions.temperature_k * conditions.time_s)
}

fn floored_log(value: f64) -> f64 {
    value.max(f64::MIN_POSITIVE).ln()
}

fn largest(species: &Species, by_eq: &[f64]) -> f64 {
    species.eqs.iter().map(|&eq| by_eq[eq]).fold(0.0, f64::max)
}

/// For each EQ, the smallest `log_width(nearer EQ, edge)` along the route from EQ 0 on which that
/// is largest, and at most 0.
fn widest_routes(network: &Network, log_width: impl Fn(usize, usize) -> f64) -> Vec<f64> {
    // Dijkstra's algorithm. Non-negative floats sort as their bits do.
    let mut widths = vec![None; network.eqs().len()];
    let mut queue = BinaryHeap::from([(Reverse(0f64.to_bits()), 0)]);
    while let Some((Reverse(bits), eq)) = queue.pop() {
        if widths[eq].is_some() {
            continue;
        }
        let shortfall = f64::from_bits(bits);
        widths[eq] = Some(-shortfall);
        for &edge in &network.eqs()[eq].edges {
            let next = network.edges()[edge].other_end(eq);
            if widths[next].is_none() {
                let shortfall = shortfall.max(-log_width(eq, edge)).abs();
                queue.push((Reverse(shortfall.to_bits()), next));
            }
        }
    }
    let widths = widths.into_iter();
    widths.map(|width| width.unwrap_or(f64::MIN)).collect()
}

#[cfg(test)]
mod tests {
    use afirhost_network::{Edge, Evidence, System};
    use afirhost_sdk::units::kj_mol;

    use super::*;

    /// The backward reaches at 300 K and 1 h. EQ 0 is H₂, and all others are two atoms.
    fn backward_reaches(levels: &[f64], edges: &[(usize, usize, f64)]) -> Vec<f64> {
        let mut network = Network::new(System {
            atomic_numbers: vec![1, 1],
            charge: 0,
            multiplicity: 1,
            frozen_atoms: Vec::new(),
        });
        for (eq, &level) in levels.iter().enumerate() {
            let distance = if eq == 0 { 1.4 } else { 10.0 };
            network.add_eq(kj_mol(level), vec![0.0, 0.0, 0.0, 0.0, 0.0, distance], 0);
        }
        for &(from, to, _) in edges {
            network.add_edge(Edge {
                from,
                to,
                top: None,
                evidence: Evidence::PathTop,
                converged: true,
                job: 0,
            });
        }
        let landscape = Landscape {
            free_energies_kj_mol: levels.to_vec(),
            edges: edges.to_vec(),
        };
        let conditions = Conditions {
            temperature_k: 300.0,
            time_s: 3600.0,
        };
        let outlook = Outlook::backward(&network, &landscape, conditions).unwrap();
        outlook.log_reaches.into_iter().map(f64::exp).collect()
    }

    #[test]
    fn backward_reach_is_the_yield_but_spares_a_short_lived_intermediate() {
        // 1 reacts at once and 2 slowly. 3 and 4 could reach 0, but fall into 5 much faster.
        let reaches = backward_reaches(
            &[0.0, 100.0, 100.0, 200.0, 200.0, -50.0],
            &[
                (0, 1, 170.0),
                (0, 2, 220.0),
                (0, 3, 235.0),
                (0, 4, 260.0),
                (3, 5, 205.0),
                (4, 5, 205.0),
            ],
        );
        // Eyring's rate at 300 K over 120 kJ/mol is 7.99e-9/s, and exp(−20 kJ/mol/RT) is 3.29e-4.
        for (reach, expected) in reaches.iter().zip([1.0, 1.0, 2.877e-5, 1.0, 3.29e-4]) {
            assert!((reach / expected - 1.0).abs() < 0.01, "{reaches:?}");
        }
        assert!(reaches[5] < 1e-30);
    }
}
