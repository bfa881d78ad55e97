//! Minima, saddles, paths and Hessians on any energy surface.
//!
//! Everything is in atomic units. The optimisers take quasi-Newton steps in redundant internal
//! coordinates, from a model Hessian. The stepper keeps that Hessian positive, for descents. The
//! learner lets it turn negative, for saddles and the paths down from them.

mod chart;
mod drive;
mod factor;
mod hessian;
mod irc;
mod learner;
mod linearization;
mod lup;
mod memory;
mod minimize;
mod model;
mod primitive;
mod probe;
mod saddle;
mod spectrum;
mod stepper;
mod surface;
pub mod vector;

pub use drive::{Drive, DriveStep, deform};
pub use hessian::hessian;
pub use irc::{Fidelity, irc};
pub use lup::{Relaxation, RelaxedPath, relax_path};
pub use minimize::{Convergence, Minimizer};
pub use saddle::{Saddle, find_saddle};
pub use surface::{Field, Point, Surface};
