//! The config: read, overridden by flags, and checked before any work starts.

mod atoms;
mod document;
mod forces;
mod kinetics;
mod search;
mod section;
mod settings;
mod value;

use afirhost_runtime::Calculator;
use afirhost_search::{Term, place_in_contact};
use afirhost_store::Identity;

pub use kinetics::{KineticsConfig, method};
pub use search::SearchConfig;
pub use settings::Settings;

use crate::args::Common;
use crate::failure::{Failure, Result};
use crate::input::Reactants;
use crate::system::System;

/// How many orientations several geometry files start in, unless the config says.
const ORIENTATIONS: usize = 8;

/// All that a search needs, in hartree, bohr, kelvin and seconds, with atoms counted from 0.
pub struct Config {
    pub system: System,
    /// Ascending, without repeats.
    pub frozen_atoms: Vec<usize>,
    /// Ascending, without repeats.
    pub target_atoms: Vec<usize>,
    /// The atoms of each geometry file.
    pub atoms_by_file: Vec<Vec<usize>>,
    pub orientations: usize,
    /// The terms of each force that the user names.
    pub forces: Vec<Vec<Term>>,
    pub calculator: Calculator,
    pub search: SearchConfig,
    pub kinetics: KineticsConfig,
}

impl Config {
    /// Reads `--config` with its geometry and plugins.
    pub fn load(common: &Common) -> Result<Self> {
        let settings = Settings::read(common)?;
        let reactants = Reactants::read(settings.geometry_files()?)?;
        let (numbers, atoms_by_file) = (reactants.atomic_numbers(), reactants.atoms_by_file());
        let (search, document) = (&settings.search, &settings.document);
        let calculator = settings.calculator()?;
        let frozen_atoms = settings.frozen_atoms(&numbers)?;
        let (drawn, seed) = (reactants.positions(), search.seed);
        let positions = place_in_contact(&numbers, &drawn, &atoms_by_file, &frozen_atoms, seed);
        let system = System::of_reactants(&reactants, positions, &settings.electrons, &calculator)?;
        let target_atoms = settings.target_atoms(&numbers, &frozen_atoms)?;
        let forces = forces::read(document, &numbers, &frozen_atoms, search.gamma)?;
        let orientations = search.orientations.unwrap_or(match atoms_by_file.len() {
            1 => 1,
            _ => ORIENTATIONS,
        });
        if !search.automatic && forces.is_empty() && orientations == 1 {
            let problem = "without the automatic search there is no path to follow";
            return Err(Failure::new(problem)
                .fix("add a [[search.forces]] entry, or remove `automatic`")
                .at(document.place(&["search", "automatic"])));
        }
        Ok(Self {
            system,
            frozen_atoms,
            target_atoms,
            atoms_by_file,
            orientations,
            forces,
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
                orientations: self.orientations,
                forces: self.forces.clone(),
                automatic: search.automatic,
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
