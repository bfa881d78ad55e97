//! The lowest way from the start to every state.

use crate::Landscape;
use crate::flood::{Ordered, flood};

/// Ways with the same highest top are ranked by Σ exp(top/this) over the tops after it, in kJ/mol.
/// Two steps then replace one only if both are lower by about ln 2 times this, 7 kJ/mol.
const DETOUR_ENERGY: f64 = 10.0;

/// Minimax routes from one start; see [`Landscape::lowest_routes`].
#[derive(Clone, Debug, Default)]
pub struct Routes {
    highest_tops: Vec<Option<f64>>,
    /// The last edge of each route and the state before it.
    arrivals: Vec<Option<(usize, usize)>>,
}

/// Compared field by field.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Cost {
    highest_top: Ordered,
    /// ln Σ exp(top/[`DETOUR_ENERGY`]) over the steps since the highest top.
    later_tops: Ordered,
    steps: usize,
}

impl Cost {
    fn on_top(top: f64, steps: usize) -> Self {
        Self {
            highest_top: Ordered(top),
            later_tops: Ordered(f64::NEG_INFINITY),
            steps,
        }
    }

    fn over(self, top: f64) -> Self {
        let steps = self.steps + 1;
        if top > self.highest_top.0 {
            return Self::on_top(top, steps);
        }
        let (sum, term) = (self.later_tops.0, top / DETOUR_ENERGY);
        let later_tops = Ordered(sum.max(term) + libm::log1p(libm::exp(-(sum - term).abs())));
        Self {
            later_tops,
            steps,
            ..self
        }
    }
}

impl Routes {
    pub(crate) fn new(landscape: &Landscape, start: usize) -> Self {
        let mut highest_tops = vec![None; landscape.state_count()];
        let mut arrivals = vec![None; landscape.state_count()];
        let seed = (
            Cost::on_top(landscape.free_energies_kj_mol[start], 0),
            start,
        );
        flood(landscape, vec![seed], |state, cost, exits, queue| {
            highest_tops[state] = Some(cost.highest_top.0);
            for exit in exits {
                if highest_tops[exit.to].is_none() && queue.offer(exit.to, cost.over(exit.top)) {
                    arrivals[exit.to] = Some((exit.edge, state));
                }
            }
        });
        Self {
            highest_tops,
            arrivals,
        }
    }

    /// The free energy in kJ/mol of the highest point on the route, or `None` if there is no route.
    /// For the start it is the start's own free energy.
    pub fn highest_top(&self, state: usize) -> Option<f64> {
        *self.highest_tops.get(state)?
    }

    /// The indices of the route's edges, in order from the start, or `None` if there is no route.
    pub fn edges_to(&self, state: usize) -> Option<Vec<usize>> {
        self.highest_top(state)?;
        let backwards =
            std::iter::successors(self.arrivals[state], |&(_, before)| self.arrivals[before]);
        let mut edges: Vec<usize> = backwards.map(|(edge, _)| edge).collect();
        edges.reverse();
        Some(edges)
    }
}
