//! `afirhost check`: tries a config without searching.

use std::time::Instant;

use serde_json::json;

use crate::args::Common;
use crate::config::Config;
use crate::failure::{Failure, Result};
use crate::output;

/// What the estimate takes a path to need, with its relaxation and Hessians.
const GRADIENTS_PER_PATH: usize = 300;

pub fn run(common: &Common) -> Result<()> {
    let Config {
        system,
        target_atoms,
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

    let workers = common.threads().min(search.window);
    let path_seconds = gradient_seconds * GRADIENTS_PER_PATH as f64;
    let search_seconds = path_seconds * search.max_paths as f64 / workers as f64;
    let atoms = system.atomic_numbers.len();
    if common.json {
        let target_atoms: Vec<usize> = target_atoms.iter().map(|atom| atom + 1).collect();
        return output::line(json!({
            "atoms": atoms,
            "target_atoms": target_atoms,
            "charge": system.charge,
            "multiplicity": system.multiplicity,
            "method": calculator.method(),
            "fingerprint": calculator.fingerprint(),
            "energy": evaluation.energy,
            "gradient_seconds": gradient_seconds,
            "estimated_seconds": search_seconds,
        }));
    }
    output::line(format!(
        "System      {atoms} atoms, {} of them targets; charge {}, multiplicity {}\n\
         Calculator  {}\n\
         Energy      {:.8} hartree\n\
         Gradient    {} on one core, without a restart\n\
         Estimate    {} for {} paths on {workers} cores, at {GRADIENTS_PER_PATH} such gradients a path",
        target_atoms.len(),
        system.charge,
        system.multiplicity,
        calculator.method(),
        evaluation.energy,
        output::duration(gradient_seconds),
        output::duration(search_seconds),
        search.max_paths,
    ))
}
