//! The two ways of taking a path apart: over the saddle at its top, or at minima under its nodes.

use afirhost_molecule::Bonds;
use afirhost_optimize::vector::{difference, dot};
use afirhost_optimize::{Fidelity, Point, Saddle, Surface, find_saddle, irc};
use afirhost_sdk::units::kj_mol;
use afirhost_sdk::{Error, Result};

use crate::leg::{Leg, Proof};
use crate::placement::Placement;
use crate::prover::{Prover, attempted, joined};
use crate::web::Link;

/// In hartree/bohr. At a minimum's limit, a soft twist can leave a saddle over 1 kJ/mol too high.
const SADDLE_FORCE: f64 = 1e-4;
const SADDLE_STEP_LIMIT: usize = 80;
/// A saddle this far above the top of a path belongs to another route.
const STRAYED: f64 = kj_mol(10.0);
/// Saddles that lie on one another are the same if their energies agree this well.
const SAME_SADDLE_ENERGY: f64 = kj_mol(0.1);
/// Enough noise, in bohr, to free an interpolated path from symmetry.
const JITTER: f64 = 0.05;

/// A saddle with its IRC.
pub(crate) struct Pass {
    ends: [usize; 2],
    /// The saddle's mode points from the first node to the last.
    leg: Leg,
    /// The ends of the links that have led to it.
    reached_from: Vec<[usize; 2]>,
}

fn is_same_pair([a, b]: [usize; 2], other: [usize; 2]) -> bool {
    other == [a, b] || other == [b, a]
}

