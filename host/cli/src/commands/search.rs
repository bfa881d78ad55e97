//! The main job: search, refinement, kinetics, summary.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use afirhost_runtime::Calculator;
use afirhost_search::{Limits, PotentialFactory, Scope, Search, Workers, refine};
use afirhost_store::{Identity, SUMMARY_NAME, Writer};

use crate::args::Common;
use crate::config::{Config, KineticsConfig};
use crate::failure::{Failure, Place, Result};
use crate::journal::RunJournal;
use crate::output;
use crate::summary::Summary;

#[derive(clap::Args)]
pub struct Args {
    /// The run's folder; an existing run there is resumed or extended [default: runs/CONFIG_NAME]
    #[arg(long, value_name = "RUN")]
    pub out: Option<PathBuf>,
}

pub fn run(args: &Args, config_path: &Path, common: &Common) -> Result<()> {
    let config = Config::load(common)?;
    let identity = config.identity();
    let default_folder = || Path::new("runs").join(config_path.file_stem().unwrap_or_default());
    let folder = args.out.clone().unwrap_or_else(default_folder);

    let threads = common.threads().min(config.search.window);
    if threads < common.threads() {
        output::note(format!(
            "Using {threads} of {} cores; raise search.window in a new run to use more.",
            common.threads()
        ));
    }
    let mut workers = start_workers(threads, &config.calculator, &identity)?;

    let store = Writer::open(
        &folder,
        &identity,
        &config.calculator.method(),
        &config.kinetics,
    )?;
    let mut search = Search::new(
        identity.settings.clone(),
        identity.geometry,
        store.progress()?,
    );
    let paths_before = search.progress().paths();
    output::note(match paths_before {
        0 => format!(
            "Searching with {} into {}",
            config.calculator.method(),
            folder.display()
        ),
        paths if paths >= config.search.max_paths => format!(
            "{} has {paths} paths already; raise search.max_paths to extend it",
            folder.display()
        ),
        paths => format!("Resuming {} after {paths} paths", folder.display()),
    });
    let spent = store.usage()?;
    let time_left = config
        .search
        .max_time
        .map(|limit| limit.saturating_sub(Duration::from_secs_f64(spent.search_seconds)));
    let limits = Limits {
        paths: config.search.max_paths,
        deadline: time_left.and_then(|left| std::time::Instant::now().checked_add(left)),
        fruitless_paths: config.search.stop_after_fruitless,
    };
    let mut journal = RunJournal::new(&store, spent, paths_before, limits);
    let ending = afirhost_search::run(
        &mut search,
        store.unmerged()?,
        &mut workers,
        limits,
        &mut journal,
    )?;

    let progress = search.progress();
    let kinetics = &config.kinetics;
    let scope = Scope {
        saddles: kinetics.saddles,
        hessians: kinetics.hessians,
        tunnelling: kinetics.tunnelling,
        limit: kinetics.max_refinements,
    };
    let refined = refine(
        &progress.network,
        &identity.settings,
        scope,
        &mut workers,
        &mut journal,
    )?;
    store.end(ending, &refined, journal.usage())?;
    drop(journal);
    report(&store, kinetics, common)
}

pub fn start_workers(
    threads: usize,
    calculator: &Calculator,
    identity: &Identity,
) -> Result<Workers> {
    let calculator = calculator.clone();
    let factory: PotentialFactory = Arc::new(move || calculator.instance(1));
    Workers::start(
        threads,
        &factory,
        &identity.system,
        &identity.settings,
        &identity.geometry,
    )
    .map_err(Failure::new)
}

/// Writes the run's summary into its folder, and prints it.
pub fn report(store: &Writer, config: &KineticsConfig, common: &Common) -> Result<()> {
    let summary = Summary::of_stored(store, config)?;
    let path = store.folder().join(SUMMARY_NAME);
    write_whole(&path, &summary).map_err(|error| {
        Failure::new(format!("cannot write it: {error}")).at(Place::whole(path.display()))
    })?;
    summary.print(common)?;
    output::note(format!("All species are listed in {}", path.display()));
    Ok(())
}

/// Writes beside the file and then renames, so that a kill never leaves half a summary.
fn write_whole(path: &Path, summary: &Summary) -> std::io::Result<()> {
    let partial = path.with_extension("json.partial");
    std::fs::write(&partial, serde_json::to_string_pretty(summary)? + "\n")?;
    std::fs::rename(partial, path)
}
