//! The factory of a configured potential.

use std::sync::Arc;

use afirhost_sdk::{Description, Potential, Role, elements};

use crate::plugins::Configured;
use crate::{SetupError, instance};

/// Makes one potential per worker. It is `Send + Sync`, and cheap to clone.
#[derive(Clone)]
pub struct Calculator(Arc<Configured>);

/// What a calculator cannot handle, with the name of the plugin that cannot.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unsupported {
    #[error("the plugin {plugin} does not cover {}", elements::symbol(*.atomic_number))]
    Element {
        plugin: String,
        atomic_number: u8,
        /// The first atom of that element, counted from 0.
        atom: usize,
    },
    #[error("the plugin {plugin} takes only a total charge of 0")]
    Charge { plugin: String },
    #[error("the plugin {plugin} takes only a multiplicity of 1")]
    Spin { plugin: String },
}

impl Calculator {
    pub(crate) fn new(configured: Arc<Configured>) -> Result<Self, SetupError> {
        let description = &configured.plugin.description;
        if description.roles.contains(&Role::Potential) {
            return Ok(Self(configured));
        }
        Err(SetupError::new(
            format!("the plugin {} is not a potential", description.name),
            "choose one that `afirhost plugin list` shows as a potential",
        ))
    }

    /// The name of its table, or of its plugin if it has no table.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    pub fn description(&self) -> &Description {
        &self.0.plugin.description
    }

    /// The plugin's name and version, for people to read.
    pub fn method(&self) -> String {
        format!("{} {}", self.description().name, self.description().version)
    }

    /// A hash of all that decides its results: each plugin's name, version and settings, and the
    /// content of the files that they name. The names of tables, files and libraries play no part.
    pub fn fingerprint(&self) -> &str {
        &self.0.fingerprint
    }

    /// A new potential that may keep `cores` cores busy. What it returns has the right lengths and
    /// is finite.
    pub fn instance(&self, cores: usize) -> afirhost_sdk::Result<Box<dyn Potential>> {
        instance::potential(&self.0, cores)
    }

    /// Whether this plugin and those nested in it all claim to handle such a system.
    pub fn supports(
        &self,
        atomic_numbers: &[u8],
        charge: i32,
        multiplicity: u32,
    ) -> Result<(), Unsupported> {
        let mut pending = vec![&self.0];
        while let Some(configured) = pending.pop() {
            let description = &configured.plugin.description;
            let plugin = description.name.clone();
            if let Some(covered) = &description.elements
                && let Some(atom) = atomic_numbers.iter().position(|z| !covered.contains(z))
            {
                return Err(Unsupported::Element {
                    plugin,
                    atomic_number: atomic_numbers[atom],
                    atom,
                });
            }
            if charge != 0 && !description.handles_charge {
                return Err(Unsupported::Charge { plugin });
            }
            if multiplicity != 1 && !description.handles_spin {
                return Err(Unsupported::Spin { plugin });
            }
            pending.extend(configured.nested.values());
        }
        Ok(())
    }
}
