//! The trait that makes a type a plugin, and the macro that exports it.

use crate::{Context, Description, Error, Potential, Result};

/// A plugin: a description, and a constructor for each role that it plays.
///
/// The host may call these from several threads at once. A panic in any of them, or in what they
/// return, reaches the host as an [`Error`].
pub trait Plugin: 'static {
    /// What the plugin is, and which settings it takes.
    fn describe() -> Description;

    /// Makes one worker's potential. Implement this for [`Role::Potential`](crate::Role).
    fn potential(_context: &Context) -> Result<Box<dyn Potential>> {
        Err(Error::stop_run("this plugin is not a potential"))
    }
}

/// Exports a [`Plugin`] from its crate. Call it once, in `lib.rs`.
///
/// It defines `pub static PLUGIN:` [`Entry`](crate::Entry). The symbol's name holds the crate's
/// name, so that many plugins can also be linked into one program.
#[macro_export]
macro_rules! export_plugin {
    ($plugin:ty) => {
        /// The entry point through which afirhost loads this plugin.
        #[unsafe(export_name = concat!("afir_plugin_", env!("CARGO_CRATE_NAME")))]
        pub static PLUGIN: $crate::Entry = $crate::Entry::of::<$plugin>();
    };
}
