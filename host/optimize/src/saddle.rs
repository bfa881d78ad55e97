//! First-order saddles, by following one mode of a learned Hessian uphill and all others downhill.

use afirhost_sdk::{Precision, Result};

use crate::learner::Learner;
use crate::minimize::NOISE;
use crate::probe::{Effort, irregular_direction, probe};
use crate::spectrum::{Spectrum, Vector};
use crate::surface::{Point, Surface};
use crate::vector::{clear_atoms, dot, largest_force, largest_shift, scaled};

/// What differs between a search along a given direction and one without.
struct Manner {
    guided: bool,
    /// See [`Learner::new`].
    drag: f64,
    remembered: usize,
    first_trust: f64,
    /// The search gives up when so many measurements in a row find no negative curvature.
    patience: usize,
}

/// The start is near the saddle, so the search keeps close, and holds spectators back.
const GUIDED: Manner = Manner {
    guided: true,
    drag: 1e-3,
    remembered: 14,
    first_trust: 0.3,
    patience: 5,
};
const UNGUIDED: Manner = Manner {
    guided: false,
    drag: 3e-4,
    remembered: 24,
    first_trust: 0.5,
    patience: usize::MAX,
};

/// Measurements of the mode: at the start, when it is lost, and to confirm the result.
const FIRST: Effort = Effort {
    tolerance: 0.3,
    most_probes: 8,
};
const AGAIN: Effort = Effort {
    tolerance: 0.3,
    most_probes: 4,
};
const LAST: Effort = Effort {
    tolerance: 0.5,
    most_probes: 4,
};
/// A measurement holds until an atom has moved this many bohr.
const STILL_MEASURED: f64 = 0.05;
/// The mode is lost if it keeps less than this overlap with itself over one step.
const SAME_MODE: f64 = 0.5;
/// Steps between measurements, while these find no negative curvature.
const BLIND_STEPS: usize = 3;
/// The least scaled curvature that a step assumes of any mode.
const SOFTEST: f64 = 0.02;
/// The climb that is left at convergence is at most this multiple of the squared force limit, in
/// bohr²/hartree. Without it a flat saddle would pass far from its top.
const LEFT_TO_CLIMB: f64 = 30.0;

/// Where a saddle search ended.
#[derive(Clone, Debug)]
pub struct Saddle {
    /// The last geometry.
    pub point: Point,
    /// The unstable direction: a Cartesian unit vector, on the side of the direction that was given.
    pub mode: Vec<f64>,
    /// The force limit is met, and the curvature measured along the mode is negative.
    pub converged: bool,
}

/// Climbs from `start` to the saddle whose unstable mode is most like the Cartesian `direction`,
/// such as a path's tangent, or else to the one along the lowest mode.
///
/// `force` limits the largest gradient component, in hartree/bohr. `step_limit` counts steps; the
/// finite differences that measure the mode come on top of them. A search along a direction gives
/// up early if it finds no negative curvature.
pub fn find_saddle(
    surface: &mut dyn Surface,
    start: Point,
    direction: Option<&[f64]>,
    force: f64,
    step_limit: usize,
) -> Result<Saddle> {
    let direction = direction.map(|direction| {
        let mut direction = direction.to_vec();
        clear_atoms(&mut direction, surface.frozen());
        direction
    });
    let direction = direction.filter(|it| dot(it, it) > 0.0);
    let manner = if direction.is_some() {
        GUIDED
    } else {
        UNGUIDED
    };
    let mut learner = Learner::new(surface, start, manner.drag, manner.remembered);
    learner.heading = match &direction {
        Some(direction) => learner.chart.internal_step(direction),
        None => {
            // The gradient alone would keep the guess within the structure's symmetry.
            let unit = |vector: Vector| vector.try_normalize(0.0).unwrap_or(vector);
            let guess = unit(learner.gradient()) + unit(irregular_direction(&learner)) * 0.3;
            learner.internal_step(&guess)
        }
    };
    let mut climb = Climb {
        learner,
        trust: manner.first_trust,
        manner,
        measured_at: Vec::new(),
        steps_since_measured: 0,
        misses: 0,
    };
    let converged = climb.run(surface, force, step_limit)?;
    let Learner {
        point,
        chart,
        heading,
        ..
    } = climb.learner;
    let mode = chart.cartesian_step(&heading);
    let side = direction.map_or(1.0, |it| {
        dot(&chart.strain(&chart.internal_step(&it)), &heading)
    });
    let length = dot(&mode, &mode).sqrt().max(f64::MIN_POSITIVE);
    Ok(Saddle {
        point,
        mode: scaled(&mode, length.recip().copysign(side)),
        converged,
    })
}

/// A search in progress. The learner's heading is the mode that is followed.
struct Climb {
    learner: Learner,
    manner: Manner,
    /// The [`crate::chart::Chart::size`] of step that recent experience supports.
    trust: f64,
    measured_at: Vec<f64>,
    steps_since_measured: usize,
    /// How many of the latest measurements found no negative curvature.
    misses: usize,
}

impl Climb {
    fn heading(&self) -> Vector {
        self.learner.scaled_step(&self.learner.heading)
    }

