use afirhost_optimize::vector::distance;

use super::*;

const WATER_MINIMUM: f64 = -5.070_544_44;
const HCN: f64 = -5.504_066_227;
const HNC: f64 = -5.472_159_893;
const HCN_SADDLE: f64 = -5.387_373_535;
const HCN_GUESS: &str = "3\n\nH 0.1 1.3 0\nC 0 0 0\nN 1.15 0 0\n";

#[test]
fn opt_writes_a_minimum_that_is_read_back_as_converged() {
    let folder = Folder::new();
    let result = &folder.json("opt water.xyz --out minimum.xyz")[0];
    assert_near(&result["energy"], WATER_MINIMUM, 1e-6);
    assert_eq!(result["converged"], true);
    assert_eq!(folder.json("opt minimum.xyz")[0]["gradients"], 1);
}

#[test]
fn frozen_atoms_stay_and_their_forces_do_not_count() {
    let folder = Folder::new();
    folder.write("wide.xyz", "3\n\nO 0 0 0.5\nH 0 0.9 0\nH 0 -0.9 0\n");
    folder.write("c.toml", "[system]\nfrozen_atoms = [2, 3]\n");
    for flags in [
        "--freeze H",
        "--freeze 2-3",
        "--freeze 3,2",
        "--config c.toml",
    ] {
        let result = &folder.json(&format!("opt wide.xyz {flags}"))[0];
        // With ASE's FixAtoms.
        assert_near(&result["energy"], -5.058_498_788, 1e-6);
        assert_near(&result["positions_angstrom"][1][1], 0.9, 1e-14);
        assert_eq!(result["positions_angstrom"][2][2], 0.0);
    }
    assert!(
        folder
            .error("opt wide.xyz --freeze 4")
            .contains("out of range")
    );
    assert!(
        folder
            .error("opt wide.xyz --freeze 1-3")
            .contains("every atom is frozen")
    );
}

#[test]
fn ts_finds_a_saddle_with_one_imaginary_mode() {
    let folder = Folder::new();
    folder.write("guess.xyz", HCN_GUESS);
    assert_near(
        &folder.json("ts guess.xyz --out ts.xyz")[0]["energy"],
        HCN_SADDLE,
        1e-6,
    );
    assert_eq!(folder.json("freq ts.xyz")[0]["imaginary_modes"], 1);
}

#[test]
fn irc_follows_sellas_path_to_both_minima() {
    // H–C, H–N and C–N in Å, along Sella's IRC with steps of 0.05 Å √amu.
    const PATH: [[f64; 3]; 7] = [
        [1.0590, 2.0162, 1.1480],
        [1.0617, 1.8609, 1.1614],
        [1.0741, 1.6711, 1.1789],
        [1.1145, 1.4620, 1.1949],
        [1.2321, 1.1826, 1.2080],
        [1.4221, 1.0616, 1.2108],
        [1.8395, 1.0039, 1.1917],
    ];
    let folder = Folder::new();
    folder.write("guess.xyz", HCN_GUESS);
    let result = &folder.json("irc guess.xyz --out path.xyz")[0];
    let mut ends = [0, 1].map(|side| &result["ends"][side]["energy"]);
    ends.sort_by(|a, b| a.as_f64().partial_cmp(&b.as_f64()).unwrap());
    assert_near(ends[0], HCN, 2e-5);
    assert_near(ends[1], HNC, 2e-5);

    let path: Vec<_> = (frames(&folder, "path.xyz").iter())
        .map(|(_, at)| [(0, 1), (0, 2), (1, 2)].map(|(i, j)| distance(at, i, j)))
        .collect();
    assert_eq!(path.len(), numbers(&result["path_energies"]).len());
    for expected in PATH {
        let progress = |lengths: [f64; 3]| lengths[0] - lengths[1] - (expected[0] - expected[1]);
        let around = path
            .windows(2)
            .find(|it| progress(it[0]) * progress(it[1]) <= 0.0)
            .unwrap();
        let share = progress(around[0]) / (progress(around[0]) - progress(around[1]));
        for bond in 0..3 {
            let length = around[0][bond] + share * (around[1][bond] - around[0][bond]);
            assert!(
                (length - expected[bond]).abs() < 0.01,
                "{length} at {expected:?}"
            );
        }
    }
}

#[test]
fn a_frame_that_does_not_converge_fails_the_command_but_not_the_others() {
    let folder = Folder::new();
    folder.write("two.xyz", &format!("{HCN_GUESS}1\n\nHe 0 0 0\n"));
    let results = json_lines(&folder.run("opt two.xyz --max-steps 1 --out out.xyz --json", 1));
    assert_eq!(
        [&results[0]["converged"], &results[1]["converged"]],
        [false, true]
    );
    assert!(frames(&folder, "out.xyz")[0].0.contains("converged=F"));
    let results = json_lines(&folder.run("irc two.xyz --json", 1));
    assert_eq!(
        [&results[0]["converged"], &results[1]["converged"]],
        [true, false]
    );
}

#[test]
fn no_file_is_overwritten_unasked() {
    let folder = Folder::new();
    folder.write("mine.xyz", "mine");
    assert!(
        folder
            .error("opt water.xyz --out mine.xyz")
            .contains("--force")
    );
    assert!(
        folder
            .error("opt water.xyz --out ./water.xyz --force")
            .contains("the input")
    );
    let text = |name| std::fs::read_to_string(folder.path(name)).unwrap();
    assert_eq!([text("mine.xyz"), text("water.xyz")], ["mine", WATER]);
    folder.run("opt water.xyz --out mine.xyz --force", 0);
    assert_eq!(frames(&folder, "mine.xyz").len(), 1);
}

#[test]
fn a_failed_calculator_leaves_a_line_for_its_frame() {
    let folder = Folder::with_spring();
    let fault = "--calculator spring --set plugins.spring.fault=panic_in_second_call";
    let results = json_lines(&folder.run(&format!("ts water.xyz --json {fault}"), 1));
    assert!(results[0]["error"].as_str().unwrap().contains("panicked"));
    assert_eq!(results[0]["gradients"], 2);
}
