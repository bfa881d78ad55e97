//! `afirhost refine`: the structures that decide the yields, with a better calculator.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use afirhost_search::recompute;
use afirhost_store::{Level, Writer};

use super::search::{report, start_workers};
use crate::args::Common;
use crate::config::{KineticsConfig, Settings};
use crate::failure::{Failure, Result};
use crate::journal::RunJournal;
use crate::output;
use crate::results::Results;

#[derive(clap::Args)]
pub struct Args {
    /// The run's folder
    run: PathBuf,
    /// The most structures to use, those of earlier starts included
    #[arg(long, value_name = "N", default_value = "100")]
    budget: NonZeroUsize,
    /// Optimise each minimum and saddle again, in place of a single point
    #[arg(long, alias = "reoptimize")]
    reoptimise: bool,
}

pub fn run(args: &Args, common: &Common) -> Result<()> {
    if common.calculator.is_none() {
        return Err(Failure::new("no calculator is named")
            .fix("add --calculator NAME, and --config FILE if that has its [plugins] table"));
    }
    let store = Writer::reopen(&args.run)?;
    if store.ending()?.is_none() {
        return Err(
            Failure::new("the search has not ended").fix("run its command again to finish it")
        );
    }
    let (identity, settings) = (
        store.identity()?,
        Settings::read_over(common, store.reporting()?)?,
    );
    let (calculator, system) = (settings.calculator()?, &identity.system);
    calculator
        .supports(&system.atomic_numbers, system.charge, system.multiplicity)
        .map_err(|unsupported| Failure::new(unsupported).fix("choose another calculator"))?;

    let (work, suffix) = if args.reoptimise {
        ("optimisations", "opt")
    } else {
        ("single points", "sp")
    };
    let method = format!("{} ({}) {work}", calculator.name(), calculator.method());
    let fingerprint = format!("{}/{suffix}", calculator.fingerprint());
    output::note(format!("Refining {} with {method}", args.run.display()));
    let config = KineticsConfig {
        second_level: true,
        ..settings.kinetics
    };
    let Results {
        network,
        mut corrections,
        ..
    } = Results::load(&store, &config)?;
    let mut workers = start_workers(common.threads(), &calculator, &identity)?;
    let mut journal = RunJournal::for_level(&store, &fingerprint, args.budget.get())?;
    let conditions = afirhost_search::Settings {
        temperatures: config.temperatures.clone(),
        time: config.time,
        ..identity.settings.clone()
    };
    let scope = (args.budget.get(), args.reoptimise);
    let is_complete = recompute(
        &network,
        &mut corrections,
        &conditions,
        scope,
        &mut workers,
        &mut journal,
    )?;
    drop(journal);

    let structures = corrections.recomputed.into_keys().collect();
    store.set_level(&Level {
        method,
        fingerprint,
        structures,
        network: network.whole_key(),
        is_complete,
    })?;
    report(&store, &config, common)
}
