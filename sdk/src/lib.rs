//! Everything that an afirhost plugin depends on.
//!
//! A plugin implements [`Plugin`] and the trait of each role that it plays, then calls
//! [`export_plugin!`]. Its crate has `crate-type = ["rlib", "cdylib"]`.
//!
//! ```
//! use afirhost_sdk::{
//!     Context, Description, Evaluation, Plugin, Potential, Request, Result, Role, Setting,
//! };
//!
//! /// Ties every atom to the origin.
//! struct Spring {
//!     stiffness: f64,
//! }
//!
//! impl Potential for Spring {
//!     fn evaluate(&mut self, request: &Request<'_>) -> Result<Evaluation> {
//!         let squares: f64 = request.positions.iter().map(|x| x * x).sum();
//!         Ok(Evaluation {
//!             energy: 0.5 * self.stiffness * squares,
//!             gradient: request.positions.iter().map(|x| self.stiffness * x).collect(),
//!             ..Evaluation::default()
//!         })
//!     }
//! }
//!
//! impl Plugin for Spring {
//!     fn describe() -> Description {
//!         Description::new("spring", "1.0.0", "Ties every atom to the origin")
//!             .role(Role::Potential)
//!             .setting(Setting::value("stiffness", "In hartree/bohr²").default(0.1))
//!     }
//!
//!     fn potential(context: &Context) -> Result<Box<dyn Potential>> {
//!         Ok(Box::new(Spring { stiffness: context.setting("stiffness")? }))
//!     }
//! }
//!
//! afirhost_sdk::export_plugin!(Spring);
//! ```

#![warn(missing_docs)]

#[doc(hidden)]
pub mod abi;
mod context;
mod description;
pub mod elements;
mod error;
mod plugin;
mod potential;
pub mod units;

pub use abi::Entry;
pub use context::Context;
pub use description::{Description, Role, Setting, SettingKind};
pub use error::{Error, ErrorKind, Result};
pub use plugin::Plugin;
pub use potential::{Evaluation, Potential, Precision, Request};
