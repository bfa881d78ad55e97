//! How much each EQ deserves to be searched from.

use std::collections::BinaryHeap;

use afirhost_kinetics::{Conditions, Error, Landscape};
use afirhost_network::{Network, Thermochemistry};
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
    /// For each species, its populations at all temperatures and its largest traffic.
    baseline: Vec<Vec<f64>>,
}

impl Survey {
    /// Whether the network has grown enough for a new survey. Its cost per job stays constant.
    pub(crate) fn is_due(&self, job: usize) -> bool {
        job >= self.job + self.log_weights.len() / 40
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
        let landscape = Thermochemistry::default().landscape(network, 0.0);
        for &temperature_k in &settings.temperatures {
            let conditions = Conditions {
                temperature_k,
                time_s: settings.time,
            };
            let traffic = landscape.traffic(0, conditions)?;
            let found =
                log_potential_traffic(network, &landscape, &traffic.populations, conditions);
            reaches
                .iter_mut()
                .zip(found)
                .for_each(|(best, found)| *best = best.max(found));
            for (state, species) in state.iter_mut().zip(network.species()) {
                state.push(species.eqs.iter().map(|&eq| traffic.populations[eq]).sum());
                state.push(
                    species
                        .eqs
                        .iter()
                        .map(|&eq| traffic.through_states[eq])
                        .fold(0.0, f64::max),
                );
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
            Navigation::Kinetic => reaches.iter().map(|reach| TRAFFIC_POWER * reach).collect(),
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

/// The logarithm of the traffic that each EQ would carry if it had one more, easy, way out.
///
/// Net traffic alone would neglect a short-lived intermediate whose way forward is not yet found.
/// The estimate is the smaller of what the outlet could take, t p k, and what can arrive: the
/// smallest one-way traffic t p k along the best route from the start. It is at most 1.
fn log_potential_traffic(
    network: &Network,
    landscape: &Landscape,
    populations: &[f64],
    conditions: Conditions,
) -> Vec<f64> {
    let thermal_energy = BOLTZMANN * KJ_MOL_PER_HARTREE * conditions.temperature_k;
    let attempts = (ATTEMPTS_PER_KELVIN * conditions.temperature_k * conditions.time_s)
        .max(f64::MIN_POSITIVE)
        .ln();
    let log_traffic = |eq: usize, barrier: f64| {
        populations[eq].max(f64::MIN_POSITIVE).ln() + attempts - barrier / thermal_energy
    };

    // Dijkstra's algorithm for the widest path. Non-negative floats sort as their bits do.
    let mut supply = vec![None; populations.len()];
    let mut queue = BinaryHeap::from([(std::cmp::Reverse(0f64.to_bits()), 0)]);
    while let Some((std::cmp::Reverse(bits), eq)) = queue.pop() {
        if supply[eq].is_some() {
            continue;
        }
        let shortfall = f64::from_bits(bits);
        supply[eq] = Some(-shortfall);
        for &edge in &network.eqs()[eq].edges {
            let next = network.edges()[edge].other_end(eq);
            if supply[next].is_none() {
                let barrier = landscape.edges[edge].2 - landscape.free_energies_kj_mol[eq];
                queue.push((
                    std::cmp::Reverse(shortfall.max(-log_traffic(eq, barrier)).abs().to_bits()),
                    next,
                ));
            }
        }
    }
    (supply.iter().enumerate())
        .map(|(eq, supply)| {
            supply
                .unwrap_or(f64::MIN)
                .min(log_traffic(eq, OUTLET_KJ_MOL))
        })
        .collect()
}
