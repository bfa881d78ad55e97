//! Exports hold the calculator's own numbers, and overwrite nothing that they should not.

use crate::*;

/// CODATA 2018.
const EV_PER_HARTREE: f64 = 27.211386246;
const ANGSTROM_PER_BOHR: f64 = 0.529177211;

fn flat(vectors: &Value) -> Vec<f64> {
    list(vectors).iter().flat_map(list).map(number).collect()
}

/// The energy of each frame of an extended XYZ text, and the numbers in its atom lines.
fn extxyz_frames(text: &str) -> Vec<(f64, Vec<Vec<f64>>)> {
    let lines: Vec<_> = text.lines().collect();
    let atoms: usize = lines[0].parse().unwrap();
    let frames = lines.chunks(atoms + 2).map(|frame| {
        let energy = frame[1]
            .split(' ')
            .find_map(|it| it.strip_prefix("energy="));
        let rows = frame[2..].iter().map(|line| {
            let columns = line.split_whitespace().skip(1);
            columns.map(|it| it.parse().unwrap()).collect()
        });
        (energy.unwrap().parse().unwrap(), rows.collect())
    });
    frames.collect()
}

#[test]
fn both_formats_hold_what_eval_gives_at_the_same_geometries() {
    let folder = Folder::with_carbene();
    folder.search(SEARCH, "run");
    let network = folder.network("run");
    let stationary = [list(&network["eqs"]), list(&network["edges"])].concat();
    for (flag, structures) in [
        ("", stationary),
        (" --paths", folder.json("export run --paths")),
    ] {
        let text = folder.stdout(&format!("export run --format extxyz{flag}"));
        folder.write("frames.xyz", &text);
        let (frames, evaluated) = (extxyz_frames(&text), folder.json("eval frames.xyz"));
        assert!(structures.len() > 2);
        assert_eq!([frames.len(), evaluated.len()], [structures.len(); 2]);
        for ((structure, (electronvolts, rows)), evaluation) in
            structures.iter().zip(frames).zip(evaluated)
        {
            assert_eq!(
                structure["symbols"],
                serde_json::json!(["C", "O", "H", "H"])
            );
            assert_near(&structure["energy"], electronvolts / EV_PER_HARTREE, 1e-7);
            // Either side may be off by the plugin's documented 1e-6 and 5e-5.
            assert_near(&structure["energy"], number(&evaluation["energy"]), 2e-6);
            let positions = flat(&structure["positions_angstrom"]);
            for (index, slope) in flat(&evaluation["gradient"]).into_iter().enumerate() {
                let (atom, axis) = (index / 3, index % 3);
                assert_near(&rows[atom][axis].into(), positions[index], 1e-7);
                if !flag.is_empty() {
                    let exported = &structure["gradient"][atom][axis];
                    assert_near(exported, slope, 1e-4);
                    let force = rows[atom][3 + axis];
                    assert_near(exported, -force * ANGSTROM_PER_BOHR / EV_PER_HARTREE, 1e-7);
                }
            }
        }
    }
}

#[test]
fn a_file_is_overwritten_only_when_asked_and_never_if_it_belongs_to_a_run() {
    let folder = Folder::with_carbene();
    folder.search(SEARCH, "run");
    folder.search(SEARCH, "other");
    folder.write("out.json", "mine");
    assert_says(&folder.error("export run --out out.json"), "--force");
    folder.error("export nowhere --out out.json --force");
    assert_eq!(folder.read("out.json"), b"mine");
    for file in ["out.json", "run/network.json"] {
        folder.run(&format!("export run --out {file} --force"), 0);
        assert_eq!(folder.read(file), folder.stdout("export run").as_bytes());
    }

    let before = folder.findings("run");
    std::fs::hard_link(folder.path("run/run.sqlite"), folder.path("linked")).unwrap();
    for file in [
        "run/run.sqlite",
        "run/run.sqlite-wal",
        "other/../run/summary.json",
        "other/run.sqlite",
        "linked",
    ] {
        let error = folder.error(&format!("export run --out {file} --force"));
        assert_says(&error, "belongs to a run");
    }
    assert_eq!(folder.findings("run"), before);
}
