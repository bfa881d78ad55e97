//! A config whose keys are checked, but whose geometry and plugins are not yet loaded.

use std::collections::BTreeMap;

use afirhost_runtime::{Calculator, Environment, Plugins, SetupError};
use toml::{Table, Value};

use super::document::Document;
use super::section::{Section, refuse_unknown};
use super::{KineticsConfig, SearchConfig, atoms, value};
use crate::args::Common;
use crate::catalog::{DEFAULT_CALCULATOR, catalog};
use crate::failure::{Failure, Located, Place, Result};
use crate::input::TextFile;
use crate::output;
use crate::system::Electrons;

const PLUGINS: &str = "plugins";

/// The keys of `--config`, if there is one, under those of the other flags.
pub struct Settings {
    pub electrons: Electrons,
    pub search: SearchConfig,
    pub kinetics: KineticsConfig,
    frozen_atoms: Option<Located<Value>>,
    target_atoms: Option<Located<Value>>,
    geometry: Option<Vec<String>>,
    calculator: Option<String>,
    plugins: BTreeMap<String, Table>,
    pub(super) document: Document,
}

impl Settings {
    pub fn read(common: &Common) -> Result<Self> {
        Self::read_over(common, KineticsConfig::default())
    }

    /// Reads the keys, with other defaults for `[kinetics]`, such as a run's own.
    pub fn read_over(common: &Common, kinetics: KineticsConfig) -> Result<Self> {
        let document = Document::read(common)?;
        let mut system = Section::new(&document, "system")?;
        let geometry = system.get("geometry", file_names)?;
        let electrons = Electrons {
            charge: system.located("charge", value::integer)?,
            multiplicity: system.located("multiplicity", value::integer)?,
        };
        let frozen_atoms = system.located("frozen_atoms", |it| Ok(it.clone()))?;
        let mut search_section = Section::new(&document, "search")?;
        let calculator = search_section.get("calculator", value::string)?;
        let target_atoms = search_section.located("target_atoms", |it| Ok(it.clone()))?;
        // These two are read once the atoms are known.
        for key in ["fragments", "forces"] {
            search_section.get(key, |_| Ok(()))?;
        }
        let search = SearchConfig::read(&mut search_section)?;
        let mut kinetics_section = Section::new(&document, "kinetics")?;
        let kinetics = KineticsConfig::read(&mut kinetics_section, kinetics)?;
        refuse_unknown(
            &document,
            &[system, search_section, kinetics_section],
            PLUGINS,
        )?;
        Ok(Self {
            electrons,
            search,
            kinetics,
            frozen_atoms,
            target_atoms,
            geometry,
            calculator,
            plugins: plugin_tables(&document)?,
            document,
        })
    }

    /// The atoms that must not move, ascending and counted from 0. At least one atom is left free.
    pub fn frozen_atoms(&self, atomic_numbers: &[u8]) -> Result<Vec<usize>> {
        let Some(Located { value, place }) = &self.frozen_atoms else {
            return Ok(Vec::new());
        };
        let frozen = atoms::select(value, atomic_numbers).map_err(|it| it.at(place.clone()))?;
        if frozen.len() == atomic_numbers.len() {
            return Err(Failure::new("every atom is frozen")
                .fix("leave the atoms that should move out of the list")
                .at(place.clone()));
        }
        Ok(frozen)
    }

    pub(super) fn target_atoms(
        &self,
        atomic_numbers: &[u8],
        frozen: &[usize],
    ) -> Result<Vec<usize>> {
        let Some(Located { value, place }) = &self.target_atoms else {
            return Ok((0..atomic_numbers.len()).collect());
        };
        let targets = atoms::select(value, atomic_numbers).map_err(|it| it.at(place.clone()))?;
        let problem = if targets.len() < 2 {
            "a search needs at least two target atoms"
        } else if targets.iter().all(|atom| frozen.contains(atom)) {
            "every target atom is frozen"
        } else {
            return Ok(targets);
        };
        Err(Failure::new(problem)
            .fix("add atoms, or remove `target_atoms` to use them all")
            .at(place.clone()))
    }

