//! The legs found between two minima, and the lowest route over them.

use afirhost_sdk::units::kj_mol;

use crate::leg::Leg;
use crate::minima::Minima;
use crate::prover::TOP_TOLERANCE;

/// A route with a reaction that could not be proven gives way to one up to this much higher.
const DOUBT: f64 = kj_mol(8.0);

/// A leg between two of the [`Minima`], and the work done on it.
#[derive(Clone)]
pub(crate) struct Link {
    pub(crate) ends: [usize; 2],
    pub(crate) leg: Leg,
    pub(crate) is_reaction: bool,
    /// How many times a path was taken apart to give this one.
    pub(crate) depth: usize,
    pub(crate) relaxations: usize,
    /// Nothing more will be tried.
    pub(crate) is_closed: bool,
}

pub(crate) struct Web {
    pub(crate) minima: Minima,
    pub(crate) links: Vec<Link>,
}

impl Web {
    /// The links from minimum 0 to minimum 1 whose highest top is lowest, then the second highest,
    /// and so on. It has no loops. If `is_final`, reactions that are still open count as unproven.
    pub(crate) fn route(&self, is_final: bool) -> Vec<usize> {
        let height = |link: &Link| {
            let doubt = match (
                link.leg.is_proven(),
                link.is_reaction && (is_final || link.is_closed),
            ) {
                (true, _) => 0.0,
                (false, true) => DOUBT,
                // A path top can lie just under its own saddle, and must not displace it.
                (false, false) => TOP_TOLERANCE,
            };
            link.leg.height() + doubt
        };
        // Bellman–Ford. Each minimum has the best route's heights in falling order, and its links.
        let mut best: Vec<Option<(Vec<f64>, Vec<usize>)>> = vec![None; self.minima.len()];
        best[0] = Some(Default::default());
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for (index, link) in self.links.iter().enumerate() {
                for [from, to] in [link.ends, [link.ends[1], link.ends[0]]] {
                    let Some((mut heights, mut links)) = best[from].clone() else {
                        continue;
                    };
                    heights.push(height(link));
                    heights.sort_by(|a, b| b.total_cmp(a));
                    links.push(index);
                    if best[to].as_ref().is_none_or(|(known, _)| heights < *known) {
                        best[to] = Some((heights, links));
                        has_changed = true;
                    }
                }
            }
        }
        best[1].take().map_or(Vec::new(), |(_, links)| links)
    }

    /// The legs of the final route, each turned and renumbered to go on from the one before.
    pub(crate) fn chain(&self) -> Vec<Leg> {
        let (mut at, mut legs) = (0, Vec::<Leg>::new());
        for link in self.route(true).into_iter().map(|index| &self.links[index]) {
            let mut leg = link.leg.clone();
            if link.ends[0] != at {
                leg.reverse();
            }
            at = link.ends[usize::from(link.ends[0] == at)];
            let previous = legs.last().map_or(self.minima.point(0), Leg::last);
            if leg.first() != previous
                && let Some(placement) = self.minima.lay(leg.first(), previous)
            {
                leg.place(&placement);
            }
            legs.push(leg);
        }
        legs
    }
}
