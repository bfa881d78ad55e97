//! The first jobs of a search: the user's own forces, and collisions in random orientations
//! (multi-component AFIR; Maeda and Morokuma, J. Chem. Theory Comput. 2011, 7, 2335).

use afirhost_network::Network;
use serde::{Deserialize, Serialize};

use crate::moves::Sign;
use crate::settings::Settings;

/// An artificial force between two sets of atoms.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Term {
    /// Atoms numbered from 0. Neither set is empty, and they share none.
    pub fragments: [Vec<usize>; 2],
    pub sign: Sign,
    /// The collision energy, in hartree.
    pub gamma: f64,
}

/// A job from EQ 0 that the settings call for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Opening {
    /// Whether the molecules are first brought into a new random orientation.
    pub reorients: bool,
    /// An index into [`Settings::forces`], or None to push whole molecules together.
    pub force: Option<usize>,
}

impl Opening {
    /// The opening at this place in the order, from 0: every force in one orientation, then in the
    /// next. The first orientation is that of EQ 0, which without named forces needs no job.
    pub(crate) fn nth(place: usize, settings: &Settings, network: &Network) -> Option<Self> {
        let (orientation, force) = match settings.forces.len() {
            0 => (place + 1, None),
            forces => (place / forces, Some(place % forces)),
        };
        let can_turn = || {
            let molecules = network.eqs()[0].conformation.bonds().molecules();
            let is_loose = |molecule: &Vec<usize>| {
                let frozen = &network.system().frozen_atoms;
                !molecule.iter().any(|atom| frozen.contains(atom))
            };
            molecules.len() > 1 && molecules.iter().any(is_loose)
        };
        let reorients = orientation > 0;
        (!reorients || orientation < settings.orientations && can_turn())
            .then_some(Self { reorients, force })
    }

    /// The terms that act at once, among these molecules.
    pub(crate) fn terms(
        self,
        settings: &Settings,
        atomic_numbers: &[u8],
        molecules: &[Vec<usize>],
    ) -> Vec<Term> {
        if let Some(force) = self.force {
            return settings.forces[force].clone();
        }
        // Hydrogens meet first, and would take up the force before the skeletons feel it.
        let skeleton = |molecule: &Vec<usize>| {
            let mut heavy = molecule.clone();
            heavy.retain(|&atom| atomic_numbers[atom] != 1);
            if heavy.is_empty() {
                molecule.clone()
            } else {
                heavy
            }
        };
        let pairs = (1..molecules.len()).flat_map(|b| (0..b).map(move |a| [a, b]));
        let push = |pair: [usize; 2]| Term {
            fragments: pair.map(|molecule| skeleton(&molecules[molecule])),
            sign: Sign::Push,
            gamma: settings.gamma,
        };
        pairs.map(push).collect()
    }
}
