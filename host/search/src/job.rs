//! A job, from its plan to its record. All of it is plain data.

use afirhost_network::Top;
use afirhost_optimize::Point;
use serde::{Deserialize, Serialize};

use crate::moves::Move;
use crate::opening::Opening;

/// What a job does to its start.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Action {
    Move(Move),
    Opening(Opening),
}

/// A path that the scheduler has decided on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    /// The EQ that the path starts from.
    pub eq: usize,
    pub chosen: Action,
    /// The score of the best move that was open at that EQ.
    pub promise: f64,
    /// The EQ's neighbours when the job was planned, each with the top of its edge if that is
    /// converged.
    pub neighbors: Vec<(usize, Option<f64>)>,
}

/// An EQ that a worker should recognise.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct KnownEq {
    pub index: usize,
    pub energy: f64,
    pub positions: Vec<f64>,
    /// The converged top between the job's start and this EQ.
    pub top: Option<f64>,
}

/// Where a descent ended.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Minimum {
    Known(usize),
    /// Unknown to the worker, though perhaps not to the network.
    Found {
        energy: f64,
        positions: Vec<f64>,
    },
}

/// The part of a path from one minimum to the next.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Step {
    pub top: Option<Top>,
    pub converged: bool,
    pub end: Minimum,
}

/// Why a job gave nothing.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
pub enum Failure {
    #[error("the calculator failed: {0}")]
    Calculator(String),
    #[error("a minimisation did not converge")]
    NoMinimum,
    #[error("optimising it again did not lead to the same minimum or saddle")]
    NoCounterpart,
    #[error("afirhost hit an internal error, which it printed at the time")]
    Panic,
}

/// What a task took.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Cost {
    pub gradients: usize,
    /// CPU time of the worker's thread inside the calculator.
    pub calculator_seconds: f64,
}

/// What a worker found.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct JobResult {
    /// Job 0 minimises the input geometry; the paths count from 1.
    pub job: usize,
    /// In order from the start. There are none if the path led nowhere new.
    pub steps: Result<Vec<Step>, Failure>,
    /// The farthest that any atom got from the start, in bohr.
    pub excursion: f64,
    /// The geometries along the path.
    pub frames: Vec<Point>,
    pub cost: Cost,
}

/// What the scheduler remembers of a merged job.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Record {
    pub failure: Option<Failure>,
    /// The height above the start (hartree) of the top before the first other species on the path.
    pub reaction_barrier: Option<f64>,
    /// See [`JobResult::excursion`].
    pub excursion: f64,
}
