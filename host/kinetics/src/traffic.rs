//! Net fluxes of one implicit Euler step, taken from its elimination.
//!
//! The net flux on a fast edge is a tiny difference of two huge gross fluxes, so it is never
//! computed that way. The elimination is undone instead, and the flux on each link that bypassed a
//! state is routed back through that state. Every term is then itself a net flux, at most about 1.

use crate::graph::Link;
use crate::resolvent::Resolvent;
use crate::{Conditions, Error, Landscape};

/// The summed error allowed where the step is solved by iteration.
const TOLERANCE: f64 = 1e-7;

/// Where population went; see [`Landscape::traffic`].
///
/// All values are means over reaction times drawn from an exponential distribution about the time
/// asked for. A one-way step with rate k passes kt/(1 + kt) rather than 1 − exp(−kt).
#[derive(Clone, Debug, PartialEq)]
pub struct Traffic {
    /// What each state holds at the end.
    pub populations: Vec<f64>,
    /// The net inflow of each state, summed over the edges that feed it; 1 for the start.
    pub through_states: Vec<f64>,
    /// The net flux along each edge from its first state to its second, integrated over the time.
    pub through_edges: Vec<f64>,
}

pub(crate) fn traffic(
    landscape: &Landscape,
    initial: Vec<f64>,
    conditions: Conditions,
) -> Result<Traffic, Error> {
    let mut through_edges = vec![0.0; landscape.edges.len()];
    let mut through_states = initial.clone();
    if conditions.time_s == 0.0 {
        return Ok(Traffic {
            populations: initial,
            through_states,
            through_edges,
        });
    }
    let resolvent = Resolvent::new(landscape, conditions);
    let potentials = resolvent.potentials(initial.clone(), TOLERANCE)?;
    let fluxes = Fluxes::new(&resolvent, initial.clone(), &potentials);
    for step in landscape.steps() {
        let flux = fluxes.along(
            step.from,
            Link::of_step(step, &resolvent.levels, conditions),
        );
        through_edges[step.edge] = flux;
        let fed = if flux > 0.0 { step.to } else { step.from };
        // Net flux runs down the potential and so never returns; only rounding could exceed 1.
        through_states[fed] = (through_states[fed] + flux.abs()).min(1.0);
    }
    let mut populations = resolvent.populations(potentials);
    populations
        .iter_mut()
        .for_each(|population| *population = population.max(0.0));
    Ok(Traffic {
        populations,
        through_states,
        through_edges,
    })
}

/// The net flux on every link of the elimination, held by the end that was eliminated first.
struct Fluxes {
    /// The order of elimination. The kernel's states come last, in their own order.
    ranks: Vec<usize>,
    /// Where each state's entries lie in `entries`. They are sorted by neighbour.
    rows: Vec<std::ops::Range<usize>>,
    entries: Vec<(Link, f64)>,
}

impl Fluxes {
    /// For an eliminated state i with handed-on population Q_i and capacity g_i, the flux to a is
    /// w_ia (u_i − u_a) = b_a Q_i − b_a g_i u_a + Σ_c (flux from c to a on the bypass of i).
    fn new(resolvent: &Resolvent, mut handed_on: Vec<f64>, potentials: &[f64]) -> Self {
        let (factor, states) = (&resolvent.factor, potentials.len());
        factor.forward(&mut handed_on);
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
    fn along(&self, from: usize, part: Link) -> f64 {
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
