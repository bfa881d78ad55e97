//! One implicit Euler step of the rate equations, p ↦ (1 − τK)⁻¹ p.
//!
//! In the electric picture of [`crate::graph`] the step injects the currents p, grounds each state
//! through π_i/τ, and reads the new populations off the ground currents.

use crate::factor::{Direction, Factor};
use crate::flood::{Ordered, flood};
use crate::graph::RateGraph;
use crate::kernel::{Kernel, Tolerance};
use crate::{Conditions, Error, Landscape};

/// A state with more neighbours than this is left to the kernel ...
const MOST_NEIGHBOURS: usize = 6;
/// ... unless so few states are left that joining all of them is cheap.
const SMALLEST_KERNEL: usize = 150;

/// The factorised step, for any number of solves.
pub(crate) struct Resolvent {
    /// The unit of each state, as a free energy; see [`drain_levels`].
    pub levels: Vec<f64>,
    /// π_i/τ in the unit of state i.
    capacities: Vec<f64>,
    pub factor: Factor,
    pub kernel: Kernel,
}

impl Resolvent {
    /// The step over the whole time of `conditions`.
    pub fn of_step(landscape: &Landscape, conditions: Conditions) -> Self {
        Self::new(
            landscape,
            &landscape.crossable_levels(conditions),
            conditions,
        )
    }

    /// Grounds each state as if by an edge whose top is its entry of `ground_levels`, in kJ/mol.
    pub fn new(landscape: &Landscape, ground_levels: &[f64], conditions: Conditions) -> Self {
        let levels = drain_levels(landscape, ground_levels);
        let capacities: Vec<f64> = levels
            .iter()
            .zip(ground_levels)
            .map(|(level, ground)| conditions.boltzmann_ratio(level - ground))
            .collect();
        let mut graph = RateGraph::of_landscape(landscape, &levels, capacities.clone(), conditions);
        let (factor, left) = eliminate_sparse_states(&mut graph);
        Self {
            levels,
            capacities,
            factor,
            kernel: Kernel::new(graph, left),
        }
    }

    /// Turns populations into the potentials u after the step, each in the unit of its state.
    pub fn potentials(&self, values: Vec<f64>, tolerance: Tolerance) -> Result<Vec<f64>, Error> {
        self.solve(values, tolerance, Direction::Forward)
    }

    /// The step R, or its transpose. Backward, each value is a mean of the values given, so it
    /// needs no unit and no Boltzmann factor is ever formed.
    pub fn step(
        &self,
        values: Vec<f64>,
        tolerance: Tolerance,
        direction: Direction,
    ) -> Result<Vec<f64>, Error> {
        match direction {
            Direction::Forward => Ok(self.populations(self.potentials(values, tolerance)?)),
            Direction::Backward => self.solve(self.populations(values), tolerance, direction),
        }
    }

    fn solve(
        &self,
        mut values: Vec<f64>,
        tolerance: Tolerance,
        direction: Direction,
    ) -> Result<Vec<f64>, Error> {
        self.factor.hand_on(&mut values, direction);
        self.kernel.solve(&mut values, tolerance, direction)?;
        self.factor.substitute(&mut values, direction);
        Ok(values)
    }

    /// The populations that potentials stand for.
    pub fn populations(&self, mut potentials: Vec<f64>) -> Vec<f64> {
        for (potential, capacity) in potentials.iter_mut().zip(&self.capacities) {
            *potential *= capacity;
        }
        potentials
    }
}

/// Exact elimination, in sweeps that admit more and more neighbours. Returns the states left too.
fn eliminate_sparse_states(graph: &mut RateGraph) -> (Factor, Vec<usize>) {
    let mut factor = Factor::default();
    let mut left: Vec<usize> = (0..graph.state_count()).collect();
    let mut admitted = 1;
    while !left.is_empty() && (admitted <= MOST_NEIGHBOURS || left.len() < SMALLEST_KERNEL) {
        let before = left.len();
        left.retain(|&state| {
            let stays = graph.links(state).len() > admitted;
            if !stays {
                let inverse = graph.inverse_pivot(state);
                let links = factor.eliminate(graph, state, inverse);
                graph.join_all(&links, inverse);
            }
            stays
        });
        // A sweep that took a quarter of the states has probably freed more of the same kind.
        if 4 * (before - left.len()) < before {
            admitted += 1 + admitted / 4;
        }
    }
    (factor, left)
}

/// The bottleneck of each state's best way to ground, as a free energy.
///
/// In this unit every pivot is at least about 1/N and every potential about the chance that the
/// state is visited. So whatever the span of energies, a number that underflows is negligible.
fn drain_levels(landscape: &Landscape, ground_levels: &[f64]) -> Vec<f64> {
    let mut levels = ground_levels.to_vec();
    let seeds = ground_levels.iter().map(|&level| Ordered(level)).zip(0..);
    let seeds = seeds.filter(|(level, _)| level.0 < f64::INFINITY).collect();
    flood(landscape, seeds, |state, Ordered(level), exits, queue| {
        levels[state] = level;
        for exit in exits {
            queue.offer(exit.to, Ordered(level.max(exit.top)));
        }
    });
    levels
}
