//! `afirhost kinetics` through the real program.

#[path = "../common/mod.rs"]
#[allow(dead_code, reason = "each test target uses a part")]
mod common;
mod file;
mod run;

use common::*;
use serde_json::Value;

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

/// The words of the first line of a table that begins with the words of `first`.
#[track_caller]
fn row<'a>(table: &'a str, first: &str) -> Vec<&'a str> {
    let first: Vec<_> = first.split(' ').collect();
    let mut rows = table
        .lines()
        .map(|it| Vec::from_iter(it.split_whitespace()));
    let found = rows.find(|row| row.starts_with(&first));
    found.unwrap_or_else(|| panic!("no row {first:?} in\n{table}"))
}
