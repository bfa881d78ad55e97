//! Bond perception, against RDKit's graphs and the bonds that textbooks draw.

mod common;

use std::collections::BTreeMap;

use afirhost_sdk::elements::symbol;
use common::*;
use proptest::prelude::*;
use serde::Deserialize;

#[derive(Deserialize)]
struct Drawn {
    #[serde(flatten)]
    geometry: Geometry,
    bonds: Vec<(usize, usize)>,
    classes: Vec<usize>,
}

/// The number of bonds between each two elements, such as `1 C-C, 6 C-H`.
fn census(geometry: &Geometry) -> String {
    let mut counts = BTreeMap::new();
    for (i, j) in geometry.bonds().pairs() {
        let mut symbols = [i, j].map(|atom| symbol(geometry.numbers[atom]));
        symbols.sort();
        *counts.entry(symbols.join("-")).or_insert(0) += 1;
    }
    Vec::from_iter(counts.iter().map(|(pair, count)| format!("{count} {pair}"))).join(", ")
}

#[test]
fn organic_bonds_and_atom_classes_agree_with_rdkit() {
    for Drawn {
        geometry,
        bonds,
        classes,
    } in load("isomers")
    {
        let perceived = geometry.bonds();
        assert_eq!(
            Vec::from_iter(perceived.pairs()),
            bonds,
            "{}",
            geometry.name
        );
        assert_same_partition(&perceived.atom_classes(&geometry.numbers), &classes);
    }
}

#[test]
fn gfn2_minima_have_their_textbook_bonds() {
    for (name, expected) in [
        ("dihydrogen", "1 H-H"),
        ("difluorine", "1 F-F"),
        ("water dimer", "4 H-O"),
        ("bifluoride", "2 F-H"),
        ("diborane", "8 B-H"),
        ("aluminium chloride dimer", "8 Al-Cl"),
        ("lithium fluoride dimer", "4 F-Li"),
        ("sodium formate", "1 C-H, 2 C-O, 2 Na-O"),
        ("rhodium carbonyl chloride dimer", "4 C-O, 4 C-Rh, 4 Cl-Rh"),
        ("bridging hydride", "10 C-Cr, 10 C-O, 2 Cr-H"),
        ("dihydrogen complex", "5 C-Cr, 5 C-O, 2 Cr-H, 1 H-H"),
        ("ferrocene", "10 C-C, 10 C-Fe, 10 C-H"),
        ("propellane", "7 C-C, 6 C-H"),
        ("bicyclopentane", "6 C-C, 8 C-H"),
        ("reactants", "1 C-C, 4 C-H, 1 Cl-Rh, 1 H-H, 9 H-P, 3 P-Rh"),
        (
            "end-on dihydrogen",
            "1 C-C, 4 C-H, 2 C-Rh, 1 Cl-Rh, 1 H-H, 9 H-P, 2 P-Rh",
        ),
        (
            "ethylene dihydride",
            "1 C-C, 4 C-H, 2 C-Rh, 1 Cl-Rh, 9 H-P, 2 H-Rh, 2 P-Rh",
        ),
        (
            "agostic ethyl hydride",
            "1 C-C, 5 C-H, 1 C-Rh, 1 Cl-Rh, 9 H-P, 1 H-Rh, 2 P-Rh",
        ),
        ("products", "1 C-C, 6 C-H, 1 Cl-Rh, 9 H-P, 3 P-Rh"),
    ] {
        assert_eq!(census(&named(name)), expected, "{name}");
    }
}

#[test]
fn a_stretched_dihydrogen_ligand_becomes_a_dihydride() {
    let complex =
        |length: f64| atoms(&[(45, [0.0, 0.0, 1.5])]) + ring(1, 2, length / 2.0, 0.0, 0.0);
    assert_eq!(census(&complex(1.05)), "1 H-H, 2 H-Rh");
    assert_eq!(census(&complex(1.4)), "2 H-Rh");
}

#[test]
fn dihydrogen_that_points_at_a_metal_is_bound_only_when_close() {
    let complex = |z: f64| atoms(&[(45, [0.0; 3]), (1, [0.0, 0.0, z]), (1, [0.0, 0.0, z + 0.8])]);
    assert_eq!(census(&complex(2.0)), "1 H-H");
    assert_eq!(census(&complex(1.7)), "1 H-H, 1 H-Rh");
}

#[test]
fn a_strong_hydrogen_bond_is_no_bond() {
    let pair = atoms(&[(8, [0.0; 3]), (1, [1.1, 0.0, 0.0]), (8, [2.42, 0.0, 0.0])]);
    assert_eq!(pair.bonds().molecules(), [vec![0, 1], vec![2]]);
}

#[test]
fn a_metallacyclobutane_has_no_bond_across_it() {
    // Ti–C is 2.10 Å around the ring and 2.42 Å across it; the angle at each Ti–CH2 is 82°.
    let cycle =
        atoms(&[(22, [0.0, 0.0, 1.62]), (6, [0.0, 0.0, -0.8])]) + ring(6, 2, 1.34, 0.0, 0.0);
    assert_eq!(census(&cycle), "2 C-C, 2 C-Ti");
}

#[test]
fn metal_clusters_have_edges_but_no_diagonals() {
    let octahedron =
        ring(45, 4, 1.95, 0.0, 0.0) + atoms(&[(45, [0.0, 0.0, 1.95]), (45, [0.0, 0.0, -1.95])]);
    assert_eq!(census(&octahedron), "12 Rh-Rh");
    let icosahedron = atoms(&[(79, [0.0; 3])]) + icosahedral(79, &[[0.0, 1.0, GOLDEN]], 1.45);
    assert_eq!(census(&icosahedron), "42 Au-Au");
}

#[test]
fn atom_classes_tell_ring_sizes_apart() {
    let rings = ring(16, 3, 1.2, 0.0, 0.0) + ring(16, 6, 2.05, 5.0, 0.0);
    assert_same_partition(
        &rings.bonds().atom_classes(&rings.numbers),
        &[3, 3, 3, 6, 6, 6, 6, 6, 6],
    );
}

proptest! {
    #![proptest_config(seeded(8))]

    #[test]
    fn bonds_and_classes_follow_their_atoms(disguise in disguise()) {
        for original in stored() {
            let disguised = disguise.apply(original, 0.01);
            let order = disguise.order(original.numbers.len());
            let (before, after) = (original.bonds(), disguised.bonds());
            prop_assert_eq!(before.pairs().count(), after.pairs().count());
            prop_assert!(after.pairs().all(|(i, j)| before.contains(order[i], order[j])));
            let classes = before.atom_classes(&original.numbers);
            let expected = Vec::from_iter(order.iter().map(|&atom| classes[atom]));
            prop_assert_eq!(after.atom_classes(&disguised.numbers), expected);
        }
    }
}
