//! `afirhost plugin`: what plugins there are, and what they take.

use std::path::Path;

use afirhost_runtime::LoadedPlugin;
use afirhost_sdk::{Setting, SettingKind, elements};
use serde_json::json;

use crate::args::Common;
use crate::catalog::catalog;
use crate::failure::Result;
use crate::output;

#[derive(clap::Subcommand)]
pub enum Command {
    /// List the bundled plugins and those in the folders of AFIRHOST_PLUGIN_PATH
    List,
    /// Show a plugin's roles, elements and settings
    Info {
        /// A plugin's name, or the path of its library
        plugin: String,
    },
}

pub fn run(command: &Command, common: &Common) -> Result<()> {
    let show = |plugin: LoadedPlugin, as_text: fn(&LoadedPlugin) -> String| {
        if !common.json {
            return output::line(as_text(&plugin));
        }
        let mut object = json!(plugin.description);
        object["origin"] = plugin.origin().into();
        output::line(object)
    };
    match command {
        Command::Info { plugin } => show(catalog().find(plugin, Path::new(""))?, details),
        Command::List => catalog().all().try_for_each(|plugin| match plugin {
            Ok(plugin) => show(plugin, row),
            Err(error) => {
                output::note(format!("skipped: {error}"));
                Ok(())
            }
        }),
    }
}

fn row(plugin: &LoadedPlugin) -> String {
    let it = &plugin.description;
    let (roles, origin) = (roles(plugin), plugin.origin());
    format!(
        "{:<12} {:<8} {roles:<12} {} ({origin})",
        it.name, it.version, it.summary
    )
}

fn details(plugin: &LoadedPlugin) -> String {
    let it = &plugin.description;
    let any_or = |handles: bool, only: &'static str| if handles { "any" } else { only };
    let mut lines = vec![
        format!("{} {}: {}", it.name, it.version, it.summary),
        format!("Origin        {}", plugin.origin()),
        format!("Roles         {}", roles(plugin)),
        format!(
            "Elements      {}",
            it.elements.clone().map_or("any".into(), element_ranges)
        ),
        format!("Charge        {}", any_or(it.handles_charge, "0 only")),
        format!("Multiplicity  {}", any_or(it.handles_spin, "1 only")),
    ];
    lines.extend((!it.settings.is_empty()).then(|| "Settings".to_owned()));
    lines.extend(it.settings.iter().map(setting));
    lines.join("\n")
}

fn roles(plugin: &LoadedPlugin) -> String {
    let roles = plugin.description.roles.iter();
    let names: Vec<String> = roles
        .map(|role| format!("{role:?}").to_lowercase())
        .collect();
    names.join(", ")
}

/// Such as `H, C-F`.
fn element_ranges(mut numbers: Vec<u8>) -> String {
    numbers.retain(|number| (1..=elements::LAST).contains(number));
    numbers.sort_unstable();
    let ranges = numbers.chunk_by(|a, b| b - a <= 1).map(|run| {
        let mut ends = vec![
            elements::symbol(run[0]),
            elements::symbol(run[run.len() - 1]),
        ];
        ends.dedup();
        ends.join("-")
    });
    ranges.collect::<Vec<_>>().join(", ")
}

fn setting(setting: &Setting) -> String {
    let kind = match &setting.kind {
        SettingKind::Choice(words) => format!(" ({})", words.join(" or ")),
        SettingKind::File => " (a file)".to_owned(),
        SettingKind::Plugin => " (a plugin)".to_owned(),
        _ => String::new(),
    };
    let default = match &setting.default {
        Some(value) => format!(" = {value}"),
        None if setting.required => ", required".to_owned(),
        None => String::new(),
    };
    format!("  {}{default}{kind}\n      {}", setting.name, setting.help)
}
