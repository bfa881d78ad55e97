//! A folder in which tests run the real program.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::path::PathBuf;
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

pub const WATER: &str =
    "3\nwater\nO 0 0 0.119262\nH 0 0.763239 -0.477047\nH 0 -0.763239 -0.477047\n";

/// Cargo builds a dependency's shared library beside the test's executable.
pub fn library(crate_name: &str) -> PathBuf {
    let file = format!("{DLL_PREFIX}{crate_name}{DLL_SUFFIX}");
    std::env::current_exe().unwrap().with_file_name(file)
}

/// A user's folder, with `water.xyz` in it. Its `plugins` folder is the plugin path.
pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        let folder = Self(TempDir::with_prefix("café au lait ").unwrap());
        folder.write("water.xyz", WATER);
        std::fs::create_dir(folder.path("plugins")).unwrap();
        folder
    }

    pub fn with_spring() -> Self {
        let folder = Self::new();
        let installed = folder.path(&format!("plugins/any_name{DLL_SUFFIX}"));
        std::fs::copy(library("afirhost_test_plugin"), installed).unwrap();
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        std::fs::write(self.path(name), text).unwrap();
    }

    /// `arguments` are separated by spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_afirhost"));
        command
            .args(arguments.split(' '))
            .current_dir(self.0.path());
        command.env("AFIRHOST_PLUGIN_PATH", "plugins");
        command
    }

    pub fn run(&self, arguments: &str, exit_code: i32) -> Output {
        let output = self.command(arguments).output().unwrap();
        let stderr = String::from_utf8_lossy(&output.stderr);
        assert_eq!(
            output.status.code(),
            Some(exit_code),
            "{arguments}: {stderr}"
        );
        output
    }

    pub fn stdout(&self, arguments: &str) -> String {
        String::from_utf8(self.run(arguments, 0).stdout).unwrap()
    }

    pub fn json(&self, arguments: &str) -> Vec<Value> {
        json_lines(&self.run(&format!("{arguments} --json"), 0))
    }

    /// The message of a command that fails before it has any result.
    pub fn error(&self, arguments: &str) -> String {
        let output = self.run(arguments, 1);
        assert!(output.stdout.is_empty());
        String::from_utf8(output.stderr).unwrap()
    }
}

pub fn json_lines(output: &Output) -> Vec<Value> {
    let text = std::str::from_utf8(&output.stdout).unwrap();
    text.lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

#[track_caller]
pub fn assert_near(value: &Value, expected: f64, tolerance: f64) {
    let value = value.as_f64().unwrap();
    assert!(
        (value - expected).abs() < tolerance,
        "{value} is not {expected}"
    );
}
