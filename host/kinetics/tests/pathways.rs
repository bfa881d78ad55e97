//! Which ways the net flux takes.

mod support;

use std::collections::BTreeMap;

use afirhost_kinetics::{Landscape, Traffic};
use support::networks::{Relief, Topology, clustered};
use support::{GAS_CONSTANT, at};

/// The top whose rate at 300 K is `ratio` times that of `top`.
fn faster(top: f64, ratio: f64) -> f64 {
    top - GAS_CONSTANT * 300.0 * ratio.ln()
}

/// One-way steps: 0 splits 3 : 1 into 1 and 2, both go on to 3, which splits 4 : 1 into 4 and 5.
fn diamond() -> Landscape {
    Landscape {
        free_energies_kj_mol: vec![0.0, -100.0, -100.0, -200.0, -400.0, -400.0, 0.0],
        edges: vec![
            (0, 1, faster(30.0, 3.0)),
            (2, 0, 30.0),
            (1, 3, -70.0),
            (2, 3, -70.0),
            (3, 4, faster(-170.0, 4.0)),
            (3, 5, -170.0),
        ],
    }
}

#[test]
fn trusted_shares_follow_the_branching_ratios() {
    let landscape = diamond();
    let traffic = landscape.traffic(0, at(300.0, 1e3)).unwrap();
    for (products, doubted, expected) in [
        (&[4][..], &[][..], 1.0),
        (&[4], &[1], 0.75),
        (&[4], &[2, 5], 0.25),
        (&[4, 5], &[3, 5], 0.6),
        (&[5], &[0, 3], 0.0),
        (&[0], &[0, 1], 1.0),
        (&[6], &[], 0.0),
    ] {
        let share = landscape.share_on_routes(&traffic, products, |it| !doubted.contains(&it));
        assert!((share - expected).abs() < 1e-9, "{doubted:?}: {share}");
    }
}

#[test]
fn a_cycle_closed_by_rounding_loses_nothing() {
    let mut landscape = diamond();
    let mut traffic = landscape.traffic(0, at(300.0, 1e3)).unwrap();
    landscape.edges.extend([(4, 1, 0.0), (3, 0, 0.0)]);
    traffic.through_edges.extend([1e-17, 1e-17]);
    let share = landscape.share_on_routes(&traffic, &[4], |edge| edge != 1);
    assert!((share - 0.75).abs() < 1e-9, "{share}");
}

#[test]
fn all_population_is_traced_to_the_start() {
    for topology in [Topology::Hubs, Topology::Tangled] {
        let landscape = clustered(1000, topology, Relief::Rugged, 1);
        let traffic = landscape.traffic(0, at(300.0, 3600.0)).unwrap();
        let products: Vec<_> = (10..1000).collect();
        let share = landscape.share_on_routes(&traffic, &products, |_| true);
        assert!(share > 1.0 - 1e-6, "{topology:?}: {share}");
    }
}

/// States 1 and 2 are one group, but only what came through group 3 reaches state 2.
#[test]
fn a_step_names_only_the_edges_of_its_own_pathway() {
    let landscape = Landscape {
        free_energies_kj_mol: vec![0.0, -200.0, -200.0, -100.0, -400.0],
        edges: vec![
            (0, 1, faster(30.0, 3.0)),
            (0, 3, 30.0),
            (3, 2, -70.0),
            (1, 4, -170.0),
            (2, 4, -170.0),
        ],
    };
    let traffic = landscape.traffic(0, at(300.0, 1e3)).unwrap();
    let found = landscape.pathways(&traffic, &[0, 1, 1, 3, 4], 4, 10);
    let expected = [
        (0.75, vec![0, 1, 4], vec![0, 3]),
        (0.25, vec![0, 3, 1, 4], vec![1, 2, 4]),
    ];
    assert_eq!(found.len(), expected.len());
    for (found, (share, groups, edges)) in found.iter().zip(expected) {
        assert!((found.share - share).abs() < 1e-9);
        assert_eq!(found.groups, groups);
        let named: Vec<_> = found.steps.concat().iter().map(|it| it.0).collect();
        assert_eq!(named, edges);
    }
}

/// Adds every way back from `state` to the start, one by one, to its sequence of half clusters.
fn enumerate_ways(
    (landscape, traffic): (&Landscape, &Traffic),
    state: usize,
    share: f64,
    mut groups: Vec<usize>,
    sums: &mut BTreeMap<Vec<usize>, f64>,
) {
    groups.insert(0, state / 5);
    groups.dedup();
    if state == 0 {
        *sums.entry(groups).or_default() += share;
        return;
    }
    for (&(i, j, _), &flux) in landscape.edges.iter().zip(&traffic.through_edges) {
        let (from, to) = if flux > 0.0 { (i, j) } else { (j, i) };
        let share = share * flux.abs() / traffic.through_states[state];
        if to == state && share > 1e-11 {
            enumerate_ways((landscape, traffic), from, share, groups.clone(), sums);
        }
    }
}

#[test]
fn pathways_match_the_enumeration_of_every_way() {
    let landscape = clustered(50, Topology::Tangled, Relief::Flat, 3);
    let traffic = landscape.traffic(0, at(300.0, 1.0)).unwrap();
    let total: f64 = traffic.populations[45..].iter().sum();
    let mut sums = BTreeMap::new();
    for state in 45..50 {
        let share = traffic.populations[state] / total;
        enumerate_ways((&landscape, &traffic), state, share, Vec::new(), &mut sums);
    }
    let mut expected: Vec<_> = sums.into_iter().collect();
    expected.sort_by(|a, b| b.1.total_cmp(&a.1));
    let groups: Vec<_> = (0..50).map(|state| state / 5).collect();
    let found = landscape.pathways(&traffic, &groups, 9, 4);
    assert_eq!(found.len(), 4);
    for (found, (groups, share)) in found.iter().zip(expected) {
        assert_eq!(found.groups, groups);
        assert!((found.share - share).abs() < 1e-5, "{groups:?}");
        for step in &found.steps {
            assert!((step.iter().map(|it| it.1).sum::<f64>() - 1.0).abs() < 1e-9);
        }
    }
}
