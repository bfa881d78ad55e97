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
    let modes = vibrations
        .wavenumbers
        .iter()
        .map(|&mode| oscillator_free_energy(mode, kt));
    modes.sum::<f64>() - kt * rigid.ln()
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
fn oscillator_free_energy(wavenumber: f64, kt: f64) -> f64 {
    let quantum = wavenumber.max(SOFTEST_MODE) / WAVENUMBERS_PER_HARTREE;
    0.5 * quantum + kt * (-(-quantum / kt).exp()).ln_1p()
}
