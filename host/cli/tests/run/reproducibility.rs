//! One seed gives one network, however the work is spread, interrupted or extended.

use std::process::Stdio;

use crate::*;

#[test]
fn threads_and_the_way_of_loading_change_nothing_but_the_seed_does() {
    let folder = Folder::with_carbene();
    std::fs::copy(library("afirhost_gfn2"), folder.path("copy.bin")).unwrap();
    let with = |flags: &str, run: &str| {
        folder.search(&format!("{SEARCH} {flags}"), run);
        folder.findings(run)
    };
    let direct = with("--threads 1", "one");
    assert!(list(&direct.species).len() > 1);
    assert_eq!(with("--threads 2", "two"), direct);
    let loaded = "--calculator loaded --set plugins.loaded.use=copy.bin";
    assert_eq!(with(loaded, "loaded"), direct);
    assert_ne!(with("--set search.seed=2", "other"), direct);
}

#[test]
fn an_extended_run_equals_a_direct_one() {
    let folder = Folder::with_example("claisen");
    let up_to = |paths: u64, run: &str| {
        let flags = format!("--set search.max_paths={paths} --set search.window=8");
        folder.search(&format!("--config claisen.toml {flags}"), run)
    };
    up_to(30, "direct");
    for paths in [1, 13, 30] {
        assert_eq!(up_to(paths, "extended")["paths"], paths);
    }
    assert_eq!(folder.findings("extended"), folder.findings("direct"));
}

#[test]
fn a_finished_run_needs_no_gradient_and_loses_nothing_to_a_lower_limit() {
    let folder = Folder::with_carbene();
    folder.search(WRAPPED, "run");
    let before = folder.findings("run");
    for flags in ["", " --set search.max_paths=3"] {
        let mut again = folder.command(&format!("{WRAPPED} --out run{flags}"));
        let output = again.env("SPRING_BREAKS_AT", "1").output().unwrap();
        assert!(output.status.success());
        assert_eq!(folder.findings("run"), before);
    }
}

#[test]
fn a_run_killed_within_any_kind_of_job_resumes_to_the_same_network() {
    let folder = Folder::with_carbene();
    let summary = folder.search(WRAPPED, "direct");
    let (direct, calls) = (folder.findings("direct"), count(&summary["gradients"]));
    let killed_at = |call: u64, threads: u32| {
        let run = format!("killed_{call}_{threads}");
        drop(folder.hanging_at(call, &format!("{WRAPPED} --out {run} --threads {threads}")));
        let status = folder.status(&run);
        assert!(status["ending"].is_null());
        assert_eq!(folder.search(WRAPPED, &run)["gradients"], calls);
        assert_eq!(folder.findings(&run), direct, "{run}");
        count(&status["paths"])
    };
    assert_eq!(killed_at(1, 1), 0);
    killed_at(calls / 2, 1);
    killed_at(calls / 3, 2);
    // The last call belongs to a closing Hessian.
    assert_eq!(killed_at(calls, 1), summary["paths"]);
}

/// Where each kill lands is up to chance, and the outcome has to be the same wherever that is.
#[test]
fn a_run_killed_again_and_again_from_its_creation_on_ends_the_same() {
    let folder = Folder::with_carbene();
    folder.search(SEARCH, "direct");
    for microseconds in (0..16).map(|step| 100.0 * 1.6_f64.powi(step)) {
        let mut command = folder.command(&format!("{SEARCH} --out killed"));
        command.stdout(Stdio::null()).stderr(Stdio::null());
        let mut process = Doomed(command.spawn().unwrap());
        while !folder.path("killed").exists() && process.0.try_wait().unwrap().is_none() {
            std::thread::yield_now();
        }
        std::thread::sleep(std::time::Duration::from_secs_f64(microseconds * 1e-6));
    }
    folder.search(SEARCH, "killed");
    assert_eq!(folder.findings("killed"), folder.findings("direct"));
}

#[test]
fn a_database_left_without_its_tables_is_started_afresh() {
    let folder = Folder::with_carbene();
    folder.search(SEARCH, "direct");
    for (run, done) in [("empty", ""), ("logged", "PRAGMA journal_mode = WAL")] {
        std::fs::create_dir(folder.path(run)).unwrap();
        let database = rusqlite::Connection::open(folder.path(run).join("run.sqlite")).unwrap();
        database.execute_batch(done).unwrap();
        drop(database);
        assert_says(&folder.error(&format!("status {run}")), "there is no run");
        folder.search(SEARCH, run);
        assert_eq!(folder.findings(run), folder.findings("direct"));
    }
}
