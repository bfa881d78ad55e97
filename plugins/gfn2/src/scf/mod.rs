//! The self-consistent field: where it starts, in which precision it runs, and how it recovers.

mod densities;
mod filling;
mod jacobi;
mod mixer;
mod operators;
mod orbitals;
mod solver;

use std::fmt;

use crate::geometry::Geometry;
use crate::integrals::Integrals;
use crate::linalg::Matrix;
use crate::moments::Moments;
use crate::parameters::BOLTZMANN;
use crate::system::System;
use crate::terms::Terms;
pub use densities::Densities;
pub use filling::Electrons;
use mixer::Mixer;
use solver::Solver;

/// The tightest tolerance that single precision reaches reliably.
const SINGLE_PRECISION_TOLERANCE: f64 = 5e-6;
/// A restart that needs more cycles than this does worse than a fresh start.
const RESTART_CYCLES: usize = 40;
const DAMPING: f64 = 0.4;

/// The Hamiltonian at one geometry.
pub struct Problem<'a> {
    pub system: &'a System,
    pub geometry: &'a Geometry,
    pub terms: &'a mut Terms,
    pub integrals: &'a mut Integrals,
}

#[derive(Clone, Copy)]
pub struct Goal {
    pub electrons: Electrons,
    /// The most by which a cycle may change any moment, in atomic units.
    pub tolerance: f64,
    /// For each attempt.
    pub most_cycles: usize,
}

#[derive(Clone, Copy, Debug)]
pub enum Failure {
    DependentBasis,
    Diverged,
    NeedsDoublePrecision,
    Unconverged { residual: f64 },
}

impl fmt::Display for Failure {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::DependentBasis | Self::NeedsDoublePrecision => {
                write!(
                    formatter,
                    "atoms are so close that the basis is linearly dependent"
                )
            }
            Self::Diverged => write!(formatter, "the SCF diverged"),
            Self::Unconverged { residual } => write!(
                formatter,
                "the SCF did not converge (charges still change by {residual:.0e}); a higher \
                 `electronic_temperature` or `max_iterations` may help"
            ),
        }
    }
}

/// What the SCF works on. After success it describes the solution.
pub struct State {
    pub densities: Densities,
    /// The moments of `densities`.
    pub output: Moments,
    /// The potentials that `densities` responds to.
    pub potentials: Moments,
    /// The moments that the next cycle starts from.
    input: Moments,
    coefficients: Matrix,
    mixer: Mixer,
    is_smeared: bool,
}

pub struct Scf {
    pub state: State,
    /// The electrons of the solution in `state`, if it holds one.
    solved_for: Option<[usize; 2]>,
    single: Option<Solver<f32>>,
    double: Option<Solver<f64>>,
}

impl Scf {
    pub fn new(system: &System) -> Self {
        let input = Moments::zeros(system);
        let state = State {
            densities: Densities::new(system.orbitals),
            output: Moments::zeros(system),
            potentials: Moments::zeros(system),
            coefficients: Matrix::zeros(system.orbitals, system.orbitals),
            mixer: Mixer::new(input.all().len()),
            input,
            is_smeared: false,
        };
        Self {
            state,
            solved_for: None,
            single: None,
            double: None,
        }
    }

    pub fn forget(&mut self) {
        self.solved_for = None;
    }

    pub fn solve(&mut self, problem: &mut Problem<'_>, goal: Goal) -> Result<(), Failure> {
        let can_restart = self.solved_for.take() == Some(goal.electrons.counts);
        if !can_restart || self.restart(problem, goal).is_err() {
            self.start_afresh(DAMPING);
            self.converge(problem, goal)
                .or_else(|_| self.recover(problem, goal))?;
        }
        self.solved_for = Some(goal.electrons.counts);
        Ok(())
    }

    fn restart(&mut self, problem: &mut Problem<'_>, goal: Goal) -> Result<(), Failure> {
        self.state.mixer.carry_over(0.01);
        self.converge(
            problem,
            Goal {
                most_cycles: goal.most_cycles.min(RESTART_CYCLES),
                ..goal
            },
        )
    }

    /// Neutral atoms, and the basis functions as orbitals.
    fn start_afresh(&mut self, damping: f64) {
        let state = &mut self.state;
        state.input.all_mut().fill(0.0);
        state.coefficients.clear();
        (0..state.coefficients.rows())
            .for_each(|orbital| state.coefficients[orbital][orbital] = 1.0);
        state.mixer.restart(damping);
        state.is_smeared = false;
    }

    /// Tries stronger damping, then cooling from hot electrons, whose response is gentle.
    fn recover(&mut self, problem: &mut Problem<'_>, goal: Goal) -> Result<(), Failure> {
        self.start_afresh(0.25 * DAMPING);
        if self.converge_double(problem, goal).is_ok() {
            return Ok(());
        }
        self.start_afresh(0.5 * DAMPING);
        let mut stage = Goal {
            tolerance: 1e-4,
            ..goal
        };
        stage.electrons.thermal_energy = 20_000.0 * BOLTZMANN;
        while stage.electrons.thermal_energy > goal.electrons.thermal_energy {
            match self.converge_double(problem, stage) {
                Ok(()) | Err(Failure::Unconverged { .. }) => {}
                failure => return failure,
            }
            self.state.mixer.carry_over(0.1);
            stage.electrons.thermal_energy /= 2.0;
        }
        self.converge_double(problem, goal)
    }

    /// Runs in single precision, which is twice as fast, for as long as that is good enough.
    fn converge(&mut self, problem: &mut Problem<'_>, goal: Goal) -> Result<(), Failure> {
        if goal.tolerance >= SINGLE_PRECISION_TOLERANCE && !self.state.is_smeared {
            let solver = self
                .single
                .get_or_insert_with(|| Solver::new(problem.system.orbitals));
            match solver.solve(problem, goal, &mut self.state) {
                Err(Failure::NeedsDoublePrecision) => {}
                outcome => return outcome,
            }
        }
        self.converge_double(problem, goal)
    }

    fn converge_double(&mut self, problem: &mut Problem<'_>, goal: Goal) -> Result<(), Failure> {
        let solver = self
            .double
            .get_or_insert_with(|| Solver::new(problem.system.orbitals));
        solver.solve(problem, goal, &mut self.state)
    }
}
