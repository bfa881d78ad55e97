//! Results against values computed outside this crate; see `data/README.md` for their origin.

mod support;

use afirhost_kinetics::{Conditions, Landscape, Method};
use serde::Deserialize;
use support::{at, dense, largest_difference, largest_imbalance};

const NETWORKS: [&str; 6] = [
    "two_states",
    "hidden_intermediate",
    "deep_sink",
    "landscape_12",
    "landscape_50",
    "landscape_160",
];

#[derive(Deserialize)]
struct Network {
    #[serde(flatten)]
    landscape: Landscape,
    start: usize,
    #[serde(default)]
    exact: Vec<Exact>,
}

#[derive(Deserialize)]
struct Exact {
    #[serde(flatten)]
    conditions: Conditions,
    populations: Vec<f64>,
}

#[derive(Deserialize)]
struct Step {
    network: String,
    #[serde(flatten)]
    conditions: Conditions,
    populations: Vec<f64>,
    through_edges: Vec<f64>,
}

fn read<T: serde::de::DeserializeOwned>(name: &str) -> T {
    let path = format!("{}/tests/data/{name}.json", env!("CARGO_MANIFEST_DIR"));
    serde_json::from_str(&std::fs::read_to_string(path).unwrap()).unwrap()
}

#[test]
fn populations_match_the_matrix_exponential() {
    for name in NETWORKS {
        let network: Network = read(name);
        assert_eq!(network.exact.len(), 15);
        for exact in &network.exact {
            let found = network
                .landscape
                .populations(network.start, exact.conditions, Method::Exact)
                .unwrap();
            let error = largest_difference(&found, &exact.populations);
            assert!(error < 1e-7, "{name} at {:?}: {error:e}", exact.conditions);
        }
    }
}

/// The expected values were worked out with the equations of Sumiya and Maeda, Chem. Lett. 2020,
/// 49, 553, to six decimals: states 1, 2 and 4 are contracted.
#[test]
fn rcmc_reproduces_the_worked_example() {
    let landscape = Landscape {
        free_energies_kj_mol: vec![67.468383, 70.568942, 70.162485, 0.0, 69.076590, 0.076],
        edges: vec![
            (0, 1, 87.537325),
            (1, 2, 77.510478),
            (0, 3, 175.527892),
            (1, 4, 96.504220),
            (1, 4, 100.816434),
            (4, 5, 188.959650),
        ],
    };
    let conditions = Conditions {
        temperature_k: 400.0,
        time_s: 1.0,
    };
    let found = landscape.populations(0, conditions, Method::Rcmc).unwrap();
    let expected = [0.407320, 0.160344, 0.181188, 0.0, 0.251148, 0.0];
    assert!(largest_difference(&found, &expected) < 1e-6, "{found:?}");
}

/// Other tests lean on the dense solver, so it has to match the outside values too.
#[test]
fn the_dense_solver_matches_the_matrix_exponential() {
    for name in ["deep_sink", "landscape_50"] {
        let network: Network = read(name);
        for exact in &network.exact {
            let found = dense::populations(&network.landscape, network.start, exact.conditions);
            assert!(largest_difference(&found, &exact.populations) < 1e-8);
        }
    }
}

#[test]
fn iterated_populations_match_the_dense_solver() {
    let Network {
        landscape, start, ..
    } = read("tangle");
    for conditions in [
        at(50.0, 1.0),
        at(300.0, 1e-6),
        at(300.0, 3600.0),
        at(1000.0, 1e-9),
    ] {
        let found = landscape
            .populations(start, conditions, Method::Exact)
            .unwrap();
        let error = largest_difference(&found, &dense::populations(&landscape, start, conditions));
        assert!(error < 1e-4, "{conditions:?}: {error:e}");
    }
}

#[test]
fn traffic_matches_a_high_precision_solve() {
    for step in read::<Vec<Step>>("traffic") {
        let Network {
            landscape, start, ..
        } = read(&step.network);
        let case = format!("{} at {:?}", step.network, step.conditions);
        let traffic = landscape.traffic(start, step.conditions).unwrap();
        // Only the tangle is solved by iteration.
        let (absolute, relative) = if step.network == "tangle" {
            (1e-5, 0.1)
        } else {
            (1e-9, 1e-6)
        };
        assert!(
            largest_difference(&traffic.populations, &step.populations) < absolute,
            "{case}"
        );
        assert!(
            largest_difference(&traffic.through_edges, &step.through_edges) < absolute,
            "{case}"
        );
        assert!(
            largest_imbalance(&landscape, start, &traffic) < absolute,
            "{case}"
        );

        // The search ranks states by the logarithm, so tiny values must be right too.
        let mut inflows = vec![0.0; step.populations.len()];
        inflows[start] = 1.0;
        for (&(from, to, _), flux) in landscape.edges.iter().zip(&step.through_edges) {
            inflows[to] += flux.max(0.0);
            inflows[from] += (-flux).max(0.0);
        }
        for (state, (found, inflow)) in traffic.through_states.iter().zip(inflows).enumerate() {
            assert!(
                (found - inflow).abs() <= relative * inflow,
                "{case}, state {state}: {found:e}, not {inflow:e}"
            );
        }
    }
}

#[test]
fn rcmc_matches_a_contraction_that_keeps_every_term() {
    for name in ["landscape_160", "tangle"] {
        let Network {
            landscape, start, ..
        } = read(name);
        for conditions in [at(250.0, 1e-3), at(300.0, 1.0), at(350.0, 3600.0)] {
            let found = landscape
                .populations(start, conditions, Method::Rcmc)
                .unwrap();
            let error =
                largest_difference(&found, &dense::contracted(&landscape, start, conditions));
            assert!(error < 1e-6, "{name} at {conditions:?}: {error:e}");
        }
    }
}
