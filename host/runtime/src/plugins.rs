//! Resolves a config's plugin tables, which may name one another.

use std::collections::BTreeMap;
use std::sync::Arc;

use afirhost_sdk::SettingKind;
use toml::{Table, Value};

use crate::{
    Calculator, Catalog, Environment, LoadedPlugin, SetupError, fingerprint, settings, suggest,
};

const MAX_NESTING: usize = 16;

/// A plugin with checked settings, and the plugins that those name.
pub(crate) struct Configured {
    /// The name of its table.
    pub name: String,
    pub plugin: LoadedPlugin,
    pub settings: Table,
    pub nested: BTreeMap<String, Arc<Configured>>,
    pub fingerprint: String,
    pub environment: Arc<Environment>,
}

/// The plugins of one config.
pub struct Plugins {
    catalog: Catalog,
    tables: BTreeMap<String, Table>,
    environment: Arc<Environment>,
    resolved: BTreeMap<String, Arc<Configured>>,
}

impl Plugins {
    /// Loads and checks every table, whether or not anything uses it.
    pub fn new(
        catalog: Catalog,
        tables: BTreeMap<String, Table>,
        environment: Environment,
    ) -> Result<Self, SetupError> {
        let names: Vec<String> = tables.keys().cloned().collect();
        let mut plugins = Self {
            catalog,
            tables,
            environment: Arc::new(environment),
            resolved: BTreeMap::new(),
        };
        for name in names {
            plugins.resolve(&name, &[])?;
        }
        Ok(plugins)
    }

    /// The potential in the table `name`, or else the plugin `name` with its default settings.
    pub fn calculator(&mut self, name: &str) -> Result<Calculator, SetupError> {
        Calculator::new(self.resolve(name, &[])?)
    }

    fn resolve(&mut self, name: &str, parents: &[&str]) -> Result<Arc<Configured>, SetupError> {
        if let Some(configured) = self.resolved.get(name) {
            return Ok(Arc::clone(configured));
        }
        check_nesting(name, parents)?;
        let (plugin, table) = self.load(name)?;
        let settings = settings::complete(name, table, &plugin.description)?;

        let lineage = [parents, &[name]].concat();
        let mut nested = BTreeMap::new();
        let mut chemistry = settings.clone();
        for setting in &plugin.description.settings {
            let Some(value) = chemistry.get_mut(&setting.name) else {
                continue;
            };
            let replaced = match setting.kind {
                SettingKind::File => replace_names(value, |path| {
                    fingerprint::of_file(&self.environment.config_folder.join(path))
                }),
                SettingKind::Plugin => replace_names(value, |other| {
                    let configured = self.resolve(other, &lineage)?;
                    nested.insert(other.to_owned(), Arc::clone(&configured));
                    Ok(configured.fingerprint.clone())
                }),
                _ => Ok(()),
            };
            replaced.map_err(|error| error.at(name, &setting.name))?;
        }

        let configured = Arc::new(Configured {
            name: name.to_owned(),
            fingerprint: fingerprint::of_plugin(&plugin.description, chemistry),
            plugin,
            settings,
            nested,
            environment: Arc::clone(&self.environment),
        });
        self.resolved.insert(name.to_owned(), configured.clone());
        Ok(configured)
    }

    /// The plugin behind a name, and its table without `use`.
    fn load(&self, name: &str) -> Result<(LoadedPlugin, Table), SetupError> {
        let folder = &self.environment.config_folder;
        let Some(mut table) = self.tables.get(name).cloned() else {
            let tables = self.tables.keys().cloned().collect();
            let plugin = self.catalog.find_or_suggest(name, folder, tables)?;
            return Ok((plugin, Table::new()));
        };
        let plugin = match table.remove("use") {
            Some(Value::String(used)) => self.catalog.find(&used, folder),
            Some(other) => Err(SetupError::new(
                format!("`use` cannot be {other}"),
                "give a plugin's name or a library's path, in quotes",
            )),
            None => self.catalog.find(name, folder).map_err(|error| {
                let problem = format!("[plugins.{name}] has no `use`, and {}", error.problem);
                let names = self.catalog.all().flatten().map(|it| it.description.name);
                SetupError::new(problem, format!("set `use`: {}", suggest(name, names)))
            }),
        };
        Ok((plugin.map_err(|error| error.at(name, "use"))?, table))
    }
}

fn check_nesting(name: &str, parents: &[&str]) -> Result<(), SetupError> {
    if let Some(first) = parents.iter().position(|&parent| parent == name) {
        let circle = parents[first..].join(" → ");
        let problem = format!("plugins name one another in a circle: {circle} → {name}");
        return Err(SetupError::new(problem, "remove one of these references"));
    }
    if parents.len() >= MAX_NESTING {
        let problem = format!("plugins are nested more than {MAX_NESTING} deep");
        return Err(SetupError::new(problem, "combine them in fewer levels"));
    }
    Ok(())
}

fn replace_names(
    value: &mut Value,
    hash: impl FnMut(&str) -> Result<String, SetupError>,
) -> Result<(), SetupError> {
    let hashes: Result<Vec<String>, _> = settings::names(value)?.into_iter().map(hash).collect();
    *value = hashes?.into();
    Ok(())
}
