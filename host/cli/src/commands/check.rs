//! `afirhost check`: tries a config without searching.

use std::time::{Duration, Instant};

use afirhost_sdk::Potential;
use serde_json::json;

use crate::args::Common;
use crate::config::Config;
use crate::failure::{Failure, Result};
use crate::output;
use crate::system::System;

/// What the estimate takes a path to need, with its relaxation and its share of the Hessians.
const GRADIENTS_PER_PATH: usize = 70;
/// How many restarted gradients are timed, unless they take longer than `TIMING_BUDGET`.
const RESTARTS_TIMED: usize = 8;
const TIMING_BUDGET: Duration = Duration::from_secs(2);
/// The largest change of a coordinate between them, in bohr: about one step of a path.
const STEP: f64 = 0.05;

/// The mean time of a gradient that follows one at a nearby geometry, as nearly all in a search do.
fn time_restarts(potential: &mut dyn Potential, system: &System) -> Result<f64> {
    let mut moved = system.clone();
    let (start, mut calls) = (Instant::now(), 0);
    while calls < RESTARTS_TIMED && start.elapsed() < TIMING_BUDGET {
        calls += 1;
        for (coordinate, position) in moved.positions.iter_mut().enumerate() {
            *position += STEP * (((coordinate + 1).pow(2) * calls) as f64).sin();
        }
        potential.evaluate(&moved.request()).map_err(|error| {
            Failure::new(format!(
                "the calculator fails close to the input geometry: {error}"
            ))
        })?;
    }
    Ok(start.elapsed().as_secs_f64() / calls as f64)
}

pub fn run(common: &Common) -> Result<()> {
    let Config {
        system,
        frozen_atoms,
        target_atoms,
        atoms_by_file,
        orientations,
        forces,
        calculator,
        search,
        ..
    } = Config::load(common)?;
    let mut potential = calculator.instance(1).map_err(Failure::new)?;
    let start = Instant::now();
    let evaluation = potential
        .evaluate(&system.request())
        .map_err(Failure::new)?;
    let gradient_seconds = start.elapsed().as_secs_f64();
    let restarted_seconds = time_restarts(&mut *potential, &system)?;

    let workers = common.threads().min(search.window);
    let path_seconds = restarted_seconds * GRADIENTS_PER_PATH as f64;
    let openings = match forces.len() {
        0 => orientations - 1,
        forces => forces.saturating_mul(orientations),
    };
    let paths = if search.automatic {
        search.max_paths
    } else {
        openings.min(search.max_paths)
    };
    let search_seconds = path_seconds * paths as f64 / workers as f64;
    let atoms = system.atomic_numbers.len();
    if common.json {
        let from_1 = |atoms: &[usize]| atoms.iter().map(|atom| atom + 1).collect::<Vec<_>>();
        return output::line(json!({
            "atoms": atoms,
            "target_atoms": from_1(&target_atoms),
            "frozen_atoms": from_1(&frozen_atoms),
            "atoms_by_file": atoms_by_file.iter().map(|it| from_1(it)).collect::<Vec<_>>(),
            "orientations": orientations,
            "forces": forces.len(),
            "charge": system.charge,
            "multiplicity": system.multiplicity,
            "method": calculator.method(),
            "fingerprint": calculator.fingerprint(),
            "energy": evaluation.energy,
            "gradient_seconds": gradient_seconds,
            "restarted_gradient_seconds": restarted_seconds,
            "estimated_seconds": search_seconds,
        }));
    }
    let frozen = match frozen_atoms.len() {
        0 => String::new(),
        count => format!(" and {count} frozen"),
    };
    let mut start = String::new();
    if atoms_by_file.len() > 1 {
        let range = |atoms: &Vec<usize>| match atoms.as_slice() {
            [first, .., last] => format!("{}-{}", first + 1, last + 1),
            _ => (atoms[0] + 1).to_string(),
        };
        let ranges: Vec<_> = atoms_by_file.iter().map(range).collect();
        start += &format!("Files       atoms {}\n", ranges.join(", "));
    }
    if openings > 0 {
        let forces = output::counted(forces.len(), "named force");
        start += &format!(
            "Start       {}, {forces}\n",
            output::counted(orientations, "orientation")
        );
    }
    output::line(format!(
        "System      {atoms} atoms, {} of them targets{frozen}; charge {}, multiplicity {}\n\
         {start}\
         Calculator  {}\n\
         Energy      {:.8} hartree\n\
         Gradient    {} on one core, and {} restarted from a nearby geometry\n\
         Estimate    {} for {paths} paths on {}, at {GRADIENTS_PER_PATH} restarted gradients a path",
        target_atoms.len(),
        system.charge,
        system.multiplicity,
        calculator.method(),
        evaluation.energy,
        output::duration(gradient_seconds),
        output::duration(restarted_seconds),
        output::duration(search_seconds),
        output::counted(workers, "core"),
    ))
}
