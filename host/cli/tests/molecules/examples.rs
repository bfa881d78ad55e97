//! The shipped examples give their textbook products.

use crate::*;

fn assert_turns_into(example: &str, reactants: &str, product: &str) {
    let summary = Folder::with_example(example).search(&format!("--config {example}.toml"), "run");
    let structures = structures(&summary);
    assert_eq!(structures[0], reactants);
    let product = structures
        .iter()
        .position(|it| *it == product)
        .expect("the product is found");
    assert!(
        summary["species"][product]["yields"][0].as_f64().unwrap() > 0.9,
        "{summary}"
    );
}

#[test]
fn butadiene_and_ethylene_give_cyclohexene() {
    assert_turns_into("diels_alder", "C=CC=C.C=C", "C1CCC=CC1");
}

#[test]
fn chloride_displaces_bromide() {
    assert_turns_into("sn2", "CBr.[Cl]", "CCl.[Br]");
}
