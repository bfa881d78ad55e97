//! Checks a plugin's table against the settings that the plugin describes.

use afirhost_sdk::{Description, Setting, SettingKind};
use toml::{Table, Value};

use crate::{SetupError, suggest};

/// The table called `name`, checked and with the defaults filled in.
pub fn complete(name: &str, mut table: Table, plugin: &Description) -> Result<Table, SetupError> {
    let known = || plugin.settings.iter().map(|setting| setting.name.as_str());
    if let Some(key) = table.keys().find(|key| !known().any(|it| it == *key)) {
        let problem = format!("the plugin {} has no setting `{key}`", plugin.name);
        let fix = suggest(key, known().chain(["use"]));
        return Err(SetupError::new(problem, fix).at(name, key));
    }
    for setting in &plugin.settings {
        let key = &setting.name;
        match (table.get(key), &setting.default) {
            (Some(value), _) => check_choice(setting, value).map_err(|it| it.at(name, key))?,
            (None, Some(default)) => drop(table.insert(key.clone(), default.clone())),
            (None, None) if setting.required => {
                let problem = format!("the plugin {} needs the setting `{key}`", plugin.name);
                let fix = format!("add `{key}` to [plugins.{name}]: {}", setting.help);
                return Err(SetupError::new(problem, fix).at(name, key));
            }
            (None, None) => {}
        }
    }
    Ok(table)
}

fn check_choice(setting: &Setting, value: &Value) -> Result<(), SetupError> {
    let word = value.as_str().unwrap_or_default();
    match &setting.kind {
        SettingKind::Choice(words) if !words.iter().any(|it| it == word) => Err(SetupError::new(
            format!("`{}` cannot be {value}", setting.name),
            suggest(word, words),
        )),
        _ => Ok(()),
    }
}

/// The one string, or the list of strings, in a setting that names files or plugins.
pub fn names(value: &Value) -> Result<Vec<&str>, SetupError> {
    let items = value
        .as_array()
        .map_or(std::slice::from_ref(value), |it| it);
    let names: Option<Vec<&str>> = items.iter().map(Value::as_str).collect();
    names.ok_or_else(|| {
        let problem = format!("{value} is neither a name nor a list of names");
        SetupError::new(problem, "put each name in quotes")
    })
}
