//! Species strings, against InChI keys and the isomer counts of coordination chemistry.

mod common;

use std::collections::BTreeSet;

use afirhost_molecule::hill_formula;
use common::*;
use proptest::prelude::*;
use serde::Deserialize;

#[derive(Deserialize)]
struct Keyed {
    #[serde(flatten)]
    geometry: Geometry,
    structure: String,
    stereoisomer: String,
}

#[test]
fn strings_are_equal_exactly_when_inchi_keys_are() {
    let records: Vec<Keyed> = load("isomers");
    let (structures, stereoisomers): (Vec<_>, Vec<_>) = records
        .iter()
        .map(|record| record.geometry.species())
        .map(|name| (name.structure, name.stereoisomer))
        .unzip();
    assert_same_partition(
        &structures,
        &Vec::from_iter(records.iter().map(|r| &r.structure)),
    );
    assert_same_partition(
        &stereoisomers,
        &Vec::from_iter(records.iter().map(|r| &r.stereoisomer)),
    );
}

#[test]
fn formulas_put_carbon_and_hydrogen_first() {
    assert_eq!(hill_formula(&[17, 1]), "HCl");
    assert_eq!(hill_formula(&[35, 1, 6, 1, 1, 5]), "CH3BBr");
    assert_eq!(
        named("reactants").species().molecules,
        ["C2H4", "H2", "H9ClP3Rh"]
    );
}

/// A regression snapshot of the spelling, on which stored runs rely. RDKit parses each string.
#[test]
fn spelling_is_stable() {
    for (name, expected) in [
        ("C2H6", "CC"),
        ("H2", "[H][H]"),
        ("HCN", "C#N"),
        ("CH3", "[CH3]"),
        ("C=CCCC=O", "C=CCCC=O"),
        ("C/C=C/C", "C/C=C/C"),
        ("C/C=C\\C", "C/C=C\\C"),
        ("diborane", "[BH2-]1[H+][BH2-][H+]1"),
        (
            "dihydrogen complex",
            "O=C=[Cr]1(=C=O)(=C=O)(=C=O)(=C=O)<-[H][H]->1 trans(C2,Cr3,H12+H13) trans(C4,Cr3,C10) trans(C6,Cr3,C8)",
        ),
        (
            "products",
            "Cl[Rh]([PH3])([PH3])[PH3].CC trans(Cl1,Rh2,P5) trans(P3,Rh2,P4)",
        ),
    ] {
        assert_eq!(named(name).species().stereoisomer, expected);
    }
}

#[test]
fn lone_pairs_become_bonds_where_valences_need_them() {
    let chain = |numbers: &[u8]| -> Geometry {
        numbers
            .iter()
            .enumerate()
            .map(|(k, &z)| (z, Vector::x() * 1.15 * k as f64))
            .collect()
    };
    assert_eq!(chain(&[6, 8]).species().structure, "[C-]#[O+]");
    assert_eq!(chain(&[6, 7, 1]).species().structure, "[C-]#[NH+]");
    assert_eq!(chain(&[8, 8, 8]).species().structure, "[O-][O+]=O");
    assert_eq!(chain(&[8, 16, 8]).species().structure, "O=S=O");
}

#[test]
fn false_stereocentres_are_not_marked() {
    for name in [
        "CC(C)C(O)C(C)C",
        "OC(C1CC1)C1CC1",
        "CC=C(C)C",
        "CC(C)=NO",
        "CNC(C)=O",
        "ferrocene",
    ] {
        let species = named(name).species();
        assert_eq!(species.stereoisomer, species.structure);
    }
}

#[test]
fn conformers_of_a_complex_share_a_name_and_its_isomers_do_not() {
    for conformer in ["products, other conformer", "products, strongly bent"] {
        assert_eq!(named(conformer).species(), named("products").species());
    }
    let [cis, trans] = ["dihydride, phosphines cis", "dihydride, phosphines trans"]
        .map(|name| named(name).species());
    assert_eq!(cis.structure, trans.structure);
    assert_ne!(cis.stereoisomer, trans.stereoisomer);
}

/// How many names result from putting `ligands` on the corners of `shape` in every order.
/// Hydrogen stands for a side-on H2.
fn count_isomers(shape: &Geometry, ligands: &[u8], beside: &Geometry) -> usize {
    let mut orders = BTreeSet::from([ligands.to_vec()]);
    for k in 1..ligands.len() {
        for order in orders.clone() {
            orders.extend((0..k).map(|earlier| {
                let mut swapped = order.clone();
                swapped.swap(earlier, k);
                swapped
            }));
        }
    }
    let name = |order: Vec<u8>| {
        let mut complex = atoms(&[(78, [0.0; 3])]) + beside.shifted([15.0, 0.0, 0.0]);
        for (number, (_, corner)) in order.into_iter().zip(shape.atoms()) {
            let (arm, across) = (
                corner.normalize(),
                corner.cross(&Vector::new(1.0, 2.0, 3.0)).normalize(),
            );
            let points = match number {
                1 => vec![arm * 1.7 + across * 0.43, arm * 1.7 - across * 0.43],
                _ => vec![arm * 2.2],
            };
            complex = complex + points.into_iter().map(|point| (number, point)).collect();
        }
        complex.species().stereoisomer
    };
    BTreeSet::from_iter(orders.into_iter().map(name)).len()
}

