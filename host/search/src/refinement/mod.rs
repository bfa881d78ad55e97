//! After the search: better numbers for the structures that the yields depend on.
//!
//! This is a layer on top of the network. It never steers the search, and what it picks depends on
//! the network alone, so an extended run ends with the same yields as a direct one. Each round
//! solves the kinetics and takes the most important calculations that are missing, until none is.

mod calculation;
mod closing;
mod importance;
mod level;

pub use calculation::{Calculation, Finding, Kind, Outcome};
pub use closing::{Refined, Scope, refine};
pub use importance::{PRODUCT_YIELD, verified_shares};
pub use level::recompute;

use afirhost_network::Key;
use afirhost_optimize::Point;

use crate::driver::Error;
use crate::job::Cost;
use crate::worker::{Report, Task, Workers};

/// Where calculations are kept, so that none is done twice.
pub trait Archive {
    type Error: From<Error>;

    /// The geometries along one job's path.
    fn frames(&self, job: usize) -> Result<Vec<Point>, Self::Error>;

    fn recall(&self, kind: Kind, key: Key) -> Result<Option<Outcome>, Self::Error>;

    fn keep(
        &mut self,
        kind: Kind,
        key: Key,
        outcome: &Outcome,
        cost: Cost,
    ) -> Result<(), Self::Error>;
}

/// The outcomes of a round of calculations, in their order.
fn calculate<A: Archive>(
    round: Vec<Calculation>,
    workers: &mut Workers,
    archive: &mut A,
) -> Result<Vec<Outcome>, A::Error> {
    let names: Vec<_> = round.iter().map(|it| (it.kind(), it.key())).collect();
    let mut outcomes = Vec::new();
    for (place, calculation) in round.into_iter().enumerate() {
        outcomes.push(archive.recall(names[place].0, names[place].1)?);
        if outcomes[place].is_none() {
            workers.submit(Task::Calculation { place, calculation });
        }
    }
    while let Some(Report::Calculation {
        place,
        outcome,
        cost,
    }) = workers.next_report().map_err(Error::from)?
    {
        archive.keep(names[place].0, names[place].1, &outcome, cost)?;
        outcomes[place] = Some(outcome);
    }
    Ok(outcomes
        .into_iter()
        .map(|outcome| outcome.expect("every task is reported"))
        .collect())
}
