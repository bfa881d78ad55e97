//! From a path to a chain of legs.

use afirhost_optimize::{Field, Point, Surface};
use afirhost_sdk::Result;

use crate::leg::Leg;
use crate::metered::Metered;
use crate::minima::{Likeness, Minima};
use crate::prover::Prover;

/// No new work on a path is begun after this many gradients.
const BUDGET: usize = 2000;

/// Turns an unbroken path between two minima, relaxed or not, into a chain of legs from its first
/// point to its last. `bias` acts in minimisations.
///
/// Minima are the same as in a network, so the chain may end on a renumbered or mirrored copy of
/// the last point. It is empty if the path ends exactly where it began. Every reaction and the
/// highest leg are proven where that succeeds; a failure of the calculator at one geometry only
/// leaves a leg unproven.
pub fn verify(surface: &mut dyn Surface, path: Vec<Point>, bias: &dyn Field) -> Result<Vec<Leg>> {
    let leg = Leg::rough(path);
    let Some(minima) = Minima::new(surface, [leg.first(), leg.last()], Likeness::Mirrored) else {
        return Ok(Vec::new());
    };
    let mut prover = Prover::new(Metered::new(surface), minima, bias);
    prover.add([0, 1], leg, 0);
    prover.refine(BUDGET)?;
    Ok(prover.web.chain())
}