    pub(super) fn geometry_files(&self) -> Result<Vec<TextFile>> {
        let Some(geometry) = &self.geometry else {
            return Err(Failure::new("no geometry is given")
                .fix("use --config with a file that has geometry = \"FILE.xyz\" under [system]")
                .at(self.document.place(&["system"])));
        };
        let read = |(index, name): (usize, &String)| {
            TextFile::read(&self.document.folder.join(name)).map_err(|failure| {
                let place = self
                    .document
                    .place(&["system", "geometry", &index.to_string()]);
                let fix = "correct the path, which is relative to the config file";
                failure.fix(fix).at(place)
            })
        };
        geometry.iter().enumerate().map(read).collect()
    }

    /// Loads the plugins, and starts the calculator once so that it can object to its settings.
    pub fn calculator(&self) -> Result<Calculator> {
        let folder = std::path::absolute(self.document.folder.join("."));
        let environment = Environment {
            config_folder: folder.map_err(Failure::new)?,
            scratch_root: std::env::temp_dir(),
            log: Box::new(|line| output::note(line)),
        };
        let calculator = Plugins::new(catalog(), self.plugins.clone(), environment)
            .and_then(|mut plugins| plugins.calculator(self.calculator_name()))
            .map_err(|error| self.locate(error))?;
        calculator.instance(1).map_err(|error| {
            let place = self.place_of_complaint(&error.message);
            let fix = "correct the plugin's table; `afirhost plugin info NAME` lists its settings";
            Failure::new(error).fix(fix).at(place)
        })?;
        self.warn_of_unused_tables(&calculator);
        Ok(calculator)
    }

    fn calculator_name(&self) -> &str {
        self.calculator.as_deref().unwrap_or(DEFAULT_CALCULATOR)
    }

    /// A user who writes one plugin table may take it for the calculator.
    fn warn_of_unused_tables(&self, calculator: &Calculator) {
        let name = calculator.name();
        if self.calculator.is_none() && !self.plugins.is_empty() && !self.plugins.contains_key(name)
        {
            output::note(format!(
                "warning: no calculator is named, so {name} runs with its default settings; \
                 to use a [plugins] table, set search.calculator to its name"
            ));
        }
    }

    fn locate(&self, error: SetupError) -> Failure {
        let place = match error.keys.as_slice() {
            [table, key] if self.plugins.contains_key(table) => {
                self.document.place(&[PLUGINS, table, key])
            }
            _ => self.document.place(&["search", "calculator"]),
        };
        Failure::from(error).at(place)
    }

    /// A plugin's message starts with its table's name, and names a setting in backticks.
    fn place_of_complaint(&self, message: &str) -> Place {
        let innermost = message
            .split(": ")
            .map_while(|it| self.plugins.get_key_value(it))
            .last();
        let Some((name, table)) = innermost else {
            return self.document.place(&["search", "calculator"]);
        };
        let key = table
            .keys()
            .find(|key| message.contains(&format!("`{key}`")));
        self.document
            .place(&[PLUGINS, name, key.map_or("use", |it| it)])
    }
}

fn file_names(list: &Value) -> Result<Vec<String>> {
    match value::items(list) {
        [] => Err(Failure::new("the list is empty").fix("name a file for each molecule")),
        names => names.iter().map(value::string).collect(),
    }
}

fn plugin_tables(document: &Document) -> Result<BTreeMap<String, Table>> {
    let Some(plugins) = document.table.get(PLUGINS) else {
        return Ok(BTreeMap::new());
    };
    let plugins = value::table(plugins).map_err(|it| it.at(document.place(&[PLUGINS])))?;
    let tables = plugins
        .iter()
        .map(|(name, table)| match value::table(table) {
            Ok(table) => Ok((name.clone(), table.clone())),
            Err(failure) => Err(failure.at(document.place(&[PLUGINS, name]))),
        });
    tables.collect()
}
