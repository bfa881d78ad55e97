//! Path relaxation by locally updated planes (LUP; Choi and Elber, J. Chem. Phys. 1991, 94, 751).
//!
//! Nodes move downhill in the plane normal to the path, without springs, and the maximum climbs.
//! A rate depends on the top alone, so each gradient goes to whatever is highest at the time, and
//! nodes that lie under the final top are never touched. Lengths and planes use the model
//! Hessian's metric, in which a drifting spectator counts for little and a breaking bond for much.

use afirhost_sdk::{Precision, Result};

use crate::minimize::NOISE;
use crate::stepper::{Stepper, Trust};
use crate::surface::{Point, Surface};
use crate::vector::{add_scaled, difference, dot, largest_shift, scaled};

/// See [`Stepper::new`]. It is high, so that spectators do not wander from node to node.
const DRAG: f64 = 1e-3;
/// Nodes are spaced by up to this [`Stepper::size`] of step, and count as too far apart beyond
/// the second.
const REACH: f64 = 0.75;
const LONG_GAP: f64 = 1.0;
/// The barrier (hartree) that a gap of size 1 may hide. It grows with the square of the size.
const HIDDEN_BARRIER: f64 = 0.003;
/// The top climbs only once less than this (hartree) is left to gain in its plane.
const READY_TO_CLIMB: f64 = 0.002;

/// How far to take a relaxation.
#[derive(Clone, Copy, Debug)]
pub struct Relaxation {
    /// The top is converged when it is expected to move by less than this, in hartree.
    pub tolerance: f64,
    /// Gradients to spend at most, apart from those that close gaps between nodes.
    pub budget: usize,
}

/// An unbroken path between two fixed ends.
#[derive(Clone, Debug)]
pub struct RelaxedPath {
    /// In order, with both ends.
    pub nodes: Vec<Point>,
    /// Index of the highest node. It is an end if the path has no barrier.
    pub top: usize,
    /// If not, the top is only an upper bound.
    pub converged: bool,
}

struct Node {
    point: Point,
    /// [`Stepper::size`] of the step to the next node.
    gap: f64,
    trust: Trust,
}

struct Band {
    nodes: Vec<Node>,
    stepper: Stepper,
    tolerance: f64,
    gradients: usize,
}

/// Relaxes a path whose neighbouring points are at most an optimiser step apart.
pub fn relax_path(
    surface: &mut dyn Surface,
    path: Vec<Point>,
    relaxation: Relaxation,
) -> Result<RelaxedPath> {
    let mut stepper = Stepper::new(surface.atomic_numbers(), &path[0].positions, DRAG);
    stepper.freeze(surface.frozen());
    let nodes = path
        .into_iter()
        .map(|point| Node {
            point,
            gap: 0.0,
            trust: Trust::default(),
        })
        .collect();
    let mut band = Band {
        nodes,
        stepper,
        tolerance: relaxation.tolerance,
        gradients: 0,
    };
    let highest_end = band.energy(0).max(band.energy(band.nodes.len() - 1));
    let converged = loop {
        let top = band.top();
        let may_relax = band.gradients < relaxation.budget;
        let is_level = band.energy(top) <= highest_end + band.tolerance;
        if band.gradients >= 2 * relaxation.budget {
            break false;
        } else if let Some((segment, fraction)) = band.hidden_peak(top, may_relax && !is_level) {
            band.split(surface, segment, fraction)?;
        } else if is_level {
            break true;
        } else if !may_relax {
            break false;
        } else if band.relax(surface, top)? {
            break true;
        }
    };
    let top = band.top();
    Ok(RelaxedPath {
        nodes: band.nodes.into_iter().map(|node| node.point).collect(),
        top,
        converged,
    })
}

