//! How much population passes through each state and edge.

use petgraph::unionfind::UnionFind;

use crate::factor::Direction;
use crate::fluxes::Fluxes;
use crate::graph::Link;
use crate::kernel::Tolerance;
use crate::resolvent::Resolvent;
use crate::vector::add_scaled;
use crate::{Conditions, Error, Landscape};

/// Far tighter than the large fluxes need, for the sake of the leading digits of the tiny ones.
const TOLERANCE: Tolerance = Tolerance {
    populations: 1e-9,
    fluxes: 1e-9,
};
/// Edges that are this much faster than their way to ground are solved again if the kernel slowed
/// any link. The slowed links are 1e7 times faster still, so the other edges hardly notice them.
const FAST_EDGE: f64 = 1e3;

/// Where population went; see [`Landscape::traffic`].
///
/// All values are means over reaction times drawn from an exponential distribution about the time
/// asked for. A one-way step with rate k passes kt/(1 + kt) rather than 1 − exp(−kt).
#[derive(Clone, Debug, PartialEq)]
pub struct Traffic {
    /// What each state held at the beginning. It sums to 1.
    pub initial: Vec<f64>,
    /// What each state holds at the end.
    pub populations: Vec<f64>,
    /// The net inflow of each state, summed over the edges that feed it; 1 for the start.
    pub through_states: Vec<f64>,
    /// The net flux along each edge from its first state to its second, integrated over the time.
    pub through_edges: Vec<f64>,
}

pub(crate) fn traffic(
    landscape: &Landscape,
    initial: Vec<f64>,
    conditions: Conditions,
) -> Result<Traffic, Error> {
    if conditions.time_s == 0.0 {
        let through_edges = vec![0.0; landscape.edges.len()];
        return Ok(Traffic {
            populations: initial.clone(),
            through_states: initial.clone(),
            initial,
            through_edges,
        });
    }
    let resolvent = Resolvent::of_step(landscape, conditions);
    let (mut populations, through_edges) = flow(landscape, resolvent, initial.clone(), conditions)?;
    let mut through_states = initial.clone();
    for (&(from, to, _), &flux) in landscape.edges.iter().zip(&through_edges) {
        through_states[if flux > 0.0 { to } else { from }] += flux.abs();
    }
    // These bounds hold exactly, since net flux runs down the potential and never returns.
    for (through, population) in through_states.iter_mut().zip(&mut populations) {
        *population = population.clamp(0.0, 1.0);
        *through = through.clamp(*population, 1.0);
    }
    Ok(Traffic {
        initial,
        populations,
        through_states,
        through_edges,
    })
}

/// The transposed step over the whole time: the mean of `worths` over where each start ends.
pub(crate) fn mean_worths_by_start(
    landscape: &Landscape,
    worths: Vec<f64>,
    conditions: Conditions,
) -> Result<Vec<f64>, Error> {
    let resolvent = Resolvent::of_step(landscape, conditions);
    let means = resolvent.step(worths, TOLERANCE, Direction::Backward)?;
    Ok(means.into_iter().map(|it| it.clamp(0.0, 1.0)).collect())
}

/// What each state retains of `injected`, and the net flux along each edge.
///
/// Where the kernel slowed links, what a group of fast edges carries between its states is right,
/// but not which of them carries it. So those edges are then solved as a network of their own.
fn flow(
    landscape: &Landscape,
    resolvent: Resolvent,
    injected: Vec<f64>,
    conditions: Conditions,
) -> Result<(Vec<f64>, Vec<f64>), Error> {
    let potentials = resolvent.potentials(injected.clone(), TOLERANCE)?;
    let fluxes = Fluxes::new(&resolvent, injected.clone(), &potentials);
    let retained = resolvent.populations(potentials);
    let mut unplaced = injected;
    add_scaled(&mut unplaced, -1.0, &retained);
    let mut through_edges = vec![0.0; landscape.edges.len()];
    let mut fast_edges = Vec::new();
    let is_slowed = resolvent.kernel.is_slowed();
    for step in landscape.steps() {
        let link = Link::of_step(step, &resolvent.levels, conditions);
        if is_slowed && link.out > FAST_EDGE {
            fast_edges.push(step.edge);
        } else {
            let flux = fluxes.along(step.from, link);
            through_edges[step.edge] = flux;
            unplaced[step.from] -= flux;
            unplaced[step.to] += flux;
        }
    }
    drop((resolvent, fluxes));
    if !fast_edges.is_empty() {
        let fast = Landscape {
            free_energies_kj_mol: landscape.free_energies_kj_mol.clone(),
            edges: fast_edges
                .iter()
                .map(|&edge| landscape.edges[edge])
                .collect(),
        };
        let resolvent = Resolvent::new(&fast, &grounded_at_lowest(&fast), conditions);
        let (_, through_fast) = flow(&fast, resolvent, unplaced, conditions)?;
        for (edge, flux) in fast_edges.into_iter().zip(through_fast) {
            through_edges[edge] = flux;
        }
    }
    Ok((retained, through_edges))
}

/// Ground levels that connect only the lowest state of each connected group to ground.
/// What is injected into a group sums to zero, so that state takes up nothing but rounding.
fn grounded_at_lowest(landscape: &Landscape) -> Vec<f64> {
    let energies = &landscape.free_energies_kj_mol;
    let mut groups = UnionFind::new(energies.len());
    for &(from, to, _) in &landscape.edges {
        groups.union(from, to);
    }
    let groups = groups.into_labeling();
    let mut lowest = groups.clone();
    for (state, &group) in groups.iter().enumerate() {
        if energies[state] < energies[lowest[group]] {
            lowest[group] = state;
        }
    }
    let level = |(state, &group): (usize, &usize)| {
        if lowest[group] == state {
            energies[state]
        } else {
            f64::INFINITY
        }
    };
    groups.iter().enumerate().map(level).collect()
}
