//! Temperature and time, and the Eyring constants that follow from them.

use serde::{Deserialize, Serialize};

use crate::Error;

/// The gas constant in kJ/(mol K), exact in the SI.
const GAS_CONSTANT: f64 = 8.314_462_618_153_24e-3;
/// k_B/h in 1/(s K), exact in the SI.
const BOLTZMANN_OVER_PLANCK: f64 = 1.380_649e-23 / 6.626_070_15e-34;
/// No stored rate exceeds t k_B T/h, so this bound on T t keeps all of them far from overflow.
pub(crate) const LARGEST_KELVIN_SECONDS: f64 = 1e100;

/// The temperature of a reaction and how long it runs.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Conditions {
    pub temperature_k: f64,
    pub time_s: f64,
}

impl Conditions {
    /// Refuses a temperature that is not positive, a time that is negative or absurdly long, and
    /// anything not finite.
    pub fn validate(self) -> Result<(), Error> {
        if !(self.temperature_k.is_finite() && self.thermal_energy() > 0.0) {
            return Err(Error::Temperature(self.temperature_k));
        }
        if !(self.time_s.is_finite() && self.time_s >= 0.0) {
            return Err(Error::Time(self.time_s));
        }
        if self.temperature_k * self.time_s > LARGEST_KELVIN_SECONDS {
            return Err(Error::TimeTooLong(self));
        }
        Ok(())
    }

    /// RT in kJ/mol.
    pub(crate) fn thermal_energy(self) -> f64 {
        GAS_CONSTANT * self.temperature_k
    }

    /// The barrier in kJ/mol that is crossed once in the time, RT ln(t k_B T/h).
    ///
    /// Eyring's rate k = (k_B T/h) exp(−ΔG‡/RT) then reads k t = exp((this − ΔG‡)/RT).
    pub(crate) fn crossable_barrier(self) -> f64 {
        let attempts = [BOLTZMANN_OVER_PLANCK, self.temperature_k, self.time_s];
        self.thermal_energy() * attempts.map(libm::log).iter().sum::<f64>()
    }

    /// exp(energy/RT) for an energy in kJ/mol.
    pub(crate) fn boltzmann_ratio(self, energy: f64) -> f64 {
        libm::exp(energy / self.thermal_energy())
    }

    /// The same temperature for one of `parts` equal parts of the time, which never rounds to zero.
    pub(crate) fn divided(self, parts: f64) -> Self {
        Self {
            time_s: (self.time_s / parts).max(0.0_f64.next_up()),
            ..self
        }
    }
}
