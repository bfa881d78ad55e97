//! What the host gives a plugin's constructor.

use std::path::PathBuf;
use std::sync::Arc;

use serde::de::DeserializeOwned;

use crate::abi::{self, RawHostBox};
use crate::{Error, Potential, Result};

/// One instance's settings and its line to the host. Clone it to keep it past the constructor.
#[derive(Clone)]
pub struct Context {
    settings: toml::Table,
    host: Arc<RawHostBox>,
}

impl Context {
    pub(crate) fn new(host: RawHostBox) -> Result<Self> {
        let settings = host.settings().parse().map_err(unreadable_settings)?;
        let host = Arc::new(host);
        Ok(Self { settings, host })
    }

    /// The plugin's whole table, without `use` and with the described defaults filled in.
    pub fn settings<T: DeserializeOwned>(&self) -> Result<T> {
        let table = self.settings.clone();
        table.try_into().map_err(unreadable_settings)
    }

    /// One setting that is required or has a default.
    pub fn setting<T: DeserializeOwned>(&self, name: &str) -> Result<T> {
        self.optional_setting(name)?
            .ok_or_else(|| Error::stop_run(format!("`{name}` is not set")))
    }

    /// One setting that the table may lack.
    pub fn optional_setting<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>> {
        let value = self.settings.get(name).cloned();
        value
            .map(toml::Value::try_into)
            .transpose()
            .map_err(|error| Error::stop_run(format!("`{name}`: {}", error.message())))
    }

    /// The absolute path of the folder that paths in the settings are relative to.
    pub fn config_folder(&self) -> PathBuf {
        self.host.config_folder().as_str().into()
    }

    /// A folder for this instance alone, made on the first call and removed with the instance.
    pub fn scratch_folder(&self) -> Result<PathBuf> {
        Ok(abi::from_raw(self.host.scratch_folder())?.as_str().into())
    }

    /// How many cores this instance may keep busy; at least 1.
    pub fn cores(&self) -> usize {
        self.host.cores()
    }

    /// Writes one line to the host's log. Never print to stdout, which carries results.
    pub fn log(&self, message: &str) {
        self.host.log(message.into());
    }

    /// A new instance of the potential that a [`Setting::plugin`](crate::Setting::plugin) names.
    pub fn potential(&self, name: &str) -> Result<Box<dyn Potential>> {
        abi::import_potential(self.host.potential(name.into()))
    }
}

fn unreadable_settings(error: toml::de::Error) -> Error {
    Error::stop_run(error.to_string().trim().replace('\n', " "))
}
