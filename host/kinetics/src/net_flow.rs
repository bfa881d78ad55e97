//! The net fluxes of a [`Traffic`] as an acyclic graph in which each state mixes its inflows.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::flood::Ordered;
use crate::{Landscape, Traffic};

/// An edge that feeds a state.
#[derive(Clone, Copy)]
pub(crate) struct Inflow {
    pub edge: usize,
    pub from: usize,
    /// Of all that passed through the state that is fed.
    pub share: f64,
}

/// Where the population in each state came from.
pub(crate) struct NetFlow {
    /// Every state comes after those that feed it.
    pub order: Vec<usize>,
    pub inflows: Vec<Vec<Inflow>>,
    /// The share that was in the state from the beginning.
    pub native: Vec<f64>,
}

impl NetFlow {
    pub fn new(landscape: &Landscape, traffic: &Traffic) -> Self {
        let mut inflows = vec![Vec::new(); landscape.state_count()];
        let edges = landscape.edges.iter().zip(&traffic.through_edges);
        for (edge, (&(first, second, _), &flux)) in edges.enumerate() {
            let (from, to) = if flux > 0.0 {
                (first, second)
            } else {
                (second, first)
            };
            if flux != 0.0 {
                let share = flux.abs();
                inflows[to].push(Inflow { edge, from, share });
            }
        }
        let mut native = traffic.initial.clone();
        normalise(&mut native, &mut inflows);
        let order = upstream_first(&inflows);
        let mut is_earlier = vec![false; order.len()];
        for &state in &order {
            inflows[state].retain(|inflow| is_earlier[inflow.from]);
            is_earlier[state] = true;
        }
        normalise(&mut native, &mut inflows);
        Self {
            order,
            inflows,
            native,
        }
    }

    /// For each state, the share of its population that crossed trusted edges only.
    pub fn trusted_shares(&self, is_trusted: impl Fn(usize) -> bool) -> Vec<f64> {
        let mut shares = self.native.clone();
        for &state in &self.order {
            for inflow in self.inflows[state].iter().filter(|it| is_trusted(it.edge)) {
                shares[state] += inflow.share * shares[inflow.from];
            }
        }
        shares
    }
}

/// Makes each state's sources sum to 1, unless it has none.
fn normalise(native: &mut [f64], inflows: &mut [Vec<Inflow>]) {
    for (native, inflows) in native.iter_mut().zip(inflows) {
        let total = *native + inflows.iter().map(|inflow| inflow.share).sum::<f64>();
        if total > 0.0 {
            *native /= total;
            inflows.iter_mut().for_each(|inflow| inflow.share /= total);
        }
    }
}

/// Kahn's topological sort. Net flux runs down a potential, so only rounding can close a cycle.
/// Such a cycle is opened at the state that waits for the smallest share of its inflow.
fn upstream_first(inflows: &[Vec<Inflow>]) -> Vec<usize> {
    let mut outflows = vec![Vec::new(); inflows.len()];
    let mut awaited = vec![(0_usize, 0.0); inflows.len()];
    for (state, inflows) in inflows.iter().enumerate() {
        for inflow in inflows {
            outflows[inflow.from].push((state, inflow.share));
            awaited[state] = (awaited[state].0 + 1, awaited[state].1 + inflow.share);
        }
    }
    let entry = |state: usize, (edges, share): (usize, f64)| {
        Reverse((Ordered(if edges == 0 { -1.0 } else { share }), state))
    };
    let mut queue: BinaryHeap<_> = (0..).zip(&awaited).map(|(i, &it)| entry(i, it)).collect();
    let mut is_placed = vec![false; inflows.len()];
    let mut order = Vec::with_capacity(inflows.len());
    while let Some(Reverse((_, state))) = queue.pop() {
        if std::mem::replace(&mut is_placed[state], true) {
            continue;
        }
        order.push(state);
        for &(next, share) in &outflows[state] {
            awaited[next] = (awaited[next].0 - 1, awaited[next].1 - share);
            queue.push(entry(next, awaited[next]));
        }
    }
    order
}
