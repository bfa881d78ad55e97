//! Works on the lowest route until each of its reactions is proven.
//!
//! A path is relaxed, and its top optimised to a saddle. The IRC gives a proven leg, and where that
//! ends at other minima than the path, the gaps become new paths. A path that yields no saddle is
//! cut at minima beside its top. Either way the pieces replace it, and the route is chosen anew.

use afirhost_optimize::{Field, Point, Relaxation, Surface, relax_path};
use afirhost_sdk::units::kj_mol;
use afirhost_sdk::{ErrorKind, Precision, Result};

use crate::geodesic::Geodesic;
use crate::leg::{Leg, Proof};
use crate::metered::Metered;
use crate::minima::Minima;
use crate::pieces::Pass;
use crate::placement::Placement;
use crate::web::{Link, Web};

/// A barrierless path never climbs by more than this on the way from its higher end.
const MONOTONIC: f64 = kj_mol(1.0);
pub const TOP_TOLERANCE: f64 = kj_mol(0.3);
/// Gradients for one relaxation of a leg that needs a proof, and of any other.
const FULL_RELAXATION: usize = 60;
const SIDE_RELAXATION: usize = 15;
/// A leg between conformers is relaxed again, up to this many times in all, while it is unconverged
/// and either hindered or within this of the route's top.
const MOST_RELAXATIONS: usize = 4;
const CLEARANCE: f64 = kj_mol(10.0);
/// A barrier between conformers that is high enough to matter for a rate.
const HINDERED: f64 = kj_mol(50.0);
/// A reaction taken apart this many times is relaxed ten times as tightly, because its top may lie
/// on a ridge, down which the saddle search slides away.
const STUBBORN: usize = 3;
/// A path is given up once it has been taken apart this many times.
const DEEPEST: usize = 8;
/// Reactions that could not be proven get this many fresh paths in all.
const MOST_DETOURS: usize = 3;
/// The noise of such a path: see [`Geodesic::images`].
const DETOUR: f64 = 1.0;

pub(crate) struct Prover<'a> {
    pub(crate) surface: Metered<'a>,
    pub(crate) web: Web,
    pub(crate) passes: Vec<Pass>,
    /// The ends of links that a cut has given back.
    pub(crate) retried: Vec<[usize; 2]>,
    bias: &'a dyn Field,
    geodesic: Geodesic,
    detours: usize,
    seed: u64,
}

/// `None` if the calculator failed in a way that costs this attempt alone.
pub(crate) fn attempted<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(error) if error.kind == ErrorKind::DropPath => Ok(None),
        other => other.map(Some),
    }
}

pub(crate) fn joined<'a>(
    first: impl IntoIterator<Item = &'a Point>,
    second: impl IntoIterator<Item = &'a Point>,
) -> Vec<Point> {
    first.into_iter().chain(second).cloned().collect()
}

impl<'a> Prover<'a> {
    pub(crate) fn new(surface: Metered<'a>, minima: Minima, bias: &'a dyn Field) -> Self {
        Self {
            geodesic: Geodesic::new(&surface),
            surface,
            web: Web {
                minima,
                links: Vec::new(),
            },
            bias,
            passes: Vec::new(),
            retried: Vec::new(),
            detours: 0,
            seed: 0,
        }
    }

    pub(crate) fn add(&mut self, ends: [usize; 2], leg: Leg, depth: usize) {
        if ends[0] != ends[1] {
            self.web.links.push(Link {
                ends,
                is_reaction: leg.is_reaction(self.surface.atomic_numbers()),
                is_closed: leg.is_proven(),
                leg,
                depth,
                relaxations: 0,
            });
        }
    }

    /// An interpolated path, on which `to` is turned to face `from`.
    pub(crate) fn interpolate(
        &mut self,
        [from, to]: [&Point; 2],
        noise: f64,
        seed: u64,
    ) -> Result<Leg> {
        let to = Placement::atom_for_atom(&to.positions, &from.positions, self.surface.frozen())
            .point(to);
        let between = self.between([from, &to], noise, seed)?;
        Ok(Leg::rough(joined([from], between.iter().chain([&to]))))
    }

    /// The interpolated points between two, which are left out.
    pub(crate) fn between(
        &mut self,
        [from, to]: [&Point; 2],
        noise: f64,
        seed: u64,
    ) -> Result<Vec<Point>> {
        let images = (self.geodesic).images(&from.positions, &to.positions, noise, seed);
        let evaluate = |image: &Vec<f64>| self.surface.evaluate(image.clone(), Precision::Normal);
        images[1..images.len() - 1].iter().map(evaluate).collect()
    }

