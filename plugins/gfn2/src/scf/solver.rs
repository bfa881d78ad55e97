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
            state.mixer.mix(
                &mut state.input,
                &state.output,
                30.0 * T::ROUNDING + 0.0 * angle,
            );
            // Without a gap, the same change of moments means a larger error in the gradient.
            let strictness = if self.orbitals.filling.smearing > 0.0 {
                0.3
            } else {
                1.0
            };
            if residual.max(0.2 * angle) < strictness * goal.tolerance {
                return Ok(());
            }
            if residual > SLOSHING && cycle >= goal.patience {
                break;
            }
        }
        Err(Failure::Unconverged { residual })
    }

    /// Follows the Fock matrix until the moments are good enough to mix. Returns the last angle.
    fn relax_orbitals(
        &mut self,
        goal: Goal,
        potentials: &Moments,
        is_first: bool,
    ) -> Result<f64, Failure> {
        let orthonormality = (0.02 * goal.tolerance).min(1e-6);
        for step in 0..20 {
            let margin = self.orbitals.filling.margin(goal.electrons);
            let is_close =
                !(is_first && step == 0) && potentials.distance(&self.followed_at) < 0.2 * margin;
            let angle = if is_close && step < 3 {
                self.orbitals.refine(&self.fock, orthonormality)
            } else {
                self.followed_at.all_mut().copy_from_slice(potentials.all());
                self.orbitals
                    .follow(&self.fock, goal.electrons, orthonormality)?
            };
            let is_smeared = self.orbitals.filling.smearing > SINGLE_PRECISION_SMEARING;
            if angle < if is_smeared { 0.01 } else { 0.02 } {
                return Ok(angle);
            }
        }
        Err(Failure::Diverged)
    }
}
