//! Reads the frames of a file, runs one task on each, and reports the results.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use afirhost_network::System;
use afirhost_optimize::Point;
use afirhost_runtime::Calculator;
use afirhost_sdk::ErrorKind;
use afirhost_search::Metered;
use serde_json::{Value, json};

use super::extxyz;
use crate::args::Common;
use crate::config::Settings;
use crate::failure::{Failure, Place, Result};
use crate::input::{TextFile, xyz};
use crate::output;
use crate::system::{self, Electrons};

/// The flag that holds atoms in place.
#[derive(clap::Args)]
pub struct Freeze {
    /// Atoms that must not move, as in 1,4-6,Rh [default: the config's system.frozen_atoms]
    #[arg(long, value_name = "ATOMS", value_delimiter = ',')]
    freeze: Vec<String>,
}

impl Freeze {
    /// The settings of the config and the flags, this one among them.
    pub fn settings(&self, common: &Common) -> Result<Settings> {
        let mut common = common.clone();
        if !self.freeze.is_empty() {
            let list = toml::Value::from(self.freeze.clone());
            common
                .set
                .push(("system.frozen_atoms".into(), list.to_string()));
        }
        Settings::read(&common)
    }
}

/// One frame of a file, checked against the calculator.
pub struct Structure {
    pub system: System,
    /// In bohr.
    pub positions: Vec<f64>,
    /// The frame's first line.
    pub place: Place,
}

/// Every frame of a file. A flag's charge or multiplicity overrides a frame's. The config describes
/// another geometry, so it only fills gaps.
pub fn read(path: &Path, settings: &Settings, calculator: &Calculator) -> Result<Vec<Structure>> {
    let file = TextFile::read(path)?;
    let structure = |frame: xyz::Frame| {
        let Electrons {
            charge,
            multiplicity,
        } = settings.electrons.clone();
        let electrons = Electrons {
            charge: charge.filter(|it| it.is_from_flag() || frame.charge.is_none()),
            multiplicity: multiplicity
                .filter(|it| it.is_from_flag() || frame.multiplicity.is_none()),
        };
        let checked = system::System::new(&file, &frame, &electrons, calculator)?;
        Ok(Structure {
            system: System {
                frozen_atoms: settings.frozen_atoms(&checked.atomic_numbers)?,
                atomic_numbers: checked.atomic_numbers,
                charge: checked.charge,
                multiplicity: checked.multiplicity,
            },
            positions: checked.positions,
            place: file.line(frame.comment_line - 1),
        })
    };
    xyz::frames(&file)?.into_iter().map(structure).collect()
}

#[derive(clap::Args)]
pub(super) struct Input {
    /// An XYZ or extended XYZ file
    file: PathBuf,
    #[command(flatten)]
    freeze: Freeze,
    /// Write the structures (for freq, the animated modes) to this file as extended XYZ
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Overwrite that file if it exists
    #[arg(long, requires = "out")]
    force: bool,
}

impl Input {
    pub(super) fn writes_structures(&self) -> bool {
        self.out.is_some()
    }

    fn create_output(&self) -> Result<Option<BufWriter<File>>> {
        let Some(path) = &self.out else {
            return Ok(None);
        };
        if path
            .canonicalize()
            .is_ok_and(|it| self.file.canonicalize().is_ok_and(|input| it == input))
        {
            return Err(Failure::new("it is the input, which a failure would lose")
                .fix("choose another name")
                .at(Place::whole(path.display())));
        }
        Ok(Some(BufWriter::new(extxyz::create(path, self.force)?)))
    }
}

/// What a task made of one frame.
pub(super) struct Outcome {
    pub point: Point,
    /// Why the result is not what was asked for, if it is not.
    pub shortfall: Option<Failure>,
    pub warning: Option<String>,
    /// The task's own JSON keys, and its own lines of text.
    pub details: Value,
    pub text: String,
    /// For `--out`, with their labels. An empty gradient is not written.
    pub structures: Vec<(String, Point)>,
}

impl Outcome {
    fn print(self, number: usize, surface: &Metered, as_json: bool) -> Result<()> {
        let Self {
            point,
            mut details,
            text,
            ..
        } = self;
        let converged = self.shortfall.is_none();
        if as_json {
            details["converged"] = json!(converged);
            details["gradients"] = json!(surface.cost.gradients);
            let system = surface.system;
            return output::line(extxyz::structure_json(
                details,
                system,
                point.energy,
                &point.positions,
            ));
        }
        output::line(format!(
            "Frame {number}: energy {:.10} hartree, {}{}{text}",
            point.energy,
            if converged {
                ""
            } else {
                "not converged after "
            },
            output::counted(surface.cost.gradients, "gradient"),
        ))
    }

    fn write(&self, out: &mut impl Write, number: usize, system: &System) -> std::io::Result<()> {
        for (labels, point) in &self.structures {
            let converged = if self.shortfall.is_none() { "T" } else { "F" };
            let labels = format!("frame={number} {labels} converged={converged}");
            let gradient = Some(&point.gradient[..]).filter(|it| !it.is_empty());
            extxyz::write(
                out,
                &labels,
                system,
                point.energy,
                &point.positions,
                gradient,
            )?;
        }
        out.flush()
    }
}

/// Runs `task` from the positions of each frame. One frame's failure does not stop the others.
pub(super) fn run(
    input: &Input,
    common: &Common,
    task: impl Fn(&mut Metered, Vec<f64>) -> afirhost_sdk::Result<Outcome>,
) -> Result<()> {
    let settings = input.freeze.settings(common)?;
    let calculator = settings.calculator()?;
    let structures = read(&input.file, &settings, &calculator)?;
    let mut potential = calculator
        .instance(common.threads())
        .map_err(Failure::new)?;
    let mut out = input.create_output()?;
    let (count, mut failed) = (structures.len(), 0);
    for (
        number,
        Structure {
            system,
            positions,
            place,
        },
    ) in (1..).zip(structures)
    {
        let mut surface = Metered::new(potential.as_mut(), &system);
        let outcome = match task(&mut surface, positions) {
            Ok(outcome) => outcome,
            Err(error) => {
                let failure = Failure::new(format!("frame {number}: {error}")).at(place);
                if error.kind == ErrorKind::StopRun {
                    return Err(failure);
                }
                output::note(failure);
                if common.json {
                    let gradients = surface.cost.gradients;
                    output::line(
                        json!({ "error": error.message, "converged": false, "gradients": gradients }),
                    )?;
                }
                failed += 1;
                continue;
            }
        };
        if let Some(out) = &mut out {
            outcome
                .write(out, number, &system)
                .map_err(Failure::output)?;
        }
        if let Some(warning) = &outcome.warning {
            output::note(format!("warning: frame {number}: {warning}"));
        }
        if let Some(shortfall) = &outcome.shortfall {
            output::note(Failure::new(format!("frame {number}: {}", shortfall.brief())).at(place));
            failed += 1;
        }
        outcome.print(number, &surface, common.json)?;
    }
    match failed {
        0 => Ok(()),
        _ => Err(Failure::new(format!(
            "{failed} of {} failed",
            output::counted(count, "frame")
        ))),
    }
}
