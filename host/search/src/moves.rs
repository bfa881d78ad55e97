//! The moves open at an EQ, and how promising each one is.

use std::collections::HashMap;

use afirhost_network::Network;
use afirhost_sdk::units::{angstrom, kj_mol};
use serde::{Deserialize, Serialize};

use crate::job::Record;
use crate::labels::{Labels, Likeness};
use crate::settings::{Scorer, Settings};

/// A path on which no atom moves this far has met a rigid structure.
const RIGID: f64 = angstrom(0.8);
/// A gap between two atoms that halves their move's score.
const HALF_CHANCE_GAP: f64 = angstrom(4.0);
/// How many jobs' experience the prior is worth.
const PRIOR_JOBS: f64 = 1.5;

/// The direction of the artificial force.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Sign {
    Push,
    Pull,
}

/// Two atoms, numbered from 0 with the lower first, and what to do with them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Move {
    pub atoms: [usize; 2],
    pub sign: Sign,
}

/// Which moves have been made, and how each kind has fared.
#[derive(Default)]
pub(crate) struct MoveHistory {
    /// By EQ, with the images of each under the EQ's symmetry.
    made: Vec<Vec<Move>>,
    /// How far each class of move in each species is used up, in quarters of a job.
    wear: HashMap<(usize, Likeness), u32>,
    /// Jobs finished and their summed reward, for each kind of move in all species together.
    outcomes: HashMap<Likeness, (f64, f64)>,
}

impl MoveHistory {
    pub(crate) fn note_planned(
        &mut self,
        network: &Network,
        eq: usize,
        chosen: Move,
        settings: &Settings,
    ) {
        let labels = Labels::of(network, eq);
        *self.wear.entry(labels.class(chosen)).or_default() += 4;
        self.made.resize(network.eqs().len(), Vec::new());
        let made = &mut self.made[eq];
        made.push(chosen);
        let frozen = &network.system().frozen_atoms;
        let mut permutations = network.eqs()[eq].conformation.symmetry().permutations;
        permutations.retain(|it| frozen.iter().all(|&atom| frozen.contains(&it[atom])));
        for permutation in permutations {
            let [a, b] = chosen.atoms.map(|atom| permutation[atom]);
            let image = Move {
                atoms: [a.min(b), a.max(b)],
                ..chosen
            };
            if image
                .atoms
                .iter()
                .all(|atom| settings.target_atoms.contains(atom))
                && !made.contains(&image)
            {
                made.push(image);
            }
        }
    }

    pub(crate) fn note_outcome(
        &mut self,
        network: &Network,
        eq: usize,
        chosen: Move,
        record: &Record,
    ) {
        let labels = Labels::of(network, eq);
        // If the structure hardly gave way, another conformer will not either. If it rearranged
        // without reacting, the move may well work from elsewhere.
        let was_rigid = record.excursion < RIGID;
        let wear = self.wear.entry(labels.class(chosen)).or_default();
        *wear = match record.reaction_barrier {
            Some(_) => *wear,
            None if was_rigid => *wear + 4,
            None => *wear - 2,
        };
        let (jobs, rewards) = self.outcomes.entry(labels.kind(chosen)).or_default();
        *jobs += if was_rigid || record.reaction_barrier.is_some() {
            1.0
        } else {
            0.5
        };
        // A reaction counts in full if it is easy, and by half at 120 kJ/mol.
        *rewards += record.reaction_barrier.map_or(0.0, |barrier| {
            1.0 / (1.0 + (barrier / kj_mol(120.0)).powi(4))
        });
    }

    fn made_at(&self, eq: usize) -> &[Move] {
        self.made.get(eq).map_or(&[], Vec::as_slice)
    }

    /// Whether every move has been made at an EQ.
    pub(crate) fn is_spent(&self, network: &Network, eq: usize, settings: &Settings) -> bool {
        let (targets, frozen) = (&settings.target_atoms, &network.system().frozen_atoms);
        let frozen_targets = frozen.iter().filter(|atom| targets.contains(atom));
        let moves_among = |atoms: usize| atoms * atoms.saturating_sub(1);
        self.made_at(eq).len() >= moves_among(targets.len()) - moves_among(frozen_targets.count())
    }

    /// Every move not yet made at an EQ, with a score between 0 and 1.
    pub(crate) fn open_moves(
        &self,
        network: &Network,
        eq: usize,
        settings: &Settings,
    ) -> Vec<(Move, f64)> {
        let labels = Labels::of(network, eq);
        let made = self.made_at(eq);
        let targets = &settings.target_atoms;
        let pairs = targets.iter().flat_map(|&i| {
            targets
                .iter()
                .filter(move |&&j| i < j)
                .map(move |&j| [i, j])
        });
        let frozen = &network.system().frozen_atoms;
        let moves = pairs
            .filter(|pair| !pair.iter().all(|atom| frozen.contains(atom)))
            .flat_map(|atoms| [Sign::Push, Sign::Pull].map(|sign| Move { atoms, sign }));
        let score = |chosen: Move| {
            let (length, radii) = labels.length_and_radii(chosen);
            match settings.scorer {
                Scorer::Heuristic => self.heuristic(&labels, chosen, length - radii),
                Scorer::Random if length > 5.0 * radii => 0.1,
                Scorer::Random => 1.0,
            }
        };
        moves
            .filter(|chosen| !made.contains(chosen))
            .map(|chosen| (chosen, score(chosen)))
            .collect()
    }

    /// The chance that moves of this kind react, learned from a prior that favours making and
    /// breaking bonds, and lowered for distant atoms and for what the species has already tried.
    fn heuristic(&self, labels: &Labels, chosen: Move, gap: f64) -> f64 {
        let (jobs, rewards) = self
            .outcomes
            .get(&labels.kind(chosen))
            .copied()
            .unwrap_or_default();
        let chance = (rewards + PRIOR_JOBS * labels.prior(chosen)) / (jobs + PRIOR_JOBS);
        let nearness = 1.0 / (1.0 + (gap.max(0.0) / HALF_CHANCE_GAP).powi(2));
        let wear = self.wear.get(&labels.class(chosen)).copied().unwrap_or(0);
        chance * nearness / (1.0 + f64::from(wear) / 4.0).powf(1.5)
    }
}
