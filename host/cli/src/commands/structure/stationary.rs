//! `afirhost opt` and `afirhost ts`: the nearest minimum or saddle.

use afirhost_optimize::vector::largest_force;
use afirhost_optimize::{Convergence, Minimizer, Point, Saddle, Surface, find_saddle};
use afirhost_sdk::{Precision, Result};
use afirhost_search::Metered;
use serde_json::json;

use super::frames::{Input, Outcome};
use crate::failure::Failure;

/// A minimum is also expected to fall by no more than a mode of this force constant, in
/// hartree/bohr², would under the largest force allowed.
const SOFT_MODE: f64 = 0.005;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    pub(super) input: Input,
    #[command(flatten)]
    pub(super) limits: Limits,
}

#[derive(clap::Args)]
pub(super) struct Limits {
    /// The largest gradient component that counts as converged, in hartree/bohr
    #[arg(long, value_name = "F", default_value = "3e-4", value_parser = positive)]
    max_force: f64,
    /// The most steps of one optimisation
    #[arg(long, value_name = "N", default_value = "300")]
    max_steps: usize,
}

pub(super) fn positive(text: &str) -> std::result::Result<f64, &'static str> {
    let number = text
        .parse()
        .ok()
        .filter(|it: &f64| it.is_finite() && *it > 0.0);
    number.ok_or("give a number above 0")
}

impl Limits {
    /// The trail from `start` toward a minimum, and why it ends short of one, if it does.
    pub(super) fn descend(
        &self,
        surface: &mut Metered,
        start: Point,
    ) -> Result<(Vec<Point>, Option<Failure>)> {
        let convergence = Convergence {
            force: self.max_force,
            gain: 0.5 * self.max_force.powi(2) / SOFT_MODE,
        };
        let mut minimizer = Minimizer::new(surface.atomic_numbers(), start, &());
        let converged = minimizer.descend(surface, convergence, self.max_steps)?;
        let shortfall = (!converged).then(|| {
            Failure::new(format!("no minimum within {} steps", self.max_steps))
                .fix("raise --max-steps or --max-force")
        });
        Ok((minimizer.into_trail(), shortfall))
    }

    /// The saddle near `start`, and why it is none, if it is not.
    pub(super) fn climb(
        &self,
        surface: &mut Metered,
        start: Vec<f64>,
    ) -> Result<(Saddle, Option<Failure>)> {
        let start = surface.evaluate(start, Precision::Normal)?;
        let saddle = find_saddle(surface, start, None, self.max_force, self.max_steps)?;
        let shortfall = (!saddle.converged).then(|| {
            Failure::new(format!(
                "no transition state within {} steps",
                self.max_steps
            ))
            .fix("start nearer to one, as `afirhost path` does, or raise --max-steps")
        });
        Ok((saddle, shortfall))
    }
}

/// The outcome that consists of one structure.
pub(super) fn outcome(
    surface: &Metered,
    kind: &str,
    point: Point,
    shortfall: Option<Failure>,
) -> Outcome {
    let force = largest_force(&point.gradient, surface.frozen());
    Outcome {
        shortfall,
        warning: None,
        details: json!({ "largest_force": force }),
        text: format!(", largest force {force:.1e} hartree/bohr"),
        structures: vec![(format!("kind={kind}"), point.clone())],
        point,
    }
}

pub(super) fn minimum(surface: &mut Metered, start: Vec<f64>, limits: &Limits) -> Result<Outcome> {
    let start = surface.evaluate(start, Precision::Normal)?;
    let (mut trail, shortfall) = limits.descend(surface, start)?;
    let point = trail.pop().expect("a trail holds at least its start");
    Ok(outcome(surface, "minimum", point, shortfall))
}

pub(super) fn saddle(surface: &mut Metered, start: Vec<f64>, limits: &Limits) -> Result<Outcome> {
    let (saddle, shortfall) = limits.climb(surface, start)?;
    let mut outcome = outcome(surface, "saddle", saddle.point, shortfall);
    outcome.details["mode"] = json!(saddle.mode.as_chunks::<3>().0);
    Ok(outcome)
}
