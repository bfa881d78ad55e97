use std::env::consts::DLL_SUFFIX;
use std::process::Command;

use crate::{ATOM, Folder};

/// Compiles one line of Rust to a shared library in the folder.
fn compile(folder: &Folder, library: &str, source: &str) {
    std::fs::write(folder.path("source.rs"), source).unwrap();
    let status = Command::new("rustc")
        .args(["--crate-type=cdylib", "--edition=2024", "-o"])
        .args([folder.path(library), folder.path("source.rs")])
        .status();
    assert!(status.unwrap().success());
}

#[test]
fn a_renamed_library_loads_by_its_path_and_by_its_plugin_name() {
    let folder = Folder::new();
    let by_path = format!("main.use = 'renamed{DLL_SUFFIX}'");
    assert_eq!(folder.energy(&by_path), 7.0);
    assert_eq!(folder.energy("main.use = 'spring'"), 7.0);
}

#[test]
fn each_thread_gets_an_instance_with_its_own_state() {
    let calculator = Folder::new().calculator("main = { use = 'spring', drift = 1 }");
    let calculator = calculator.unwrap();
    let work = || {
        let mut potential = calculator.instance(1).unwrap();
        assert_eq!(potential.evaluate(&ATOM).unwrap().energy, 7.0);
        assert_eq!(potential.evaluate(&ATOM).unwrap().energy, 8.0);
        potential.reset();
        assert_eq!(potential.evaluate(&ATOM).unwrap().energy, 7.0);
    };
    std::thread::scope(|scope| {
        scope.spawn(work);
        scope.spawn(work);
    });
}

#[test]
fn an_instance_gets_cores_folders_and_a_log() {
    let folder = Folder::new();
    let calculator = folder.calculator("main = { use = 'spring', report = true }");
    let calculator = calculator.unwrap();
    let instances = [3, 1].map(|cores| calculator.instance(cores).unwrap());
    let log = folder.log.lock().unwrap().clone();
    let path = |line: usize| std::path::Path::new(log[line].strip_prefix("main: ").unwrap());
    assert_eq!([&log[0], &log[3]], ["main: 3", "main: 1"]);
    assert_eq!(path(1), folder.folder.path());
    assert!(path(2).is_dir() && path(5).is_dir() && path(2) != path(5));
    drop(instances);
    assert!(!path(2).exists() && !path(5).exists());
}

#[test]
fn a_missing_or_foreign_file_is_explained() {
    let folder = Folder::new();
    let problem = |file: &str| folder.error(&format!("main.use = '{file}'")).problem;
    assert!(problem("absent.so").starts_with("cannot open the plugin library"));

    std::fs::write(folder.path("notes.so"), "not a library\n".repeat(9)).unwrap();
    assert!(problem("notes.so").ends_with("notes.so is not a shared library"));

    let source = "#[unsafe(no_mangle)] pub extern \"C\" fn unrelated() {}";
    compile(&folder, "other.so", source);
    assert!(problem("other.so").ends_with("other.so is not an afirhost plugin"));
}

#[test]
fn an_incompatible_library_is_explained_also_when_it_is_sought_by_name() {
    let folder = Folder::new();
    let library = format!("old{DLL_SUFFIX}");
    let source = "#[unsafe(no_mangle)] pub static afir_plugin_old: [u64; 32] = [0; 32];";
    compile(&folder, &library, source);
    for used in [library.as_str(), "old"] {
        let message = folder.error(&format!("main.use = '{used}'")).to_string();
        assert!(message.contains("is incompatible with this afirhost"));
        assert!(message.contains("rebuild it against afirhost-sdk"));
        assert!(message.lines().count() <= 2, "{message}");
    }
    assert_eq!(folder.energy("main.use = 'spring'"), 7.0);
}