impl Prover<'_> {
    /// Adds the proven leg over a link's top, and paths from its ends to the link's. Says whether
    /// that was possible, and new.
    pub(crate) fn cross_saddle(&mut self, link: &Link) -> Result<bool> {
        let Leg { nodes, top, .. } = &link.leg;
        // A turn of the whole between the nodes is no part of the reaction.
        let aligned = |index: usize| {
            let (node, centre) = (&nodes[index].positions, &nodes[*top].positions);
            Placement::atom_for_atom(node, centre, self.surface.frozen()).positions(node)
        };
        let tangent = difference(&aligned(top + 1), &aligned(top - 1));
        let saddle = find_saddle(
            &mut self.surface,
            nodes[*top].clone(),
            Some(&tangent),
            SADDLE_FORCE,
            SADDLE_STEP_LIMIT,
        )?;
        if !saddle.converged || saddle.point.energy > link.leg.height() + STRAYED {
            return Ok(false);
        }
        let (index, mut leg) = self.pass_over(saddle)?;
        let pass = &mut self.passes[index];
        if (pass.reached_from.iter()).any(|&ends| is_same_pair(ends, link.ends)) {
            return Ok(false);
        }
        pass.reached_from.push(link.ends);
        let mut ends = pass.ends;
        if self.is_backward(link, ends, &leg, &tangent) {
            ends.reverse();
            leg.reverse();
        }

        let first = (
            joined(&nodes[..*top], []),
            joined(leg.nodes[..leg.top].iter().rev(), []),
        );
        let last = (
            joined(nodes[top + 1..].iter().rev(), []),
            joined(&leg.nodes[leg.top + 1..], []),
        );
        for (side, (mut way, down)) in [first, last].into_iter().enumerate() {
            if link.ends[side] != ends[side] {
                way.extend(self.between([&way[way.len() - 1], &down[0]], 0.0, 0)?);
                way.extend(down);
                let (ends, way) = ([link.ends[side], ends[side]], Leg::rough(way));
                self.add_shortcut(ends, &way, link.depth + 1)?;
                self.add(ends, way, link.depth + 1);
            }
        }
        Ok(true)
    }

    /// Adds an interpolated path between the ends of a leg.
    fn add_shortcut(&mut self, ends: [usize; 2], leg: &Leg, depth: usize) -> Result<()> {
        if let Some(direct) = attempted(self.interpolate([leg.first(), leg.last()], JITTER, 0))? {
            self.add(ends, direct, depth);
        }
        Ok(())
    }

    /// Whether a proven leg runs against a link: by their ends, else by their bonds, else by the
    /// mode.
    fn is_backward(&self, link: &Link, ends: [usize; 2], leg: &Leg, tangent: &[f64]) -> bool {
        let bonds = |leg: &Leg| {
            [leg.first(), leg.last()]
                .map(|end| Bonds::perceive(self.surface.atomic_numbers(), &end.positions))
        };
        let (wanted, found) = (bonds(&link.leg), bonds(leg));
        let missing = |a: &Bonds, b: &Bonds| a.pairs().filter(|&(i, j)| !b.contains(i, j)).count();
        let misfit = |turn: usize| {
            let (mut minima, mut bonds) = (0, 0);
            for (side, other) in [(0, turn), (1, 1 - turn)] {
                minima += usize::from(link.ends[side] != ends[other]);
                bonds +=
                    missing(&wanted[side], &found[other]) + missing(&found[other], &wanted[side]);
            }
            (minima, bonds)
        };
        let is_opposed = matches!(&leg.proof, Proof::Saddle { mode } if dot(mode, tangent) < 0.0);
        (misfit(1), !is_opposed) < (misfit(0), is_opposed)
    }

    /// The [`Pass`] over a saddle, and its leg as it lies there. A known IRC is not run again.
    fn pass_over(&mut self, saddle: Saddle) -> Result<(usize, Leg)> {
        for (index, Pass { leg, .. }) in self.passes.iter().enumerate() {
            if (leg.height() - saddle.point.energy).abs() < SAME_SADDLE_ENERGY
                && let Some(placement) = self.web.minima.lay(&leg.nodes[leg.top], &saddle.point)
            {
                let mut leg = leg.clone();
                leg.place(&placement);
                return Ok((index, leg));
            }
        }
        let ((from, back), (to, ahead)) = (self.follow(&saddle, -1.0)?, self.follow(&saddle, 1.0)?);
        let leg = Leg {
            nodes: joined(back.iter().rev(), &ahead[1..]),
            top: back.len() - 1,
            proof: Proof::Saddle { mode: saddle.mode },
        };
        self.add([from, to], leg.clone(), 0);
        self.passes.push(Pass {
            ends: [from, to],
            leg: leg.clone(),
            reached_from: Vec::new(),
        });
        Ok((self.passes.len() - 1, leg))
    }

    /// The minimum on one side of a saddle, and the way there from the saddle.
    fn follow(&mut self, saddle: &Saddle, sign: f64) -> Result<(usize, Vec<Point>)> {
        let mut nodes = irc(&mut self.surface, saddle, sign, Fidelity::End)?;
        let Some(last) = nodes.pop().filter(|_| !nodes.is_empty()) else {
            return Err(Error::drop_path("the IRC could not leave the saddle"));
        };
        let (end, trail) = self.descend(last)?;
        nodes.extend(trail);
        Ok((end, nodes))
    }

    /// Adds the pieces of a link between the minima under some of its nodes. Says whether that
    /// gives anything new.
    pub(crate) fn cut(&mut self, link: &Link, places: &[usize]) -> Result<bool> {
        let nodes = &link.leg.nodes;
        let (mut from, mut start, mut lead_in) = (link.ends[0], 0, Vec::new());
        let mut pieces = Vec::new();
        for &place in places.iter().filter(|&&it| it > 0 && it + 1 < nodes.len()) {
            let (to, trail) = self.descend(nodes[place].clone())?;
            let way = joined(
                lead_in.iter().rev(),
                nodes[start..place].iter().chain(&trail),
            );
            pieces.push(([from, to], Leg::rough(way)));
            (from, start, lead_in) = (to, place + 1, trail);
        }
        if pieces.is_empty() {
            return Ok(false);
        }
        let way = joined(lead_in.iter().rev(), &nodes[start..]);
        pieces.push(([from, link.ends[1]], Leg::rough(way)));
        // A cut on both sides of a top may give the link back. That is worth one more try.
        if places.len() > 1
            && pieces
                .iter()
                .any(|&(ends, _)| is_same_pair(ends, link.ends))
        {
            if self.retried.iter().any(|&it| is_same_pair(it, link.ends)) {
                return Ok(false);
            }
            self.retried.push(link.ends);
        }
        for (ends, leg) in pieces.into_iter().filter(|(ends, _)| ends[0] != ends[1]) {
            if !leg.is_reaction(self.surface.atomic_numbers()) && leg.top != leg.higher_end() {
                self.add_shortcut(ends, &leg, link.depth + 1)?;
            }
            self.add(ends, leg, link.depth + 1);
        }
        Ok(true)
    }
}
