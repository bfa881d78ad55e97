//! One module per command.

pub mod check;
pub mod eval;
pub mod init;
pub mod kinetics;
pub mod plugin;
