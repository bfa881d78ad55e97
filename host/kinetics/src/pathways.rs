//! A product's net flux, split by the sequence of groups (such as species) that it passed.
//!
//! Population is traced back from the product, each state drawing on its inflows in proportion. A
//! partial sequence carries at least as much as any that completes it, so following the heaviest
//! first finds the pathways in order, each with its exact share.

use std::collections::{BTreeMap, BinaryHeap};

use crate::Traffic;
use crate::flood::Ordered;
use crate::net_flow::NetFlow;

/// Partial sequences with a smaller share are not followed.
const SMALLEST_SHARE: f64 = 1e-6;
/// Bounds the work where flux spreads over very many sequences.
const MOST_EXTENSIONS: usize = 200_000;

/// All the ways to a product that pass the same groups in the same order.
#[derive(Clone, Debug, PartialEq)]
pub struct Pathway {
    /// Of what the product holds.
    pub share: f64,
    /// From the start to the product. A single group stands for population that never left it.
    pub groups: Vec<usize>,
    /// For each step between two groups, the edges that carry it, the busiest first, each with its
    /// share of this pathway.
    pub steps: Vec<Vec<(usize, f64)>>,
}

/// Population that leaves the state `from` along an edge, and goes on to the product.
#[derive(Clone, Copy)]
struct Crossing {
    edge: usize,
    from: usize,
    share: f64,
}

/// The end of a sequence: a group, and then the tail `next`.
struct Tail {
    group: usize,
    next: Option<usize>,
    /// Into the next group. For the product's own group, the population that stays.
    exits: Vec<Crossing>,
}

pub(crate) struct Tracer<'a> {
    flow: NetFlow,
    ranks: Vec<usize>,
    groups: &'a [usize],
    tails: Vec<Tail>,
}

impl<'a> Tracer<'a> {
    pub fn new(flow: NetFlow, groups: &'a [usize]) -> Self {
        let mut ranks = vec![0; groups.len()];
        for (rank, &state) in flow.order.iter().enumerate() {
            ranks[state] = rank;
        }
        Self {
            flow,
            ranks,
            groups,
            tails: Vec::new(),
        }
    }

    pub fn pathways(mut self, traffic: &Traffic, product: usize, most: usize) -> Vec<Pathway> {
        let states = || (0..self.groups.len()).filter(|&state| self.groups[state] == product);
        let total: f64 = states().map(|state| traffic.populations[state]).sum();
        if total == 0.0 {
            return Vec::new();
        }
        let stays = |from: usize| Crossing {
            edge: usize::MAX,
            from,
            share: traffic.populations[from] / total,
        };
        self.tails.push(Tail {
            group: product,
            next: None,
            exits: states().map(stays).collect(),
        });
        // The share, whether the sequence begins with this tail, and the tail.
        let mut queue = BinaryHeap::from([(Ordered(1.0), false, 0)]);
        let mut pathways = Vec::new();
        while let Some((Ordered(share), is_complete, tail)) = queue.pop()
            && share >= SMALLEST_SHARE
            && pathways.len() < most
            && self.tails.len() < MOST_EXTENSIONS
        {
            if is_complete {
                pathways.push(self.pathway(tail, share));
                continue;
            }
            let (native, entries) = self.sources(&self.tails[tail].exits);
            queue.push((Ordered(native), true, tail));
            for (group, exits) in entries {
                let share: f64 = exits.iter().map(|exit| exit.share).sum();
                if share >= SMALLEST_SHARE {
                    queue.push((Ordered(share), false, self.tails.len()));
                    let next = Some(tail);
                    self.tails.push(Tail { group, next, exits });
                }
            }
        }
        pathways
    }

    /// Traces the exits of a group back through it. Returns the share that began in the group, and
    /// the crossings into it by the group that they leave.
    fn sources(&self, exits: &[Crossing]) -> (f64, BTreeMap<usize, Vec<Crossing>>) {
        let mut waiting = BTreeMap::<usize, f64>::new();
        for exit in exits {
            *waiting.entry(self.ranks[exit.from]).or_default() += exit.share;
        }
        let (mut native, mut entries) = (0.0, BTreeMap::<_, Vec<_>>::new());
        while let Some((rank, passing)) = waiting.pop_last() {
            let state = self.flow.order[rank];
            native += passing * self.flow.native[state];
            for inflow in &self.flow.inflows[state] {
                let (edge, from, share) = (inflow.edge, inflow.from, passing * inflow.share);
                if self.groups[from] == self.groups[state] {
                    *waiting.entry(self.ranks[from]).or_default() += share;
                } else {
                    let crossings = entries.entry(self.groups[from]).or_default();
                    crossings.push(Crossing { edge, from, share });
                }
            }
        }
        (native, entries)
    }

    /// A crossing belongs to the pathway only so far as its population came by the groups before.
    fn pathway(&self, first: usize, share: f64) -> Pathway {
        let tails = std::iter::successors(Some(first), |&tail| self.tails[tail].next);
        let (mut groups, mut steps) = (Vec::new(), Vec::new());
        let mut matching = Vec::new();
        for tail in tails.map(|tail| &self.tails[tail]) {
            matching = self.matching_shares(tail.group, &matching);
            groups.push(tail.group);
            if tail.next.is_some() {
                let carried = |it: &Crossing| (it.edge, it.share * matching[it.from] / share);
                let mut edges: Vec<_> = tail.exits.iter().map(carried).collect();
                edges.retain(|edge| edge.1 > 0.0);
                edges.sort_by(|a, b| b.1.total_cmp(&a.1));
                steps.push(edges);
            }
        }
        Pathway {
            share,
            groups,
            steps,
        }
    }

    /// For each state, the share of its population whose history is a sequence that ends in
    /// `group`. `before` holds the same without that group, and is empty for the first.
    fn matching_shares(&self, group: usize, before: &[f64]) -> Vec<f64> {
        let mut shares = vec![0.0; self.groups.len()];
        let is_member = |state: usize| self.groups[state] == group;
        for &state in self.flow.order.iter().filter(|&&state| is_member(state)) {
            if before.is_empty() {
                shares[state] = self.flow.native[state];
            }
            for inflow in &self.flow.inflows[state] {
                let entering = before.get(inflow.from).copied().unwrap_or(0.0);
                shares[state] += inflow.share * (shares[inflow.from] + entering);
            }
        }
        shares
    }
}
