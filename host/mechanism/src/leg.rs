//! One elementary step, and what is known of its top.

use afirhost_molecule::Conformation;
use afirhost_optimize::Point;
use serde::{Deserialize, Serialize};

use crate::placement::Placement;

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

impl Leg {
    /// An unrelaxed path, of which nothing is known.
    pub(crate) fn rough(nodes: Vec<Point>) -> Self {
        let top = (0..nodes.len())
            .max_by(|&a, &b| nodes[a].energy.total_cmp(&nodes[b].energy))
            .expect("a path has nodes");
        Self {
            nodes,
            top,
            proof: Proof::PathTop { converged: false },
        }
    }

    /// The minimum where the leg begins.
    pub fn first(&self) -> &Point {
        &self.nodes[0]
    }

    /// The minimum where the leg ends.
    pub fn last(&self) -> &Point {
        &self.nodes[self.nodes.len() - 1]
    }

    /// The energy of the top, in hartree.
    pub fn height(&self) -> f64 {
        self.nodes[self.top].energy
    }

    /// Whether the leg is a verified saddle or barrierless.
    pub fn is_proven(&self) -> bool {
        !matches!(self.proof, Proof::PathTop { .. })
    }

    /// Whether the top is more than an upper bound.
    pub fn is_converged(&self) -> bool {
        self.proof != Proof::PathTop { converged: false }
    }

    /// Whether the ends differ in their bonds or their stereochemistry, and so are not conformers.
    pub fn is_reaction(&self, atomic_numbers: &[u8]) -> bool {
        let [first, last] = [self.first(), self.last()]
            .map(|end| Conformation::new(atomic_numbers, &end.positions));
        first.bonds() != last.bonds() || first.name() != last.name()
    }

    pub(crate) fn reverse(&mut self) {
        self.nodes.reverse();
        self.top = self.nodes.len() - 1 - self.top;
    }

    pub(crate) fn place(&mut self, placement: &Placement) {
        for node in &mut self.nodes {
            *node = placement.point(node);
        }
        if let Proof::Saddle { mode } = &mut self.proof {
            *mode = placement.direction(mode);
        }
    }

    /// The index of the higher end.
    pub(crate) fn higher_end(&self) -> usize {
        match self.first().energy < self.last().energy {
            true => self.nodes.len() - 1,
            false => 0,
        }
    }

    /// How far the top lies above the higher end.
    pub(crate) fn barrier(&self) -> f64 {
        self.height() - self.nodes[self.higher_end()].energy
    }

    /// On the way from the higher end, the first node after which the path climbs by over `rise`.
    pub(crate) fn first_dip(&self, rise: f64) -> Option<usize> {
        let start = self.higher_end();
        let mut lowest = start;
        for index in (0..self.nodes.len()).map(|steps| start.abs_diff(steps)) {
            let above = self.nodes[index].energy - self.nodes[lowest].energy;
            if above > rise {
                return Some(lowest);
            } else if above < 0.0 {
                lowest = index;
            }
        }
        None
    }
}

/// The highest leg of a chain.
pub fn highest(chain: &[Leg]) -> Option<&Leg> {
    (chain.iter()).max_by(|a, b| a.height().total_cmp(&b.height()))
}

/// Whether a chain's highest leg and all its reactions are proven.
pub fn is_proven(chain: &[Leg], atomic_numbers: &[u8]) -> bool {
    highest(chain).is_some_and(Leg::is_proven)
        && (chain.iter()).all(|leg| leg.is_proven() || !leg.is_reaction(atomic_numbers))
}
