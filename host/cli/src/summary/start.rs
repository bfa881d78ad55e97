//! How the reactants of a network differ from what the user drew.

use std::fmt::{self, Display, Formatter};

use afirhost_molecule::Bonds;
use afirhost_network::Network;
use afirhost_sdk::elements::symbol;
use serde::Serialize;

/// Bonds such as `O1-H4`, with atoms numbered from 1.
#[derive(Serialize)]
pub struct BondChanges {
    formed: Vec<String>,
    broken: Vec<String>,
    #[serde(skip)]
    structure: String,
}

impl BondChanges {
    /// From the input geometry to EQ 0. None if their bonds are the same, or there is no EQ yet.
    pub fn of_start(network: &Network, input: &[f64]) -> Option<Self> {
        let numbers = &network.system().atomic_numbers;
        let minimum = &network.eqs().first()?.conformation;
        let (drawn, found) = (&Bonds::perceive(numbers, input), minimum.bonds());
        let label = |atom: usize| format!("{}{}", symbol(numbers[atom]), atom + 1);
        let only_in = |these: &Bonds, others: &Bonds| -> Vec<String> {
            let pairs = these.pairs().filter(|&(a, b)| !others.contains(a, b));
            pairs
                .map(|(a, b)| format!("{}-{}", label(a), label(b)))
                .collect()
        };
        let (formed, broken) = (only_in(found, drawn), only_in(drawn, found));
        (!formed.is_empty() || !broken.is_empty()).then(|| Self {
            formed,
            broken,
            structure: minimum.name().structure.clone(),
        })
    }
}

impl Display for BondChanges {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let changes: Vec<_> = [("formed", &self.formed), ("broke", &self.broken)]
            .iter()
            .filter(|(_, bonds)| !bonds.is_empty())
            .map(|(verb, bonds)| format!("{verb} {}", bonds.join(", ")))
            .collect();
        write!(
            out,
            "minimising the input {}, so the reactants are {}",
            changes.join(" and "),
            self.structure
        )
    }
}
