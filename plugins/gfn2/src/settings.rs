//! What the user can set.

use afirhost_sdk::{Error, Precision, Result};
use serde::Deserialize;

/// How far the SCF is converged.
#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq, Eq)]
#[serde(rename_all = "lowercase")]
pub enum Accuracy {
    /// Energies within 1e-6 hartree and gradients within 5e-5 hartree/bohr.
    #[default]
    Default,
    /// Energies within 1e-7 hartree and gradients within 1e-6 hartree/bohr.
    Tight,
}

/// The settings of [`Gfn2`](crate::Gfn2).
#[derive(Clone, Debug, Deserialize, PartialEq)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// How far the SCF is converged.
    pub accuracy: Accuracy,
    /// The temperature of the Fermi smearing, in kelvin.
    pub electronic_temperature: f64,
    /// The most SCF cycles in each attempt at a geometry.
    pub max_iterations: usize,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            accuracy: Accuracy::Default,
            electronic_temperature: 300.0,
            max_iterations: 250,
        }
    }
}

impl Settings {
    pub(crate) fn check(&self) -> Result<()> {
        if !(1.0..=100_000.0).contains(&self.electronic_temperature) {
            return Err(Error::stop_run(format!(
                "`electronic_temperature` is {}; give it in kelvin, from 1 to 100000",
                self.electronic_temperature
            )));
        }
        if self.max_iterations == 0 {
            return Err(Error::stop_run("`max_iterations` must be at least 1"));
        }
        Ok(())
    }

    /// The most by which the last SCF cycle may change any moment, in atomic units.
    pub(crate) fn tolerance(&self, precision: Precision) -> f64 {
        match (self.accuracy, precision) {
            (Accuracy::Default, Precision::Normal) => 1e-4,
            (Accuracy::Default, Precision::FiniteDifference) => 1e-5,
            (Accuracy::Tight, _) => 1e-7,
        }
    }
}
