//! The Gibbs energy of an ideal gas of rigid rotors and harmonic oscillators.
//!
//! G − E = −kT ln q, with the partition function q of one molecule in the volume kT/p. The
//! formulas are the textbook ones in atomic units (ħ = 1), with kT in hartree.

use std::f64::consts::{PI, TAU};

use afirhost_sdk::units::{BOLTZMANN, WAVENUMBERS_PER_HARTREE};

use crate::inertia::RigidBody;
use crate::{Symmetry, Vibrations};

/// 1 atm in hartree/bohr³, of which one is 2.9421015697e13 Pa (CODATA 2018).
const PRESSURE: f64 = 101_325.0 / 2.942_101_569_7e13;
/// In cm⁻¹. The harmonic entropy diverges as a mode softens, and soft modes are the least exact.
const SOFTEST_MODE: f64 = 50.0;
/// Grimme's constants: where a mode is half a rotor, in cm⁻¹, and the limit on the rotor's moment of
/// inertia, 1e-44 kg m², in electron masses × bohr² (CODATA 2018).
const HALF_ROTOR: f64 = 100.0;
const LARGEST_MOMENT: f64 =
    1e-44 / (9.109_383_701_5e-31 * 5.291_772_109_03e-11 * 5.291_772_109_03e-11);

/// G − E in hartree at 1 atm and a positive temperature, with the zero-point energy.
///
/// Modes under 50 cm⁻¹, imaginary ones too, count as 50 cm⁻¹. A chiral geometry stands for both
/// mirror images, which adds −kT ln 2.
pub fn free_energy_correction(
    numbers: &[u8],
    positions: &[f64],
    vibrations: &Vibrations,
    symmetry: &Symmetry,
    multiplicity: u32,
    temperature_k: f64,
) -> f64 {
    let kt = BOLTZMANN * temperature_k;
    let body = RigidBody::new(numbers, positions);
    let mirror_images = if symmetry.chiral { 2.0 } else { 1.0 };
    let degeneracy = f64::from(multiplicity) * mirror_images / f64::from(symmetry.rotations);
    let rigid = translational_states(&body, kt) * rotational_states(&body, kt) * degeneracy;
    vibrational_free_energy(vibrations, kt) - kt * rigid.ln()
}

/// The same for a geometry that frozen atoms hold in place, so that it neither moves nor turns.
pub fn anchored_free_energy_correction(
    vibrations: &Vibrations,
    multiplicity: u32,
    temperature_k: f64,
) -> f64 {
    let kt = BOLTZMANN * temperature_k;
    vibrational_free_energy(vibrations, kt) - kt * f64::from(multiplicity).ln()
}

/// How to treat soft modes, whose harmonic entropy is too large.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SoftModes {
    /// Like all others.
    Harmonic,
    /// Their entropy fades into a free rotor's (Grimme, Chem. Eur. J. 2012, 18, 9955).
    Grimme,
    /// They count as 50 cm⁻¹, as in [`free_energy_correction`].
    Floor,
}

/// What heat and zero-point motion add to the electronic energy E of one molecule.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Thermochemistry {
    /// In K.
    pub temperature: f64,
    /// In hartree.
    pub zero_point_energy: f64,
    /// H − E, in hartree.
    pub enthalpy: f64,
    /// In hartree/K.
    pub entropy: f64,
}

impl Thermochemistry {
    /// The share of spin and vibration, which is all there is if atoms are frozen. Imaginary modes
    /// are left out.
    pub fn anchored(
        vibrations: &Vibrations,
        multiplicity: u32,
        soft_modes: SoftModes,
        temperature_k: f64,
    ) -> Self {
        let kt = BOLTZMANN * temperature_k;
        let mut sum = Self {
            temperature: temperature_k,
            zero_point_energy: 0.0,
            enthalpy: 0.0,
            entropy: BOLTZMANN * f64::from(multiplicity).ln(),
        };
        let floor = if soft_modes == SoftModes::Floor {
            SOFTEST_MODE
        } else {
            0.0
        };
        for &wavenumber in vibrations.wavenumbers.iter().filter(|&&it| it > 0.0) {
            let quantum = wavenumber.max(floor) / WAVENUMBERS_PER_HARTREE;
            // U = ω/2 + ω/(exp(ω/kT) − 1), and S = (U − F)/T.
            let energy = 0.5 * quantum + quantum / (quantum / kt).exp_m1();
            let mut entropy = (energy - oscillator_free_energy(quantum, kt)) / kt;
            if soft_modes == SoftModes::Grimme {
                let rotor_share = 1.0 / (1.0 + (wavenumber / HALF_ROTOR).powi(4));
                entropy += rotor_share * (rotor_entropy(quantum, kt) - entropy);
            }
            sum.zero_point_energy += 0.5 * quantum;
            sum.enthalpy += energy;
            sum.entropy += BOLTZMANN * entropy;
        }
        sum
    }

    /// Adds the translation and rotation of an ideal gas at a pressure in atm, with pV. The result
    /// is for one mirror image.
    pub fn set_free(
        mut self,
        numbers: &[u8],
        positions: &[f64],
        symmetry: &Symmetry,
        pressure_atm: f64,
    ) -> Self {
        let kt = BOLTZMANN * self.temperature;
        let body = RigidBody::new(numbers, positions);
        let states = translational_states(&body, kt) * rotational_states(&body, kt)
            / (pressure_atm * f64::from(symmetry.rotations));
        // H/kT: a half for each translation and rotation, and one for pV.
        let heat = 2.5 + 0.5 * body.rotations.len() as f64;
        self.enthalpy += heat * kt;
        self.entropy += BOLTZMANN * (heat + states.ln());
        self
    }

    /// G − E, in hartree.
    pub fn free_energy(&self) -> f64 {
        self.enthalpy - self.temperature * self.entropy
    }
}

fn vibrational_free_energy(vibrations: &Vibrations, kt: f64) -> f64 {
    let quanta =
        (vibrations.wavenumbers.iter()).map(|it| it.max(SOFTEST_MODE) / WAVENUMBERS_PER_HARTREE);
    quanta
        .map(|quantum| oscillator_free_energy(quantum, kt))
        .sum()
}

/// S/k = 1/2 + ln √(2π I kT) of the free rotor with the moment 1/I = 2ω + 1/I_max.
fn rotor_entropy(quantum: f64, kt: f64) -> f64 {
    let moment = 1.0 / (2.0 * quantum + 1.0 / LARGEST_MOMENT);
    0.5 + 0.5 * (TAU * moment * kt).ln()
}

/// q = (M kT/2π)^(3/2) kT/p
fn translational_states(body: &RigidBody, kt: f64) -> f64 {
    let per_area = body.masses.iter().sum::<f64>() * kt / TAU;
    per_area * per_area.sqrt() * kt / PRESSURE
}

/// q = √π Π √(2 I kT) over three axes, 2 I kT if linear, and 1 for an atom.
fn rotational_states(body: &RigidBody, kt: f64) -> f64 {
    let product: f64 = body
        .rotations
        .iter()
        .map(|rotation| 2.0 * rotation.moment * kt)
        .product();
    if body.rotations.len() == 3 {
        (PI * product).sqrt()
    } else {
        product.sqrt()
    }
}

/// F = ω/2 + kT ln(1 − exp(−ω/kT))
fn oscillator_free_energy(quantum: f64, kt: f64) -> f64 {
    0.5 * quantum + kt * (-(-quantum / kt).exp()).ln_1p()
}
