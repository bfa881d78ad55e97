//! Everything that an afirhost plugin depends on.

pub mod elements;
mod error;
mod potential;
pub mod units;

pub use error::{Error, ErrorKind, Result};
pub use potential::{Evaluation, Potential, Precision, Request};