    fn is_unstable(&self) -> bool {
        self.misses == 0
    }

    /// Measures the mode here, starting from the heading.
    fn measure(&mut self, surface: &mut dyn Surface, effort: Effort) -> Result<()> {
        let guess = self.heading();
        let mode = probe(
            surface,
            &mut self.learner,
            guess,
            self.manner.guided,
            effort,
        )?;
        self.measured_at.clone_from(&self.learner.point.positions);
        self.steps_since_measured = 0;
        self.misses += 1;
        if let Some(mode) = mode {
            self.learner.heading = self.learner.internal_step(&mode.direction);
            if mode.curvature < 0.0 {
                self.misses = 0;
            }
        }
        Ok(())
    }

    fn run(&mut self, surface: &mut dyn Surface, force: f64, step_limit: usize) -> Result<bool> {
        self.measure(surface, FIRST)?;
        let mut steps = 0;
        while self.misses < self.manner.patience {
            let Some(hessian) = self.learner.hessian() else {
                break;
            };
            let spectrum = Spectrum::of(hessian.matrix, &hessian.basis);
            let heading = self.heading().normalize();
            let followed =
                spectrum.unstable((self.manner.guided || self.is_unstable()).then_some(&heading));
            let (mode, curvature) = (
                spectrum.modes.column(followed),
                spectrum.curvatures[followed],
            );
            let overlap = mode.dot(&heading);
            let is_lost = curvature >= 0.0 || overlap.abs() < SAME_MODE;
            let pause = if self.is_unstable() { 1 } else { BLIND_STEPS };
            if is_lost && self.steps_since_measured >= pause {
                self.measure(surface, AGAIN)?;
                continue;
            }
            self.learner.heading = self.learner.internal_step(&(mode * overlap.signum()));

            let slopes = spectrum.modes.tr_mul(&self.learner.gradient());
            let Point {
                positions,
                gradient,
                ..
            } = &self.learner.point;
            if largest_force(gradient, surface.frozen()) < force
                && 0.5 * slopes[followed].powi(2) < LEFT_TO_CLIMB * force * force * curvature.abs()
            {
                if self.is_unstable()
                    && largest_shift(&self.measured_at, positions) < STILL_MEASURED
                {
                    return Ok(true);
                }
                if self.steps_since_measured > 0 {
                    self.measure(surface, LAST)?;
                    if self.is_unstable() {
                        return Ok(true);
                    }
                    continue;
                }
            }
            if steps == step_limit {
                break;
            }
            steps += 1;
            self.steps_since_measured += 1;
            self.step(surface, &spectrum, &slopes, followed)?;
        }
        Ok(false)
    }

    /// How far to go along each mode: the Newton step with every curvature made positive and
    /// shifted until the step is trusted, uphill along the followed mode.
    fn amounts(&self, spectrum: &Spectrum, slopes: &Vector, followed: usize) -> Vector {
        let mut shift = 0.0;
        loop {
            let curvatures = spectrum.curvatures.map(|it| it.abs().max(SOFTEST) + shift);
            let mut amounts = -slopes.component_div(&curvatures);
            amounts[followed] *= -1.0;
            let step = self.learner.internal_step(&(&spectrum.modes * &amounts));
            let size = self.learner.chart.size(&step);
            if size.is_nan() || size < 1.3 * self.trust {
                return amounts * (self.trust / size).min(1.0);
            }
            shift = (1.5 * shift).max(SOFTEST);
        }
    }

    /// Tries one step, and trusts the model as far as it foresaw the energy and the gradient.
    fn step(
        &mut self,
        surface: &mut dyn Surface,
        spectrum: &Spectrum,
        slopes: &Vector,
        followed: usize,
    ) -> Result<()> {
        let amounts = self.amounts(spectrum, slopes, followed);
        let step = self.learner.internal_step(&(&spectrum.modes * &amounts));
        let size = self.learner.chart.size(&step);
        let trial = self.learner.try_step(surface, &step, Precision::Normal)?;

        // Rises and falls along different modes may cancel, so the energy's error is set against both.
        let rises =
            amounts.component_mul(&(slopes + spectrum.curvatures.component_mul(&amounts) * 0.5));
        let rise = trial.point.energy - self.learner.point.energy;
        let energy_error = (rise - rises.sum()).abs() / (rises.abs().sum() + NOISE);
        let [taken, change] = self.learner.scaled_secant(&trial.secant);
        let expected = spectrum.times(&taken);
        let scale = slopes.norm().max(expected.norm()).max(taken.norm());
        let error = energy_error.max(0.7 * (change - expected).norm() / scale);
        if error > 0.7 {
            self.trust = (0.6 * size).clamp(0.5 * self.trust, self.trust).max(0.03);
        } else if error < 0.3 {
            self.trust = self.trust.max(1.5 * size).min(1.0);
        }
        if error > 3.0 && size > 0.05 {
            self.trust = self.trust.min(0.5 * size);
            self.learner.learn(trial.secant);
        } else {
            self.learner.accept(trial);
        }
        Ok(())
    }
}
