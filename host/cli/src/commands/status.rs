//! `afirhost status`: a run's summary as it stands, also while the run is going.

use std::path::PathBuf;

use afirhost_store::Reader;

use crate::args::Common;
use crate::config::Settings;
use crate::failure::Result;
use crate::summary::Summary;

#[derive(clap::Args)]
pub struct Args {
    /// The run's folder
    run: PathBuf,
}

pub fn run(args: &Args, common: &Common) -> Result<()> {
    let store = Reader::open(&args.run)?;
    let config = Settings::read_over(common, store.reporting()?)?.kinetics;
    Summary::of_stored(&store, &config)?.print(common)
}
