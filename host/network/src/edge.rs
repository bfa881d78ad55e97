//! A path between two EQs.

use serde::{Deserialize, Serialize};

/// The highest point of a path, where that lies between its ends.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Top {
    pub energy: f64,
    pub positions: Vec<f64>,
    /// The path's direction there, of any length.
    pub tangent: Vec<f64>,
}

/// What an edge's barrier rests on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Evidence {
    /// The highest point of a path, which is not verified as a saddle.
    PathTop,
    /// A saddle whose IRC leads to the edge's two ends.
    Saddle,
    /// A converged path that runs downhill from the higher end.
    Barrierless,
}

impl Evidence {
    pub const ALL: [Self; 3] = [Self::PathTop, Self::Saddle, Self::Barrierless];

    /// The word that runs and exports use.
    pub fn name(self) -> &'static str {
        match self {
            Self::PathTop => "path_top",
            Self::Saddle => "saddle",
            Self::Barrierless => "barrierless",
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Edge {
    pub from: usize,
    pub to: usize,
    /// None if the highest point is an end.
    pub top: Option<Top>,
    pub evidence: Evidence,
    /// If not, the top is an upper bound.
    pub converged: bool,
    /// The job that found the path, or the one that it was refined from.
    pub job: usize,
}

impl Edge {
    pub fn is_verified(&self) -> bool {
        self.evidence != Evidence::PathTop
    }

    /// The end that is not `eq`.
    pub fn other_end(&self, eq: usize) -> usize {
        if self.from == eq { self.to } else { self.from }
    }
}