/// The counts follow from the rotation groups: n unlike ligands give n!/|G| stereoisomers. Mirror
/// images share a name, unless a chiral molecule beside the complex makes them diastereomers.
#[test]
fn coordination_isomers_number_as_in_the_textbooks() {
    let [up, down] = [1.0, -1.0].map(|z| atoms(&[(0, [0.0, 0.0, z])]));
    let square = ring(0, 4, 1.0, 0.0, 0.0);
    let tetrahedron = ring(0, 3, 1.0, -0.354, 0.0) + up.clone();
    let pyramid = square.clone() + up.clone();
    let bipyramid = ring(0, 3, 1.0, 0.0, 0.0) + up + down.clone();
    let octahedron = pyramid.clone() + down;
    let chiral = stored()
        .iter()
        .find(|g| g.name.contains("N(C)") && g.name.contains('@'))
        .unwrap();
    for (shape, ligands, alone, beside_chiral) in [
        (&square, &[17, 17, 35, 35][..], 2, 2),
        (&square, &[9, 17, 35, 16], 3, 3),
        (&tetrahedron, &[17, 17, 35, 16], 1, 1),
        (&tetrahedron, &[9, 17, 35, 16], 1, 2),
        (&bipyramid, &[9, 17, 35, 16, 8], 10, 20),
        (&pyramid, &[9, 17, 35, 16, 8], 15, 30),
        (&pyramid, &[9, 17, 35, 16, 1], 15, 30),
        (&bipyramid, &[9, 17, 35, 1, 1], 7, 10),
        (&octahedron, &[17, 17, 17, 35, 35, 35], 2, 2),
        (&octahedron, &[9, 9, 17, 17, 35, 35], 5, 6),
        (&octahedron, &[9, 17, 35, 16, 8, 7], 15, 30),
    ] {
        assert_eq!(
            count_isomers(shape, ligands, &Geometry::default()),
            alone,
            "{ligands:?}"
        );
        assert_eq!(
            count_isomers(shape, ligands, chiral),
            beside_chiral,
            "{ligands:?}"
        );
    }
}

/// FHC=(C=)ₙCHF along z, with the second end turned by `turn` half-turns.
fn difluorocumulene(carbons: usize, turn: f64) -> Geometry {
    let length = 1.3 * (carbons - 1) as f64;
    let chain: Geometry = (0..carbons)
        .map(|k| (6, Vector::z() * 1.3 * k as f64))
        .collect();
    let mut ends = ring(1, 2, 1.0, -0.6, 0.0) + ring(1, 2, 1.0, length + 0.6, turn);
    ends.numbers = vec![9, 1, 9, 1];
    chain + ends
}

#[test]
fn cumulenes_are_cis_and_trans_or_mirror_images() {
    let name = |geometry: Geometry| geometry.species().stereoisomer;
    assert_ne!(
        name(difluorocumulene(4, 0.0)),
        name(difluorocumulene(4, 1.0))
    );
    let [right, left] = [0.5, -0.5].map(|turn| difluorocumulene(3, turn));
    assert_eq!(name(right.clone()), name(left.clone()));
    let with_right = |other: &Geometry| name(other.shifted([8.0, 0.0, 0.0]) + right.clone());
    assert_ne!(with_right(&right), with_right(&left));
}

fn cages() -> [Geometry; 3] {
    let dodecahedron = [[1.0, 1.0, 1.0], [0.0, GOLDEN, 1.0 / GOLDEN]];
    let dodecahedrane = icosahedral(6, &dodecahedron, 1.25) + icosahedral(1, &dodecahedron, 1.88);
    let gold = icosahedral(79, &[[0.0; 3], [0.0, 1.0, GOLDEN]], 1.45);
    [buckminsterfullerene(), dodecahedrane, gold]
}

proptest! {
    #![proptest_config(seeded(8))]

    #[test]
    fn names_ignore_order_orientation_reflection_and_noise(disguise in disguise()) {
        for geometry in stored().iter().chain(&cages()) {
            prop_assert_eq!(disguise.apply(geometry, 0.01).species(), geometry.species());
        }
    }
}
