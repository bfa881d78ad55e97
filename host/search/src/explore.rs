//! One AFIR path: push or pull, minimise, relax.

use std::cell::LazyCell;

use afirhost_mechanism::{CONVERGED, RECOGNISABLE, TOP_TOLERANCE};
use afirhost_molecule::{Bonds, Conformation};
use afirhost_network::{SAME_EQ_DISTANCE, SAME_EQ_ENERGY, Top};
use afirhost_optimize::vector::difference;
use afirhost_optimize::{Minimizer, Point, Relaxation, RelaxedPath, Surface, relax_path};
use afirhost_sdk::Precision;
use afirhost_sdk::units::kj_mol;
use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use crate::afir::Separation;
use crate::confinement::Confinement;
use crate::job::{Action, KnownEq, Minimum, Step};
use crate::moves::{Move, Sign};
use crate::opening::Opening;
use crate::orientation::Cluster;
use crate::settings::Settings;
use crate::thrust::Thrust;
use crate::worker::Halt;

/// Each coordinate of a start is shifted by up to this many bohr, so that no path is trapped by
/// symmetry.
const JITTER: f64 = 0.01;
const RELAXATION_BUDGET: usize = 200;
/// How many times over a path may be split.
const SPLITS: usize = 2;
/// A rise and fall in energy that counts as a barrier along an unrelaxed path.
pub(crate) const BARRIER: f64 = kj_mol(4.0);

/// A path's highest node with the tangent there, unless that node is an end.
pub(crate) fn path_top(nodes: &[Point], top: usize) -> Option<Top> {
    (top != 0 && top + 1 != nodes.len()).then(|| Top {
        energy: nodes[top].energy,
        positions: nodes[top].positions.clone(),
        tangent: difference(&nodes[top + 1].positions, &nodes[top - 1].positions),
    })
}

pub(crate) struct Explorer<'a> {
    pub(crate) surface: &'a mut dyn Surface,
    pub(crate) atomic_numbers: &'a [u8],
    pub(crate) settings: &'a Settings,
    /// The start comes first.
    pub(crate) known: &'a [KnownEq],
    pub(crate) random: ChaCha8Rng,
    /// Receives the geometries along the path.
    pub(crate) frames: &'a mut Vec<Point>,
}