    /// Adds a random way between two minima. It is relaxed at once, because only then can it be
    /// compared with the ways that are known.
    pub(crate) fn try_afresh(
        &mut self,
        ends: [usize; 2],
        points: [&Point; 2],
        depth: usize,
    ) -> Result<()> {
        self.seed += 1;
        let leg = self.interpolate(points, DETOUR, self.seed)?;
        self.add(ends, leg, depth);
        self.relax(self.web.links.len() - 1, FULL_RELAXATION)
    }

    pub(crate) fn descend(&mut self, from: Point) -> Result<(usize, Vec<Point>)> {
        self.web.minima.descend(&mut self.surface, from, self.bias)
    }

    /// Works until nothing on the route is open, or `budget` gradients have been spent in all.
    pub(crate) fn refine(&mut self, budget: usize) -> Result<()> {
        while self.surface.gradients < budget
            && let Some((index, is_key)) = self.next_link()
        {
            if attempted(self.improve(index, is_key))?.is_none() {
                self.web.links[index].is_closed = true;
            }
        }
        Ok(())
    }

    /// The highest link of the route that has work left, and whether it needs a proof: reactions
    /// do, and so do the route's top and hindered changes of conformation.
    fn next_link(&self) -> Option<(usize, bool)> {
        let (mut route, links) = (self.web.route(false), &self.web.links);
        route.sort_by(|&a, &b| links[b].leg.height().total_cmp(&links[a].leg.height()));
        let highest = links[*route.first()?].leg.height();
        route.into_iter().find_map(|index| {
            let link = &links[index];
            let leg = &link.leg;
            let is_hindered = leg.barrier() > HINDERED;
            let is_key = link.is_reaction
                || (leg.height() >= highest && link.relaxations > 0)
                || (is_hindered && leg.is_converged());
            let is_in_the_way = !leg.is_converged()
                && (is_hindered || leg.height() > highest - CLEARANCE)
                && link.relaxations < MOST_RELAXATIONS;
            (!link.is_closed && (is_key || is_in_the_way || link.relaxations == 0))
                .then_some((index, is_key))
        })
    }

    /// Relaxes a link by at most `budget` gradients, and sees whether that leaves it barrierless.
    fn relax(&mut self, index: usize, budget: usize) -> Result<()> {
        let link = &mut self.web.links[index];
        link.relaxations += 1;
        let is_stubborn = link.is_reaction && link.depth >= STUBBORN;
        let relaxation = Relaxation {
            tolerance: TOP_TOLERANCE * if is_stubborn { 0.1 } else { 1.0 },
            budget,
        };
        let path = relax_path(&mut self.surface, link.leg.nodes.clone(), relaxation)?;
        link.leg = Leg {
            nodes: path.nodes,
            top: path.top,
            proof: Proof::PathTop {
                converged: path.converged,
            },
        };
        if path.converged && link.leg.first_dip(MONOTONIC).is_none() {
            (link.leg.top, link.leg.proof) = (link.leg.higher_end(), Proof::Barrierless);
            link.is_closed = true;
        }
        Ok(())
    }

    fn improve(&mut self, index: usize, is_key: bool) -> Result<()> {
        if !is_key {
            return self.relax(index, SIDE_RELAXATION);
        }
        if !self.web.links[index].leg.is_converged() {
            self.relax(index, FULL_RELAXATION)?;
        }
        let link = self.web.links[index].clone();
        if link.is_closed {
            return Ok(());
        }
        let leg = &link.leg;
        let has_top = leg.barrier() > MONOTONIC;
        let is_replaced = if link.depth > DEEPEST {
            false
        } else if has_top {
            attempted(self.cross_saddle(&link))? == Some(true)
                || self.cut(&link, &[leg.top - 1, leg.top + 1])?
        } else {
            self.cut(&link, leg.first_dip(MONOTONIC).as_slice())?
        };
        if is_replaced {
            self.web.links.remove(index);
            return Ok(());
        }
        self.web.links[index].is_closed = true;
        if link.is_reaction && self.detours < MOST_DETOURS {
            self.detours += 1;
            let points = [leg.first(), leg.last()];
            self.try_afresh(link.ends, points, link.depth.min(DEEPEST - 2))?;
        }
        Ok(())
    }
}
