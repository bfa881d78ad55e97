//! `afirhost kinetics`: populations at a temperature and time.

use std::path::{Path, PathBuf};

use afirhost_kinetics::{Conditions, Landscape, Method};
use afirhost_store::{FILE_NAME, Reader};
use serde::Deserialize;
use serde_json::json;

use crate::args::Common;
use crate::config::{self, KineticsConfig, Settings};
use crate::failure::{Failure, Place, Result};
use crate::input::TextFile;
use crate::input::quantity::{TEMPERATURE, TIME};
use crate::output;
use crate::summary::Summary;

#[derive(clap::Args)]
pub struct Args {
    /// A run's folder, or a JSON file with free_energies_kj_mol, edges and start
    #[arg(value_name = "RUN|FILE.json")]
    file: PathBuf,
    /// Such as 300 or "25 °C" (repeatable) [default: the config's or the run's, else 300 K]
    #[arg(long, value_name = "T", allow_hyphen_values = true)]
    #[arg(value_parser = |text: &str| TEMPERATURE.positive(text).map_err(|it| it.brief()))]
    temperature: Vec<f64>,
    /// Such as 1e-3 or "2 h" [default: the config's or the run's, else 1 h]
    #[arg(long, value_name = "S", allow_hyphen_values = true)]
    #[arg(value_parser = |text: &str| TIME.non_negative(text).map_err(|it| it.brief()))]
    time: Option<f64>,
    /// exact or rcmc [default: the config's or the run's, else exact]
    #[arg(long, value_parser = |word: &str| config::method(word).map_err(|it| it.brief()))]
    method: Option<Method>,
}

impl Args {
    /// The config with this command's flags laid over it.
    fn over(&self, mut config: KineticsConfig) -> KineticsConfig {
        if !self.temperature.is_empty() {
            config.temperatures = self.temperature.clone();
        }
        config.time = self.time.unwrap_or(config.time);
        config.method = self.method.unwrap_or(config.method);
        config
    }
}

pub fn run(args: &Args, common: &Common) -> Result<()> {
    if args.file.is_dir() || args.file.ends_with(FILE_NAME) {
        of_run(args, common)
    } else {
        of_file(args, common)
    }
}

fn json_line(
    config: &KineticsConfig,
    temperature_k: f64,
    populations: &[f64],
) -> serde_json::Value {
    json!({
        "temperature_k": temperature_k,
        "time_s": config.time,
        "method": config.method,
        "populations": populations,
    })
}

fn of_run(args: &Args, common: &Common) -> Result<()> {
    let store = Reader::open(&args.file)?;
    let config = args.over(Settings::read_over(common, store.reporting()?)?.kinetics);
    let summary = Summary::of_stored(&store, &config)?;
    if summary.populations.is_empty() {
        return Err(Failure::new("the run has no structures yet")
            .fix("wait for the search, or resume it")
            .at(Place::whole(args.file.display())));
    }
    if !common.json {
        return output::line(summary);
    }
    for (index, populations) in summary.populations.iter().enumerate() {
        let mut line = json_line(&config, config.temperatures[index], populations);
        line["yields"] = json!(summary.yields(index));
        output::line(line)?;
    }
    Ok(())
}

fn of_file(args: &Args, common: &Common) -> Result<()> {
    let config = args.over(Settings::read(common)?.kinetics);
    let (landscape, start) = read_landscape(&args.file)?;
    for &temperature_k in &config.temperatures {
        let conditions = Conditions {
            temperature_k,
            time_s: config.time,
        };
        let populations = landscape
            .populations(start, conditions, config.method)
            .map_err(|error| Failure::new(error).at(Place::whole(args.file.display())))?;
        if common.json {
            output::line(json_line(&config, temperature_k, &populations))?;
        } else {
            output::line(table(&landscape, conditions, &populations))?;
        }
    }
    Ok(())
}

fn read_landscape(path: &Path) -> Result<(Landscape, usize)> {
    /// Not `#[serde(flatten)]`, which would blame every fault on the last line.
    #[derive(Deserialize)]
    struct Start {
        #[serde(default)]
        start: usize,
    }

    let file = TextFile::read(path)?;
    let unreadable = |error: serde_json::Error| {
        let form = r#"{"free_energies_kj_mol": [0, -5], "edges": [[0, 1, 80]], "start": 0}"#;
        let place = file.line(error.line());
        Failure::new(error)
            .fix(format!("write it like {form}"))
            .at(place)
    };
    let landscape = serde_json::from_str(&file.text).map_err(unreadable)?;
    let Start { start } = serde_json::from_str(&file.text).map_err(unreadable)?;
    Ok((landscape, start))
}

fn table(landscape: &Landscape, conditions: Conditions, populations: &[f64]) -> String {
    let Conditions {
        temperature_k,
        time_s,
    } = conditions;
    let mut text =
        format!("At {temperature_k:.2} K after {time_s:?} s\nState  G (kJ/mol)  Population");
    let states = landscape.free_energies_kj_mol.iter().zip(populations);
    for (state, (free_energy, population)) in states.enumerate() {
        text += &format!("\n{state:>5}{free_energy:>12.1}{population:>12.6}");
    }
    text
}
