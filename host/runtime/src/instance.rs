//! One running instance of a plugin: what the host gives it, and the check of what it returns.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use afirhost_sdk::abi::Host;
use afirhost_sdk::{Error, Evaluation, Potential, Request, Result};
use tempfile::TempDir;

use crate::plugins::Configured;

/// What all the plugins of one config share.
pub struct Environment {
    /// What paths in the tables are relative to.
    pub config_folder: PathBuf,
    /// Where each instance's scratch folder is made.
    pub scratch_root: PathBuf,
    /// Takes each line that a plugin logs, led by the name of its table.
    pub log: Box<dyn Fn(&str) + Send + Sync>,
}

pub fn potential(configured: &Arc<Configured>, cores: usize) -> Result<Box<dyn Potential>> {
    let services = Arc::new(Services {
        configured: Arc::clone(configured),
        cores: cores.max(1),
        scratch: OnceLock::new(),
    });
    let created = configured.plugin.root.potential(services);
    let name = configured.name.clone();
    let potential = created.map_err(|error| named(&name, error))?;
    Ok(Box::new(Checked { name, potential }))
}

fn named(name: &str, error: Error) -> Error {
    let message = format!("{name}: {error}");
    Error { message, ..error }
}

/// The plugin's side keeps this alive for as long as the instance lives.
struct Services {
    configured: Arc<Configured>,
    cores: usize,
    scratch: OnceLock<std::io::Result<TempDir>>,
}

impl Host for Services {
    fn settings(&self) -> &toml::Table {
        &self.configured.settings
    }

    fn config_folder(&self) -> &Path {
        &self.configured.environment.config_folder
    }

    fn scratch_folder(&self) -> Result<PathBuf> {
        let root = &self.configured.environment.scratch_root;
        let create = || TempDir::with_prefix_in("afirhost-", root);
        match self.scratch.get_or_init(create) {
            Ok(folder) => Ok(folder.path().to_owned()),
            Err(error) => Err(Error::stop_run(format!(
                "cannot make a scratch folder: {error}"
            ))),
        }
    }

    fn cores(&self) -> usize {
        self.cores
    }

    fn log(&self, message: &str) {
        (self.configured.environment.log)(&format!("{}: {message}", self.configured.name));
    }

    fn potential(&self, name: &str) -> Result<Box<dyn Potential>> {
        let nested = self.configured.nested.get(name).ok_or_else(|| {
            Error::stop_run(format!("no setting of the kind `Plugin` names `{name}`"))
        })?;
        potential(nested, self.cores)
    }
}

struct Checked {
    name: String,
    potential: Box<dyn Potential>,
}

impl Potential for Checked {
    fn evaluate(&mut self, request: &Request<'_>) -> Result<Evaluation> {
        self.potential
            .evaluate(request)
            .and_then(|evaluation| checked(evaluation, request.atomic_numbers.len()))
            .map_err(|error| named(&self.name, error))
    }

    fn reset(&mut self) {
        self.potential.reset();
    }
}

/// A wrong length is a bug that every call will repeat; a NaN may be this geometry's alone.
fn checked(evaluation: Evaluation, atoms: usize) -> Result<Evaluation> {
    let parts: [(&str, Option<&[f64]>, usize); 4] = [
        ("energy", Some(&[evaluation.energy]), 1),
        ("gradient", Some(&evaluation.gradient), 3 * atoms),
        ("charges", evaluation.charges.as_deref(), atoms),
        ("dipole", evaluation.dipole.as_ref().map(|it| &it[..]), 3),
    ];
    for (part, values, length) in parts {
        let Some(values) = values else { continue };
        if values.len() != length {
            return Err(Error::stop_run(format!(
                "the length of the {part} is {} instead of {length}",
                values.len()
            )));
        }
        if !values.iter().all(|value| value.is_finite()) {
            let message = format!("a number in the {part} is not finite");
            return Err(Error::drop_path(message));
        }
    }
    Ok(evaluation)
}
