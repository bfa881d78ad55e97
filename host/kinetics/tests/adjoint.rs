//! Backward kinetics and rate control, against closed forms and on large networks.

mod support;

use afirhost_kinetics::{Error, Landscape, Method};
use support::networks::{Relief, Topology, clustered};
use support::{BOLTZMANN_OVER_PLANCK, GAS_CONSTANT, at, dense, differences};

/// The barrier in kJ/mol whose rate at 300 K is `rate` per second.
fn barrier(rate: f64) -> f64 {
    GAS_CONSTANT * 300.0 * (BOLTZMANN_OVER_PLANCK * 300.0 / rate).ln()
}

fn all_on_first(states: usize) -> Vec<f64> {
    (0..states).map(|state| f64::from(state == 0)).collect()
}

fn odd_clusters(states: usize) -> Vec<usize> {
    (0..states).filter(|state| state / 10 % 2 == 1).collect()
}

/// For competing one-way steps Y = (k₁/k)(1 − exp(−kt)), with k = k₁ + k₂.
#[test]
fn competing_steps_have_their_closed_form_at_any_yield() {
    for (wanted, rival) in [(0.3, 0.9), (1e5, 3e5), (1e-30, 2.0), (1e-40, 1e-40)] {
        let landscape = Landscape {
            free_energies_kj_mol: vec![0.0, -5000.0, -300.0],
            edges: vec![(0, 1, barrier(wanted)), (2, 0, barrier(rival))],
        };
        let control = landscape.rate_control(&[2.0, 0.0, 0.0], &[1], at(300.0, 1.0));
        let degrees = control.unwrap().degrees;
        let sum = wanted + rival;
        let per_rate = (sum / sum.exp_m1() - 1.0) / sum;
        assert!((degrees[0] - 1.0 - wanted * per_rate).abs() < 1e-7);
        assert!((degrees[1] - rival * per_rate).abs() < 1e-7);
    }
}

/// After t, a chain of one-way steps with unit rate holds the Poisson distribution. State n holds
/// tⁿ exp(−t)/n!, whose d ln Y / d ln t = n − t. The time has to be split into intervals.
#[test]
fn a_long_chain_follows_the_poisson_distribution() {
    let (states, product, time) = (300, 110, 100.0);
    let level = |state: usize| -100.0 * state as f64;
    let landscape = Landscape {
        free_energies_kj_mol: (0..states).map(level).collect(),
        edges: (1..states)
            .map(|to| (to - 1, to, level(to - 1) + barrier(1.0)))
            .collect(),
    };
    let poisson = |n: usize| (1..=n).fold(f64::exp(-time), |p, i| p * time / i as f64);
    let conditions = at(300.0, time);
    let yields = landscape.yields_by_start(&[product], conditions).unwrap();
    for (start, found) in yields.iter().enumerate() {
        let expected = product.checked_sub(start).map_or(0.0, poisson);
        assert!((found - expected).abs() < 1e-7, "{start}");
    }
    let control = landscape.rate_control(&all_on_first(states), &[product], conditions);
    // Each of the n + 1 states passed takes an equal part of the time.
    let stay = time / (product + 1) as f64;
    for (edge, found) in control.unwrap().degrees.iter().enumerate() {
        let expected = f64::from(edge < product) - if edge <= product { stay } else { 0.0 };
        assert!((found - expected).abs() < 1e-6, "{edge}: {found}");
    }
}

/// 400 tangled states leave a kernel, whose solves iterate.
#[test]
fn yields_by_start_match_forward_solves_on_a_kernel() {
    for (relief, time) in [(Relief::Rugged, 10.0), (Relief::Flat, 0.1)] {
        let landscape = clustered(400, Topology::Tangled, relief, 2);
        let (products, conditions) = (odd_clusters(400), at(300.0, time));
        let yields = landscape.yields_by_start(&products, conditions).unwrap();
        assert!(yields.iter().any(|it| (0.1..0.9).contains(it)));
        for (start, found) in yields.iter().enumerate().step_by(7) {
            let forward = landscape
                .populations(start, conditions, Method::Exact)
                .unwrap();
            let expected: f64 = products.iter().map(|&state| forward[state]).sum();
            assert!((found - expected).abs() < 1e-4, "{relief:?} {start}");
        }
    }
}

#[test]
fn rate_control_matches_finite_differences_on_a_kernel() {
    for (relief, time) in [(Relief::Rugged, 10.0), (Relief::Flat, 0.1)] {
        let conditions = at(300.0, time);
        let landscape = clustered(220, Topology::Tangled, relief, 2);
        let products = odd_clusters(220);
        let yield_of = |landscape: &Landscape| {
            let populations = dense::populations(landscape, 0, conditions);
            products.iter().map(|&state| populations[state]).sum()
        };
        let control = landscape.rate_control(&all_on_first(220), &products, conditions);
        let mut ranked: Vec<_> = control.unwrap().degrees.into_iter().enumerate().collect();
        ranked.sort_by(|a, b| b.1.abs().total_cmp(&a.1.abs()));
        assert!(ranked[0].1.abs() > 0.01, "{relief:?}");
        for &(edge, found) in &ranked[..2] {
            let expected = differences::degree(&landscape, edge, conditions, yield_of);
            assert!((found - expected).abs() < 1e-5, "{found} is not {expected}");
        }
    }
}

#[test]
fn questions_without_an_answer_are_refused() {
    let landscape = Landscape {
        free_energies_kj_mol: vec![0.0, -300.0, 0.0],
        edges: vec![(0, 1, 10.0)],
    };
    let control =
        |product, time| landscape.rate_control(&[1.0, 0.0, 0.0], &[product], at(300.0, time));
    // Used up, not connected, and not yet begun.
    for (product, time) in [(0, 1e-8), (2, 1.0), (1, 0.0)] {
        assert_eq!(control(product, time), Err(Error::YieldUnresolved));
    }
    assert_eq!(control(0, 0.0).unwrap().degrees, [0.0]);
    let (product, states) = (3, 3);
    assert_eq!(
        landscape.yields_by_start(&[product], at(300.0, 1.0)),
        Err(Error::ProductOutOfRange { product, states })
    );
}
