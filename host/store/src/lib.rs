//! A run's SQLite file. `schema.sql` describes it.
//!
//! Every change is one transaction, so a process killed at any moment leaves a run that can go on.
//! Any number of readers may look at it meanwhile.

mod columns;
mod error;
mod facts;
mod networks;
mod open;
mod read;
mod refinement;
mod write;

pub use error::{Error, Result};
pub use facts::{Identity, Usage};
pub use open::{FILE_NAME, Reader, SUMMARY_NAME, Writer, is_file_of_a_run};
pub use refinement::Level;
