//! Finds the plugin that a `use` names.

use std::env::consts::DLL_EXTENSION;
use std::path::{Path, PathBuf};

use afirhost_sdk::Entry;

use crate::{LoadedPlugin, SetupError, suggest};

/// The environment variable that lists the folders of the plugin path.
pub const PLUGIN_PATH_VARIABLE: &str = "AFIRHOST_PLUGIN_PATH";

/// The plugins that can be named: the bundled ones, then those on the plugin path.
pub struct Catalog {
    pub bundled: Vec<&'static Entry>,
    pub plugin_path: Vec<PathBuf>,
}

impl Catalog {
    /// These plugins, and the folders in [`PLUGIN_PATH_VARIABLE`].
    pub fn from_environment(bundled: Vec<&'static Entry>) -> Self {
        let folders = std::env::var_os(PLUGIN_PATH_VARIABLE).unwrap_or_default();
        let plugin_path = std::env::split_paths(&folders)
            .filter(|folder| !folder.as_os_str().is_empty())
            .collect();
        Self {
            bundled,
            plugin_path,
        }
    }

    /// Loads every plugin in turn, in order of precedence.
    pub fn all(&self) -> impl Iterator<Item = Result<LoadedPlugin, SetupError>> {
        let bundled = self.bundled.iter().map(|it| LoadedPlugin::bundled(it));
        let libraries = self.plugin_path.iter().flat_map(|it| libraries_in(it));
        bundled.chain(libraries.map(|path| LoadedPlugin::open(&path?)))
    }

    /// The plugin of this name, or the library at this path relative to `folder`.
    pub fn find(&self, name_or_path: &str, folder: &Path) -> Result<LoadedPlugin, SetupError> {
        self.find_or_suggest(name_or_path, folder, Vec::new())
    }

    /// As [`Self::find`], for a place where `other_names` would be right too.
    pub(crate) fn find_or_suggest(
        &self,
        name_or_path: &str,
        folder: &Path,
        other_names: Vec<String>,
    ) -> Result<LoadedPlugin, SetupError> {
        if name_or_path.contains(|c| c == '.' || std::path::is_separator(c)) {
            return LoadedPlugin::open(&folder.join(name_or_path));
        }
        let mut names = other_names;
        let mut problem = format!("there is no plugin named `{name_or_path}`");
        for plugin in self.all() {
            match plugin {
                Ok(plugin) if plugin.description.name == name_or_path => return Ok(plugin),
                Ok(plugin) => names.push(plugin.description.name),
                Err(error) => problem += &format!("\n  skipped: {error}"),
            }
        }
        let fix = format!(
            "{} (for another plugin, give its library's path, or add its folder to {})",
            suggest(name_or_path, names),
            PLUGIN_PATH_VARIABLE
        );
        Err(SetupError::new(problem, fix))
    }
}

fn libraries_in(folder: &Path) -> Vec<Result<PathBuf, SetupError>> {
    let paths = std::fs::read_dir(folder)
        .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = match paths {
        Ok(paths) => paths,
        Err(error) => {
            let problem = format!("cannot read the folder {}: {error}", folder.display());
            let fix = format!("correct {PLUGIN_PATH_VARIABLE}");
            return vec![Err(SetupError::new(problem, fix))];
        }
    };
    paths.retain(|path| path.extension().is_some_and(|it| it == DLL_EXTENSION));
    paths.sort();
    paths.into_iter().map(Ok).collect()
}
