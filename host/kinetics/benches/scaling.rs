//! Processor time and error of the kinetics on large generated networks, on one thread.
//!
//!     cargo bench -p afirhost-kinetics --bench scaling -- [STATES ...] [PART OF A NETWORK NAME]
//!
//! `error` is the largest difference of a population from a second answer. For `Lifted` networks
//! that is a dense matrix exponential of the base network. For the others it is a solve of the
//! renumbered network over two unequal intervals, which changes the order of elimination, the
//! implicit step and the series. `imbalance` is the largest violation of conservation by the traffic.

#[path = "../tests/support/mod.rs"]
mod support;

use afirhost_kinetics::{Conditions, Landscape, Method};
use cpu_time::ProcessTime;
use support::networks::{Relief, Topology, clustered, lifted, projected, reversed};
use support::{at, dense, largest_difference, largest_imbalance};

const TOPOLOGIES: [Topology; 5] = [
    Topology::Band,
    Topology::Grid,
    Topology::Hubs,
    Topology::Random,
    Topology::Tangled,
];
const BASE_STATES: usize = 100;
const SEED: u64 = 1;

fn main() {
    let mut sizes: Vec<usize> = std::env::args()
        .filter_map(|word| word.parse().ok())
        .collect();
    if sizes.is_empty() {
        sizes = vec![10_000, 100_000];
    }
    println!(" states network               T/K    t/s  exact/ms    error  traffic/ms imbalance");
    for states in sizes {
        for relief in [Relief::Rugged, Relief::Flat] {
            for topology in TOPOLOGIES {
                let landscape = clustered(states, topology, relief, SEED);
                report(
                    &format!("{topology:?}, {relief:?}"),
                    &landscape,
                    |found, conditions| {
                        largest_difference(found, &solved_otherwise(&landscape, conditions))
                    },
                );
            }
            let base = clustered(BASE_STATES, Topology::Random, relief, SEED);
            let copies = states.div_ceil(BASE_STATES);
            report(
                &format!("Lifted, {relief:?}"),
                &lifted(&base, copies, SEED),
                |found, conditions| {
                    largest_difference(
                        &projected(found, copies),
                        &dense::populations(&base, 0, conditions),
                    )
                },
            );
        }
    }
}

fn report(name: &str, landscape: &Landscape, error_of: impl Fn(&[f64], Conditions) -> f64) {
    let is_filter = |word: &String| word.starts_with(char::is_alphabetic);
    if std::env::args()
        .skip(1)
        .filter(is_filter)
        .any(|word| !name.contains(&word))
    {
        return;
    }
    for conditions in [at(300.0, 1.0), at(300.0, 3600.0), at(600.0, 3600.0)] {
        let (populations, exact_ms) =
            timed(|| landscape.populations(0, conditions, Method::Exact).unwrap());
        let (traffic, traffic_ms) = timed(|| landscape.traffic(0, conditions).unwrap());
        println!(
            "{:>7} {name:<20} {:>4} {:>6} {exact_ms:>9.1} {:>8.0e} {traffic_ms:>11.1} {:>9.0e}",
            populations.len(),
            conditions.temperature_k,
            conditions.time_s,
            error_of(&populations, conditions),
            largest_imbalance(landscape, 0, &traffic),
        );
    }
}

fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let clock = ProcessTime::now();
    (work(), clock.elapsed().as_secs_f64() * 1e3)
}

fn solved_otherwise(landscape: &Landscape, conditions: Conditions) -> Vec<f64> {
    let part = |share: f64| at(conditions.temperature_k, share * conditions.time_s);
    let renumbered = reversed(landscape);
    let start = landscape.free_energies_kj_mol.len() - 1;
    let midway = renumbered
        .populations(start, part(0.4), Method::Exact)
        .unwrap();
    let mut populations = renumbered
        .populations_from(&midway, part(0.6), Method::Exact)
        .unwrap();
    populations.reverse();
    populations
}
