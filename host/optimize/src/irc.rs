//! The intrinsic reaction coordinate: steepest descent in mass-weighted coordinates, m dx/dt = −g.
//!
//! Each step integrates that flow on the learned quadratic model (Page and McIver, J. Chem. Phys.
//! 1988, 88, 922), so stiff vibrations do not limit its length, and is bent to follow the internal
//! coordinates. The gradient at its end tells how far it strayed, which sets the next length.

use afirhost_sdk::elements::mass;
use afirhost_sdk::{Precision, Result};
use faer::Mat;
use nalgebra::DMatrix;

use crate::factor::Factor;
use crate::learner::Learner;
use crate::minimize::NOISE;
use crate::saddle::Saddle;
use crate::spectrum::{Corrected, Vector};
use crate::surface::{Point, Surface};
use crate::vector::{clear_atoms, dot, scaled};

/// See [`crate::stepper::Stepper::new`].
const DRAG: f64 = 1e-4;
/// The most gradients that one side may take.
const STEP_LIMIT: usize = 200;
/// Steps that the Hessian is learned from.
const REMEMBERED: usize = 5;
/// Lengths, as a [`crate::chart::Chart::size`]: of the first, the shortest and the longest step.
const FIRST: f64 = 0.1;
const SHORTEST: f64 = 0.02;
const LONGEST: f64 = 0.7;
/// The path ends when the bottom of the basin is within this size and this many hartree.
const BOTTOM_DISTANCE: f64 = 0.3;
const BOTTOM_DEPTH: f64 = 2e-4;

/// What an IRC is wanted for.
#[derive(Clone, Copy, Debug)]
pub enum Fidelity {
    /// The geometries along it.
    Path,
    /// The minimum that it reaches, which allows longer steps.
    End,
}

/// The mass-weighted steepest-descent path from the saddle down one side (`sign` is +1 along its
/// mode, or −1), the saddle first, until it is safely within one basin; the caller finishes with a
/// [`crate::Minimizer`]. Neighbouring points are at most an optimiser step apart.
pub fn irc(
    surface: &mut dyn Surface,
    saddle: &Saddle,
    sign: f64,
    fidelity: Fidelity,
) -> Result<Vec<Point>> {
    // How far one step should stray from the path, as a size.
    let straying = match fidelity {
        Fidelity::Path => 0.01,
        Fidelity::End => 0.04,
    };
    let mut learner = Learner::new(surface, saddle.point.clone(), DRAG, REMEMBERED);
    let mut path = vec![saddle.point.clone()];
    if !leave_saddle(surface, &mut learner, scaled(&saddle.mode, sign))? {
        return Ok(path);
    }
    path.push(learner.point.clone());
    let masses = surface
        .atomic_numbers()
        .iter()
        .flat_map(|&it| [mass(it); 3]);
    let masses = Vector::from_vec(masses.collect());
    let (mut stride, mut interval) = (1.5 * FIRST, masses.min());
    let mut is_convex = false;
    for _ in 0..STEP_LIMIT {
        let Some(learned) = learner.hessian() else {
            break;
        };
        if is_convex && is_near_bottom(&learner, &learned, saddle.point.energy) {
            break;
        }
        let flow = Flow::new(&learner, learned, &masses);
        let Some(leg) = flow.follow(stride, interval) else {
            break;
        };
        interval = leg.interval;
        let step = learner.chart.internal_step(leg.step.as_slice());
        let size = learner.chart.size(&step);
        let trial = learner.try_step(surface, &step, Precision::Normal)?;

        let change = Vector::from_vec(learner.chart.cartesian_gradient(&trial.secant[1]));
        let error = flow.size(&leg.yielding(&change - &flow.hessian * &leg.step, surface.frozen()));
        stride = (size * (straying / error).sqrt().clamp(0.4, 1.8)).clamp(SHORTEST, LONGEST);
        let has_fallen = trial.point.energy < learner.point.energy + NOISE;
        if has_fallen && (error < 4.0 * straying || size < 2.0 * SHORTEST) {
            is_convex = change.dot(&leg.step) > 0.0;
            learner.accept(trial);
            path.push(learner.point.clone());
        } else if size < 1.01 * SHORTEST {
            break;
        } else {
            stride = stride.min(0.5 * size).max(SHORTEST);
            learner.learn(trial.secant);
        }
    }
    Ok(path)
}

