//! The SC-AFIR search: what one job does, which job comes next, and the threads that run them.
//!
//! [`Search`] owns the network and plans jobs. A worker turns one [`Task`] into one [`Report`], and
//! knows only what the task carries. Job n is planned from the results up to n − `window`, and
//! results are merged in job order, so a seed gives one network however the work is spread or
//! interrupted.

mod afir;
mod confinement;
mod driver;
mod explore;
mod job;
mod labels;
mod metered;
mod moves;
mod navigation;
mod opening;
mod orientation;
mod refinement;
mod scheduler;
mod settings;
mod thrust;
mod worker;

pub use driver::{Ending, Error, Journal, Limits, run};
pub use job::{Cost, Failure, JobResult, Plan, Record};
pub use metered::Metered;
pub use moves::{Move, Sign};
pub use navigation::{Navigation, Survey};
pub use opening::Term;
pub use orientation::place_in_contact;
pub use refinement::{
    Archive, Calculation, Finding, Kind, Outcome, PRODUCT_YIELD, Refined, Scope, recompute, refine,
    verified_shares,
};
pub use scheduler::{Merge, Progress, Search};
pub use settings::{Scorer, Settings};
pub use worker::{PotentialFactory, Report, Task, Workers};
