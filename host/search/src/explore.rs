//! One SC-AFIR path: push or pull, minimise, relax.

use afirhost_molecule::{Bonds, Conformation};
use afirhost_network::{SAME_EQ_DISTANCE, SAME_EQ_ENERGY, Top};
use afirhost_optimize::vector::{difference, distance};
use afirhost_optimize::{
    Convergence, Drive, DriveStep, Minimizer, Point, Relaxation, RelaxedPath, Surface, relax_path,
};
use afirhost_sdk::Precision;
use afirhost_sdk::units::{angstrom, kj_mol};
use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use crate::afir::{self, Separation, bond_length};
use crate::confinement::{CONTACT, Confinement};
use crate::job::{KnownEq, Minimum, Step};
use crate::moves::{Move, Sign};
use crate::settings::Settings;
use crate::worker::Halt;

/// Close enough to a minimum to tell whether it is a known one.
const RECOGNISABLE: Convergence = Convergence {
    force: 2e-3,
    gain: kj_mol(0.2),
};
/// An EQ. The force limit is GRRM's.
const CONVERGED: Convergence = Convergence {
    force: 3e-4,
    gain: kj_mol(0.02),
};
/// Each coordinate of a start is shifted by up to this many bohr, so that no path is trapped by
/// symmetry.
const JITTER: f64 = 0.01;
/// See [`Relaxation`].
const TOP_TOLERANCE: f64 = kj_mol(0.3);
const RELAXATION_BUDGET: usize = 200;
/// When the force first stalls, the angles at the two atoms are changed by this many radians.
const KICK: f64 = 0.3;
/// The multiple of the force that brings a pair through [`afir::HEAD_START`].
const HEAD_START_FORCE: f64 = 2.0;
const DRIVE_STEP_LIMIT: usize = 80;
/// A rise and fall in energy that counts as a barrier along an unrelaxed path.
const BARRIER: f64 = kj_mol(4.0);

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

    /// Follows one move from the start to a minimum.
    pub(crate) fn follow(&mut self, chosen: Move) -> Result<Vec<Step>, Halt> {
        let start = &self.known[0];
        let mut path = self.force(chosen)?;
        self.frames.clone_from(&path);
        let (end, trail) = self.descend(path.pop().expect("a drive has a start"), 1)?;
        path.extend(trail);
        if end == Minimum::Known(start.index) || self.cannot_improve(&end, &path) {
            return Ok(Vec::new());
        }
        // The first point is the jittered start, which would count as a tiny barrier.
        path[0] = self
            .surface
            .evaluate(start.positions.clone(), Precision::Normal)?;
        self.frames.clear();
        self.steps(path, end, 2)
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
        let frozen = self.surface.frozen();
        let fragments =
            Separation::of_fragments(self.atomic_numbers, frozen, &start.positions, chosen);
        let (trail, has_crossed) = self.drive(start.clone(), chosen, &fragments)?;
        if !has_crossed && chosen.sign == Sign::Push && fragments.is_spread() {
            if let (trail, true) = self.drive(
                start,
                chosen,
                &Separation::of_pair(self.atomic_numbers, chosen),
            )? {
                return Ok(trail);
            }
        }
        Ok(trail)
    }

    /// Drives until bonds have changed and the barrier is behind (true), or nothing more can come
    /// of it (false).
    fn drive(
        &mut self,
        start: Point,
        chosen: Move,
        separation: &Separation,
    ) -> Result<(Vec<Point>, bool), Halt> {
        let (start_bonds, ceiling) = (self.bonds(&start), start.energy + 1.2 * self.settings.gamma);
        let [first, second] = chosen.atoms;
        let apart = (bond_length(self.atomic_numbers, first, second) + CONTACT)
            .max(distance(&start.positions, first, second) + angstrom(2.0));
        let confinement = Confinement::new(self.atomic_numbers, self.settings.confinement);
        let (force, start_distance) = (
            afir::force(self.settings.gamma),
            distance(&start.positions, first, second),
        );
        let mut highest = start.energy;
        let mut drive = Drive::new(
            self.atomic_numbers,
            start,
            separation,
            HEAD_START_FORCE * force,
            &confinement,
        );
        let mut has_reacted_downhill = false;
        let mut has_been_kicked = false;
        while drive.trail().len() < DRIVE_STEP_LIMIT {
            let step = drive.step(self.surface)?;
            let here = drive.trail().last().expect("a drive has a start");
            if step == DriveStep::Stalled {
                if std::mem::replace(&mut has_been_kicked, true) {
                    break;
                }
                drive.kick(self.surface, &chosen.atoms, || {
                    if self.random.random() { KICK } else { -KICK }
                })?;
                continue;
            }
            highest = highest.max(here.energy);
            let length = distance(&here.positions, first, second);
            let is_falling = drive.slope() < 0.25 * force && here.energy < highest - BARRIER;
            has_reacted_downhill = is_falling && self.bonds(here) != start_bonds;
            let is_apart = chosen.sign == Sign::Pull && length > apart;
            if has_reacted_downhill || is_apart || here.energy > ceiling {
                break;
            }
            if (length / start_distance - 1.0).abs() > afir::HEAD_START {
                drive.set_force(force);
            }
        }
        Ok((drive.into_trail(), has_reacted_downhill))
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
        let conformation =
            std::cell::LazyCell::new(|| Conformation::new(self.atomic_numbers, &point.positions));
        let is_same = |eq: &&KnownEq| {
            (eq.energy - point.energy).abs() < SAME_EQ_ENERGY
                && conformation
                    .matches(
                        &Conformation::new(self.atomic_numbers, &eq.positions),
                        SAME_EQ_DISTANCE,
                    )
                    .is_some()
        };
        self.known.iter().find(is_same).map(|eq| eq.index)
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
        let top = (top != 0 && top != nodes.len() - 1).then(|| Top {
            energy: nodes[top].energy,
            positions: nodes[top].positions.clone(),
            tangent: difference(&nodes[top + 1].positions, &nodes[top - 1].positions),
        });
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
