//! The self-consistent field: where it starts, in which precision it runs, and how it recovers.

mod densities;
mod filling;
mod jacobi;
mod memory;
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
use memory::Memory;
use mixer::Mixer;
use solver::Solver;

/// The tightest tolerance that single precision reaches reliably.
const SINGLE_PRECISION_TOLERANCE: f64 = 5e-6;
/// A restart that needs more cycles than this does worse than a fresh start.
const RESTART_CYCLES: usize = 40;
/// A start that is still far from any solution after this many cycles is given up.
const PATIENCE: usize = 14;
const DAMPING: f64 = 0.4;
/// How fast the mixer's memory goes stale as atoms move, and as electrons cool.
const DOUBT_PER_BOHR: f64 = 0.02;
const DOUBT_PER_STAGE: f64 = 0.1;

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
    /// The most cycles in which the moments may change by much.
    pub patience: usize,
}

#[derive(Clone, Copy, Debug)]
pub enum Failure {
    DependentBasis,
    Diverged,
    LostOrthonormality,
    NeedsDoublePrecision,
    Unconverged { residual: f64 },
}

impl fmt::Display for Failure {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::DependentBasis | Self::LostOrthonormality => {
                write!(
                    formatter,
                    "atoms are so close that the basis is linearly dependent"
                )
            }
            Self::Diverged | Self::NeedsDoublePrecision => write!(formatter, "the SCF diverged"),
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
    memory: Memory,
    /// The electrons that the solutions in `memory` have.
    electrons: [usize; 2],
    single: Option<Solver<f32>>,
    double: Option<Solver<f64>>,
}

impl Scf {
    pub fn new(system: &System, geometry: &Geometry) -> Self {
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
            memory: Memory::new(system.orbitals, geometry),
            electrons: [0; 2],
            single: None,
            double: None,
        }
    }

    pub fn forget(&mut self) {
        self.memory.clear();
    }

    pub fn solve(&mut self, problem: &mut Problem<'_>, goal: Goal) -> Result<(), Failure> {
        if std::mem::replace(&mut self.electrons, goal.electrons.counts) != goal.electrons.counts {
            self.forget();
        }
        if !self.restart(problem, goal) {
            self.solve_afresh(problem, goal)
                .inspect_err(|_| self.forget())?;
        }
        self.memory.remember(problem.geometry, &mut self.state);
        Ok(())
    }

    /// Whether it converged from an earlier solution.
    fn restart(&mut self, problem: &mut Problem<'_>, goal: Goal) -> bool {
        let Some(distance) = self.memory.recall(problem.geometry, &mut self.state) else {
            return false;
        };
        self.state.mixer.carry_over(DOUBT_PER_BOHR * distance);
        self.converge(
            problem,
            Goal {
                most_cycles: goal.most_cycles.min(RESTART_CYCLES),
                patience: PATIENCE,
                ..goal
            },
        )
        .is_ok()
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

    /// Without a gap, charge sloshes between the orbitals at the Fermi level, and chance decides
    /// which of several solutions the mixer finds, if any. Cooling from hot electrons, whose
    /// response is gentle, follows one solution all the way.
    fn solve_afresh(&mut self, problem: &mut Problem<'_>, goal: Goal) -> Result<(), Failure> {
        self.start_afresh(DAMPING);
        if self
            .converge(
                problem,
                Goal {
                    patience: PATIENCE,
                    ..goal
                },
            )
            .is_ok()
        {
            return Ok(());
        }
        self.anneal(problem, goal, 5000.0, DAMPING)
            .or_else(|_| self.anneal(problem, goal, 40_000.0, 0.25 * DAMPING))
    }

    /// Starts at `temperature`, in kelvin, and halves it from stage to stage.
    fn anneal(
        &mut self,
        problem: &mut Problem<'_>,
        goal: Goal,
        temperature: f64,
        damping: f64,
    ) -> Result<(), Failure> {
        self.start_afresh(damping);
        let mut stage = Goal {
            tolerance: 1e-2,
            ..goal
        };
        stage.electrons.thermal_energy = temperature * BOLTZMANN;
        while stage.electrons.thermal_energy > goal.electrons.thermal_energy {
            match self.converge_double(problem, stage) {
                Ok(()) | Err(Failure::Unconverged { .. }) => {}
                failure => return failure,
            }
            self.state.mixer.carry_over(DOUBT_PER_STAGE);
            stage.electrons.thermal_energy /= 2.0;
        }
        self.converge_double(problem, goal)
    }

    /// Runs in single precision, which is twice as fast, for as long as that is good enough.
    fn converge(&mut self, problem: &mut Problem<'_>, goal: Goal) -> Result<(), Failure> {
        if goal.tolerance >= SINGLE_PRECISION_TOLERANCE && !self.state.is_smeared {
            let solver = self
                .single
                .get_or_insert_with(|| Solver::new(problem.system));
            match solver.solve(problem, goal, &mut self.state) {
                Err(Failure::NeedsDoublePrecision | Failure::LostOrthonormality) => {}
                outcome => return outcome,
            }
        }
        self.converge_double(problem, goal)
    }

    fn converge_double(&mut self, problem: &mut Problem<'_>, goal: Goal) -> Result<(), Failure> {
        let solver = self
            .double
            .get_or_insert_with(|| Solver::new(problem.system));
        solver.solve(problem, goal, &mut self.state)
    }
}
