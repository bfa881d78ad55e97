//! What decides which network a search finds.

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};

use crate::navigation::Navigation;
use crate::opening::Term;

/// How the next atom pair and sign are chosen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Scorer {
    /// Moves that are likely to change bonds come first.
    #[default]
    Heuristic,
    Random,
}

/// Two searches with equal settings, system, start and calculator find the same network.
/// Energies are in hartree, temperatures in K and times in s.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    /// The AFIR collision energy γ: a rough ceiling on the barriers crossed.
    pub gamma: f64,
    /// The collision energy whose force draws a stray molecule back. Zero turns that off.
    pub confinement: f64,
    /// The atoms that are pushed and pulled, numbered from 0, each once.
    pub target_atoms: Vec<usize>,
    /// In how many orientations the molecules of EQ 0 start, its own included.
    #[serde(default = "one")]
    pub orientations: usize,
    /// The user's own forces, each with the terms that act at once.
    #[serde(default)]
    pub forces: Vec<Vec<Term>>,
    /// Whether the search goes on by itself after the orientations and forces.
    #[serde(default = "yes")]
    pub automatic: bool,
    pub relax_paths: bool,
    pub seed: u64,
    /// How many jobs are planned ahead of the results, and so how many can run at once.
    pub window: usize,
    pub scorer: Scorer,
    pub navigation: Navigation,
    pub thermal_temperature: f64,
    /// The conditions that kinetic navigation follows.
    pub temperatures: Vec<f64>,
    pub time: f64,
}

fn one() -> usize {
    1
}

fn yes() -> bool {
    true
}

/// The two uses of random numbers in a job.
pub(crate) enum Stream {
    Planning,
    Worker,
}

impl Settings {
    /// Random numbers that depend on the seed and the job alone.
    pub(crate) fn random(&self, job: usize, stream: Stream) -> ChaCha8Rng {
        random_stream(self.seed, job, stream)
    }
}

pub(crate) fn random_stream(seed: u64, job: usize, stream: Stream) -> ChaCha8Rng {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    random.set_stream(2 * job as u64 + stream as u64);
    random
}
