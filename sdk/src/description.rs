//! What a plugin says about itself.

use serde::{Deserialize, Serialize};

/// A job that a plugin can do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Role {
    /// Energies and gradients: see [`Potential`](crate::Potential).
    Potential,
    /// A role from a newer SDK than this one.
    #[serde(other)]
    Unknown,
}

/// A plugin's name, abilities and settings. The host checks a config against it before any work.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Description {
    /// What a config's `use` calls the plugin.
    pub name: String,
    /// Change it whenever results change: a run refuses to mix versions.
    pub version: String,
    /// One line for `afirhost plugin list`.
    pub summary: String,
    /// The jobs that it can do.
    pub roles: Vec<Role>,
    /// Every key that its table may hold, other than `use`.
    pub settings: Vec<Setting>,
    /// The atomic numbers that it covers; `None` sets no limit.
    pub elements: Option<Vec<u8>>,
    /// Whether it takes a total charge other than 0.
    pub handles_charge: bool,
    /// Whether it takes a multiplicity other than 1.
    pub handles_spin: bool,
}

impl Description {
    /// A plugin for neutral singlets of any element, so far without roles or settings.
    pub fn new(name: &str, version: &str, summary: &str) -> Self {
        Self {
            name: name.to_owned(),
            version: version.to_owned(),
            summary: summary.to_owned(),
            roles: Vec::new(),
            settings: Vec::new(),
            elements: None,
            handles_charge: false,
            handles_spin: false,
        }
    }

    /// Adds a role.
    pub fn role(mut self, role: Role) -> Self {
        self.roles.push(role);
        self
    }

    /// Adds a setting.
    pub fn setting(mut self, setting: Setting) -> Self {
        self.settings.push(setting);
        self
    }

    /// Limits the plugin to these atomic numbers.
    pub fn elements(mut self, atomic_numbers: impl IntoIterator<Item = u8>) -> Self {
        self.elements = Some(atomic_numbers.into_iter().collect());
        self
    }

    /// Says that it takes any total charge.
    pub fn handles_charge(mut self) -> Self {
        self.handles_charge = true;
        self
    }

    /// Says that it takes any multiplicity.
    pub fn handles_spin(mut self) -> Self {
        self.handles_spin = true;
        self
    }
}

/// What a setting holds, as far as the host must know.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum SettingKind {
    /// Any TOML value, which the plugin checks itself.
    Value,
    /// One of these words.
    Choice(Vec<String>),
    /// The path of a file, or a list of paths. Their content counts as part of a run's chemistry.
    File,
    /// The name of another plugin's table, or a list of names.
    Plugin,
}

/// One documented key of a plugin's table.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Setting {
    /// The key.
    pub name: String,
    /// What it means, with its unit.
    pub help: String,
    /// What it holds.
    pub kind: SettingKind,
    /// What the host fills in when the table lacks the key.
    pub default: Option<toml::Value>,
    /// Whether a table without the key is an error.
    pub required: bool,
}

impl Setting {
    fn new(name: &str, help: &str, kind: SettingKind) -> Self {
        Self {
            name: name.to_owned(),
            help: help.to_owned(),
            kind,
            default: None,
            required: false,
        }
    }

    /// A setting of kind [`SettingKind::Value`].
    pub fn value(name: &str, help: &str) -> Self {
        Self::new(name, help, SettingKind::Value)
    }

    /// A setting of kind [`SettingKind::Choice`].
    pub fn choice(name: &str, help: &str, words: &[&str]) -> Self {
        let words = words.iter().map(|&word| word.to_owned()).collect();
        Self::new(name, help, SettingKind::Choice(words))
    }

    /// A setting of kind [`SettingKind::File`].
    pub fn file(name: &str, help: &str) -> Self {
        Self::new(name, help, SettingKind::File)
    }

    /// A setting of kind [`SettingKind::Plugin`].
    pub fn plugin(name: &str, help: &str) -> Self {
        Self::new(name, help, SettingKind::Plugin)
    }

    /// Sets the value that the host fills in when the table lacks the key.
    pub fn default(mut self, value: impl Into<toml::Value>) -> Self {
        self.default = Some(value.into());
        self
    }

    /// Makes a table without the key an error.
    pub fn required(mut self) -> Self {
        self.required = true;
        self
    }
}
