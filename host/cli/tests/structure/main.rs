//! `opt`, `ts`, `irc` and `freq` through the real program. Expected energies (hartree) are
//! tblite 0.8.0's GFN2-xTB, at minima from ASE 3.30's BFGS and saddles from Sella 2.6.

#[allow(dead_code)]
#[path = "../common/mod.rs"]
mod common;
mod freq;
mod reference;
mod stationary;

use common::*;
use serde_json::Value;

fn numbers(list: &Value) -> Vec<f64> {
    serde_json::from_value(list.clone()).unwrap()
}

/// The positions in Å of every frame in an XYZ file, with its comment line.
fn frames(folder: &Folder, name: &str) -> Vec<(String, Vec<f64>)> {
    let file = afirhost::input::TextFile::read(&folder.path(name)).unwrap();
    let frames = afirhost::input::xyz::frames(&file).unwrap();
    let in_angstrom = |x: &f64| x * afirhost_sdk::units::ANGSTROM_PER_BOHR;
    let read = frames.iter().map(|frame| {
        let comment = file.text.lines().nth(frame.comment_line - 1).unwrap();
        (
            comment.to_owned(),
            frame.positions.iter().map(in_angstrom).collect(),
        )
    });
    read.collect()
}
