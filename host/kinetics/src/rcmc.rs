//! Plain rate constant matrix contraction: Sumiya and Maeda, Chem. Lett. 2020, 49, 553, in the
//! form called type A by Iwata, Oki and Sakaue, arXiv:2312.05470.

use std::collections::BinaryHeap;

use crate::factor::{Direction, Factor};
use crate::flood::Ordered;
use crate::graph::RateGraph;
use crate::{Conditions, Landscape};

/// Two branches with smaller shares than this are not joined. Each keeps its links to the main
/// branches, which conduct between the two so much better that the relative error is of this order.
const MINOR_BRANCH: f64 = 1e-8;

/// Contracts the fastest state while it is left faster than 1/t, then spreads the population of
/// each state left over those contracted into it.
pub(crate) fn populations(
    landscape: &Landscape,
    initial: Vec<f64>,
    conditions: Conditions,
) -> Vec<f64> {
    // In units of π_i/t a link holds k t, a capacity is P_i/π_i, and u_i is the population itself.
    let states = landscape.state_count();
    let levels = landscape.crossable_levels(conditions);
    let mut graph = RateGraph::of_landscape(landscape, &levels, vec![1.0; states], conditions);
    let (factor, left) = contract(&mut graph);

    let mut handed_on = initial;
    factor.hand_on(&mut handed_on, Direction::Forward);
    let mut populations = vec![0.0; states];
    for state in left {
        populations[state] = handed_on[state] / graph.capacity(state);
    }
    factor.substitute(&mut populations, Direction::Forward);
    populations
}

/// Returns the contraction and the states that it leaves.
fn contract(graph: &mut RateGraph) -> (Factor, Vec<usize>) {
    // Contraction only ever slows a state, so an old entry is an upper bound, renewed at its turn.
    let mut waiting: BinaryHeap<_> = (0..graph.state_count())
        .map(|state| (Ordered(f64::INFINITY), state))
        .collect();
    let mut factor = Factor::default();
    let mut left = Vec::new();
    while let Some((bound, state)) = waiting.pop() {
        let exit_rate = graph.exit_rate(state);
        let speed = exit_rate / graph.capacity(state);
        if speed <= 1.0 {
            left.push(state);
        } else if speed < bound.0 {
            waiting.push((Ordered(speed), state));
        } else {
            let inverse = 1.0 / exit_rate;
            let links = factor.eliminate(graph, state, inverse);
            let (main, minor): (Vec<_>, Vec<_>) = links
                .into_iter()
                .partition(|link| link.out * inverse > MINOR_BRANCH);
            graph.join_all(&main, inverse);
            for link in minor {
                for &onward in &main {
                    graph.connect(link.to(), link.bypass(onward, inverse));
                }
            }
        }
    }
    (factor, left)
}
