//! The command line of afirhost: arguments, input files and one module per command.

pub mod args;
mod catalog;
mod commands;
pub mod config;
pub mod failure;
pub mod input;
mod journal;
pub mod output;
mod results;
mod summary;
pub mod system;

use std::process::ExitCode;

use clap::error::ErrorKind;
use clap::{CommandFactory, Parser};

use crate::args::{Args, Command};

/// Runs the command in the process's arguments. A failure exits with 1, wrong usage with 2.
pub fn run() -> ExitCode {
    let Args {
        search,
        common,
        command,
    } = Args::parse();
    let misuse = |kind, message| Args::command().error(kind, message).exit();
    let outcome = match (command, &common.config) {
        (None, Some(config)) => commands::search::run(&search, config, &common),
        (None, None) => misuse(
            ErrorKind::MissingRequiredArgument,
            "give --config FILE to run a search, or a command",
        ),
        (Some(_), _) if search.out.is_some() => misuse(
            ErrorKind::ArgumentConflict,
            "--out before a command has no meaning; it names the folder of a search",
        ),
        (Some(Command::Init(args)), _) => commands::init::run(&args, &common),
        (Some(Command::Check), _) => commands::check::run(&common),
        (Some(Command::Eval(args)), _) => commands::eval::run(&args, &common),
        (Some(Command::Structure(command)), _) => commands::structure::run(&command, &common),
        (Some(Command::Path(args)), _) => commands::path::run(&args, &common),
        (Some(Command::Kinetics(args)), _) => commands::kinetics::run(&args, &common),
        (Some(Command::Refine(args)), _) => commands::refine::run(&args, &common),
        (Some(Command::Status(args)), _) => commands::status::run(&args, &common),
        (Some(Command::Export(args)), _) => commands::export::run(&args, &common),
        (Some(Command::Plugin(command)), _) => commands::plugin::run(&command, &common),
    };
    match outcome {
        Err(failure) if !failure.is_closed_pipe() => {
            output::note(&failure);
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}
