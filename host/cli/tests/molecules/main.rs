//! Searches from separate molecules, with named forces and with frozen atoms.

#[path = "../common/mod.rs"]
#[allow(dead_code, reason = "other test programs use the rest")]
mod common;
mod examples;
mod forces;
mod frozen;
mod orientations;

use common::*;
use serde_json::Value;

impl Folder {
    fn with_example(name: &str) -> Self {
        let folder = Self::new();
        folder.run(&format!("init --example {name}"), 0);
        folder
    }

    /// Searches into the folder `run`, and returns the summary.
    fn search(&self, arguments: &str, run: &str) -> Value {
        self.json(&format!("{arguments} --out {run}")).remove(0)
    }

    fn network(&self, run: &str) -> Value {
        self.json(&format!("export {run}")).remove(0)
    }
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

/// The structure of each species, in order of discovery.
fn structures(summary: &Value) -> Vec<&str> {
    let species = list(&summary["species"]).iter();
    species
        .map(|it| it["structure"].as_str().unwrap())
        .collect()
}
