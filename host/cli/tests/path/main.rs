//! `afirhost path` through the real program. Expected energies (hartree) are tblite 0.8.0's GFN2, at
//! minima from ASE's BFGS and saddles from Sella 2.6, converged to 1e-4 eV/Å.

#[path = "../common/mod.rs"]
#[allow(dead_code, reason = "each test program uses a part of it")]
mod common;
mod input;
mod reference;
mod routes;

use common::*;
use serde_json::Value;

/// 0.05 kJ/mol.
const CLOSE: f64 = 2e-5;

const HCN: &str = "3\n\nH -1.06 0 0\nC 0 0 0\nN 1.14 0 0\n";
/// Along another axis, and far away.
const HNC: &str = "3\n\nH 5 7.16 1\nC 5 5 1\nN 5 6.16 1\n";
const HCN_SADDLE: f64 = -5.387_373_535;

fn with_ends(first: &str, last: &str) -> Folder {
    let folder = Folder::new();
    folder.write("a.xyz", first);
    folder.write("b.xyz", last);
    folder
}

/// A frame with a comment line.
fn marked(frame: &str, comment: &str) -> String {
    frame.replacen("\n\n", &format!("\n{comment}\n"), 1)
}

fn list<'a>(route: &'a Value, key: &str) -> &'a [Value] {
    route[key].as_array().unwrap()
}
