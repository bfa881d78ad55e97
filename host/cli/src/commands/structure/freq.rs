//! `afirhost freq`: harmonic modes and thermochemistry.

use std::f64::consts::TAU;

use afirhost_molecule::{Conformation, SoftModes, Thermochemistry, Vibrations};
use afirhost_optimize::vector::{add_scaled, largest_force, largest_shift};
use afirhost_optimize::{Point, Surface, hessian};
use afirhost_sdk::units::{KJ_MOL_PER_HARTREE, angstrom};
use afirhost_sdk::{Precision, Result};
use afirhost_search::Metered;
use serde_json::json;

use super::frames::{Input, Outcome};
use super::stationary::{self, positive};
use crate::input::quantity::TEMPERATURE;
use crate::output::counted;

/// A structure with a larger gradient component, in hartree/bohr, is not stationary.
const STATIONARY: f64 = 1e-3;
/// An animation has this many frames to a period, and its liveliest atom swings this far.
const FRAMES_PER_PERIOD: u32 = 16;
const AMPLITUDE: f64 = angstrom(0.25);

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    pub(super) input: Input,
    /// Temperatures, as in 250,298.15,40C
    #[arg(long, value_name = "T", default_value = "298.15", value_delimiter = ',', allow_hyphen_values = true, value_parser = temperature)]
    temperature: Vec<f64>,
    /// The pressure of the ideal gas, in atm
    #[arg(long, value_name = "ATM", default_value = "1", value_parser = positive)]
    pressure: f64,
    /// How to treat soft modes
    #[arg(long, value_enum, value_name = "RULE", default_value = "none")]
    quasi_harmonic: Rule,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Rule {
    /// As harmonic oscillators
    None,
    /// Their entropy fades into a free rotor's around 100 cm⁻¹
    Grimme,
    /// Those under 50 cm⁻¹ count as 50 cm⁻¹, as in a search
    Floor,
}

fn temperature(text: &str) -> std::result::Result<f64, String> {
    TEMPERATURE.positive(text).map_err(|it| it.brief())
}

pub(super) fn analyse(surface: &mut Metered, positions: Vec<f64>, args: &Args) -> Result<Outcome> {
    let point = surface.evaluate(positions, Precision::Normal)?;
    let hessian = hessian(surface, &point.positions)?;
    let system = surface.system;
    let (numbers, frozen) = (&system.atomic_numbers, &system.frozen_atoms);
    let (vibrations, displacements) =
        Vibrations::with_displacements(numbers, &point.positions, &hessian, frozen);
    let symmetry = frozen
        .is_empty()
        .then(|| Conformation::new(numbers, &point.positions).symmetry());
    let soft_modes = match args.quasi_harmonic {
        Rule::None => SoftModes::Harmonic,
        Rule::Grimme => SoftModes::Grimme,
        Rule::Floor => SoftModes::Floor,
    };
    let at_temperature = |&temperature: &f64| {
        let anchored =
            Thermochemistry::anchored(&vibrations, system.multiplicity, soft_modes, temperature);
        symmetry.as_ref().map_or(anchored, |symmetry| {
            anchored.set_free(numbers, &point.positions, symmetry, args.pressure)
        })
    };
    let thermal: Vec<_> = args.temperature.iter().map(at_temperature).collect();

    let (energy, wavenumbers) = (point.energy, &vibrations.wavenumbers);
    let imaginary = wavenumbers.iter().filter(|&&it| it < 0.0).count();
    let mut outcome = stationary::outcome(surface, "input", point, None);
    outcome.warning = warning(largest_force(&outcome.point.gradient, frozen));
    let details = &mut outcome.details;
    details["wavenumbers"] = json!(wavenumbers);
    details["imaginary_modes"] = json!(imaginary);
    details["zero_point_energy"] = json!(thermal[0].zero_point_energy);
    details["symmetry_number"] = json!(symmetry.as_ref().map(|it| it.rotations));
    details["pressure_atm"] = json!(symmetry.as_ref().map(|_| args.pressure));
    let row = |it: &Thermochemistry| {
        json!({
            "temperature": it.temperature,
            "enthalpy": energy + it.enthalpy,
            "entropy": it.entropy,
            "free_energy": energy + it.free_energy(),
        })
    };
    details["thermochemistry"] = thermal.iter().map(row).collect();

    let model = match &symmetry {
        Some(it) => format!(
            "ideal gas at {} atm, symmetry number {}",
            args.pressure, it.rotations
        ),
        None => "no translation or rotation, as atoms are frozen".to_owned(),
    };
    outcome.text +=
        &(mode_table(wavenumbers, imaginary) + &thermal_table(energy, &thermal, &model));
    if args.input.writes_structures() {
        outcome.structures = animation(&outcome.point, wavenumbers, &displacements);
    }
    Ok(outcome)
}

fn warning(force: f64) -> Option<String> {
    (force > STATIONARY).then(|| {
        format!(
            "the structure is not stationary (largest force {force:.1e} hartree/bohr), so its \
             frequencies mean little; run `afirhost opt` or `afirhost ts` first"
        )
    })
}

fn mode_table(wavenumbers: &[f64], imaginary: usize) -> String {
    let mut text = format!(
        "\n{} in cm⁻¹, {imaginary} imaginary",
        counted(wavenumbers.len(), "mode")
    );
    for (index, wavenumber) in wavenumbers.iter().enumerate() {
        let start = if index % 6 == 0 { "\n" } else { "" };
        let mark = if *wavenumber < 0.0 { 'i' } else { ' ' };
        text += &format!("{start}{:>5}:{:>7.1}{mark}", index + 1, wavenumber.abs());
    }
    text
}

fn thermal_table(energy: f64, thermal: &[Thermochemistry], model: &str) -> String {
    let mut text = format!(
        "\nZero-point energy {:.6} hartree; {model}\n{:>9}{:>16}{:>16}{:>16}{:>18}",
        thermal[0].zero_point_energy,
        "T (K)",
        "H (hartree)",
        "S (J/mol/K)",
        "G (hartree)",
        "G − E (kJ/mol)"
    );
    for row in thermal {
        text += &format!(
            "\n{:>9.2}{:>16.6}{:>16.2}{:>16.6}{:>18.2}",
            row.temperature,
            energy + row.enthalpy,
            row.entropy * KJ_MOL_PER_HARTREE * 1e3,
            energy + row.free_energy(),
            row.free_energy() * KJ_MOL_PER_HARTREE,
        );
    }
    text
}

/// One period of each mode in turn. Every frame carries the energy of the structure at rest.
fn animation(
    rest: &Point,
    wavenumbers: &[f64],
    displacements: &[Vec<f64>],
) -> Vec<(String, Point)> {
    let mut frames = Vec::new();
    for (number, (wavenumber, displacement)) in (1..).zip(wavenumbers.iter().zip(displacements)) {
        let swing = AMPLITUDE / largest_shift(displacement, &vec![0.0; displacement.len()]);
        for phase in 0..FRAMES_PER_PERIOD {
            let mut positions = rest.positions.clone();
            let angle = TAU * f64::from(phase) / f64::from(FRAMES_PER_PERIOD);
            add_scaled(&mut positions, swing * angle.sin(), displacement);
            let point = Point {
                positions,
                energy: rest.energy,
                gradient: Vec::new(),
            };
            frames.push((
                format!("kind=mode mode={number} wavenumber={wavenumber:.2}"),
                point,
            ));
        }
    }
    frames
}
