//! The record of an elimination, and the two substitutions through it.

use crate::graph::{Link, RateGraph};
use crate::vector::{absolute_max, absolute_sum};

/// Which of two transposed systems is solved.
#[derive(Clone, Copy)]
pub(crate) enum Direction {
    /// From the populations at the beginning to those at the end.
    Forward,
    /// From the worth of ending in each state to the worth of beginning there.
    Backward,
}

impl Direction {
    /// The norm that a step never increases: populations are summed, and worths are averaged.
    pub fn norm(self, values: &[f64]) -> f64 {
        match self {
            Self::Forward => absolute_sum(values),
            Self::Backward => absolute_max(values),
        }
    }
}

/// Eliminated states in order, each with the links that it had at that moment.
#[derive(Default)]
pub(crate) struct Factor {
    pivots: Vec<Pivot>,
    neighbours: Vec<u32>,
    /// b_a = w_ia/W: the share of state i's population that goes to neighbour a.
    branches: Vec<f64>,
    /// The same share, converted from the unit of a to that of i.
    feeds: Vec<f64>,
}

/// One eliminated state.
pub(crate) struct Pivot {
    pub state: usize,
    /// 1/W
    pub inverse: f64,
    /// The state's capacity at that moment, over W.
    pub retained: f64,
    entries: std::ops::Range<usize>,
}

impl Factor {
    /// Removes a state from the graph with the pivot W, records it and returns its links.
    pub fn eliminate(&mut self, graph: &mut RateGraph, state: usize, inverse: f64) -> Vec<Link> {
        let links = graph.remove(state, inverse);
        let first = self.neighbours.len();
        self.neighbours.extend(links.iter().map(|link| link.to));
        self.branches
            .extend(links.iter().map(|link| link.out * inverse));
        self.feeds
            .extend(links.iter().map(|link| link.back * inverse));
        let retained = graph.capacity(state) * inverse;
        self.pivots.push(Pivot {
            state,
            inverse,
            retained,
            entries: first..self.neighbours.len(),
        });
        links
    }

    pub fn pivots(&self) -> &[Pivot] {
        &self.pivots
    }

    /// The links that an eliminated state had.
    pub fn links(&self, pivot: &Pivot) -> impl Iterator<Item = Link> {
        pivot.entries.clone().map(|entry| Link {
            to: self.neighbours[entry],
            out: self.branches[entry] / pivot.inverse,
            back: self.feeds[entry] / pivot.inverse,
        })
    }

    /// Hands each eliminated state's population on, Q_a += b_a Q_i. It keeps its own entry, Q_i.
    pub fn hand_on(&self, values: &mut [f64], direction: Direction) {
        let (branches, _) = self.branches_and_feeds(direction);
        for pivot in &self.pivots {
            let population = values[pivot.state];
            if population != 0.0 {
                for (neighbour, branch) in self.entries(pivot, branches) {
                    values[neighbour] += branch * population;
                }
            }
        }
    }

    /// Turns each eliminated state's Q_i into u_i = Q_i/W + Σ b_a u_a, given u on the states left.
    pub fn substitute(&self, values: &mut [f64], direction: Direction) {
        let (_, feeds) = self.branches_and_feeds(direction);
        for pivot in self.pivots.iter().rev() {
            let fed: f64 = self
                .entries(pivot, feeds)
                .map(|(neighbour, feed)| feed * values[neighbour])
                .sum();
            values[pivot.state] = values[pivot.state] * pivot.inverse + fed;
        }
    }

    /// Transposing the system swaps the two.
    fn branches_and_feeds(&self, direction: Direction) -> (&[f64], &[f64]) {
        match direction {
            Direction::Forward => (&self.branches, &self.feeds),
            Direction::Backward => (&self.feeds, &self.branches),
        }
    }

    fn entries<'a>(
        &'a self,
        pivot: &Pivot,
        shares: &'a [f64],
    ) -> impl Iterator<Item = (usize, f64)> + use<'a> {
        let neighbours = self.neighbours[pivot.entries.clone()].iter();
        neighbours
            .zip(&shares[pivot.entries.clone()])
            .map(|(&neighbour, &share)| (neighbour as usize, share))
    }
}