/// Takes the first step, along the mode, to where the surface falls away. Says whether it could.
fn leave_saddle(
    surface: &mut dyn Surface,
    learner: &mut Learner,
    mut mode: Vec<f64>,
) -> Result<bool> {
    clear_atoms(&mut mode, surface.frozen());
    let along = learner.chart.internal_step(&mode);
    if learner.chart.size(&along) == 0.0 {
        return Ok(false);
    }
    let along = scaled(&along, learner.chart.size(&along).recip());
    let slope = dot(
        &learner.chart.internal_gradient(&learner.point.gradient),
        &along,
    );
    let mut size = FIRST;
    for tries_left in (0..3).rev() {
        let trial = learner.try_step(surface, &scaled(&along, size), Precision::Normal)?;
        let bend = dot(&trial.secant[1], &along);
        if (bend < 0.0 && 2.0 * slope + bend < 0.0) || tries_left == 0 {
            learner.accept(trial);
            break;
        }
        // Either the top is still ahead, or the step has crossed a narrow well.
        size *= if bend < 0.0 { 2.0 } else { 0.4 };
    }
    Ok(true)
}

/// Whether the learned model is a bowl whose bottom is close, in both distance and energy.
fn is_near_bottom(learner: &Learner, learned: &Corrected, top: f64) -> bool {
    let Some(bowl) = learned.matrix.clone().cholesky() else {
        return false;
    };
    let gradient = learned.basis.tr_mul(&learner.gradient());
    let newton = bowl.solve(&gradient);
    let gain = 0.5 * gradient.dot(&newton);
    let size = learner
        .chart
        .size(&learner.internal_step(&(&learned.basis * newton)));
    // The model Hessian alone must agree, since one poor update can make the learned one too stiff.
    size < BOTTOM_DISTANCE
        && 0.5 * gradient.norm_squared() < 0.5 * BOTTOM_DEPTH
        && gain < BOTTOM_DEPTH.min(0.1 * (top - learner.point.energy))
}

/// The descent on the quadratic model, in Cartesians.
struct Flow<'a> {
    learner: &'a Learner,
    masses: &'a Vector,
    gradient: Vector,
    hessian: DMatrix<f64>,
}

/// A stretch of the flow.
struct Leg {
    step: Vector,
    /// The last time step h, and the factor of H + m/(γh).
    interval: f64,
    factor: Factor,
}

impl Leg {
    /// About how far a force that grows over the leg would have moved its end.
    fn yielding(&self, mut force: Vector, frozen: &[usize]) -> Vector {
        clear_atoms(force.as_mut_slice(), frozen);
        self.factor.solve(force.as_mut_slice());
        force
    }
}

impl<'a> Flow<'a> {
    fn new(learner: &'a Learner, learned: Corrected, masses: &'a Vector) -> Self {
        let lower = learner.chart.factor.lower();
        let basis = &lower * learned.basis;
        let excess = learned.matrix - DMatrix::identity(basis.ncols(), basis.ncols());
        let mut gradient = learner.point.gradient.clone();
        clear_atoms(&mut gradient, &learner.chart.model.frozen);
        Self {
            learner,
            masses,
            gradient: gradient.into(),
            hessian: &lower * lower.transpose() + &basis * excess * basis.transpose(),
        }
    }

    fn size(&self, step: &Vector) -> f64 {
        let chart = &self.learner.chart;
        chart.size(&chart.internal_step(step.as_slice()))
    }

    /// Follows the flow until the step has this size, by the L-stable two-stage method of Alexander
    /// (SIAM J. Numer. Anal. 1977, 14, 1006), with time steps that start at `interval` and adapt.
    fn follow(&self, stride: f64, mut interval: f64) -> Option<Leg> {
        const GAMMA: f64 = 1.0 - std::f64::consts::FRAC_1_SQRT_2;
        const SUBSTEPS: usize = 4;
        let count = self.masses.len();
        let (mut step, mut size) = (Vector::zeros(count), 0.0);
        let mut leg = None;
        let mut growths = 0;
        for _ in 0..16 {
            let inertia = self.masses / (GAMMA * interval);
            let mut matrix = Mat::from_fn(count, count, |i, j| self.hessian[(i, j)]);
            (0..count).for_each(|i| matrix[(i, i)] += inertia[i]);
            let Some(factor) = Factor::if_positive(matrix) else {
                interval *= 0.25;
                continue;
            };
            let implicit = |from: &Vector| {
                let mut to = inertia.component_mul(from) - &self.gradient;
                factor.solve(to.as_mut_slice());
                to
            };
            let mut too_long = false;
            for _ in 0..SUBSTEPS {
                let stage = implicit(&step);
                let next = implicit(&step.lerp(&stage, (1.0 - GAMMA) / GAMMA));
                let next_size = self.size(&next);
                too_long = next_size - size > 1.2 * stride;
                if too_long {
                    break;
                }
                if next_size >= stride {
                    let step = step.lerp(&next, (stride - size) / (next_size - size));
                    return Some(Leg {
                        step,
                        interval,
                        factor,
                    });
                }
                (step, size) = (next, next_size);
            }
            if !too_long {
                leg = Some(Leg {
                    step: step.clone(),
                    interval,
                    factor,
                });
                growths += 1;
                if growths == 3 {
                    break;
                }
            }
            interval *= if too_long { 0.3 } else { 4.0 };
        }
        leg
    }
}
