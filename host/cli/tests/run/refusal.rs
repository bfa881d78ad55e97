//! What must not be mixed into a run, and what must not be taken for one.

use crate::*;

#[test]
fn changed_chemistry_is_refused_and_the_run_stays_as_it_was() {
    let folder = Folder::with_carbene();
    folder.write("model.bin", "weights");
    let geometry = String::from_utf8(folder.read("c.xyz")).unwrap();
    folder.write("moved.xyz", &geometry.replace("1.31", "1.311"));
    let modelled = format!("{WRAPPED} --set plugins.spring.model=model.bin");
    folder.search(SEARCH, "plain");
    folder.search(&modelled, "modelled");
    let refused = |arguments: &str, run: &str, key: &str| {
        let files = || ["run.sqlite", "summary.json"].map(|it| folder.read(&format!("{run}/{it}")));
        let before = files();
        let error = folder.error(&format!("{arguments} --out {run}"));
        assert_says(&error, &format!("different `{key}`, and results"));
        assert!(files() == before, "{arguments} changed the run");
    };
    for (flags, key) in [
        ("--set search.gamma=500", "gamma"),
        ("--set search.seed=2", "seed"),
        ("--set search.target_atoms=[1,3]", "target_atoms"),
        ("--set kinetics.temperatures=[400]", "temperatures"),
        ("--set system.geometry=moved.xyz", "geometry"),
        ("--charge 2", "charge"),
        ("--multiplicity 3", "multiplicity"),
        ("--set plugins.gfn2.accuracy=tight", "calculator"),
    ] {
        refused(&format!("{SEARCH} {flags}"), "plain", key);
    }
    folder.write("model.bin", "Weights");
    refused(&modelled, "modelled", "calculator");

    folder.write("renamed.bin", "weights");
    folder.search(&modelled.replace("model.bin", "renamed.bin"), "modelled");
}

#[test]
fn a_run_at_work_can_be_read_but_not_joined() {
    let folder = Folder::with_carbene();
    let direct = folder.search(WRAPPED, "direct");
    let search = format!("{WRAPPED} --out run --threads 1");
    let _running = folder.hanging_at(count(&direct["gradients"]) / 2, &search);
    assert_says(&folder.error(&search), "another afirhost is working in run");

    // The hanging worker may be ahead of the thread that stores its results.
    let started = std::time::Instant::now();
    while folder.status("run")["paths"] == 0 {
        assert!(started.elapsed().as_secs() < 60, "no path was stored");
    }
    assert!(count(&folder.status("run")["paths"]) < count(&direct["paths"]));
    assert_says(&folder.stdout("status run"), "still running");
    assert_eq!(folder.network("run")["eqs"][0]["structure"], "[CH]O");
    assert_near(
        &folder.json("kinetics run --time 0")[0]["yields"][0],
        1.0,
        1e-6,
    );
}

#[test]
fn newer_formats_and_foreign_files_are_refused_untouched() {
    let folder = Folder::with_carbene();
    folder.search(SEARCH, "newer");
    for run in ["text", "database", "notes"] {
        std::fs::create_dir(folder.path(run)).unwrap();
    }
    folder.write("text/run.sqlite", "These are somebody's notes.");
    for (run, change) in [
        ("newer", "PRAGMA user_version = 1000"),
        ("database", "CREATE TABLE recipes (name)"),
    ] {
        let database = rusqlite::Connection::open(folder.path(run).join("run.sqlite")).unwrap();
        database.execute_batch(change).unwrap();
    }
    for (run, expected) in [
        ("newer", "upgrade afirhost"),
        ("text", "not part of an afirhost run"),
        ("database", "not part of an afirhost run"),
    ] {
        let file = format!("{run}/run.sqlite");
        let before = folder.read(&file);
        for command in [&format!("{SEARCH} --out"), "status", "export", "kinetics"] {
            assert_says(&folder.error(&format!("{command} {run}")), expected);
        }
        assert!(folder.read(&file) == before, "{file} changed");
    }

    folder.write("notes/summary.json", "mine");
    let error = folder.error(&format!("{SEARCH} --out notes"));
    assert_says(&error, "summary.json is not part of an afirhost run");
    assert_eq!(folder.read("notes/summary.json"), b"mine");
    assert_says(
        &folder.error("status nowhere"),
        "there is no run in nowhere",
    );
}
