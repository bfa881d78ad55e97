//! What the network stores once, and how missing Hessians are made up for.

use afirhost_molecule::Vibrations;
use afirhost_network::{
    Corrections, Edge, Evidence, Modes, Network, Recomputed, Site, System, Top,
};
use afirhost_sdk::units::{angstrom, kj_mol};

/// H2O2 with the given H–O–O–H dihedral angle, in degrees.
fn peroxide(dihedral: f64) -> Vec<f64> {
    let (sin, cos) = dihedral.to_radians().sin_cos();
    let atoms = [
        [0.0, 0.0, 0.72],
        [0.0, 0.0, -0.72],
        [0.95, 0.0, 0.9],
        [0.95 * cos, 0.95 * sin, -0.9],
    ];
    atoms.as_flattened().iter().map(|&x| angstrom(x)).collect()
}

/// Two conformers 10 kJ/mol apart.
fn two_conformers() -> Network {
    let mut network = Network::new(System {
        atomic_numbers: vec![8, 8, 1, 1],
        charge: 0,
        multiplicity: 1,
        frozen_atoms: Vec::new(),
    });
    assert_eq!(network.find_or_add_eq(0.0, &peroxide(115.0), 0), 0);
    assert_eq!(network.find_or_add_eq(kj_mol(10.0), &peroxide(10.0), 1), 1);
    network
}

fn edge(from: usize, to: usize, top_kj_mol: Option<f64>, job: usize) -> Edge {
    let top = top_kj_mol.map(|top| Top {
        energy: kj_mol(top),
        positions: peroxide(50.0),
        tangent: vec![1.0; 12],
    });
    Edge {
        from,
        to,
        top,
        evidence: Evidence::PathTop,
        converged: true,
        job,
    }
}

#[test]
fn a_mirrored_and_renumbered_minimum_is_stored_once() {
    let mut network = two_conformers();
    let mut twin = peroxide(-115.0);
    twin[6..].rotate_left(3);
    assert_eq!(network.find_or_add_eq(kj_mol(0.01), &twin, 2), 0);
    assert_eq!((network.eqs().len(), network.species().len()), (2, 1));
}

#[test]
fn only_the_lowest_path_between_two_eqs_counts() {
    let mut network = two_conformers();
    assert_eq!(network.offer_edge(edge(0, 0, Some(5.0), 1)), None);
    assert_eq!(network.offer_edge(edge(0, 1, Some(40.0), 1)), Some(0));
    assert_eq!(network.offer_edge(edge(1, 0, Some(45.0), 2)), None);
    assert_eq!(network.offer_edge(edge(1, 0, Some(30.0), 3)), Some(0));
    assert_eq!(network.edges(), [edge(1, 0, Some(30.0), 3)]);
    assert_eq!(network.offer_edge(edge(0, 1, None, 4)), Some(0));
    assert_eq!(network.highest_point(&network.edges()[0]).0, kj_mol(10.0));
}

#[test]
fn one_hessian_does_not_put_energies_and_free_energies_on_one_scale() {
    let mut network = two_conformers();
    network.offer_edge(edge(0, 1, Some(30.0), 1));
    let mut corrections = Corrections::default();
    // A zero-point energy of 66 kJ/mol, which the other structures must be credited with too.
    let wavenumbers = vec![370.0, 880.0, 1270.0, 1400.0, 3600.0, 3610.0];
    let modes = Modes {
        vibrations: Vibrations { wavenumbers },
        reaction_wavenumber: None,
    };
    corrections.add_hessian(&network, Site::Eq(0), modes);
    let landscape = corrections.landscape(&network, 300.0);
    assert!((landscape.free_energies_kj_mol[1] - 10.0).abs() < 1e-9);
    assert!((landscape.edges[0].2 - 30.0).abs() < 1e-9);
}

#[test]
fn distinct_saddles_add_and_stand_for_the_path_tops_above_them() {
    let saddle = |top, job| Edge {
        evidence: Evidence::Saddle,
        ..edge(0, 1, Some(top), job)
    };
    let mut network = two_conformers();
    network.offer_edge(edge(0, 1, Some(30.5), 1));
    assert_eq!(network.offer_edge(saddle(45.0, 2)), Some(1));
    assert_eq!(network.offer_edge(saddle(30.0, 3)), Some(0));
    assert_eq!(network.offer_edge(saddle(30.5, 4)), None);
    assert_eq!(network.offer_edge(edge(1, 0, Some(29.7), 5)), None);
    assert_eq!(network.edges(), [saddle(30.0, 3), saddle(45.0, 2)]);

    network.remove_edge(&saddle(30.0, 3));
    assert_eq!(network.edges(), [saddle(45.0, 2)]);
    assert!(network.eqs().iter().all(|eq| eq.edges == [0]));
}

#[test]
fn a_second_level_on_another_scale_changes_only_what_it_has_computed() {
    let mut network = two_conformers();
    network.offer_edge(edge(0, 1, Some(30.0), 1));
    let mut corrections = Corrections::default();
    for (site, kj_mol_above_start) in [(Site::Eq(0), 0.0), (Site::Top(0), 42.0)] {
        let recomputed = Recomputed {
            energy: -151.0 + kj_mol(kj_mol_above_start),
            positions: None,
        };
        corrections.recomputed.insert(network.key(site), recomputed);
    }
    let landscape = corrections.landscape(&network, 300.0);
    assert!((landscape.free_energies_kj_mol[1] - 10.0).abs() < 1e-6);
    assert!((landscape.edges[0].2 - 42.0).abs() < 1e-6);
    assert!(corrections.is_estimated(&network, Site::Eq(1)));
}

#[test]
fn a_saddle_reached_from_another_conformer_is_not_counted_twice() {
    let saddle = |from, to| Edge {
        evidence: Evidence::Saddle,
        ..edge(from, to, Some(30.0), 1)
    };
    let mut network = two_conformers();
    assert_eq!(network.find_or_add_eq(kj_mol(2.0), &peroxide(180.0), 2), 2);
    network.offer_edge(saddle(0, 1));
    for edge in network.without_known_saddle(saddle(1, 2)) {
        network.offer_edge(edge);
    }
    let wiring = network
        .edges()
        .iter()
        .map(|edge| (edge.from, edge.to, edge.evidence));
    assert!(wiring.eq([(0, 1, Evidence::Saddle), (2, 0, Evidence::PathTop)]));
}