/// Where along a segment (0 to 1) the cubic through its energies and slopes peaks, and how high.
fn cubic_peak(from: &Point, to: &Point) -> (f64, f64) {
    let chord = difference(&to.positions, &from.positions);
    let (first, last, rise) = (
        dot(&from.gradient, &chord),
        dot(&to.gradient, &chord),
        to.energy - from.energy,
    );
    let energy = |t: f64| {
        from.energy + t * (rise + (1.0 - t) * ((first - rise) * (1.0 - t) - (last - rise) * t))
    };
    let samples = [0.2, 0.35, 0.5, 0.65, 0.8].map(|t| (t, energy(t)));
    samples
        .into_iter()
        .max_by(|a, b| a.1.total_cmp(&b.1))
        .expect("there are samples")
}

impl Band {
    fn energy(&self, index: usize) -> f64 {
        self.nodes[index].point.energy
    }

    fn top(&self) -> usize {
        (0..self.nodes.len())
            .max_by(|&a, &b| self.energy(a).total_cmp(&self.energy(b)))
            .expect("a path has nodes")
    }

    /// The place between nodes that may lie highest above the top node, if any may.
    fn hidden_peak(&self, top: usize, top_will_climb: bool) -> Option<(usize, f64)> {
        let mut highest = (self.energy(top) + self.tolerance, None);
        for (segment, pair) in self.nodes.windows(2).enumerate() {
            let (from, to) = (&pair[0].point, &pair[1].point);
            let (fraction, peak) = if pair[0].gap > LONG_GAP {
                // Too long for the cubic to be trusted: it may hide a barrier that grows with the gap.
                (
                    0.5,
                    from.energy.max(to.energy)
                        + 2.0 * self.tolerance
                        + HIDDEN_BARRIER * pair[0].gap.powi(2),
                )
            } else if top_will_climb && (segment == top || segment + 1 == top) {
                continue;
            } else {
                cubic_peak(from, to)
            };
            if peak > highest.0 {
                highest = (peak, Some((segment, fraction)));
            }
        }
        highest.1
    }

    fn evaluate(&mut self, surface: &mut dyn Surface, step: &[f64]) -> Result<Point> {
        self.gradients += 1;
        surface.evaluate(self.stepper.chart().displaced(step), Precision::Normal)
    }

    /// The internal step from the stepper's geometry to a node.
    fn step_to(&self, index: usize) -> Vec<f64> {
        self.stepper
            .chart()
            .step_to(&self.nodes[index].point.positions)
    }

    /// Measures the two gaps beside the node where the stepper is.
    fn measure_gaps(&mut self, index: usize) {
        self.nodes[index - 1].gap = self.stepper.size(&self.step_to(index - 1));
        self.nodes[index].gap = self.stepper.size(&self.step_to(index + 1));
    }

    fn split(&mut self, surface: &mut dyn Surface, segment: usize, fraction: f64) -> Result<()> {
        let (from, to, share) = if self.energy(segment) > self.energy(segment + 1) {
            (segment, segment + 1, fraction)
        } else {
            (segment + 1, segment, 1.0 - fraction)
        };
        self.stepper.jump_to(&self.nodes[from].point.positions);
        let point = self.evaluate(surface, &scaled(&self.step_to(to), share))?;
        self.stepper.learn(
            &self.nodes[from].point.gradient,
            &point.positions,
            &point.gradient,
            true,
        );
        self.nodes.insert(
            segment + 1,
            Node {
                point,
                gap: 0.0,
                trust: Trust::default(),
            },
        );
        self.measure_gaps(segment + 1);
        Ok(())
    }

    /// Joins the node where the stepper is to the farthest node within reach on each side, which
    /// respaces the path and cuts out loops. Returns the node's new index.
    fn respace(&mut self, index: usize) -> usize {
        let here = &self.nodes[index].point.positions;
        let reach = REACH;
        let within_reach = |&other: &usize| {
            largest_shift(here, &self.nodes[other].point.positions) < 1.4 * reach
                && self.stepper.size(&self.step_to(other)) < reach
        };
        let before = (0..index - 1).find(within_reach).unwrap_or(index - 1);
        let after = (index + 2..self.nodes.len())
            .rev()
            .find(within_reach)
            .unwrap_or(index + 1);
        self.nodes.drain(index + 1..after);
        self.nodes.drain(before + 1..index);
        before + 1
    }

