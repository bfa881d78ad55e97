//! Net fluxes of one implicit Euler step, taken from its elimination.
//!
//! The net flux on a fast edge is a tiny difference of two huge gross fluxes, so it is never
//! computed that way. The elimination is undone instead, and the flux on each link that bypassed a
//! state is routed back through that state. Every term is then itself a net flux, at most about 1.

use crate::factor::Direction;
use crate::graph::Link;
use crate::resolvent::Resolvent;

/// The net flux on every link of the elimination, held by the end that was eliminated first.
pub(crate) struct Fluxes {
    /// The order of elimination. The kernel's states come last, in their own order.
    ranks: Vec<usize>,
    /// Where each state's entries lie in `entries`. They are sorted by neighbour.
    rows: Vec<std::ops::Range<usize>>,
    entries: Vec<(Link, f64)>,
}

impl Fluxes {
    /// For an eliminated state i with handed-on population Q_i and capacity g_i, the flux to a is
    /// w_ia (u_i − u_a) = b_a Q_i − b_a g_i u_a + Σ_c (flux from c to a on the bypass of i).
    pub fn new(resolvent: &Resolvent, mut handed_on: Vec<f64>, potentials: &[f64]) -> Self {
        let (factor, states) = (&resolvent.factor, potentials.len());
        factor.hand_on(&mut handed_on, Direction::Forward);
        let mut fluxes = Self {
            ranks: (states..2 * states).collect(),
            rows: vec![0..0; states],
            entries: Vec::new(),
        };
        let kernel: Vec<_> = resolvent.kernel.fluxes(potentials).collect();
        for row in kernel.chunk_by(|a, b| a.0 == b.0) {
            fluxes.insert(row[0].0, row.iter().map(|&(_, link, flux)| (link, flux)));
        }
        let mut row = Vec::new();
        for (rank, pivot) in factor.pivots().iter().enumerate().rev() {
            row.extend(factor.links(pivot).map(|link| {
                let given = link.out * pivot.inverse * handed_on[pivot.state];
                (
                    link,
                    given - link.back * pivot.retained * potentials[link.to()],
                )
            }));
            for first in 0..row.len() {
                for second in 0..first {
                    let (link, onward) = (row[first].0, row[second].0);
                    let flux = fluxes.along(link.to(), link.bypass(onward, pivot.inverse));
                    row[first].1 -= flux;
                    row[second].1 += flux;
                }
            }
            fluxes.ranks[pivot.state] = rank;
            fluxes.insert(pivot.state, row.drain(..));
        }
        fluxes
    }

    fn insert(&mut self, state: usize, row: impl Iterator<Item = (Link, f64)>) {
        let first = self.entries.len();
        self.entries.extend(row);
        self.entries[first..].sort_unstable_by_key(|(link, _)| link.to);
        self.rows[state] = first..self.entries.len();
    }

    /// The flux from `from` along `part`, one of the parallel links that were merged into one.
    /// These share their flux by conductance.
    pub fn along(&self, from: usize, part: Link) -> f64 {
        if self.ranks[from] > self.ranks[part.to()] {
            return -self.along(part.to(), part.reversed(from));
        }
        let row = &self.entries[self.rows[from].clone()];
        let (whole, flux) = row[row.partition_point(|(link, _)| link.to < part.to)];
        let conductance = whole.out + whole.back;
        if conductance > 0.0 {
            flux * ((part.out + part.back) / conductance)
        } else {
            0.0
        }
    }
}
