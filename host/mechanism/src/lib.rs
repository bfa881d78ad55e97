//! From a rough path to verified elementary steps.

mod leg;
mod verify;

pub use leg::{Leg, Proof};
pub use verify::verify;
