//! Results against values computed outside this crate; see `data/README.md` for their origin.

mod support;

use afirhost_kinetics::{Conditions, Landscape, Method};
use serde::Deserialize;
use support::largest_difference;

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
    exact: Vec<Exact>,
}

#[derive(Deserialize)]
struct Exact {
    #[serde(flatten)]
    conditions: Conditions,
    populations: Vec<f64>,
}

fn read<T: serde::de::DeserializeOwned>(name: &str) -> T {
    let path = format!("{}/tests/data/{name}.json", env!("CARGO_MANIFEST_DIR"));
    serde_json::from_str(&std::fs::read_to_string(path).unwrap()).unwrap()
}

#[test]
fn populations_match_the_matrix_exponential() {
    for name in NETWORKS {
        let network: Network = read(name);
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