    /// Moves the highest node by one step, or says that it is converged.
    fn relax(&mut self, surface: &mut dyn Surface, top: usize) -> Result<bool> {
        self.stepper.jump_to(&self.nodes[top].point.positions);
        let top = self.respace(top);
        let (back, ahead) = (self.step_to(top - 1), self.step_to(top + 1));
        let chart = self.stepper.chart();
        let (back_length, ahead_length) = (
            chart.length(&back).max(1e-9),
            chart.length(&ahead).max(1e-9),
        );
        // The tangent leans toward the higher neighbour, which keeps kinks from growing (Henkelman
        // and Jónsson, J. Chem. Phys. 2000, 113, 9978).
        let fall = |index: usize| self.energy(top) - self.energy(index);
        let lean =
            0.5 + 0.3 * (fall(top - 1) - fall(top + 1)) / (fall(top - 1) + fall(top + 1) + NOISE);
        let mut tangent = scaled(&ahead, lean / ahead_length);
        add_scaled(&mut tangent, (lean - 1.0) / back_length, &back);
        let tangent = scaled(&tangent, 1.0 / chart.length(&tangent).max(1e-9));
        let strain = chart.strain(&tangent);
        let (behind, before) = (
            dot(&strain, &back).min(-0.2 * back_length),
            dot(&strain, &ahead).max(0.2 * ahead_length),
        );
        let normal = chart.cartesian_gradient(&strain);
        if chart.length(&difference(&ahead, &back)) < 0.7 * back_length.max(ahead_length) {
            // The neighbours are closer to each other than to this node: the path doubles back.
            self.nodes[top - 1].gap = self.stepper.size(&difference(&ahead, &back));
            self.nodes.remove(top);
            return Ok(false);
        }

        let node = &self.nodes[top];
        let valley = self.stepper.valley(&node.point.gradient, &normal);
        let size = self.stepper.size(&valley.descent.step);
        let fraction = node.trust.fraction(size);
        let gain = valley.descent.gain_at(fraction);

        // The parabola through the node's and its neighbours' energies bounds the flatness of the top.
        let sharpness = 2.0 * (fall(top + 1) / before - fall(top - 1) / behind) / (before - behind);
        let sharpness = sharpness.max(-valley.curvature).max(0.02);
        let climb = (valley.slope / sharpness).clamp(0.5 * behind, 0.5 * before);
        let climb = climb
            * node
                .trust
                .fraction(climb.abs() * self.stepper.size(&valley.along));
        let rise = climb * (valley.slope - 0.5 * sharpness * climb);
        if valley.descent.gain_at(Trust::default().fraction(size)) + rise < self.tolerance {
            self.measure_gaps(top);
            return Ok(self.hidden_peak(top, true).is_none());
        }

        let climbing = valley.descent.gain < rise.min(READY_TO_CLIMB);
        let mut step = scaled(&valley.descent.step, fraction);
        if climbing {
            add_scaled(&mut step, climb, &valley.along);
        }
        let trial = self.evaluate(surface, &step)?;
        let node = &mut self.nodes[top];
        let fallen = node.point.energy - trial.energy + NOISE;
        if !climbing {
            node.trust.update(fraction * size, fallen / gain);
        }
        let accepted = fallen
            > if climbing {
                -2.0 * rise - self.tolerance
            } else {
                0.0
            };
        if climbing && !accepted {
            node.trust.update(fraction * size, -1.0);
        }
        self.stepper.learn(
            &node.point.gradient,
            &trial.positions,
            &trial.gradient,
            accepted,
        );
        if accepted {
            node.point = trial;
        }
        self.measure_gaps(top);
        Ok(false)
    }
}
