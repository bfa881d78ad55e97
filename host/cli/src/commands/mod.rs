//! One module per command.

pub mod check;
pub mod eval;
pub mod export;
pub mod init;
pub mod kinetics;
pub mod path;
pub mod plugin;
pub mod refine;
pub mod search;
pub mod status;
pub mod structure;
