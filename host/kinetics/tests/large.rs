//! Networks of thousands of states whose answer is known by other means.

mod support;

use afirhost_kinetics::{Landscape, Method};
use support::networks::{Relief, Topology, clustered, lifted, projected, reversed};
use support::{
    BOLTZMANN_OVER_PLANCK, GAS_CONSTANT, at, dense, largest_difference, largest_imbalance,
};

#[test]
fn an_expander_of_copies_follows_its_base_network() {
    const COPIES: usize = 50;
    for relief in [Relief::Rugged, Relief::Flat] {
        let base = clustered(60, Topology::Tangled, relief, 2);
        let landscape = lifted(&base, COPIES, 2);
        for conditions in [
            at(50.0, 1.0),
            at(300.0, 1e-3),
            at(300.0, 1.0),
            at(600.0, 3600.0),
        ] {
            let found = projected(
                &landscape.populations(0, conditions, Method::Exact).unwrap(),
                COPIES,
            );
            let error = largest_difference(&found, &dense::populations(&base, 0, conditions));
            assert!(error < 1e-4, "{relief:?} at {conditions:?}: {error:e}");
        }
    }
}

/// Renumbering changes which states are eliminated exactly, and every sampled link.
#[test]
fn iterated_traffic_is_conserved_and_independent_of_numbering() {
    let landscape = clustered(2000, Topology::Random, Relief::Rugged, 3);
    for conditions in [at(50.0, 1.0), at(300.0, 1.0), at(400.0, 3600.0)] {
        let traffic = landscape.traffic(0, conditions).unwrap();
        let renumbered = reversed(&landscape).traffic(1999, conditions).unwrap();
        assert!(largest_imbalance(&landscape, 0, &traffic) < 1e-6);
        assert!(largest_difference(&traffic.through_edges, &renumbered.through_edges) < 1e-3);
        assert_eq!(traffic, landscape.traffic(0, conditions).unwrap());
    }
}

/// Equal one-way steps give a Poisson distribution. The chain falls by 100,000 kJ/mol.
#[test]
fn a_long_downhill_chain_carries_a_wave() {
    const STATES: usize = 1000;
    const BARRIER: f64 = 70.0;
    let energies: Vec<f64> = (0..STATES).map(|state| -100.0 * state as f64).collect();
    let edges = (1..STATES)
        .map(|state| (state - 1, state, energies[state - 1] + BARRIER))
        .collect();
    let landscape = Landscape {
        free_energies_kj_mol: energies,
        edges,
    };
    let rate = BOLTZMANN_OVER_PLANCK * 300.0 * (-BARRIER / (GAS_CONSTANT * 300.0)).exp();
    for mean in [3.0_f64, 50.0, 600.0] {
        let mut poisson = vec![(-mean).exp()];
        for steps in 1..STATES {
            poisson.push(poisson[steps - 1] * mean / steps as f64);
        }
        let found = landscape
            .populations(0, at(300.0, mean / rate), Method::Exact)
            .unwrap();
        assert!(largest_difference(&found, &poisson) < 1e-7, "mean {mean}");
    }
}
