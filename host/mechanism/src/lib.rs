//! From a rough path to verified elementary steps.
//!
//! [`verify`] starts from a path and [`connect`] from its two ends. Both give a chain of [`Leg`]s,
//! each with the [`Proof`] that its top has. Everything is in atomic units.

mod connect;
mod geodesic;
mod leg;
mod metered;
mod minima;
mod pieces;
mod placement;
mod prover;
mod verify;
mod web;

pub use connect::{Effort, connect};
pub use leg::{Leg, Proof, highest, is_proven};
pub use minima::{CONVERGED, RECOGNISABLE};
pub use placement::superpose;
pub use prover::TOP_TOLERANCE;
pub use verify::verify;
