//! Threads that turn tasks into reports, each with a calculator of its own.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::thread::JoinHandle;

use afirhost_network::System;
use afirhost_optimize::vector::largest_shift;
use afirhost_optimize::{Point, Surface};
use afirhost_sdk::{Error, ErrorKind, Potential, Precision, Result};
use crossbeam::channel::{Receiver, Sender, unbounded};
use serde::{Deserialize, Serialize};

use crate::confinement::Confinement;
use crate::explore::Explorer;
use crate::job::{Action, Cost, Failure, JobResult, KnownEq};
use crate::metered::Metered;
use crate::refinement::{Calculation, Outcome};
use crate::settings::{Settings, Stream};

/// How often a calculator that has failed may try the input geometry before it counts as broken.
const PROBES: usize = 3;

/// Makes one calculator for each worker.
pub type PotentialFactory = Arc<dyn Fn() -> Result<Box<dyn Potential>> + Send + Sync>;

/// One piece of work, with all that it needs beyond the system and the settings.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Task {
    /// Job 0: minimise the input geometry.
    Settle { positions: Vec<f64> },
    /// Follow a move from the first of the known EQs.
    Path {
        job: usize,
        chosen: Action,
        known: Vec<KnownEq>,
    },
    /// `place` tells the calculations of one round apart.
    Calculation {
        place: usize,
        calculation: Calculation,
    },
}

/// What came of a [`Task`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Report {
    Job(JobResult),
    Calculation {
        place: usize,
        outcome: Outcome,
        cost: Cost,
    },
}

/// Why a task ends early.
pub(crate) enum Halt {
    Job(Failure),
    Run(Error),
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        match error.kind {
            ErrorKind::DropPath => Self::Job(Failure::Calculator(error.message)),
            _ => Self::Run(error),
        }
    }
}

/// Runs `work` so that whatever goes wrong in it costs that task alone, unless the calculator asks
/// for the run to stop.
fn contained<T>(
    work: impl FnOnce() -> std::result::Result<T, Halt>,
) -> Result<std::result::Result<T, Failure>> {
    match catch_unwind(AssertUnwindSafe(work)) {
        Ok(Ok(value)) => Ok(Ok(value)),
        Ok(Err(Halt::Job(failure))) => Ok(Err(failure)),
        Ok(Err(Halt::Run(error))) => Err(error),
        Err(_) => Ok(Err(Failure::Panic)),
    }
}

impl Task {
    /// Does the work. On a new surface, the report depends on the task alone.
    pub fn perform(&self, surface: &mut Metered, settings: &Settings) -> Result<Report> {
        let atomic_numbers = &surface.system.atomic_numbers;
        let mut explore = |job, known, work: &dyn Fn(&mut Explorer) -> _| {
            let (random, mut frames) = (settings.random(job, Stream::Worker), Vec::new());
            let mut explorer = Explorer {
                surface: &mut *surface,
                atomic_numbers,
                settings,
                known,
                random,
                frames: &mut frames,
            };
            let steps = contained(|| work(&mut explorer))?;
            let excursion = frames
                .iter()
                .map(|frame| largest_shift(&frame.positions, &frames[0].positions))
                .fold(0.0, f64::max);
            Ok(Report::Job(JobResult {
                job,
                steps,
                excursion,
                frames,
                cost: surface.cost,
            }))
        };
        match self {
            Self::Settle { positions } => explore(0, &[], &|explorer| explorer.settle(positions)),
            Self::Path { job, chosen, known } => {
                explore(*job, known, &|explorer| explorer.follow(*chosen))
            }
            Self::Calculation { place, calculation } => {
                let confinement = Confinement::new(atomic_numbers, settings.confinement);
                let outcome = contained(|| calculation.perform(surface, &confinement))?;
                Ok(Report::Calculation {
                    place: *place,
                    outcome,
                    cost: surface.cost,
                })
            }
        }
    }
}

/// One thread's share of the pool.
struct Worker {
    potential: Box<dyn Potential>,
    system: System,
    settings: Settings,
    start: Vec<f64>,
}

impl Worker {
    /// A failure is reported, and so kept for good, only if the calculator still works on the input
    /// geometry. Otherwise the task is not to blame: the run stops, and a resume does it again.
    fn perform(&mut self, task: &Task) -> Result<Report> {
        let mut surface = Metered::new(&mut *self.potential, &self.system);
        let report = task.perform(&mut surface, &self.settings)?;
        if surface.has_failed {
            let probed = (1..PROBES).fold(self.probe(), |last, _| last.or_else(|_| self.probe()));
            probed.map_err(|error| {
                Error::stop_run(format!("it fails even on the input geometry: {error}"))
            })?;
        }
        Ok(report)
    }

    fn probe(&mut self) -> Result<Point> {
        Metered::new(&mut *self.potential, &self.system)
            .evaluate(self.start.clone(), Precision::Normal)
    }
}

/// A pool of worker threads, which take tasks in the order given.
pub struct Workers {
    /// None once the pool is closing.
    tasks: Option<Sender<Task>>,
    waiting: Receiver<Task>,
    reports: Receiver<Result<Report>>,
    outstanding: usize,
    threads: Vec<JoinHandle<()>>,
}

impl Drop for Workers {
    /// Lets idle calculators tidy up before the process ends. Busy ones are not waited for.
    fn drop(&mut self) {
        self.cancel_waiting();
        self.tasks = None;
        if self.outstanding == 0 {
            for thread in self.threads.drain(..) {
                // A thread that panicked has said so already.
                let _ = thread.join();
            }
        }
    }
}

impl Workers {
    /// Starts the threads. `start` is the input geometry.
    pub fn start(
        threads: usize,
        factory: &PotentialFactory,
        system: &System,
        settings: &Settings,
        start: &[f64],
    ) -> Result<Self> {
        let ((tasks, waiting), (done, reports)) = (unbounded::<Task>(), unbounded());
        let spawn = |_| {
            let mut worker = Worker {
                potential: factory()?,
                system: system.clone(),
                settings: settings.clone(),
                start: start.to_vec(),
            };
            let (waiting, done) = (waiting.clone(), done.clone());
            Ok(std::thread::spawn(move || {
                for task in waiting {
                    if done.send(worker.perform(&task)).is_err() {
                        break;
                    }
                }
            }))
        };
        Ok(Self {
            threads: (0..threads).map(spawn).collect::<Result<_>>()?,
            tasks: Some(tasks),
            waiting,
            reports,
            outstanding: 0,
        })
    }

    pub(crate) fn submit(&mut self, task: Task) {
        self.outstanding += 1;
        let tasks = self.tasks.as_ref().expect("the pool is open");
        tasks.send(task).expect("the pool keeps a receiver");
    }

    /// Takes back the tasks that no worker has started.
    pub(crate) fn cancel_waiting(&mut self) {
        self.outstanding -= self.waiting.try_iter().count();
    }

    /// Waits for the next report. None if no task is outstanding.
    pub(crate) fn next_report(&mut self) -> Result<Option<Report>> {
        if self.outstanding == 0 {
            return Ok(None);
        }
        self.outstanding -= 1;
        self.reports
            .recv()
            .map_err(|_| Error::stop_run("the worker threads ended unexpectedly"))?
            .map(Some)
    }
}
