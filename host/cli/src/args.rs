//! The commands, and the flags that they share.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::{Parser, Subcommand};

use crate::commands::{
    eval, export, init, kinetics, path, plugin, refine, search, status, structure,
};

/// Finds the reaction path network of a set of molecules and predicts yields.
///
/// With --config and no command, runs the search. The same line resumes or extends it.
#[derive(Parser)]
#[command(name = "afirhost", version, arg_required_else_help = true)]
pub struct Args {
    #[command(flatten)]
    pub search: search::Args,
    #[command(flatten)]
    pub common: Common,
    #[command(subcommand)]
    pub command: Option<Command>,
}

#[derive(Subcommand)]
pub enum Command {
    /// Write a commented config, or a shipped example
    Init(init::Args),
    /// Load everything in a config, evaluate its geometry and estimate the cost of the search
    Check,
    /// Compute the energy and gradient of each frame of an XYZ file
    Eval(eval::Args),
    #[command(flatten)]
    Structure(structure::Command),
    /// Find the route and the transition states between two structures
    Path(path::Args),
    /// Compute the populations of a network at a temperature and time
    Kinetics(kinetics::Args),
    /// Recompute the structures that decide a run's yields with a better calculator
    Refine(refine::Args),
    /// Show what a run has found so far
    Status(status::Args),
    /// Write a run's structures as JSON or extended XYZ
    Export(export::Args),
    /// List and describe plugins
    #[command(subcommand)]
    Plugin(plugin::Command),
}

#[derive(clap::Args, Clone, Debug, Default)]
#[command(next_help_heading = "Common options")]
pub struct Common {
    /// The TOML config
    #[arg(long, global = true, value_name = "FILE")]
    pub config: Option<PathBuf>,
    /// Override a config key, as in search.seed=2 (repeatable)
    #[arg(long, global = true, value_name = "KEY=VALUE", value_parser = assignment)]
    pub set: Vec<(String, String)>,
    /// Cores to use [default: all]
    #[arg(long, global = true, value_name = "N")]
    pub threads: Option<NonZeroUsize>,
    /// A plugin table, plugin or library [default: the config's, else gfn2]
    #[arg(long, global = true, value_name = "NAME")]
    pub calculator: Option<String>,
    /// Total charge [default: the input's, else 0]
    #[arg(long, global = true, value_name = "Q", allow_negative_numbers = true)]
    pub charge: Option<i32>,
    /// Spin multiplicity, 2S + 1 [default: the input's, else 1]
    #[arg(long, global = true, value_name = "M")]
    pub multiplicity: Option<u32>,
    /// Print one JSON object a line, in atomic units
    #[arg(long, global = true)]
    pub json: bool,
}

impl Common {
    /// `--threads`, or else the number of cores.
    pub fn threads(&self) -> usize {
        let cores = || std::thread::available_parallelism().ok();
        self.threads.or_else(cores).map_or(1, NonZeroUsize::get)
    }
}

fn assignment(text: &str) -> Result<(String, String), &'static str> {
    match text.split_once('=') {
        Some((key, value)) if key.contains('.') => Ok((key.trim().into(), value.trim().into())),
        _ => Err("write it as TABLE.KEY=VALUE, such as search.seed=2"),
    }
}
