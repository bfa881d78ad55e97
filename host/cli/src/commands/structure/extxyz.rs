//! Writes structures as extended XYZ that ASE reads, and opens the files for them.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use afirhost_network::System;
use afirhost_sdk::elements::symbol;
use afirhost_sdk::units::{ANGSTROM_PER_BOHR, EV_PER_HARTREE};
use afirhost_store::is_file_of_a_run;
use serde_json::{Value, json};

use crate::failure::{Failure, Place, Result};

/// Opens a new file for results. With `force` it may replace one, unless that belongs to a run.
pub fn create(path: &Path, force: bool) -> Result<File> {
    let place = Place::whole(path.display());
    if is_file_of_a_run(path) {
        let failure = Failure::new("the file belongs to a run").fix("choose another name");
        return Err(failure.at(place));
    }
    let file = if force {
        File::create(path)
    } else {
        File::create_new(path)
    };
    file.map_err(|error| match error.kind() {
        io::ErrorKind::AlreadyExists => Failure::new("the file exists")
            .fix("choose another name, or add --force")
            .at(place),
        _ => Failure::new(format!("cannot write it: {error}")).at(place),
    })
}

/// Writes one frame, in eV and Å, from atomic units. `labels` are further `key=value` pairs.
pub fn write(
    out: &mut impl Write,
    labels: &str,
    system: &System,
    energy: f64,
    positions: &[f64],
    gradient: Option<&[f64]>,
) -> io::Result<()> {
    let System {
        atomic_numbers,
        charge,
        multiplicity,
        ..
    } = system;
    let forces = gradient.map_or("", |_| ":forces:R:3");
    writeln!(out, "{}", atomic_numbers.len())?;
    writeln!(
        out,
        "Properties=species:S:1:pos:R:3{forces} {labels} energy={:.8} charge={charge} multiplicity={multiplicity} pbc=\"F F F\"",
        energy * EV_PER_HARTREE
    )?;
    for (atom, &number) in atomic_numbers.iter().enumerate() {
        write!(out, "{:<2}", symbol(number))?;
        let place = positions[3 * atom..][..3]
            .iter()
            .map(|x| x * ANGSTROM_PER_BOHR);
        let force = gradient
            .iter()
            .flat_map(|gradient| &gradient[3 * atom..][..3])
            .map(|slope| -slope * EV_PER_HARTREE / ANGSTROM_PER_BOHR);
        for value in place.chain(force) {
            write!(out, " {value:14.8}")?;
        }
        writeln!(out)?;
    }
    Ok(())
}

/// Adds a structure's keys to the JSON object `labels`.
pub fn structure_json(mut labels: Value, system: &System, energy: f64, positions: &[f64]) -> Value {
    labels["energy"] = json!(energy);
    labels["symbols"] = system.atomic_numbers.iter().map(|&it| symbol(it)).collect();
    labels["positions_angstrom"] = (positions.as_chunks::<3>().0.iter())
        .map(|atom| json!(atom.map(|x| x * ANGSTROM_PER_BOHR)))
        .collect();
    labels
}
