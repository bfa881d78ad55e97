//! The commands that work on single structures, and what they share with `path` and `export`.

pub mod extxyz;
pub mod frames;
mod freq;
mod irc;
mod stationary;

use crate::args::Common;
use crate::failure::Result;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Relax each frame of an XYZ file to a minimum
    Opt(stationary::Args),
    /// Refine each frame of an XYZ file to a transition state
    Ts(stationary::Args),
    /// Follow the reaction path from a transition state down to the minima on both sides
    Irc(stationary::Args),
    /// Compute the vibrations and thermochemistry of each frame of an XYZ file
    Freq(freq::Args),
}

pub fn run(command: &Command, common: &Common) -> Result<()> {
    match command {
        Command::Opt(args) => frames::run(&args.input, common, |surface, start| {
            stationary::minimum(surface, start, &args.limits)
        }),
        Command::Ts(args) => frames::run(&args.input, common, |surface, start| {
            stationary::saddle(surface, start, &args.limits)
        }),
        Command::Irc(args) => frames::run(&args.input, common, |surface, start| {
            irc::both_sides(surface, start, &args.limits)
        }),
        Command::Freq(args) => frames::run(&args.input, common, |surface, start| {
            freq::analyse(surface, start, args)
        }),
    }
}
