//! Keeps the workers busy and merges their results in order.

use std::collections::BTreeMap;
use std::time::Instant;

use crate::job::{Failure, JobResult};
use crate::scheduler::{Merge, Search};
use crate::worker::{Report, Workers};

/// The run stops when this many paths in a row have failed.
const FAILURES_IN_A_ROW: usize = 25;

/// When to stop. None of these changes which jobs come first.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub paths: usize,
    pub deadline: Option<Instant>,
    /// See [`Survey::fruitless_paths`](crate::Survey::fruitless_paths).
    pub fruitless_paths: Option<usize>,
}

/// Why a search stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    MaxPaths,
    MaxTime,
    Converged,
    /// Every move has been made at every EQ.
    Exhausted,
}

/// Why a search cannot go on.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the calculator stopped the run: {0}")]
    Calculator(#[from] afirhost_sdk::Error),
    #[error("the starting geometry could not be minimised: {0}")]
    Start(Failure),
    #[error("{FAILURES_IN_A_ROW} paths in a row have failed, the last because {0}")]
    KeepsFailing(Failure),
    #[error("the reactants could not be recomputed, so the yields stay as they were")]
    NoReactants,
    #[error(transparent)]
    Kinetics(#[from] afirhost_kinetics::Error),
}

/// Where a search keeps its work, as it is done.
pub trait Journal {
    type Error: From<Error>;

    /// A job is done, though it may have to wait for earlier ones to be merged.
    fn job_finished(&mut self, result: &JobResult) -> Result<(), Self::Error>;

    fn job_merged(&mut self, search: &Search, merge: &Merge) -> Result<(), Self::Error>;
}

/// Searches until a limit is met. `finished` holds results from an earlier process that were not
/// merged. On return the workers are idle.
pub fn run<J: Journal>(
    search: &mut Search,
    finished: Vec<JobResult>,
    workers: &mut Workers,
    limits: Limits,
    journal: &mut J,
) -> Result<Ending, J::Error> {
    let mut finished: BTreeMap<_, _> = finished
        .into_iter()
        .map(|result| (result.job, result))
        .collect();
    let mut next_to_submit = search.progress().records.len();
    let mut failures_in_a_row = 0;
    let ending = loop {
        let next_to_merge = search.progress().records.len();
        if let Some(ending) = limit_met(search, limits) {
            break ending;
        }
        while next_to_submit <= limits.paths
            && let Some(task) = search.task(next_to_submit)
        {
            if !finished.contains_key(&next_to_submit) {
                workers.submit(task);
            }
            next_to_submit += 1;
        }
        if let Some(result) = finished.remove(&next_to_merge) {
            let merge = search.merge(&result).map_err(Error::from)?;
            journal.job_merged(search, &merge)?;
            failures_in_a_row = if result.steps.is_ok() {
                0
            } else {
                failures_in_a_row + 1
            };
            if let (Err(failure), FAILURES_IN_A_ROW) = (result.steps, failures_in_a_row) {
                return Err(Error::KeepsFailing(failure).into());
            }
        } else if let Some(result) = next_result(workers, journal)? {
            finished.insert(result.job, result);
        } else {
            break Ending::Exhausted;
        }
    };
    workers.cancel_waiting();
    while next_result(workers, journal)?.is_some() {}
    Ok(ending)
}

fn limit_met(search: &Search, limits: Limits) -> Option<Ending> {
    if search.progress().records.is_empty() {
        None
    } else if search.progress().paths() >= limits.paths {
        Some(Ending::MaxPaths)
    } else if limits
        .fruitless_paths
        .is_some_and(|limit| search.progress().survey.fruitless_paths() >= limit)
    {
        Some(Ending::Converged)
    } else {
        limits
            .deadline
            .filter(|&deadline| Instant::now() >= deadline)
            .map(|_| Ending::MaxTime)
    }
}

fn next_result<J: Journal>(
    workers: &mut Workers,
    journal: &mut J,
) -> Result<Option<JobResult>, J::Error> {
    let Some(Report::Job(result)) = workers.next_report().map_err(Error::from)? else {
        return Ok(None);
    };
    if let (0, Err(failure)) = (result.job, &result.steps) {
        return Err(Error::Start(failure.clone()).into());
    }
    journal.job_finished(&result)?;
    Ok(Some(result))
}
