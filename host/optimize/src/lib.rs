//! Minima, driven paths, relaxed paths and Hessians on any energy surface.
//!
//! Everything is in atomic units. The optimisers share one engine, the stepper, which takes
//! quasi-Newton steps in redundant internal coordinates.

mod chart;
mod drive;
mod factor;
mod hessian;
mod linearization;
mod lup;
mod memory;
mod minimize;
mod model;
mod primitive;
mod stepper;
mod surface;
pub mod vector;

pub use drive::{Drive, DriveStep, deform};
pub use hessian::hessian;
pub use lup::{Relaxation, RelaxedPath, relax_path};
pub use minimize::{Convergence, Minimizer};
pub use surface::{Field, Point, Surface};