impl Explorer<'_> {
    /// Minimises the user's geometry.
    pub(crate) fn settle(&mut self, positions: &[f64]) -> Result<Vec<Step>, Halt> {
        let start = self.jittered(positions)?;
        let (end, trail) = self.descend(start, 4)?;
        *self.frames = trail;
        Ok(vec![Step {
            top: None,
            converged: true,
            end,
        }])
    }

    /// Follows one action from the start to a minimum.
    pub(crate) fn follow(&mut self, action: Action) -> Result<Vec<Step>, Halt> {
        let mut path = match action {
            Action::Move(chosen) => self.force(chosen)?,
            Action::Opening(opening) if opening.reorients => return self.collide(opening),
            Action::Opening(opening) => {
                let start = self.jittered(&self.known[0].positions)?;
                self.open(opening, start)?.0
            }
        };
        self.frames.clone_from(&path);
        let (end, trail) = self.descend(path.pop().expect("a drive has a start"), 1)?;
        path.extend(trail);
        if end == Minimum::Known(self.known[0].index) || self.cannot_improve(&end, &path) {
            return Ok(Vec::new());
        }
        // The first point is the jittered start, which would count as a tiny barrier.
        path[0] = self.exact_start()?;
        self.frames.clear();
        self.steps(path, end, SPLITS)
    }

    fn exact_start(&mut self) -> Result<Point, Halt> {
        let positions = self.known[0].positions.clone();
        Ok(self.surface.evaluate(positions, Precision::Normal)?)
    }

    /// Brings the molecules into a new orientation, and applies the force from there. The path is
    /// split at the complex that this orientation falls into, so that what it costs to take the
    /// molecules apart never hides the barrier of their reaction.
    fn collide(&mut self, opening: Opening) -> Result<Vec<Step>, Halt> {
        let mut passage = vec![self.exact_start()?];
        let (start, bonds) = (&self.known[0], self.bonds(&passage[0]));
        let (molecules, frozen) = (bonds.molecules(), self.surface.frozen());
        let cluster = Cluster::new(self.atomic_numbers, &start.positions, &molecules, frozen);
        for positions in cluster.passage(&mut self.random) {
            passage.push(self.surface.evaluate(positions, Precision::Normal)?);
        }
        let contact = passage.pop().expect("a passage has a start");
        let (complex, settling) = self.descend(contact.clone(), 2)?;
        passage.extend_from_slice(&settling);
        let bottom = passage[passage.len() - 1].clone();
        let mut steps = Vec::new();
        if complex != Minimum::Known(start.index) {
            steps = self.steps(passage, complex, SPLITS)?;
        }
        if self.bonds(&bottom) != bonds {
            return Ok(steps);
        }
        let (mut driven, has_crossed) = self.open(opening, contact)?;
        // Whole molecules that are pushed without reacting only fall back into a complex.
        if !has_crossed && opening.force.is_none() {
            return Ok(steps);
        }
        let (end, trail) = self.descend(driven.pop().expect("a drive has a start"), 1)?;
        if !self.tester(&trail[trail.len() - 1])(bottom.energy, &bottom.positions) {
            let rising = settling.into_iter().skip(1).rev();
            let path = rising.chain(driven).chain(trail).collect();
            steps.extend(self.steps(path, end, SPLITS)?);
        }
        Ok(steps)
    }

    fn open(&mut self, opening: Opening, start: Point) -> Result<(Vec<Point>, bool), Halt> {
        let molecules = self.bonds(&start).molecules();
        let terms = opening.terms(self.settings, self.atomic_numbers, &molecules);
        let thrust = Thrust::of_terms(self.atomic_numbers, &start.positions, &terms);
        self.drive(start, &thrust)
    }

    fn bonds(&self, point: &Point) -> Bonds {
        Bonds::perceive(self.atomic_numbers, &point.positions)
    }

    fn jittered(&mut self, positions: &[f64]) -> Result<Point, Halt> {
        let mut positions = positions.to_vec();
        for (index, x) in positions.iter_mut().enumerate() {
            if !self.surface.frozen().contains(&(index / 3)) {
                *x += self.random.random_range(-JITTER..JITTER);
            }
        }
        Ok(self.surface.evaluate(positions, Precision::Normal)?)
    }

    /// Applies the force between fragments. That can spend itself on the pair's neighbours, so a
    /// push that brings no reaction is tried again on the pair alone.
    fn force(&mut self, chosen: Move) -> Result<Vec<Point>, Halt> {
        let start = self.jittered(&self.known[0].positions)?;
        let (numbers, gamma) = (self.atomic_numbers, self.settings.gamma);
        let thrust =
            |separation| Thrust::of_move(numbers, &start.positions, chosen, separation, gamma);
        let fragments =
            Separation::of_fragments(numbers, self.surface.frozen(), &start.positions, chosen);
        let may_retry = chosen.sign == Sign::Push && fragments.is_spread();
        let (trail, has_crossed) = self.drive(start.clone(), &thrust(fragments))?;
        if !has_crossed && may_retry {
            let pair = thrust(Separation::of_pair(numbers, chosen));
            if let (trail, true) = self.drive(start, &pair)? {
                return Ok(trail);
            }
        }
        Ok(trail)
    }

    /// Descends to a minimum, stopping early once that is clearly a known one. `patience`
    /// multiplies the usual limit on steps.
    fn descend(&mut self, from: Point, patience: usize) -> Result<(Minimum, Vec<Point>), Halt> {
        let confinement = Confinement::new(self.atomic_numbers, self.settings.confinement);
        let step_limit = patience * (150 + 5 * self.atomic_numbers.len());
        let mut minimizer = Minimizer::new(self.atomic_numbers, from, &confinement);
        for convergence in [RECOGNISABLE, CONVERGED] {
            if !minimizer.descend(self.surface, convergence, step_limit)? {
                return Err(Halt::Job(crate::Failure::NoMinimum));
            }
            if let Some(index) = self.recognise(minimizer.point()) {
                return Ok((Minimum::Known(index), minimizer.into_trail()));
            }
        }
        let Point {
            energy, positions, ..
        } = minimizer.point().clone();
        Ok((Minimum::Found { energy, positions }, minimizer.into_trail()))
    }

    fn recognise(&self, point: &Point) -> Option<usize> {
        let is_at = self.tester(point);
        let is_same = |eq: &&KnownEq| is_at(eq.energy, &eq.positions);
        self.known.iter().find(is_same).map(|eq| eq.index)
    }

    /// Tells whether a point is the minimum with some energy and positions.
    fn tester(&self, point: &Point) -> impl Fn(f64, &[f64]) -> bool {
        let conformation = |positions: &[f64]| Conformation::new(self.atomic_numbers, positions);
        let own = LazyCell::new(move || conformation(&point.positions));
        move |energy, positions| {
            (energy - point.energy).abs() < SAME_EQ_ENERGY
                && own
                    .matches(&conformation(positions), SAME_EQ_DISTANCE)
                    .is_some()
        }
    }

    /// Whether the path repeats a converged edge that relaxing it is unlikely to undercut.
    fn cannot_improve(&self, end: &Minimum, path: &[Point]) -> bool {
        let Some(eq) = self
            .known
            .iter()
            .find(|eq| *end == Minimum::Known(eq.index))
        else {
            return false;
        };
        let highest = path
            .iter()
            .map(|point| point.energy)
            .fold(f64::NEG_INFINITY, f64::max);
        eq.top.is_some_and(|top| {
            top < eq.energy.max(self.known[0].energy) + BARRIER || highest > top + kj_mol(30.0)
        })
    }

    /// Relaxes a path, and splits it at most `splits` deep where it passes through another species.
    fn steps(&mut self, path: Vec<Point>, end: Minimum, splits: usize) -> Result<Vec<Step>, Halt> {
        let budget = if self.settings.relax_paths {
            RELAXATION_BUDGET
        } else {
            0
        };
        let RelaxedPath {
            nodes,
            top,
            converged,
        } = relax_path(
            self.surface,
            path,
            Relaxation {
                tolerance: TOP_TOLERANCE,
                budget,
            },
        )?;
        if splits > 0
            && let Some(dip) = self.intermediate(&nodes)
        {
            let (middle, trail) = self.descend(nodes[dip].clone(), 1)?;
            if self.differs_from_ends(trail.last().expect("a descent has a start"), &nodes) {
                let first = nodes[..dip].iter().chain(&trail).cloned().collect();
                let second = trail
                    .iter()
                    .rev()
                    .chain(&nodes[dip + 1..])
                    .cloned()
                    .collect();
                let mut steps = self.steps(first, middle, splits - 1)?;
                steps.extend(self.steps(second, end, splits - 1)?);
                return Ok(steps);
            }
        }
        let top = path_top(&nodes, top);
        self.frames.extend(nodes);
        Ok(vec![Step {
            top,
            converged,
            end,
        }])
    }

    fn differs_from_ends(&self, point: &Point, nodes: &[Point]) -> bool {
        let bonds = self.bonds(point);
        bonds != self.bonds(&nodes[0]) && bonds != self.bonds(&nodes[nodes.len() - 1])
    }

    /// The deepest dip along a path whose bonds are those of neither end.
    fn intermediate(&self, nodes: &[Point]) -> Option<usize> {
        let highest = |part: &[Point]| {
            part.iter()
                .map(|node| node.energy)
                .fold(f64::NEG_INFINITY, f64::max)
        };
        let dips = (1..nodes.len() - 1)
            .filter(|&i| nodes[i].energy < nodes[i - 1].energy.min(nodes[i + 1].energy));
        dips.map(|i| {
            (
                i,
                highest(&nodes[..i]).min(highest(&nodes[i + 1..])) - nodes[i].energy,
            )
        })
        .filter(|&(i, depth)| depth > 2.0 * BARRIER && self.differs_from_ends(&nodes[i], nodes))
        .max_by(|a, b| a.1.total_cmp(&b.1))
        .map(|(i, _)| i)
    }
}
