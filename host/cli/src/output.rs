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
        ..1.0 => format!("{:.1} ms", seconds * 1e3),
        ..120.0 => format!("{seconds:.1} s"),
        ..7200.0 => format!("{:.0} min", seconds / 60.0),
        _ => format!("{:.1} h", seconds / 3600.0),
    }
}
