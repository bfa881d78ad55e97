//! Dijkstra's search over the steps of a landscape, for any cost that never falls along a way.

use std::cmp::{Ordering, Reverse};
use std::collections::BinaryHeap;

use crate::Landscape;

/// A float with a total order, to serve as a cost or a priority.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Ordered(pub f64);

impl Eq for Ordered {}

impl Ord for Ordered {
    fn cmp(&self, other: &Self) -> Ordering {
        self.0.total_cmp(&other.0)
    }
}

impl PartialOrd for Ordered {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// One direction of a step.
#[derive(Clone, Copy, Default)]
pub(crate) struct Exit {
    pub edge: usize,
    pub to: usize,
    pub top: f64,
}

/// Visits states in order of cost, beginning with `seeds`.
///
/// `settle(state, cost, exits, queue)` is called once for each state reached, with its least cost,
/// and offers its neighbours to the queue.
pub(crate) fn flood<Cost: Ord + Copy>(
    landscape: &Landscape,
    mut seeds: Vec<(Cost, usize)>,
    mut settle: impl FnMut(usize, Cost, &[Exit], &mut Queue<Cost>),
) {
    let (offsets, exits) = exits_by_state(landscape);
    let mut queue = Queue {
        waiting: BinaryHeap::new(),
        best: vec![None; landscape.state_count()],
    };
    for &(cost, state) in &seeds {
        queue.best[state] = Some(cost);
    }
    // Most seeds are overtaken before their turn, so they wait outside the heap.
    seeds.sort_unstable_by_key(|&seed| Reverse(seed));
    loop {
        let overtakes =
            |Reverse(entry): &Reverse<(Cost, usize)>| seeds.last().is_none_or(|seed| entry < seed);
        let next = if queue.waiting.peek().is_some_and(overtakes) {
            queue.waiting.pop().map(|Reverse(entry)| entry)
        } else {
            seeds.pop()
        };
        let Some((cost, state)) = next else { return };
        if queue.best[state] == Some(cost) {
            settle(
                state,
                cost,
                &exits[offsets[state]..offsets[state + 1]],
                &mut queue,
            );
        }
    }
}

/// The states reached but not yet settled.
pub(crate) struct Queue<Cost> {
    waiting: BinaryHeap<Reverse<(Cost, usize)>>,
    best: Vec<Option<Cost>>,
}

impl<Cost: Ord + Copy> Queue<Cost> {
    /// Offers a way to `state`, and says whether it is the best so far.
    pub fn offer(&mut self, state: usize, cost: Cost) -> bool {
        let improves = self.best[state].is_none_or(|best| cost < best);
        if improves {
            self.best[state] = Some(cost);
            self.waiting.push(Reverse((cost, state)));
        }
        improves
    }
}

/// The exits of state s are `exits[offsets[s]..offsets[s + 1]]`.
fn exits_by_state(landscape: &Landscape) -> (Vec<usize>, Vec<Exit>) {
    let mut offsets = vec![0];
    let mut total = 0;
    for degree in landscape.degrees() {
        total += degree;
        offsets.push(total);
    }
    let mut next = offsets.clone();
    let mut exits = vec![Exit::default(); total];
    for step in landscape.steps() {
        for (from, to) in [(step.from, step.to), (step.to, step.from)] {
            exits[next[from]] = Exit {
                edge: step.edge,
                to,
                top: step.top,
            };
            next[from] += 1;
        }
    }
    (offsets, exits)
}
