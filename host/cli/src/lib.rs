//! The command line of afirhost: arguments, input files and one module per command.

pub mod args;
mod catalog;
mod commands;
pub mod config;
pub mod failure;
pub mod input;
pub mod output;
pub mod system;

use std::process::ExitCode;

use clap::Parser;

use crate::args::{Args, Command};

/// Runs the command in the process's arguments. A failure exits with 1, wrong usage with 2.
pub fn run() -> ExitCode {
    let Args { common, command } = Args::parse();
    let outcome = match command {
        Command::Init(args) => commands::init::run(&args, &common),
        Command::Check => commands::check::run(&common),
        Command::Eval(args) => commands::eval::run(&args, &common),
        Command::Kinetics(args) => commands::kinetics::run(&args, &common),
        Command::Plugin(command) => commands::plugin::run(&command, &common),
    };
    match outcome {
        Err(failure) if !failure.is_closed_pipe() => {
            output::note(&failure);
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}
