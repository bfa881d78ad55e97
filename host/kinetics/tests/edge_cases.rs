//! Bad input, limits, and the choice among equally high routes.

mod support;

use afirhost_kinetics::{Error, Landscape, Method};
use support::{GAS_CONSTANT, at, largest_difference};

const METHODS: [Method; 2] = [Method::Exact, Method::Rcmc];
const LONGEST_TIME: f64 = 3e97;

fn landscape(energies: &[f64], edges: &[(usize, usize, f64)]) -> Landscape {
    Landscape {
        free_energies_kj_mol: energies.to_vec(),
        edges: edges.to_vec(),
    }
}

fn pair() -> Landscape {
    landscape(&[0.0, -5.0], &[(0, 1, 80.0)])
}

#[test]
fn bad_input_is_named() {
    let room = at(300.0, 1.0);
    let cases = [
        (pair(), 2, room, "start state 2 does not exist"),
        (
            Landscape::default(),
            0,
            room,
            "start state 0 does not exist",
        ),
        (
            landscape(&[0.0], &[(0, 4, 1.0)]),
            0,
            room,
            "edge 0 ends on state 4",
        ),
        (
            landscape(&[0.0, f64::NAN], &[]),
            0,
            room,
            "free energy of state 1 is NaN",
        ),
        (
            landscape(&[0.0, 0.0], &[(0, 1, f64::INFINITY)]),
            0,
            room,
            "top of edge 0 is inf",
        ),
        (pair(), 0, at(0.0, 1.0), "temperature is 0 K"),
        (pair(), 0, at(f64::NAN, 1.0), "temperature is NaN K"),
        (pair(), 0, at(300.0, 1e98), "can be at most 3e97 s"),
        (pair(), 0, at(300.0, -1.0), "time is -1 s"),
        (pair(), 0, at(300.0, f64::INFINITY), "time is inf s"),
    ];
    for (landscape, start, conditions, message) in cases {
        let error = landscape
            .traffic(start, conditions)
            .unwrap_err()
            .to_string();
        assert!(error.contains(message), "{error}");
        for method in METHODS {
            assert_eq!(
                landscape
                    .populations(start, conditions, method)
                    .unwrap_err()
                    .to_string(),
                error
            );
        }
    }
    for initial in [&[1.0][..], &[0.0, 0.0], &[2.0, -1.0], &[1.0, f64::NAN]] {
        assert_eq!(
            pair().populations_from(initial, room, Method::Exact),
            Err(Error::InitialPopulations { states: 2 })
        );
    }
}

#[test]
fn bad_input_has_no_routes() {
    assert_eq!(pair().lowest_routes(2).highest_top(0), None);
    assert_eq!(pair().lowest_routes(0).edges_to(2), None);
    assert_eq!(
        landscape(&[0.0], &[(0, 4, 1.0)])
            .lowest_routes(0)
            .edges_to(0),
        None
    );
}

#[test]
fn nothing_moves_in_no_time() {
    for time in [0.0, 5e-324] {
        for method in METHODS {
            let populations = pair().populations(1, at(300.0, time), method).unwrap();
            assert_eq!(populations, [0.0, 1.0]);
        }
        let traffic = pair().traffic(1, at(300.0, time)).unwrap();
        assert_eq!(
            (traffic.through_states, traffic.through_edges),
            (vec![0.0, 1.0], vec![0.0])
        );
    }
}

#[test]
fn the_longest_time_gives_equilibrium_from_any_start() {
    let ratio = (5.0 / (GAS_CONSTANT * 300.0)).exp();
    let expected = [4.0 / (1.0 + ratio), 4.0 * ratio / (1.0 + ratio)];
    for method in METHODS {
        let found = pair()
            .populations_from(&[3.0, 1.0], at(300.0, LONGEST_TIME), method)
            .unwrap();
        assert!(
            largest_difference(&found, &expected) < 1e-7,
            "{method:?}: {found:?}"
        );
    }
}

#[test]
fn the_faster_exit_wins_at_the_longest_time() {
    let fork = landscape(&[0.0, -9000.0, -9000.0], &[(0, 1, 10.0), (0, 2, 90.0)]);
    for method in METHODS {
        let found = fork
            .populations(0, at(300.0, LONGEST_TIME), method)
            .unwrap();
        assert!(
            largest_difference(&found, &[0.0, 1.0, 0.0]) < 1e-7,
            "{method:?}: {found:?}"
        );
    }
}

#[test]
fn a_route_avoids_a_high_later_top() {
    let edges = [(0, 1, 900.0), (1, 3, 90.0), (1, 2, 30.0), (3, 2, 40.0)];
    let routes = landscape(&[0.0; 4], &edges).lowest_routes(0);
    assert_eq!(routes.highest_top(3), Some(900.0));
    assert_eq!(routes.edges_to(3), Some(vec![0, 2, 3]));
    assert_eq!(routes.edges_to(0), Some(vec![]));
}

#[test]
fn a_route_takes_no_detour_for_a_small_gain() {
    let edges = [(0, 1, 100.0), (1, 2, 30.0), (2, 3, 30.0), (1, 3, 32.0)];
    let routes = landscape(&[0.0; 4], &edges).lowest_routes(0);
    assert_eq!(routes.edges_to(3), Some(vec![0, 3]));
}
