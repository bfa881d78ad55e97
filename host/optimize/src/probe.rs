//! The unstable mode from a few finite differences, by Lanczos' method in scaled coordinates. The
//! scaling preconditions it: every ordinary vibration has a curvature near 1.

use afirhost_sdk::{Precision, Result};
use nalgebra::DMatrix;

use crate::learner::{Learner, Secant};
use crate::spectrum::{Spectrum, Vector, new_direction};
use crate::surface::Surface;
use crate::vector::{add_scaled, clear_atoms, scaled};

/// The [`crate::chart::Chart::size`] of a finite difference.
const PROBE_SIZE: f64 = 0.03;
/// The scaled curvature at which the ordinary vibrations begin.
const ORDINARY: f64 = 0.5;

/// A direction of unit length and its measured curvature, both scaled.
pub(crate) struct Mode {
    pub(crate) direction: Vector,
    pub(crate) curvature: f64,
}

/// How hard to look for the mode.
#[derive(Clone, Copy)]
pub(crate) struct Effort {
    /// The residual at which an unstable mode is known well enough, relative to its distance from
    /// the ordinary vibrations: about the error of its direction in radians.
    pub(crate) tolerance: f64,
    pub(crate) most_probes: usize,
}

/// A fixed direction that shares no symmetry with any molecule.
pub(crate) fn irregular_direction(learner: &Learner) -> Vector {
    let size = learner.point.positions.len();
    let mut values: Vec<f64> = (1..=size)
        .map(|index| ((index * index) as f64).sin())
        .collect();
    clear_atoms(&mut values, &learner.chart.model.frozen);
    values.into()
}

/// Improves `guess` toward the lowest mode, or if `guided` toward the unstable one that is most like
/// it, and teaches the learner all that was measured. There is no mode if the guess moves nothing.
pub(crate) fn probe(
    surface: &mut dyn Surface,
    learner: &mut Learner,
    guess: Vector,
    guided: bool,
    effort: Effort,
) -> Result<Option<Mode>> {
    let excluded = learner.rigid_motions();
    let (mut directions, mut changes) = (Vec::<Vector>::new(), Vec::new());
    let mut secants: Vec<Secant> = Vec::new();
    let mut found = None;
    let mut next = guess;
    while secants.len() < effort.most_probes {
        let Some(direction) = new_direction(next, excluded.iter().chain(&directions)) else {
            break;
        };
        let step = learner.internal_step(&direction);
        let length = PROBE_SIZE / learner.chart.size(&step);
        let trial =
            learner.try_step(surface, &scaled(&step, length), Precision::FiniteDifference)?;
        let secant = [step, scaled(&trial.secant[1], length.recip())];
        let [_, mut change] = learner.scaled_secant(&secant);
        excluded
            .iter()
            .for_each(|it| change.axpy(-it.dot(&change), it, 1.0));
        directions.push(direction);
        changes.push(change);
        secants.push(secant);

        let (steps, responses) = (
            DMatrix::from_columns(&directions),
            DMatrix::from_columns(&changes),
        );
        let projected = steps.tr_mul(&responses);
        let unit = DMatrix::identity(secants.len(), secants.len());
        let ritz = Spectrum::of((&projected + projected.transpose()) * 0.5, &unit);
        let best = ritz.unstable(guided.then(|| unit.column(0).into_owned()).as_ref());
        let (direction, curvature) = (&steps * ritz.modes.column(best), ritz.curvatures[best]);
        next = responses * ritz.modes.column(best) - &direction * curvature;
        found = Some((
            Mode {
                direction,
                curvature,
            },
            ritz,
            best,
        ));
        if curvature < 0.0 && next.norm() < effort.tolerance * (ORDINARY - curvature) {
            break;
        }
    }
    let Some((mode, ritz, best)) = found else {
        return Ok(None);
    };
    // Updates along Ritz vectors do not undo each other. The wanted one is remembered longest.
    for index in (0..secants.len()).filter(|&it| it != best).chain([best]) {
        learner.learn([0, 1].map(|part| {
            let mut sum = vec![0.0; secants[0][part].len()];
            for (secant, &share) in secants.iter().zip(&ritz.modes.column(index)) {
                add_scaled(&mut sum, share, &secant[part]);
            }
            sum
        }));
    }
    Ok(Some(mode))
}
