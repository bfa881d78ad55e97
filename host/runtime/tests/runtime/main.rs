//! Tests of the runtime against real shared libraries.

mod faults;
mod fingerprint;
mod loading;
mod tables;

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use afirhost_runtime::{Calculator, Catalog, Environment, Plugins, SetupError};
use afirhost_sdk::{Precision, Request};
use tempfile::TempDir;

/// Σx²/2 is 7, so that a spring's energy is 7 × its stiffness.
const ATOM: Request<'static> = Request {
    atomic_numbers: &[2],
    positions: &[1.0, 2.0, 3.0],
    charge: 0,
    multiplicity: 1,
    precision: Precision::Normal,
};

/// Cargo builds a dependency's shared library beside the test's executable.
fn spring_library() -> PathBuf {
    let file = format!("{DLL_PREFIX}afirhost_test_plugin{DLL_SUFFIX}");
    std::env::current_exe().unwrap().with_file_name(file)
}

/// A config's folder. It is also the plugin path, and holds the spring under another file name.
struct Folder {
    folder: TempDir,
    bundled: Vec<&'static afirhost_sdk::Entry>,
    log: Arc<Mutex<Vec<String>>>,
}

impl Folder {
    fn new() -> Self {
        let folder = Self {
            folder: TempDir::new().unwrap(),
            bundled: Vec::new(),
            log: Arc::default(),
        };
        std::fs::copy(
            spring_library(),
            folder.path(&format!("renamed{DLL_SUFFIX}")),
        )
        .unwrap();
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// The calculator in the table `main`.
    fn calculator(&self, tables: &str) -> Result<Calculator, SetupError> {
        let log = Arc::clone(&self.log);
        let catalog = Catalog {
            bundled: self.bundled.clone(),
            plugin_path: vec![self.folder.path().into()],
        };
        let environment = Environment {
            config_folder: self.folder.path().into(),
            scratch_root: self.folder.path().into(),
            log: Box::new(move |line| log.lock().unwrap().push(line.to_owned())),
        };
        Plugins::new(catalog, toml::from_str(tables).unwrap(), environment)?.calculator("main")
    }

    fn error(&self, tables: &str) -> SetupError {
        self.calculator(tables).err().expect("an error")
    }

    fn energy(&self, tables: &str) -> f64 {
        let mut potential = self.calculator(tables).unwrap().instance(1).unwrap();
        potential.evaluate(&ATOM).unwrap().energy
    }
}
