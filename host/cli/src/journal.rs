//! Follows a search as it goes: into the run's database, and onto the progress bar.

use std::time::{Duration, Instant};

use afirhost_molecule::Vibrations;
use afirhost_network::Site;
use afirhost_search::{Cost, Failure as JobFailure, JobResult, Journal, Limits, Merge, Search};
use afirhost_store::{Usage, Writer};
use cpu_time::ProcessTime;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::failure::{Failure, Result};
use crate::output;
use crate::summary::BondChanges;

/// Where stderr is no terminal, as in a batch job's log, a line is written this often instead.
const LOG_INTERVAL: Duration = Duration::from_secs(30);

pub struct RunJournal<'a> {
    store: &'a Writer,
    limits: Limits,
    usage_before: Usage,
    paths_before: usize,
    started: Instant,
    last_logged: Instant,
    hessians: usize,
    bar: ProgressBar,
}

impl<'a> RunJournal<'a> {
    pub fn new(
        store: &'a Writer,
        usage_before: Usage,
        paths_before: usize,
        limits: Limits,
    ) -> Self {
        let style =
            ProgressStyle::with_template("{bar:16} {wide_msg}").expect("the template is valid");
        let bar = ProgressBar::new(limits.paths as u64)
            .with_style(style)
            .with_position(paths_before as u64)
            .with_finish(ProgressFinish::AndClear);
        bar.set_message("starting");
        let now = Instant::now();
        Self {
            store,
            limits,
            usage_before,
            paths_before,
            started: now,
            last_logged: now,
            hessians: 0,
            bar,
        }
    }

    /// Of this process and those before it.
    pub fn usage(&self) -> Usage {
        Usage {
            wall_seconds: self.usage_before.wall_seconds + self.started.elapsed().as_secs_f64(),
            cpu_seconds: self.usage_before.cpu_seconds
                + ProcessTime::now().as_duration().as_secs_f64(),
        }
    }

    fn show(&mut self, message: String) {
        if self.bar.is_hidden() && self.last_logged.elapsed() >= LOG_INTERVAL {
            self.last_logged = Instant::now();
            output::note(&message);
        }
        self.bar.set_message(message);
    }
}

impl Journal for RunJournal<'_> {
    type Error = Failure;

    fn job_finished(&mut self, result: &JobResult) -> Result<()> {
        Ok(self.store.finish_job(result)?)
    }

    fn job_merged(&mut self, search: &Search, merge: &Merge) -> Result<()> {
        let progress = search.progress();
        self.store.merge_job(progress, merge, self.usage())?;
        let (paths, network) = (progress.paths(), &progress.network);
        if paths == 0
            && let Some(changes) = BondChanges::of_start(network, &self.store.identity()?.geometry)
        {
            self.bar
                .suspend(|| output::note(format!("Note: {changes}")));
        }
        if paths > self.paths_before {
            let rate = (paths - self.paths_before) as f64 / self.started.elapsed().as_secs_f64();
            let to_deadline = self.limits.deadline.map(|deadline| {
                deadline
                    .saturating_duration_since(Instant::now())
                    .as_secs_f64()
            });
            let left = ((self.limits.paths - paths) as f64 / rate)
                .min(to_deadline.unwrap_or(f64::INFINITY));
            self.bar.set_position(paths as u64);
            self.show(format!(
                "{paths}/{} paths, {} left, {:.0}/min; {} species, {} EQs",
                self.limits.paths,
                output::duration(left.max(1.0)),
                60.0 * rate,
                network.species().len(),
                network.eqs().len(),
            ));
        }
        Ok(())
    }

    fn hessian_finished(
        &mut self,
        site: Site,
        vibrations: &std::result::Result<Vibrations, JobFailure>,
        cost: Cost,
    ) -> Result<()> {
        self.store
            .add_hessian(site, vibrations, cost, self.usage())?;
        self.hessians += 1;
        self.show(format!(
            "Hessians for the structures that decide the yields: {} done",
            self.hessians
        ));
        Ok(())
    }
}
