//! The main job: search, Hessians, kinetics, summary.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use afirhost_network::Thermochemistry;
use afirhost_search::{Limits, PotentialFactory, Search, Workers, compute_thermochemistry};
use afirhost_store::{SUMMARY_NAME, Writer};

use crate::args::Common;
use crate::config::Config;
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

/// How many Hessians a run of so many paths may use: about a twentieth of its gradients.
fn hessian_limit(paths: usize) -> usize {
    100 + paths / 20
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
    let calculator = config.calculator.clone();
    let factory: PotentialFactory = Arc::new(move || calculator.instance(1));
    let mut workers = Workers::start(
        threads,
        &factory,
        &identity.system,
        &identity.settings,
        &identity.geometry,
    )
    .map_err(Failure::new)?;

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
        .map(|limit| limit.saturating_sub(Duration::from_secs_f64(spent.wall_seconds)));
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
    let thermochemistry = if config.kinetics.hessians {
        let limit = hessian_limit(progress.paths());
        compute_thermochemistry(
            &progress.network,
            &identity.settings,
            limit,
            store.hessians()?,
            &mut workers,
            &mut journal,
        )?
    } else {
        Thermochemistry::default()
    };
    store.end(ending, &thermochemistry, journal.usage())?;
    drop(journal);

    let summary = Summary::new(&store, progress, &thermochemistry, &config.kinetics)?;
    let path = folder.join(SUMMARY_NAME);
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
