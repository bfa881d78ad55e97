//! Seeded networks of conformer clusters joined by higher barriers, with three edges per state.

use std::ops::Range;

use afirhost_kinetics::Landscape;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

const CLUSTER_SIZE: usize = 10;

/// Which clusters are joined.
#[derive(Clone, Copy, Debug)]
pub enum Topology {
    /// Each to some of the 20 before it.
    Band,
    /// Neighbours on a square grid.
    Grid,
    /// Early clusters far more often than late ones, as in a search.
    Hubs,
    /// Any two, by a sixth of the edges: an expander, on which elimination fills in.
    Random,
    /// Any two, by half of the edges.
    Tangled,
}

/// How widely the free energies of clusters and the barriers between them vary.
#[derive(Clone, Copy, Debug)]
pub enum Relief {
    /// Clusters over 100 kJ/mol, barriers of 30 to 130 kJ/mol.
    Rugged,
    /// Clusters over 10 kJ/mol, barriers of 60 to 75 kJ/mol: no term is negligible, and at 300 K
    /// most clusters live for about a second.
    Flat,
}

impl Relief {
    fn energies_and_barriers(self) -> (Range<f64>, Range<f64>) {
        match self {
            Self::Rugged => (-50.0..50.0, 30.0..130.0),
            Self::Flat => (-5.0..5.0, 60.0..75.0),
        }
    }
}

/// A connected network. `states` is a multiple of ten.
pub fn clustered(states: usize, topology: Topology, relief: Relief, seed: u64) -> Landscape {
    let random = &mut ChaCha8Rng::seed_from_u64(seed);
    let (floors, barriers) = relief.energies_and_barriers();
    let clusters = states / CLUSTER_SIZE;
    let mut energies = Vec::new();
    for _ in 0..clusters {
        let floor = random.random_range(floors.clone());
        energies.extend((0..CLUSTER_SIZE).map(|_| floor + random.random_range(0.0..15.0)));
    }
    let joins = if matches!(topology, Topology::Tangled) {
        15
    } else {
        5
    };
    let mut edges = Vec::new();
    for cluster in 0..clusters {
        let member = |cluster: usize, random: &mut ChaCha8Rng| {
            cluster * CLUSTER_SIZE + random.random_range(0..CLUSTER_SIZE)
        };
        let mut add = |i: usize, j: usize, barrier: f64| {
            edges.push((i, j, f64::max(energies[i], energies[j]) + barrier))
        };
        for index in 0..3 * CLUSTER_SIZE - joins {
            // The first edges span the cluster, and the rest close cycles.
            let size = if index + 1 < CLUSTER_SIZE {
                index + 1
            } else {
                random.random_range(1..CLUSTER_SIZE)
            };
            let first = cluster * CLUSTER_SIZE;
            add(
                first + size,
                first + random.random_range(0..size),
                random.random_range(2.0..30.0),
            );
        }
        for join in 0..joins {
            let other = partner(topology, cluster, join, clusters, random);
            add(
                member(cluster, random),
                member(other, random),
                random.random_range(barriers.clone()),
            );
        }
    }
    Landscape {
        free_energies_kj_mol: energies,
        edges,
    }
}

/// Join 0 always leads to an earlier cluster, which connects the network.
fn partner(
    topology: Topology,
    cluster: usize,
    join: usize,
    clusters: usize,
    random: &mut ChaCha8Rng,
) -> usize {
    let side = clusters.isqrt();
    match topology {
        Topology::Band => cluster.saturating_sub(random.random_range(1..=20)),
        Topology::Grid => cluster.saturating_sub([1, side, side + 1, side - 1, 2][join]),
        Topology::Hubs => (cluster as f64 * random.random_range(0.0..1.0_f64).powi(3)) as usize,
        Topology::Random | Topology::Tangled => {
            random.random_range(0..if join == 0 { cluster.max(1) } else { clusters })
        }
    }
}

/// `copies` copies of a network in which each edge leads to a random other copy: an expander.
/// State s stands for state s / `copies` of the base, and by symmetry the populations of the
/// copies of a state sum to its population in the base.
pub fn lifted(base: &Landscape, copies: usize, seed: u64) -> Landscape {
    let random = &mut ChaCha8Rng::seed_from_u64(seed);
    let mut targets: Vec<usize> = (0..copies).collect();
    let mut edges = Vec::new();
    for &(i, j, top) in &base.edges {
        // Cycles within a cluster stay within its copy.
        targets.sort_unstable();
        if i / CLUSTER_SIZE != j / CLUSTER_SIZE {
            targets.shuffle(random);
        }
        edges.extend(
            targets
                .iter()
                .enumerate()
                .map(|(copy, target)| (i * copies + copy, j * copies + target, top)),
        );
    }
    let energies = base
        .free_energies_kj_mol
        .iter()
        .flat_map(|&energy| std::iter::repeat_n(energy, copies));
    Landscape {
        free_energies_kj_mol: energies.collect(),
        edges,
    }
}

/// Sums the populations of a [`lifted`] network over the copies of each state.
pub fn projected(populations: &[f64], copies: usize) -> Vec<f64> {
    populations
        .chunks(copies)
        .map(|copies| copies.iter().sum())
        .collect()
}

/// The same network with its states numbered backwards.
pub fn reversed(landscape: &Landscape) -> Landscape {
    let last = landscape.free_energies_kj_mol.len() - 1;
    Landscape {
        free_energies_kj_mol: landscape
            .free_energies_kj_mol
            .iter()
            .rev()
            .copied()
            .collect(),
        edges: landscape
            .edges
            .iter()
            .map(|&(i, j, top)| (last - i, last - j, top))
            .collect(),
    }
}
