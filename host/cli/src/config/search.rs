//! The keys of `[search]` that need neither the geometry nor the plugins.

use std::time::Duration;

use afirhost_sdk::units::kj_mol;
use afirhost_search::{Navigation, Scorer};
use toml::Value;

use super::section::Section;
use super::value::{choice, count, flag, integer, text};
use crate::failure::{Failure, Result};
use crate::input::quantity::{ENERGY, TEMPERATURE, TIME};

/// Ten times the strongest chemical bond: more is a mistake of units.
const MAX_GAMMA_KJ_MOL: f64 = 10_000.0;

#[derive(Clone, Debug, PartialEq)]
pub struct SearchConfig {
    /// The model collision energy, in hartree.
    pub gamma: f64,
    pub max_paths: usize,
    pub max_time: Option<Duration>,
    /// Stop once this many paths in a row bring nothing kinetically relevant.
    pub stop_after_fruitless: Option<usize>,
    pub seed: u64,
    /// In hartree; 0 is off.
    pub confinement: f64,
    pub navigation: Navigation,
    /// In kelvin.
    pub thermal_temperature: f64,
    pub window: usize,
    /// None leaves it to the number of geometry files.
    pub orientations: Option<usize>,
    pub automatic: bool,
    pub relax_paths: bool,
    pub scorer: Scorer,
}

impl SearchConfig {
    pub(super) fn read(section: &mut Section<'_>) -> Result<Self> {
        let navigations = [
            ("kinetic", Navigation::Kinetic),
            ("thermal", Navigation::Thermal),
            ("backward", Navigation::Backward),
        ];
        let scorers = [("heuristic", Scorer::Heuristic), ("random", Scorer::Random)];
        Ok(Self {
            gamma: section.get("gamma", gamma)?.unwrap_or(kj_mol(300.0)),
            max_paths: section.get("max_paths", count)?.unwrap_or(1000),
            max_time: section.get("max_time", duration)?,
            stop_after_fruitless: section.get("stop_after_fruitless", count)?,
            seed: section.get("seed", integer)?.unwrap_or(1),
            confinement: section
                .get("confinement", |it| ENERGY.non_negative(&text(it)))?
                .unwrap_or(kj_mol(100.0)),
            navigation: section
                .get("navigation", |it| choice(&text(it), &navigations))?
                .unwrap_or_default(),
            thermal_temperature: section
                .get("thermal_temperature", |it| TEMPERATURE.positive(&text(it)))?
                .unwrap_or(5000.0),
            window: section.get("window", count)?.unwrap_or(32),
            orientations: section.get("orientations", count)?,
            automatic: section.get("automatic", flag)?.unwrap_or(true),
            relax_paths: section.get("relax_paths", flag)?.unwrap_or(true),
            scorer: section
                .get("scorer", |it| choice(&text(it), &scorers))?
                .unwrap_or_default(),
        })
    }
}

pub(super) fn gamma(value: &Value) -> Result<f64> {
    let gamma = ENERGY.positive(&text(value))?;
    if gamma > kj_mol(MAX_GAMMA_KJ_MOL) {
        let fix = format!("check the unit, and give at most {MAX_GAMMA_KJ_MOL} kJ/mol");
        return Err(Failure::new(format!("{value} is out of range")).fix(fix));
    }
    Ok(gamma)
}

fn duration(value: &Value) -> Result<Duration> {
    Duration::try_from_secs_f64(TIME.positive(&text(value))?).map_err(|_| {
        Failure::new(format!("{value} is out of range")).fix("for no limit, remove the key")
    })
}
