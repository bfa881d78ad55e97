//! First-order saddles, by following one mode of a learned Hessian uphill and all others downhill.

use afirhost_sdk::{Precision, Result};

use crate::learner::Learner;
use crate::probe::{Effort, irregular_direction, probe};
use crate::spectrum::{Spectrum, Vector};
use crate::surface::{Point, Surface};
use crate::vector::{clear_atoms, dot, largest_force, largest_shift, scaled};

pub(crate) fn knob(name: &str, default: f64) -> f64 {
    static K: std::sync::LazyLock<Vec<(String, f64)>> = std::sync::LazyLock::new(|| {
        std::env::vars()
            .filter_map(|(k, v)| Some((k.strip_prefix("K_")?.to_string(), v.parse().ok()?)))
            .collect()
    });
    K.iter().find(|it| it.0 == name).map_or(default, |it| it.1)
}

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
/// finite differences that measure the mode come on top of them.
pub fn find_saddle(
    surface: &mut dyn Surface,
    start: Point,
    direction: Option<&[f64]>,
    force: f64,
    step_limit: usize,
) -> Result<Saddle> {
    let mut learner = Learner::new(
        surface,
        start,
        knob("DRAG", 3e-4),
        knob("MEM", 24.0) as usize,
    );
    let given = direction.map(|direction| {
        let mut direction = direction.to_vec();
        clear_atoms(&mut direction, surface.frozen());
        learner.scaled_step(&learner.chart.internal_step(&direction))
    });
    let given = given.and_then(|it| it.try_normalize(0.0));
    let guided = given.is_some();
    let guess = given.unwrap_or_else(|| {
        let unit = |vector: Vector| vector.try_normalize(0.0).unwrap_or(vector);
        unit(learner.gradient()) + unit(irregular_direction(&learner)) * knob("RND", 0.3)
    });
    learner.heading = learner.internal_step(&guess);
    let mut climb = Climb {
        learner,
        guided,
        trust: if guided {
            knob("TG", 0.3)
        } else {
            knob("T0", 0.5)
        },
        measured_at: Vec::new(),
        is_unstable: false,
    };
    let converged = climb.run(surface, force, step_limit)?;
    let Learner {
        point,
        chart,
        heading,
        ..
    } = climb.learner;
    let mode = chart.cartesian_step(&heading);
    let side = direction.map_or(1.0, |direction| {
        dot(&chart.strain(&chart.internal_step(direction)), &heading)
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
    guided: bool,
    /// The [`crate::chart::Chart::size`] of step that recent experience supports.
    trust: f64,
    /// Where the mode was last measured, and whether its curvature was negative.
    measured_at: Vec<f64>,
    is_unstable: bool,
}

impl Climb {
    fn heading(&self) -> Vector {
        self.learner.scaled_step(&self.learner.heading)
    }

    /// Measures the mode here, starting from the present guess.
    fn measure(
        &mut self,
        surface: &mut dyn Surface,
        tolerance: f64,
        most_probes: usize,
    ) -> Result<()> {
        let effort = Effort {
            guided: self.guided,
            tolerance,
            most_probes,
        };
        let guess = self.heading();
        let mode = probe(surface, &mut self.learner, guess, None, effort)?;
        self.measured_at.clone_from(&self.learner.point.positions);
        self.is_unstable = mode.as_ref().is_some_and(|mode| mode.curvature < 0.0);
        if let Some(mode) = mode {
            if knob("V", 0.0) > 0.0 {
                eprintln!("  probe {:.3}", mode.curvature);
            }
            self.learner.heading = self.learner.internal_step(&mode.direction);
        }
        Ok(())
    }

    fn run(&mut self, surface: &mut dyn Surface, force: f64, step_limit: usize) -> Result<bool> {
        self.measure(surface, knob("TOL", 0.3), knob("P0", 8.0) as usize)?;
        let (mut steps, mut steps_since_measured) = (0, 0);
        loop {
            let Some(hessian) = self.learner.hessian() else {
                return Ok(false);
            };
            let spectrum = Spectrum::of(hessian.matrix, &hessian.basis);
            let followed = spectrum.unstable(
                (self.guided || (self.is_unstable && knob("FOL", 1.0) > 0.0))
                    .then(|| self.heading())
                    .as_ref(),
            );
            let slopes = spectrum.modes.tr_mul(&self.learner.gradient());
            let curvature = spectrum.curvatures[followed];
            let mode = spectrum.modes.column(followed).into_owned();
            let turned = mode.dot(&self.heading().normalize());
            let lost = curvature >= 0.0 || turned.abs() < knob("TURN", 0.5);
            if lost
                && steps_since_measured
                    >= if self.is_unstable {
                        1
                    } else {
                        knob("EVERY", 3.0) as usize
                    }
            {
                self.measure(surface, knob("TOL", 0.3), knob("P1", 4.0) as usize)?;
                steps_since_measured = 0;
                continue;
            }
            self.learner.heading = self.learner.internal_step(&(mode * turned.signum()));

            let largest = largest_force(&self.learner.point.gradient, surface.frozen());
            let left_to_climb = 0.5 * slopes[followed].powi(2) / curvature.abs();
            if largest < force && left_to_climb < knob("CLIMB", 30.0) * force * force {
                if self.is_unstable
                    && largest_shift(&self.measured_at, &self.learner.point.positions)
                        < knob("NEAR", 0.05)
                {
                    return Ok(true);
                }
                if steps_since_measured > 0 {
                    self.measure(surface, knob("TOLF", 0.5), 4)?;
                    steps_since_measured = 0;
                    if self.is_unstable {
                        return Ok(true);
                    }
                    continue;
                }
            }
            if steps == step_limit {
                return Ok(false);
            }
            steps += 1;
            steps_since_measured += 1;
            if knob("V", 0.0) > 0.0 {
                eprintln!(
                    "{steps} E {:.6} f {largest:.5} c {curvature:.3} neg {} slope {:.4} g {:.4} turn {turned:.2} trust {:.2}",
                    self.learner.point.energy,
                    spectrum.curvatures.iter().filter(|it| **it < 0.0).count(),
                    slopes[followed],
                    slopes.norm(),
                    self.trust
                );
            }
            self.step(surface, &spectrum, &slopes, followed)?;
        }
    }

    /// Takes the Newton step on the surface with the followed mode turned upside down, with every
    /// curvature made positive and shifted until the step is trusted.
    fn step(
        &mut self,
        surface: &mut dyn Surface,
        spectrum: &Spectrum,
        slopes: &Vector,
        followed: usize,
    ) -> Result<()> {
        let soft = knob("SOFT", 0.02);
        let amounts_at = |shift: f64| {
            Vector::from_fn(slopes.len(), |mode, _| {
                let sign = if mode == followed { -1.0 } else { 1.0 };
                let curvature = sign * spectrum.curvatures[mode];
                -sign * slopes[mode]
                    / (curvature.max(-knob("NEG", 1.0) * curvature).max(soft) + shift)
            })
        };
        let mut shift = 0.0;
        let (amounts, step, size) = loop {
            let amounts = amounts_at(shift);
            let step = self.learner.internal_step(&(&spectrum.modes * &amounts));
            let size = self.learner.chart.size(&step);
            if size.is_nan() || size < 1.3 * self.trust {
                let fraction = (self.trust / size).min(1.0);
                break (amounts * fraction, scaled(&step, fraction), size * fraction);
            }
            shift = (1.5 * shift).max(soft);
        };
        let trial = self.learner.try_step(surface, &step, Precision::Normal)?;
        let expected =
            amounts.component_mul(&(slopes + spectrum.curvatures.component_mul(&amounts) * 0.5));
        let miss = (trial.point.energy - self.learner.point.energy - expected.sum()).abs()
            / (expected.abs().sum() + 1e-6);
        if miss > knob("BAD", 0.7) {
            self.trust = (knob("SHRINK", 0.6) * size)
                .max(0.5 * self.trust)
                .min(self.trust)
                .max(0.03);
        } else if miss < knob("GOOD", 0.3) {
            self.trust = self
                .trust
                .max(knob("GROW", 1.5) * size)
                .min(knob("TMAX", 1.0));
        }
        if miss > knob("REJ", 3.0) && size > 0.05 {
            self.trust = self.trust.min(0.5 * size);
            self.learner.learn(trial.secant);
        } else {
            self.learner.accept(trial);
        }
        Ok(())
    }
}
