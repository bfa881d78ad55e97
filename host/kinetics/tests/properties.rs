//! Laws that hold on every network, tried on seeded random ones.

mod support;

use afirhost_kinetics::{Conditions, Error, Landscape, Method};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use support::{GAS_CONSTANT, at, dense, differences, largest_difference, largest_imbalance};

/// Up to 14 states over 10 to 5,000 kJ/mol, with loops, parallel edges, tops below their ends and
/// loose parts.
fn landscapes() -> impl Strategy<Value = Landscape> {
    (
        1..15_usize,
        prop_oneof![Just(10.0), Just(100.0), Just(5000.0)],
    )
        .prop_flat_map(|(states, span)| {
            (
                vec(0.0..span, states),
                vec((0..states, 0..states, -20.0..120.0), 0..3 * states),
            )
        })
        .prop_map(|(energies, edges): (Vec<f64>, Vec<(usize, usize, f64)>)| {
            let with_top = |(i, j, barrier): (usize, usize, f64)| {
                (i, j, energies[i].max(energies[j]) + barrier)
            };
            Landscape {
                edges: edges.into_iter().map(with_top).collect(),
                free_energies_kj_mol: energies,
            }
        })
}

fn conditions() -> impl Strategy<Value = Conditions> {
    (prop_oneof![Just(50.0), 200.0..1000.0], -14.0..10.0)
        .prop_map(|(temperature, decades)| at(temperature, f64::powf(10.0, decades)))
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn population_is_conserved_and_never_negative(landscape in landscapes(), conditions in conditions()) {
        for method in [Method::Exact, Method::Rcmc] {
            let populations = landscape.populations(0, conditions, method).unwrap();
            prop_assert!(populations.iter().all(|&population| population >= 0.0));
            prop_assert!((populations.iter().sum::<f64>() - 1.0).abs() < 1e-12);
        }
    }

    /// π_i p(j from i) = π_j p(i from j), with both sides divided by the larger π.
    #[test]
    fn detailed_balance_holds(landscape in landscapes(), conditions in conditions()) {
        let energies = &landscape.free_energies_kj_mol;
        let last = energies.len() - 1;
        let (low, high) = if energies[0] < energies[last] { (0, last) } else { (last, 0) };
        let ratio = ((energies[low] - energies[high]) / (GAS_CONSTANT * conditions.temperature_k)).exp();
        for method in [Method::Exact, Method::Rcmc] {
            let uphill = landscape.populations(low, conditions, method).unwrap()[high];
            let downhill = landscape.populations(high, conditions, method).unwrap()[low];
            prop_assert!((uphill - ratio * downhill).abs() <= 1e-7 * ratio + f64::MIN_POSITIVE);
        }
    }

    #[test]
    fn exact_populations_match_the_dense_solver(landscape in landscapes(), conditions in conditions()) {
        let populations = landscape.populations(0, conditions, Method::Exact).unwrap();
        prop_assert!(largest_difference(&populations, &dense::populations(&landscape, 0, conditions)) < 1e-7);
    }

    #[test]
    fn yields_by_start_match_a_dense_solve_from_each(landscape in landscapes(), conditions in conditions()) {
        let states = landscape.free_energies_kj_mol.len();
        let products: Vec<_> = (0..states).step_by(5).collect();
        let held = |populations: Vec<f64>| products.iter().map(|&state| populations[state]).sum::<f64>();
        let yields = landscape.yields_by_start(&products, conditions).unwrap();
        let means = landscape.mean_yields_by_start(&products, conditions).unwrap();
        for start in 0..states {
            prop_assert!((yields[start] - held(dense::populations(&landscape, start, conditions))).abs() < 1e-7);
            let mean = held(landscape.traffic(start, conditions).unwrap().populations);
            prop_assert!((means[start] - mean).abs() <= 1e-10 * mean + 1e-290);
        }
    }

    /// Yields down to 1e-100 are compared. Only one under 1e-6 may be refused.
    #[test]
    fn rate_control_matches_finite_differences(landscape in landscapes(), conditions in conditions()) {
        let landscape = differences::with_free_tops(landscape, conditions);
        let mut initial = vec![0.0; landscape.free_energies_kj_mol.len()];
        initial[0] = 1.0;
        let product = initial.len() - 1;
        let yield_of = |landscape: &Landscape| dense::populations(landscape, 0, conditions)[product];
        let expected = yield_of(&landscape);
        match landscape.rate_control(&initial, &[product], conditions) {
            Err(error) => prop_assert!(error == Error::YieldUnresolved && expected < 1e-6),
            Ok(control) if expected > 1e-100 => {
                prop_assert!((control.product_yield / expected - 1.0).abs() < 1e-3);
                let tolerance = if expected > 1e-3 { 1e-6 } else { 1e-2 };
                for (edge, found) in control.degrees.iter().enumerate() {
                    let expected = differences::degree(&landscape, edge, conditions, yield_of);
                    prop_assert!((found - expected).abs() < tolerance, "edge {}: {} is not {}", edge, found, expected);
                }
            }
            Ok(control) => prop_assert!(control.product_yield < 1e-99),
        }
    }

    #[test]
    fn traffic_is_conserved_at_each_state(landscape in landscapes(), conditions in conditions()) {
        let traffic = landscape.traffic(0, conditions).unwrap();
        prop_assert!(largest_imbalance(&landscape, 0, &traffic) < 1e-12);
        prop_assert_eq!(traffic.through_states[0], 1.0);
        prop_assert!(traffic.through_states.iter().all(|through| (0.0..=1.0).contains(through)));
    }

    #[test]
    fn routes_are_connected_and_lowest(landscape in landscapes()) {
        let energies = &landscape.free_energies_kj_mol;
        let raised = |(i, j, top): (usize, usize, f64)| top.max(energies[i]).max(energies[j]);
        // Bellman and Ford's relaxation gives the lowest possible highest tops.
        let mut lowest = vec![f64::INFINITY; energies.len()];
        lowest[0] = energies[0];
        for &edge in landscape.edges.iter().cycle().take(energies.len() * landscape.edges.len()) {
            for (from, to) in [(edge.0, edge.1), (edge.1, edge.0)] {
                lowest[to] = lowest[to].min(lowest[from].max(raised(edge)));
            }
        }
        let routes = landscape.lowest_routes(0);
        for (state, &lowest) in lowest.iter().enumerate() {
            prop_assert_eq!(routes.highest_top(state), lowest.is_finite().then_some(lowest));
            prop_assert_eq!(routes.edges_to(state).is_some(), lowest.is_finite());
            let Some(route) = routes.edges_to(state) else { continue };
            let (mut here, mut highest) = (0, energies[0]);
            for edge in route.into_iter().map(|edge| landscape.edges[edge]) {
                prop_assert!(here == edge.0 || here == edge.1);
                (here, highest) = (edge.0 + edge.1 - here, highest.max(raised(edge)));
            }
            prop_assert_eq!((here, highest), (state, lowest));
        }
    }
}
