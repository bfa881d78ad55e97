//! The network that is analysed: a run's, or one from a JSON file.

use std::path::Path;

use afirhost_kinetics::Landscape;
use afirhost_store::Reader;
use serde::Deserialize;

use crate::config::KineticsConfig;
use crate::failure::{Failure, Place, Result};
use crate::input::TextFile;
use crate::results::Results;

enum Source {
    Run(Box<Results>),
    File(Landscape),
}

/// States grouped into species. In a file, each state is a species of its own.
pub struct Model {
    source: Source,
    place: Place,
    /// The state that holds all population unless the user says otherwise.
    pub start: usize,
    pub species_of: Vec<usize>,
    /// The states of each species.
    pub members: Vec<Vec<usize>>,
}

impl Model {
    pub fn of_run(path: &Path, store: &Reader, config: &KineticsConfig) -> Result<Self> {
        let (results, place) = (Results::load(store, config)?, Place::whole(path.display()));
        let network = &results.network;
        if network.eqs().is_empty() {
            return Err(Failure::new("the run has no structures yet")
                .fix("wait for the search, or resume it")
                .at(place));
        }
        Ok(Self {
            place,
            start: 0,
            species_of: network.eqs().iter().map(|eq| eq.species).collect(),
            members: network.species().iter().map(|it| it.eqs.clone()).collect(),
            source: Source::Run(Box::new(results)),
        })
    }

    pub fn of_file(path: &Path) -> Result<Self> {
        /// Not `#[serde(flatten)]`, which would blame every fault on the last line.
        #[derive(Deserialize)]
        struct Start {
            #[serde(default)]
            start: usize,
        }

        let file = TextFile::read(path)?;
        let unreadable = |error: serde_json::Error| {
            let form = r#"{"free_energies_kj_mol": [0, -5], "edges": [[0, 1, 80]], "start": 0}"#;
            let place = file.line(error.line());
            Failure::new(error)
                .fix(format!("write it like {form}"))
                .at(place)
        };
        let landscape: Landscape = serde_json::from_str(&file.text).map_err(unreadable)?;
        let Start { start } = serde_json::from_str(&file.text).map_err(unreadable)?;
        let (states, checked) = (landscape.free_energies_kj_mol.len(), landscape.validate());
        let model = Self {
            source: Source::File(landscape),
            place: Place::whole(path.display()),
            start,
            species_of: (0..states).collect(),
            members: (0..states).map(|state| vec![state]).collect(),
        };
        if start >= states {
            return Err(model.failure(afirhost_kinetics::Error::StartOutOfRange { start, states }));
        }
        checked.map_err(|error| model.failure(error))?;
        Ok(model)
    }

    pub fn landscape(&self, temperature_k: f64) -> Landscape {
        match &self.source {
            Source::Run(results) => results.landscape(temperature_k),
            Source::File(landscape) => landscape.clone(),
        }
    }

    pub fn is_run(&self) -> bool {
        matches!(self.source, Source::Run(_))
    }

    /// What the user knows a group of states as.
    pub fn noun(&self) -> &'static str {
        if self.is_run() { "species" } else { "state" }
    }

    pub fn structure(&self, species: usize) -> Option<&str> {
        let Source::Run(results) = &self.source else {
            return None;
        };
        let eq = &results.network.eqs()[self.members[species][0]];
        Some(&eq.conformation.name().structure)
    }

    pub fn evidence(&self, edge: usize) -> Option<&'static str> {
        let Source::Run(results) = &self.source else {
            return None;
        };
        Some(results.network.edges()[edge].evidence.name())
    }

    /// Such as `species 3, CC=O`.
    pub fn title(&self, species: usize) -> String {
        let structure = self.structure(species).map(|it| format!(", {it}"));
        format!("{} {species}{}", self.noun(), structure.unwrap_or_default())
    }

    /// The lines that say which structure each of these ids stands for, each after a line break.
    pub fn legend(&self, species: impl IntoIterator<Item = usize>) -> String {
        if !self.is_run() {
            return String::new();
        }
        let line = |id| Some(format!("\n{id:>5}  {}", self.structure(id)?));
        let ids = std::collections::BTreeSet::from_iter(species);
        let lines: String = ids.into_iter().filter_map(line).collect();
        format!("\n\n   Id  Structure{lines}")
    }

    /// The species with this id or structure.
    pub fn species_named(&self, name: &str) -> Result<usize> {
        let (ids, name) = (0..self.members.len(), name.trim());
        let found = match name.parse() {
            Ok(id) => ids.contains(&id).then_some(id),
            Err(_) => ids.clone().find(|&id| self.structure(id) == Some(name)),
        };
        found.ok_or_else(|| {
            let mut fix = format!("give a number from 0 to {}", ids.end - 1);
            if self.is_run() && name.parse::<usize>().is_err() {
                fix += ", or a structure exactly as `afirhost status` spells it";
            }
            self.failure(format!("there is no {} `{name}`", self.noun()))
                .fix(fix)
        })
    }

    /// A failure that blames this network.
    pub fn failure(&self, problem: impl std::fmt::Display) -> Failure {
        Failure::new(problem).at(self.place.clone())
    }
}
