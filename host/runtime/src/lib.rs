//! Loads plugins and builds what a config describes.
//!
//! A [`Catalog`] finds plugins, [`Plugins`] checks a config's tables against them, and a
//! [`Calculator`] makes one potential per worker.

mod calculator;
mod catalog;
mod error;
mod fingerprint;
mod instance;
mod library;
mod plugins;
mod settings;
mod spelling;

pub use calculator::{Calculator, Unsupported};
pub use catalog::{Catalog, PLUGIN_PATH_VARIABLE};
pub use error::SetupError;
pub use instance::Environment;
pub use library::LoadedPlugin;
pub use plugins::Plugins;
pub use spelling::suggest;
