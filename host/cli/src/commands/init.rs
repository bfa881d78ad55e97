//! `afirhost init`: writes a config to start from.

use std::path::{Path, PathBuf};

use clap::builder::PossibleValuesParser;
use toml::Value;

use crate::args::Common;
use crate::catalog::DEFAULT_CALCULATOR;
use crate::failure::{Failure, Result};
use crate::input::{TextFile, only_frame};
use crate::output;

macro_rules! shipped {
    ($file:literal) => {
        ($file, include_str!(concat!("../../../../configs/", $file)))
    };
}

/// The name and content of a file.
type Shipped = (&'static str, &'static str);

/// Each example's name and files, the config first.
const EXAMPLES: [(&str, &[Shipped]); 5] = [
    (
        "wilkinson",
        &[shipped!("wilkinson.toml"), shipped!("wilkinson.xyz")],
    ),
    (
        "claisen",
        &[shipped!("claisen.toml"), shipped!("allyl_vinyl_ether.xyz")],
    ),
    (
        "formaldehyde",
        &[shipped!("formaldehyde.toml"), shipped!("formaldehyde.xyz")],
    ),
    (
        "diels_alder",
        &[
            shipped!("diels_alder.toml"),
            shipped!("butadiene.xyz"),
            shipped!("ethylene.xyz"),
        ],
    ),
    (
        "sn2",
        &[
            shipped!("sn2.toml"),
            shipped!("bromomethane.xyz"),
            shipped!("chloride.xyz"),
        ],
    ),
];

#[derive(clap::Args)]
pub struct Args {
    /// A geometry NAME.xyz, or the config NAME.toml to write for it
    #[arg(required_unless_present = "example", conflicts_with = "example")]
    file: Option<PathBuf>,
    /// Write this example into the current folder
    #[arg(long, value_name = "NAME", value_parser = PossibleValuesParser::new(EXAMPLES.map(|it| it.0)))]
    example: Option<String>,
    /// Overwrite files that exist
    #[arg(long)]
    force: bool,
}

pub fn run(args: &Args, common: &Common) -> Result<()> {
    let files: Vec<(PathBuf, String)> = match &args.file {
        Some(file) => vec![(file.with_extension("toml"), config_for(file, common)?)],
        None => EXAMPLES
            .iter()
            .filter(|(name, _)| Some(*name) == args.example.as_deref())
            .flat_map(|(_, files)| files.iter().map(|&(name, text)| (name.into(), text.into())))
            .collect(),
    };
    let would_be_lost = |(path, text): &&(PathBuf, String)| {
        path.exists() && !std::fs::read(path).is_ok_and(|it| it == text.as_bytes())
    };
    if let Some((path, _)) = files.iter().find(would_be_lost).filter(|_| !args.force) {
        return Err(Failure::new(format!("{} exists already", path.display()))
            .fix("move it away, or overwrite it with --force"));
    }
    for (path, text) in &files {
        let shown = path.display();
        std::fs::write(path, text)
            .map_err(|error| Failure::new(format!("cannot write {shown}: {error}")))?;
        output::note(format!("Wrote {shown}"));
    }
    output::note(format!(
        "Next: afirhost check --config {}",
        files[0].0.display()
    ));
    Ok(())
}

/// A config beside `file`. If `file` names the config itself, its geometry need not exist yet.
fn config_for(file: &Path, common: &Common) -> Result<String> {
    let names_config = file
        .extension()
        .is_some_and(|it| it.eq_ignore_ascii_case("toml"));
    let geometry = if names_config {
        &file.with_extension("xyz")
    } else {
        file
    };
    let (mut charge, mut multiplicity) = (common.charge, common.multiplicity);
    if !names_config || geometry.exists() {
        let frame = only_frame(&TextFile::read(geometry)?)?;
        charge = charge.or(frame.charge);
        multiplicity = multiplicity.or(frame.multiplicity);
    }
    let name = geometry.file_name().unwrap_or_default().to_string_lossy();
    Ok(format!(
        include_str!("template.toml.in"),
        geometry = Value::from(name.as_ref()),
        charge = charge.unwrap_or(0),
        multiplicity = multiplicity.unwrap_or(1),
        plugin = Value::from(common.calculator.as_deref().unwrap_or(DEFAULT_CALCULATOR)),
    ))
}
