//! The config: read, overridden by flags, and checked before any work starts.

mod atoms;
mod document;
mod kinetics;
mod search;
mod section;
mod settings;
mod value;

use afirhost_runtime::Calculator;
use afirhost_store::Identity;

pub use kinetics::{KineticsConfig, method};
pub use search::SearchConfig;
pub use settings::Settings;

use crate::args::Common;
use crate::failure::{Failure, Result};
use crate::input::{TextFile, xyz};
use crate::system::System;

/// All that a search needs, in hartree, bohr, kelvin and seconds, with atoms counted from 0.
pub struct Config {
    pub system: System,
    /// Ascending, without repeats.
    pub frozen_atoms: Vec<usize>,
    /// Ascending, without repeats.
    pub target_atoms: Vec<usize>,
    pub calculator: Calculator,
    pub search: SearchConfig,
    pub kinetics: KineticsConfig,
}

impl Config {
    /// Reads `--config` with its geometry and plugins.
    pub fn load(common: &Common) -> Result<Self> {
        let settings = Settings::read(common)?;
        let file = settings.geometry_file()?;
        let frame = only_frame(&file)?;
        let calculator = settings.calculator()?;
        let system = System::new(&file, &frame, &settings.electrons, &calculator)?;
        let frozen_atoms = settings.frozen_atoms(&system.atomic_numbers)?;
        let target_atoms = settings.target_atoms(&system.atomic_numbers, &frozen_atoms)?;
        Ok(Self {
            system,
            frozen_atoms,
            target_atoms,
            calculator,
            search: settings.search,
            kinetics: settings.kinetics,
        })
    }

    /// The part that decides which network the search finds.
    pub fn identity(&self) -> Identity {
        let System {
            atomic_numbers,
            positions,
            charge,
            multiplicity,
        } = self.system.clone();
        let search = &self.search;
        Identity {
            system: afirhost_network::System {
                atomic_numbers,
                charge,
                multiplicity,
                frozen_atoms: self.frozen_atoms.clone(),
            },
            geometry: positions,
            calculator: self.calculator.fingerprint().into(),
            settings: afirhost_search::Settings {
                gamma: search.gamma,
                confinement: search.confinement,
                target_atoms: self.target_atoms.clone(),
                relax_paths: search.relax_paths,
                seed: search.seed,
                window: search.window,
                scorer: search.scorer,
                navigation: search.navigation,
                thermal_temperature: search.thermal_temperature,
                temperatures: self.kinetics.temperatures.clone(),
                time: self.kinetics.time,
            },
        }
    }
}

/// The frame that a search starts from.
pub fn only_frame(file: &TextFile) -> Result<xyz::Frame> {
    let mut frames = xyz::frames(file)?;
    if let Some(second) = frames.get(1) {
        return Err(Failure::new(
            "a second frame starts here, but a search starts from one geometry",
        )
        .fix("keep one frame, with all the reactants in it")
        .at(file.line(second.comment_line - 1)));
    }
    Ok(frames.remove(0))
}
