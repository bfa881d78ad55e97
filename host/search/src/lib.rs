//! The SC-AFIR search and its scheduler.
