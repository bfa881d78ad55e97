//! Hashes what decides a plugin's results.

use std::path::Path;

use afirhost_sdk::Description;
use toml::{Table, Value};

use crate::SetupError;

/// The hash of a plugin and its settings, in which hashes stand in for files and nested plugins.
pub fn of_plugin(plugin: &Description, chemistry: Table) -> String {
    let identity = Value::Array(vec![
        plugin.name.as_str().into(),
        plugin.version.as_str().into(),
        chemistry.into(),
    ]);
    blake3::hash(canonical(&identity).as_bytes()).to_string()
}

pub fn of_file(path: &Path) -> Result<String, SetupError> {
    let mut hasher = blake3::Hasher::new();
    match std::fs::File::open(path).and_then(|file| hasher.update_reader(file)) {
        Ok(hasher) => Ok(hasher.finalize().to_string()),
        Err(error) => Err(SetupError::new(
            format!("cannot read {}: {error}", path.display()),
            "correct the path, which is relative to the config file",
        )),
    }
}

/// Text that does not depend on the order of keys, nor on whether 300 is written as 300.0. Runs
/// store its hash, so it must not follow the TOML library's way of printing.
fn canonical(value: &Value) -> String {
    let counted = |text: &str| format!("{}:{text}", text.len());
    match value {
        Value::String(text) => counted(text),
        Value::Integer(number) => number.to_string(),
        Value::Float(number) => number.to_string(),
        Value::Boolean(flag) => flag.to_string(),
        Value::Datetime(moment) => moment.to_string(),
        Value::Array(items) => {
            let items: Vec<String> = items.iter().map(canonical).collect();
            format!("[{}]", items.join(","))
        }
        Value::Table(table) => {
            let mut entries: Vec<String> = table
                .iter()
                .map(|(key, value)| format!("{}={}", counted(key), canonical(value)))
                .collect();
            entries.sort();
            format!("{{{}}}", entries.join(","))
        }
    }
}
