//! A sparse rate network from which states are eliminated without subtraction.
//!
//! With u = p/π the rate equations are those of an electric network: conductances w_ij between
//! states and a capacity π_i at each. Both overflow a float, so each state has a unit of its own,
//! S_i, and only the quotients w_ij/S_i and π_i/S_i are stored.

use crate::landscape::Step;
use crate::{Conditions, Landscape};

/// A connection as one of its two ends sees it.
#[derive(Clone, Copy)]
pub(crate) struct Link {
    pub to: u32,
    /// The conductance in the unit of this end: the rate of leaving along the link.
    pub out: f64,
    /// The conductance in the unit of the other end: the rate of arriving along the link.
    pub back: f64,
}

impl Link {
    /// The link from `step.from`, where state i has the unit (k_B T/h) exp(−`levels[i]`/RT).
    pub fn of_step(step: Step, levels: &[f64], conditions: Conditions) -> Self {
        let rate_from = |state: usize| conditions.boltzmann_ratio(levels[state] - step.top);
        Self {
            to: step.to as u32,
            out: rate_from(step.from),
            back: rate_from(step.to),
        }
    }

    pub fn to(self) -> usize {
        self.to as usize
    }

    /// This link, held by `from`, as its other end sees it.
    pub fn reversed(self, from: usize) -> Self {
        Self {
            to: from as u32,
            out: self.back,
            back: self.out,
        }
    }

    /// The link that replaces the way a → i → c when i is eliminated, w_ac = w_ai w_ic/W.
    /// `self` and `onward` are i's links to a and c; the result is held by a.
    pub fn bypass(self, onward: Self, inverse_pivot: f64) -> Self {
        Self {
            to: onward.to,
            out: self.back * (onward.out * inverse_pivot),
            back: onward.back * (self.out * inverse_pivot),
        }
    }
}

/// New links are only appended. Parallel links are merged, and links to eliminated states dropped,
/// when a state is next looked at, so that a state with many neighbours costs them nothing.
pub(crate) struct RateGraph {
    links: Vec<Vec<Link>>,
    capacities: Vec<f64>,
    status: Vec<Status>,
    /// Scratch space for merging: where the link to each state was last put.
    slots: Vec<u32>,
}

#[derive(Clone, Copy, PartialEq)]
enum Status {
    Tidy,
    Untidy,
    Eliminated,
}

impl RateGraph {
    /// States without links, with room for `degrees` of them.
    pub fn new(capacities: Vec<f64>, degrees: impl IntoIterator<Item = usize>) -> Self {
        Self {
            links: degrees
                .into_iter()
                .map(|degree| Vec::with_capacity(2 * degree))
                .collect(),
            status: vec![Status::Untidy; capacities.len()],
            slots: vec![0; capacities.len()],
            capacities,
        }
    }

    /// The network of a landscape in the units that `levels` set; see [`Link::of_step`].
    pub fn of_landscape(
        landscape: &Landscape,
        levels: &[f64],
        capacities: Vec<f64>,
        conditions: Conditions,
    ) -> Self {
        let mut graph = Self::new(capacities, landscape.degrees());
        for step in landscape.steps() {
            graph.connect(step.from, Link::of_step(step, levels, conditions));
        }
        graph
    }

    pub fn state_count(&self) -> usize {
        self.links.len()
    }

    pub fn capacity(&self, state: usize) -> f64 {
        self.capacities[state]
    }

    /// Adds a link at both of its ends.
    pub fn connect(&mut self, from: usize, link: Link) {
        self.append(from, link);
        self.append(link.to(), link.reversed(from));
    }

    /// Adds a link at its lower-numbered end only, which is enough if states go in that order.
    pub fn connect_at_first(&mut self, from: usize, link: Link) {
        if from < link.to() {
            self.append(from, link);
        } else {
            self.append(link.to(), link.reversed(from));
        }
    }

    /// The links of a state, one for each neighbour that is left.
    pub fn links(&mut self, state: usize) -> &[Link] {
        if self.status[state] == Status::Untidy {
            self.tidy(state);
        }
        &self.links[state]
    }

    /// The sum of the rates of leaving a state.
    pub fn exit_rate(&mut self, state: usize) -> f64 {
        self.links(state).iter().map(|link| link.out).sum()
    }

    /// 1/W for an implicit Euler step. The pivot W is the capacity plus the rates of leaving, so it
    /// needs no subtraction, as in the elimination of Grassmann, Taksar and Heyman.
    pub fn inverse_pivot(&mut self, state: usize) -> f64 {
        1.0 / (self.capacities[state] + self.exit_rate(state))
    }

    /// Takes a state out and returns its links. Neighbour a inherits the share w_ia/W of its
    /// capacity, where W is the pivot; joining the neighbours is left to the caller.
    pub fn remove(&mut self, state: usize, inverse_pivot: f64) -> Vec<Link> {
        self.links(state);
        self.status[state] = Status::Eliminated;
        let links = std::mem::take(&mut self.links[state]);
        let share = self.capacities[state] * inverse_pivot;
        for link in &links {
            self.capacities[link.to()] += link.back * share;
            self.status[link.to()] = Status::Untidy;
        }
        links
    }

    /// Joins every pair of a removed state's neighbours, which makes its elimination exact.
    pub fn join_all(&mut self, links: &[Link], inverse_pivot: f64) {
        for link in links {
            for onward in links.iter().filter(|onward| onward.to != link.to) {
                self.append(link.to(), link.bypass(*onward, inverse_pivot));
            }
        }
    }

    #[inline]
    fn append(&mut self, state: usize, link: Link) {
        if self.links[state].len() == self.links[state].capacity() {
            self.tidy(state);
            let links = &mut self.links[state];
            links.reserve(links.len());
        }
        self.links[state].push(link);
        self.status[state] = Status::Untidy;
    }

    fn tidy(&mut self, state: usize) {
        let links = &mut self.links[state];
        let mut kept = 0;
        for index in 0..links.len() {
            let link = links[index];
            if self.status[link.to()] == Status::Eliminated {
                continue;
            }
            let slot = self.slots[link.to()] as usize;
            if slot < kept && links[slot].to == link.to {
                links[slot].out += link.out;
                links[slot].back += link.back;
            } else {
                self.slots[link.to()] = kept as u32;
                links[kept] = link;
                kept += 1;
            }
        }
        links.truncate(kept);
        self.status[state] = Status::Tidy;
    }
}
