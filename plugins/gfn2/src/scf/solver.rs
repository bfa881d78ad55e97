//! The SCF cycle in one precision.

use super::filling::Electrons;
use super::operators::Operators;
use super::orbitals::Orbitals;
use super::{Failure, Goal, Problem, State};
use crate::linalg::{Matrix, Real};

/// Rounding in orbital energies is amplified by 1/kT in fractional occupations. Single precision
/// bears no more Σ f (1 − f) than this.
const SINGLE_PRECISION_SMEARING: f64 = 0.01;

pub struct Solver<T> {
    operators: Operators<T>,
    orbitals: Orbitals<T>,
    fock: Matrix<T>,
    density: Matrix<T>,
}

impl<T: Real> Solver<T> {
    pub fn new(size: usize) -> Self {
        Self {
            operators: Operators::new(size),
            orbitals: Orbitals::new(size),
            fock: Matrix::zeros(size, size),
            density: Matrix::zeros(size, size),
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
        self.orbitals.orthonormalise(&self.operators.overlap)?;
        let outcome = self.iterate(problem, goal, state);
        state.coefficients.convert_from(&self.orbitals.coefficients);
        state.is_smeared = self.orbitals.filling.smearing > SINGLE_PRECISION_SMEARING;
        outcome?;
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
        for _ in 0..goal.most_cycles {
            problem.terms.interact(
                problem.system,
                problem.geometry,
                &state.input,
                &mut state.potentials,
            );
            self.operators
                .fock(problem.system, &state.potentials, &mut self.fock);
            let angle = self.relax_orbitals(goal.electrons, goal.tolerance)?;
            if T::ROUNDING > f64::EPSILON
                && self.orbitals.filling.smearing > SINGLE_PRECISION_SMEARING
            {
                return Err(Failure::NeedsDoublePrecision);
            }
            self.orbitals.density(&mut self.density);
            self.operators
                .moments(problem.system, &self.density, &mut state.output);
            let changes = state.input.all().iter().zip(state.output.all());
            residual = changes
                .map(|(old, new)| (new - old).abs())
                .fold(0.0, f64::max);
            state.mixer.mix(&mut state.input, &state.output);
            if residual.max(0.2 * angle) < goal.tolerance {
                return Ok(());
            }
        }
        Err(Failure::Unconverged { residual })
    }

    /// Follows the Fock matrix until the moments are good enough to mix. Returns the last angle.
    fn relax_orbitals(&mut self, electrons: Electrons, tolerance: f64) -> Result<f64, Failure> {
        for _ in 0..20 {
            let angle = self
                .orbitals
                .follow(&self.fock, electrons, 0.02 * tolerance)?;
            let is_smeared = self.orbitals.filling.smearing > SINGLE_PRECISION_SMEARING;
            if angle < if is_smeared { 0.01 } else { 0.02 } {
                return Ok(angle);
            }
        }
        Err(Failure::Diverged)
    }
}
