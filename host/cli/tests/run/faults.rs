//! Calculators that fail.

use crate::*;

fn wrapped_claisen() -> String {
    WRAPPED.replace("c.toml", "claisen.toml")
}

#[test]
fn failed_paths_cost_only_themselves_and_are_counted_by_reason() {
    let folder = Folder::with_example("claisen");
    let search = format!(
        "{} --set plugins.spring.reach=4 --set search.max_paths=30 --set kinetics.hessians=false",
        wrapped_claisen()
    );
    let summary = folder.search(&format!("{search} --threads 2"), "run");
    let reason = "the calculator failed: spring: # bohr is out of reach";
    let failed = count(&summary["failed_paths"][reason]);
    assert!((2..count(&summary["paths"])).contains(&failed), "{summary}");
    assert_eq!(summary["ending"], "max_paths");
    assert!(count(&summary["edges"]) > 0);
    assert_eq!(summary["failed_paths"].as_object().unwrap().len(), 1);
    assert_says(
        &folder.stdout("status run"),
        &format!("{failed} paths: {reason}"),
    );

    let database = rusqlite::Connection::open(folder.path("run/run.sqlite")).unwrap();
    let in_full = "SELECT count(*) FROM jobs WHERE record GLOB '*[0-9] bohr is out of reach*'";
    assert_eq!(
        database.query_row(in_full, [], |row| row.get(0)),
        Ok(failed)
    );

    folder.search(&format!("{search} --threads 1"), "again");
    assert_eq!(folder.findings("again"), folder.findings("run"));
}

#[test]
fn a_calculator_that_breaks_stops_the_run_and_leaves_no_trace_in_it() {
    let folder = Folder::with_carbene();
    let calls = count(&folder.search(WRAPPED, "direct")["gradients"]);
    for call in [1, calls / 2, calls] {
        let run = format!("broken_{call}");
        let mut command = folder.command(&format!("{WRAPPED} --out {run}"));
        let output = command
            .env("SPRING_BREAKS_AT", call.to_string())
            .output()
            .unwrap();
        assert_eq!(output.status.code(), Some(1));
        assert_says(
            &String::from_utf8_lossy(&output.stderr),
            "the licence has expired",
        );

        let summary = folder.search(WRAPPED, &run);
        for failures in ["failed_paths", "failed_refinements"] {
            assert_eq!(summary[failures], serde_json::json!({}));
        }
        assert_eq!(folder.findings(&run), folder.findings("direct"));
    }
}

#[test]
fn a_run_that_never_got_a_result_does_not_block_its_folder() {
    let folder = Folder::with_carbene();
    for (fault, expected) in [
        ("fault=refuse", "asked to refuse"),
        ("fault=nan_energy", "the calculator stopped the run"),
        ("reach=1e-6", "the starting geometry could not be minimised"),
    ] {
        let search = format!("{WRAPPED} --set plugins.spring.{fault} --out run");
        assert_says(&folder.error(&search), expected);
        assert_says(&folder.error("kinetics run"), "no structures yet");
    }
    let fresh = folder.search(SEARCH, "fresh");
    assert_eq!(folder.search(SEARCH, "run")["method"], fresh["method"]);
    assert_eq!(folder.findings("run"), folder.findings("fresh"));
}

#[test]
fn a_run_in_which_every_path_fails_stops_early() {
    let folder = Folder::with_example("claisen");
    let claisen = wrapped_claisen();
    let shortest = "--set search.max_paths=1 --set kinetics.hessians=false";
    folder.search(&format!("{claisen} {shortest}"), "first");
    let frames = folder.stdout("export first --format extxyz");
    let minimum: Vec<_> = frames.lines().take(16).collect();
    folder.write("allyl_vinyl_ether.xyz", &(minimum.join("\n") + "\n"));

    // Lift the calculator's limit only as far as the minimisation of the input needs.
    let stops_in_the_paths = (0..12).any(|step| {
        let reach = 0.01 * 1.5_f64.powi(step);
        let error = folder.error(&format!(
            "{claisen} --set plugins.spring.reach={reach} --out run"
        ));
        assert_says(&error, "out of reach");
        error.contains("paths in a row have failed")
    });
    assert!(stops_in_the_paths);
    assert!(count(&folder.status("run")["paths"]) < 100);
}
