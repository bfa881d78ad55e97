//! Writes results to stdout and notes to stderr. Unlike `println!`, these bear a closed pipe.

use std::fmt::Display;
use std::io::Write;

use crate::failure::{Failure, Result};

/// Writes a result and a line break to stdout. A `serde_json::Value` comes out as one line.
pub fn line(text: impl Display) -> Result<()> {
    writeln!(std::io::stdout(), "{text}").map_err(Failure::output)
}

/// Writes a line to stderr, whose failure there is nowhere to report.
pub fn note(text: impl Display) {
    let _ = writeln!(std::io::stderr(), "{text}");
}

/// A duration in the largest unit that suits it.
pub fn duration(seconds: f64) -> String {
    match seconds {
        ..0.01 => format!("{:.2} ms", seconds * 1e3),
        ..1.0 => format!("{:.0} ms", seconds * 1e3),
        ..10.0 => format!("{seconds:.1} s"),
        ..120.0 => format!("{seconds:.0} s"),
        ..7200.0 => format!("{:.0} min", seconds / 60.0),
        _ => format!("{:.1} h", seconds / 3600.0),
    }
}

/// A time that the user stated, without rounding, in the largest unit that divides it.
pub fn stated_time(seconds: f64) -> String {
    let unit = [(86_400.0, "d"), (3600.0, "h"), (60.0, "min")]
        .into_iter()
        .find(|(length, _)| seconds >= *length && seconds % length == 0.0);
    let (length, name) = unit.unwrap_or((1.0, "s"));
    let amount = format!("{:?}", seconds / length);
    format!("{} {name}", amount.trim_end_matches(".0"))
}

/// A number of things, with the noun in the plural where it has to be.
pub fn counted(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
