//! Tests of the input files, and of the commands that need no search.

mod bad_input;
mod commands;
#[path = "../common/mod.rs"]
mod common;
mod config;
mod xyz;

use common::*;
