//! `afirhost eval`: the energy and gradient of each frame.

use std::path::PathBuf;

use afirhost_network::System;
use afirhost_sdk::{ErrorKind, Evaluation, Precision, elements};
use serde_json::json;

use super::structure::frames::{self, Structure};
use crate::args::Common;
use crate::config::Settings;
use crate::failure::{Failure, Result};
use crate::output;

#[derive(clap::Args)]
pub struct Args {
    /// An XYZ or extended XYZ file; each frame restarts from the one before
    file: PathBuf,
}

pub fn run(args: &Args, common: &Common) -> Result<()> {
    let settings = Settings::read(common)?;
    let calculator = settings.calculator()?;
    let frames = frames::read(&args.file, &settings, &calculator)?;

    let mut potential = calculator
        .instance(common.threads())
        .map_err(Failure::new)?;
    let mut failed = 0;
    for (
        number,
        Structure {
            system,
            positions,
            place,
        },
    ) in (1..).zip(&frames)
    {
        match potential.evaluate(&system.request(positions, Precision::Normal)) {
            Ok(evaluation) if common.json => output::line(json!({
                "energy": evaluation.energy,
                "gradient": evaluation.gradient.as_chunks::<3>().0,
                "charges": evaluation.charges,
                "dipole": evaluation.dipole,
            }))?,
            Ok(evaluation) => output::line(table(number, system, &evaluation))?,
            Err(error) => {
                let failure = Failure::new(format!("frame {number}: {error}"));
                let failure = failure.at(place.clone());
                if error.kind == ErrorKind::StopRun {
                    return Err(failure);
                }
                output::note(failure);
                if common.json {
                    output::line(json!({ "error": error.message }))?;
                }
                failed += 1;
                potential.reset();
            }
        }
    }
    match failed {
        0 => Ok(()),
        _ => Err(Failure::new(format!(
            "{failed} of {} frames failed",
            frames.len()
        ))),
    }
}

fn table(number: usize, system: &System, evaluation: &Evaluation) -> String {
    let mut text = format!("Frame {number}: energy {:.10} hartree\n", evaluation.energy);
    if let Some([x, y, z]) = evaluation.dipole {
        text += &format!("Dipole {x:.6} {y:.6} {z:.6} e·bohr\n");
    }
    text += &format!("{:<8}{:>39}", " Atom", "Gradient (hartree/bohr)");
    if evaluation.charges.is_some() {
        text += "    Charge";
    }
    for (atom, [x, y, z]) in evaluation.gradient.as_chunks().0.iter().enumerate() {
        let symbol = elements::symbol(system.atomic_numbers[atom]);
        text += &format!("\n{:>5} {symbol:<2}{x:>13.8}{y:>13.8}{z:>13.8}", atom + 1);
        if let Some(charges) = &evaluation.charges {
            text += &format!("{:>10.4}", charges[atom]);
        }
    }
    text
}
