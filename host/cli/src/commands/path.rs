//! `afirhost path`: the route between two structures.

mod ends;
mod route;

use std::fs::File;
use std::io::BufWriter;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use afirhost_mechanism::{Effort, connect};
use afirhost_optimize::{Point, Surface};
use afirhost_sdk::{ErrorKind, Precision};
use afirhost_search::Metered;
use indicatif::ProgressBar;
use serde_json::json;

use super::structure::extxyz;
use super::structure::frames::Freeze;
use crate::args::Common;
use crate::failure::{Failure, Place, Result};
use crate::output;
use route::Route;

#[derive(clap::Args)]
pub struct Args {
    /// The start as an XYZ file; or both ends, as two frames or marked role=reactant and role=product
    #[arg(value_name = "A")]
    first: PathBuf,
    /// The end, with the same atoms in the same order
    #[arg(value_name = "B")]
    last: Option<PathBuf>,
    #[command(flatten)]
    freeze: Freeze,
    /// First paths to try, of which the lowest route is kept [default: 1, or up to 4 after a poor route]
    #[arg(long, value_name = "N")]
    attempts: Option<NonZeroUsize>,
    /// Begin no new work after this many gradients
    #[arg(long, value_name = "N", default_value = "3000")]
    max_gradients: usize,
    /// Write the route's minima and tops to this file as extended XYZ
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Write the points between them too
    #[arg(long, requires = "out")]
    all_points: bool,
    /// Overwrite that file if it exists
    #[arg(long, requires = "out")]
    force: bool,
}

impl Args {
    fn create_output(&self) -> Result<Option<BufWriter<File>>> {
        let Some(path) = &self.out else {
            return Ok(None);
        };
        let mut inputs = self.last.iter().chain([&self.first]);
        let is_input = |out| inputs.any(|input| input.canonicalize().is_ok_and(|it| it == out));
        if path.canonicalize().is_ok_and(is_input) {
            let failure = Failure::new("it is an input, which a failure would lose");
            return Err(failure
                .fix("choose another name")
                .at(Place::whole(path.display())));
        }
        Ok(Some(BufWriter::new(extxyz::create(path, self.force)?)))
    }
}

/// A surface whose count of gradients shows on a terminal.
struct Watched<'a>(Metered<'a>, ProgressBar);

impl Surface for Watched<'_> {
    fn atomic_numbers(&self) -> &[u8] {
        self.0.atomic_numbers()
    }

    fn frozen(&self) -> &[usize] {
        self.0.frozen()
    }

    fn evaluate(
        &mut self,
        positions: Vec<f64>,
        precision: Precision,
    ) -> afirhost_sdk::Result<Point> {
        self.1
            .set_message(output::counted(self.0.cost.gradients, "gradient"));
        self.0.evaluate(positions, precision)
    }
}

/// Finds the route of each reaction. One's failure does not stop the others.
pub fn run(args: &Args, common: &Common) -> Result<()> {
    let settings = args.freeze.settings(common)?;
    let calculator = settings.calculator()?;
    let reactions = ends::read(&args.first, args.last.as_deref(), &settings, &calculator)?;
    let mut potential = calculator
        .instance(common.threads())
        .map_err(Failure::new)?;
    let mut out = args.create_output()?;
    let effort = Effort {
        attempts: args.attempts.map(NonZeroUsize::get),
        gradients: args.max_gradients,
    };
    let mut failures = Vec::new();
    for (number, [first, last]) in (1..).zip(&reactions) {
        let mut surface = Watched(
            Metered::new(potential.as_mut(), &first.system),
            ProgressBar::new_spinner(),
        );
        let legs = connect(&mut surface, [&first.positions, &last.positions], effort);
        surface.1.finish_and_clear();
        let gradients = surface.0.cost.gradients;
        let route = match legs {
            Err(error) if error.kind == ErrorKind::StopRun => return Err(Failure::new(error)),
            Err(error) => Err(Failure::new(error)),
            Ok(legs) => Route::new(&first.system, legs, gradients),
        };
        if reactions.len() > 1 && !common.json {
            output::line(format!("Reaction {number}"))?;
        }
        let failure = match route {
            Ok(route) => {
                if let Some(out) = &mut out {
                    route
                        .write(out, number, args.all_points)
                        .map_err(Failure::output)?;
                }
                match common.json {
                    true => output::line(route.json())?,
                    false => output::line(route.table())?,
                }
                route.shortfall(args.max_gradients)
            }
            Err(failure) => {
                if common.json {
                    let error = failure.brief();
                    output::line(
                        json!({ "error": error, "converged": false, "gradients": gradients }),
                    )?;
                }
                Some(failure)
            }
        };
        failures.extend(failure.map(|it| it.at(first.place.clone())));
    }
    if reactions.len() == 1 || failures.is_empty() {
        return failures.pop().map_or(Ok(()), Err);
    }
    failures.iter().for_each(output::note);
    let (failed, count) = (failures.len(), reactions.len());
    Err(Failure::new(format!(
        "{failed} of {count} reactions failed"
    )))
}
