//! Whole searches through the real program.

#[path = "../common/mod.rs"]
mod common;
mod examples;
mod export;
mod faults;
mod options;
mod refinement;
mod refusal;
mod reproducibility;

use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};

use common::*;
use serde_json::Value;

/// The search of [`Folder::with_carbene`], without its `--out`.
const SEARCH: &str = "--config c.toml";
/// The same with the test plugin around GFN2, which leaves its numbers as they are.
const WRAPPED: &str = "--config c.toml --calculator spring \
    --set plugins.spring.stiffness=0 --set plugins.spring.terms=['xtb'] --set plugins.xtb.use=gfn2";

/// All that a run has found, with every bit of every number.
#[derive(Debug, PartialEq)]
struct Findings {
    eqs: Value,
    edges: Value,
    species: Value,
    frames: String,
}

/// A process that is killed, with SIGKILL where there is one, when this is dropped.
struct Doomed(Child);

impl Drop for Doomed {
    fn drop(&mut self) {
        self.0.kill().unwrap();
        self.0.wait().unwrap();
    }
}

impl Folder {
    fn with_example(name: &str) -> Self {
        let folder = Self::with_spring();
        folder.run(&format!("init --example {name}"), 0);
        folder
    }

    /// With `c.toml`, which holds nothing but the geometry.
    fn with_geometry(xyz: &str) -> Self {
        let folder = Self::with_spring();
        folder.write("c.xyz", xyz);
        folder.write("c.toml", "system.geometry = 'c.xyz'");
        folder
    }

    /// Hydroxymethylene reacts downhill, so that even a few paths give a network.
    fn with_carbene() -> Self {
        let folder =
            Self::with_geometry("4\n\nC 0 0 0\nO 0 0 1.31\nH 0 1.08 -0.25\nH 0 -0.92 1.6\n");
        let config = "system.geometry = 'c.xyz'\nsearch = { gamma = 600, max_paths = 30 }";
        folder.write("c.toml", config);
        folder
    }

    fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    /// Searches into the folder `run`, and returns its summary.json.
    fn search(&self, arguments: &str, run: &str) -> Value {
        self.run(&format!("{arguments} --out {run}"), 0);
        self.summary(run)
    }

    fn summary(&self, run: &str) -> Value {
        serde_json::from_slice(&self.read(&format!("{run}/summary.json"))).unwrap()
    }

    fn status(&self, run: &str) -> Value {
        self.json(&format!("status {run}")).remove(0)
    }

    fn network(&self, run: &str) -> Value {
        self.json(&format!("export {run}")).remove(0)
    }

    fn findings(&self, run: &str) -> Findings {
        let mut network = self.network(run);
        Findings {
            eqs: network["eqs"].take(),
            edges: network["edges"].take(),
            species: self.summary(run)["species"].take(),
            frames: self.stdout(&format!("export {run} --paths")),
        }
    }

    /// Starts a search with the test plugin, and returns once the given call hangs.
    fn hanging_at(&self, call: u64, arguments: &str) -> Doomed {
        let mut command = self.command(arguments);
        command.env("SPRING_HANGS_AT", call.to_string());
        let mut process = Doomed(command.stderr(Stdio::piped()).spawn().unwrap());
        let mut notes = BufReader::new(process.0.stderr.as_mut().unwrap()).lines();
        let hangs = notes.any(|line| line.unwrap().contains("hanging"));
        assert!(hangs, "the search ended before call {call}");
        process
    }
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

fn count(value: &Value) -> u64 {
    value.as_u64().unwrap()
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

#[track_caller]
fn species<'a>(summary: &'a Value, structure: &str) -> &'a Value {
    let mut all = list(&summary["species"]).iter();
    all.find(|species| species["structure"] == structure)
        .unwrap_or_else(|| panic!("{structure} is not in {summary}"))
}

#[track_caller]
fn assert_says(text: &str, expected: &str) {
    assert!(text.contains(expected), "`{expected}` is not in:\n{text}");
}
