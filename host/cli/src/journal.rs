//! Follows a search as it goes: into the run's database, and onto the progress bar.

use std::time::{Duration, Instant};

use afirhost_network::Key;
use afirhost_optimize::Point;
use afirhost_search::{Archive, Cost, JobResult, Journal, Kind, Limits, Merge, Outcome, Search};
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
    /// Until the latest merge.
    searched: Duration,
    last_logged: Instant,
    /// The fingerprint of the second level that is being computed.
    level: &'a str,
    calculations: usize,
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
            searched: Duration::ZERO,
            last_logged: now,
            level: "",
            calculations: 0,
            bar,
        }
    }

    /// For the energies of a second level, of at most `budget` structures.
    pub fn for_level(store: &'a Writer, level: &'a str, budget: usize) -> Result<Self> {
        let limits = Limits {
            paths: budget,
            deadline: None,
            fruitless_paths: None,
        };
        Ok(Self {
            level,
            ..Self::new(store, store.usage()?, 0, limits)
        })
    }

    /// Of this process and those before it.
    pub fn usage(&self) -> Usage {
        Usage {
            search_seconds: self.usage_before.search_seconds + self.searched.as_secs_f64(),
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
        self.searched = self.started.elapsed();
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
}

impl Archive for RunJournal<'_> {
    type Error = Failure;

    fn frames(&self, job: usize) -> Result<Vec<Point>> {
        Ok(self.store.frames(job)?)
    }

    fn recall(&self, kind: Kind, key: Key) -> Result<Option<Outcome>> {
        Ok(self.store.recall(kind, self.level, key)?)
    }

    fn keep(&mut self, kind: Kind, key: Key, outcome: &Outcome, cost: Cost) -> Result<()> {
        self.store
            .keep((kind, self.level, key), outcome, cost, self.usage())?;
        self.calculations += 1;
        if kind == Kind::Energy {
            self.bar.inc(1);
        }
        self.show(format!(
            "refining the structures that decide the yields: {} done",
            self.calculations
        ));
        Ok(())
    }
}
