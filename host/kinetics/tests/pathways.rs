//! Which ways the net flux takes.

mod support;

use afirhost_kinetics::Landscape;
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
