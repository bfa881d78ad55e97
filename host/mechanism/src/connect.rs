//! The route between two structures, from those alone.

use afirhost_optimize::{Minimizer, Point, Surface};
use afirhost_sdk::{Precision, Result};

use crate::leg::{Leg, is_proven};
use crate::metered::Metered;
use crate::minima::{CONVERGED, Likeness, Minima, converge};
use crate::prover::{Prover, attempted};

/// The noise of the first path, in bohr: see [`crate::geodesic::Geodesic::images`].
const NOISE: f64 = 0.6;
/// Unless a number is asked for, this many paths are tried at most.
const MOST_ATTEMPTS: usize = 4;
/// A proven route of several reactions gets another attempt until this many gradients are spent.
const CHEAP: usize = 300;

/// How hard to look for a route.
#[derive(Clone, Copy, Debug)]
pub struct Effort {
    /// How many different first paths to try. `None` tries again only after a poor route.
    pub attempts: Option<usize>,
    /// No new work is begun after this many gradients.
    pub gradients: usize,
}

/// Minimises two geometries of the same atoms, and finds a chain of legs from the one to the other.
///
/// The geometries may face any way, but frozen atoms must be at the same places in both. The chain
/// may end on a copy of the second minimum with like atoms renumbered, unless that would skip a
/// degenerate rearrangement. It is empty if both lead to the same minimum.
pub fn connect(surface: &mut dyn Surface, ends: [&[f64]; 2], effort: Effort) -> Result<Vec<Leg>> {
    let mut surface = Metered::new(surface);
    let ends = [
        &settle(&mut surface, ends[0])?,
        &settle(&mut surface, ends[1])?,
    ];
    let Some(minima) = Minima::new(&surface, ends, Likeness::Renumbered) else {
        return Ok(Vec::new());
    };
    let mut prover = Prover::new(surface, minima, &());
    let first = prover.interpolate(ends, NOISE, 0);
    let failure = first.as_ref().err().cloned();
    if let Some(leg) = attempted(first)? {
        prover.add([0, 1], leg, 0);
    }
    prover.refine(effort.gradients)?;
    for _ in 1..effort.attempts.unwrap_or(MOST_ATTEMPTS) {
        let is_done = effort.attempts.is_none() && !is_poor(&prover);
        if is_done || prover.surface.gradients >= effort.gradients {
            break;
        }
        attempted(prover.try_afresh([0, 1], ends, 0))?;
        prover.refine(effort.gradients)?;
    }
    let legs = prover.web.chain();
    failure.filter(|_| legs.is_empty()).map_or(Ok(legs), Err)
}

/// Whether the route so far calls for another attempt. One by way of other species may have missed
/// a more direct one.
fn is_poor(prover: &Prover) -> bool {
    let (chain, numbers) = (prover.web.chain(), prover.surface.atomic_numbers());
    let reactions = chain.iter().filter(|leg| leg.is_reaction(numbers)).count();
    !is_proven(&chain, numbers) || (reactions > 1 && prover.surface.gradients < CHEAP)
}

fn settle(surface: &mut dyn Surface, positions: &[f64]) -> Result<Point> {
    let start = surface.evaluate(positions.to_vec(), Precision::Normal)?;
    let mut minimizer = Minimizer::new(surface.atomic_numbers(), start, &());
    converge(&mut minimizer, surface, CONVERGED)?;
    Ok(minimizer.point().clone())
}
