//! One elementary step, and what is known of its top.

use afirhost_optimize::Point;
use serde::{Deserialize, Serialize};

/// What has been shown about the top of a [`Leg`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Proof {
    /// A converged saddle whose IRC leads to the leg's two ends. `mode` is the Cartesian direction
    /// of negative curvature.
    Saddle { mode: Vec<f64> },
    /// A converged path that runs downhill from its higher end.
    Barrierless,
    /// Only the highest point of a path. If it is not `converged`, it is an upper bound.
    PathTop { converged: bool },
}

/// A path from one minimum to the next.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Leg {
    /// In order, with a minimum first and last.
    pub nodes: Vec<Point>,
    /// Index of the saddle or the highest node. It is an end if the leg has no barrier.
    pub top: usize,
    pub proof: Proof,
}
