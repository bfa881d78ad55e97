//! The SCF cycle in one precision.

use super::operators::Operators;
use super::orbitals::Orbitals;
use super::{Failure, Goal, Problem, State};
use crate::linalg::{Matrix, Real};
use crate::moments::Moments;
use crate::system::System;

/// Rounding in orbital energies is amplified by 1/kT in fractional occupations. Single precision
/// bears no more Σ f (1 − f) than this.
const SINGLE_PRECISION_SMEARING: f64 = 0.01;

/// A change of moments, in atomic units, that shows the SCF to be far from any solution.
const SLOSHING: f64 = 0.05;
/// Without a gap, the same change of moments means a larger error in the gradient.
const GAPLESS_STRICTNESS: f64 = 0.3;
/// The rounding error in all the moments together, in units of the last place.
const NOISE: f64 = 20.0;
/// The last angle of the orbitals counts this much beside the last change of the moments.
const ANGLE_WEIGHT: f64 = 2.0;
/// After a perturbation step below this angle, the moments are good enough to mix.
const SMALL_ANGLE: f64 = 0.1;
/// Occupations can stay while the potentials move by less than this share of their margin.
const SMALL_SHIFT: f64 = 0.25;

pub struct Solver<T> {
    operators: Operators<T>,
    orbitals: Orbitals<T>,
    fock: Matrix<T>,
    density: Matrix<T>,
    /// The potentials at which all orbitals were last followed.
    followed_at: Moments,
}

impl<T: Real> Solver<T> {
    pub fn new(system: &System) -> Self {
        let size = system.orbitals;
        Self {
            operators: Operators::new(size),
            orbitals: Orbitals::new(size),
            fock: Matrix::zeros(size, size),
            density: Matrix::zeros(size, size),
            followed_at: Moments::zeros(system),
        }
    }

    /// Converges from `state`, and leaves its progress there.
    pub fn solve(
        &mut self,
        problem: &mut Problem<'_>,
        goal: Goal,
        state: &mut State,
    ) -> Result<(), Failure> {
        self.operators
            .update(problem.system, problem.geometry, problem.integrals);
        self.orbitals.coefficients.convert_from(&state.coefficients);
        let mut outcome = self.attempt(problem, goal, state);
        if let Err(Failure::LostOrthonormality) = outcome {
            outcome = self.attempt(problem, goal, state);
        }
        if let Err(Failure::Diverged) = outcome {
            // A NaN may have got into the padding of a row, where nothing would overwrite it.
            self.orbitals = Orbitals::new(problem.system.orbitals);
        }
        state.coefficients.convert_from(&self.orbitals.coefficients);
        state.is_smeared = self.orbitals.filling.smearing > SINGLE_PRECISION_SMEARING;
        outcome
    }

    fn attempt(
        &mut self,
        problem: &mut Problem<'_>,
        goal: Goal,
        state: &mut State,
    ) -> Result<(), Failure> {
        self.orbitals.orthonormalise(&self.operators.overlap)?;
        self.iterate(problem, goal, state)?;
        state.densities.update(
            problem.system,
            problem.integrals,
            &self.orbitals,
            &mut state.output,
        )
    }

    fn iterate(
        &mut self,
        problem: &mut Problem<'_>,
        goal: Goal,
        state: &mut State,
    ) -> Result<(), Failure> {
        let mut residual = f64::INFINITY;
        for cycle in 0..goal.most_cycles {
            problem.terms.interact(
                problem.system,
                problem.geometry,
                &state.input,
                &mut state.potentials,
            );
            self.operators
                .fock(problem.system, &state.potentials, &mut self.fock);
            let angle = self.relax_orbitals(goal, &state.potentials, cycle == 0)?;
            if T::ROUNDING > f64::EPSILON
                && self.orbitals.filling.smearing > SINGLE_PRECISION_SMEARING
            {
                return Err(Failure::NeedsDoublePrecision);
            }
            self.orbitals.density(&mut self.density);
            self.operators
                .moments(problem.system, &self.density, &mut state.output);
            residual = state.input.distance(&state.output);
            state
                .mixer
                .mix(&mut state.input, &state.output, NOISE * T::ROUNDING);
            let strictness = if self.orbitals.filling.smearing > 0.0 {
                GAPLESS_STRICTNESS
            } else {
                1.0
            };
            if residual.max(ANGLE_WEIGHT * angle) < strictness * goal.tolerance {
                return Ok(());
            }
            if residual > SLOSHING && cycle >= goal.patience {
                break;
            }
        }
        Err(Failure::Unconverged { residual })
    }

    /// Follows the Fock matrix. Returns the angle of the last step.
    fn relax_orbitals(
        &mut self,
        goal: Goal,
        potentials: &Moments,
        is_first: bool,
    ) -> Result<f64, Failure> {
        let margin = self.orbitals.filling.margin(goal.electrons);
        if !is_first && potentials.distance(&self.followed_at) < SMALL_SHIFT * margin {
            let angle = self.orbitals.refine(&self.fock, goal);
            if angle < SMALL_ANGLE {
                return Ok(angle);
            }
        }
        self.followed_at.all_mut().copy_from_slice(potentials.all());
        for _ in 0..20 {
            let angle = self.orbitals.follow(&self.fock, goal)?;
            if angle < SMALL_ANGLE {
                return Ok(angle);
            }
        }
        Err(Failure::Diverged)
    }
}
