use std::process::Stdio;

use crate::{Folder, WATER, assert_near, json_lines, library};

const HYDROXIDE: &str = "2\ncharge=-1\nO 0 0 0.108786\nH 0 0 -0.870284\n";

/// The values are those of tblite 0.8.0 with GFN2-xTB.
#[test]
fn eval_gives_one_result_per_frame_in_atomic_units() {
    let folder = Folder::new();
    folder.write("two.xyz", &format!("{WATER}{HYDROXIDE}"));
    let [water, hydroxide] = folder.json("eval two.xyz").try_into().unwrap();
    assert_near(&water["energy"], -5.0702222893, 1e-6);
    assert_near(&water["gradient"][0][2], 0.0145757416, 5e-5);
    assert_near(&water["charges"][0], -0.56105338, 1e-3);
    assert_near(&water["dipole"][2], -0.89954469, 1e-3);
    assert_near(&hydroxide["energy"], -4.6816701351, 1e-6);
    assert!(
        folder
            .stdout("eval two.xyz")
            .contains("Frame 2: energy -4.6816")
    );
}

#[test]
fn in_eval_a_flag_overrides_the_frame_and_the_frame_overrides_the_config() {
    let folder = Folder::new();
    folder.write("c.toml", "system.charge = 0");
    folder.write("anion.xyz", HYDROXIDE);
    folder.write("mislabelled.xyz", &HYDROXIDE.replace("=-1", "=1"));
    let anion = folder.json("eval anion.xyz");
    assert_eq!(folder.json("eval anion.xyz --config c.toml"), anion);
    assert_eq!(folder.json("eval mislabelled.xyz --charge -1"), anion);
}

#[test]
fn gfn2_as_a_shared_library_equals_the_bundled_one() {
    let folder = Folder::new();
    std::fs::copy(library("afirhost_gfn2"), folder.path("my copy.bin")).unwrap();
    let system = "system.geometry = 'water.xyz'\nsearch.calculator = 'loaded'";
    folder.write(
        "c.toml",
        &format!("{system}\nplugins.loaded.use = 'my copy.bin'"),
    );
    let loaded = folder.json("eval water.xyz --config c.toml");
    assert_eq!(loaded, folder.json("eval water.xyz"));

    let fingerprint = |flags: &str| {
        folder.json(&format!("check --config c.toml{flags}"))[0]["fingerprint"].take()
    };
    assert_eq!(fingerprint(""), fingerprint(" --calculator gfn2"));
    assert_ne!(
        fingerprint(""),
        fingerprint(" --set plugins.loaded.accuracy=tight")
    );
}

#[test]
fn a_failed_frame_keeps_its_line_and_the_others_go_on() {
    let folder = Folder::with_spring();
    folder.write("three.xyz", &WATER.repeat(3));
    let fault = "--calculator spring --set plugins.spring.fault=panic_in_second_call";
    let results = json_lines(&folder.run(&format!("eval three.xyz --json {fault}"), 1));
    assert!(results[1]["error"].as_str().unwrap().contains("panicked"));
    assert!(results[0]["energy"].is_f64());
    assert_eq!(results[2], results[0]);
}

#[test]
fn a_closed_pipe_ends_a_command_quietly() {
    let folder = Folder::new();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = folder.command("eval water.xyz");
    let output = command
        .stdout(writer)
        .stderr(Stdio::piped())
        .output()
        .unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
}

#[test]
fn every_example_passes_check() {
    let folder = Folder::new();
    for (example, atoms) in [("wilkinson", 22), ("claisen", 14), ("formaldehyde", 4)] {
        folder.run(&format!("init --example {example}"), 0);
        let report = folder.json(&format!("check --config {example}.toml"));
        assert_eq!(report[0]["atoms"], atoms);
    }
}

#[test]
fn init_writes_nothing_if_it_would_overwrite_a_file() {
    let folder = Folder::new();
    folder.write("formaldehyde.xyz", "mine");
    let content = || std::fs::read_to_string(folder.path("formaldehyde.xyz")).unwrap();
    assert!(
        folder
            .error("init --example formaldehyde")
            .contains("--force")
    );
    assert_eq!(content(), "mine");
    assert!(!folder.path("formaldehyde.toml").exists());
    folder.run("init --example formaldehyde --force", 0);
    assert_ne!(content(), "mine");
}

#[test]
fn init_keeps_the_charge_of_the_geometry() {
    let folder = Folder::new();
    folder.write("anion.xyz", HYDROXIDE);
    folder.run("init anion.toml", 0);
    assert_eq!(folder.json("check --config anion.toml")[0]["charge"], -1);
}

/// Two states relax as p₁ = k₀₁/(k₀₁ + k₁₀) (1 − exp(−(k₀₁ + k₁₀) t)), with Eyring's rates.
#[test]
fn kinetics_solves_a_landscape() {
    let folder = Folder::new();
    let landscape = r#"{"free_energies_kj_mol": [-5, 0], "edges": [[0, 1, 80]], "start": 1}"#;
    folder.write("net.json", landscape);
    let product = |flags: &str| {
        folder.json(&format!("kinetics net.json {flags}"))[0]["populations"][0].take()
    };
    assert_near(&product("--temperature 250 --time 3600"), 0.298882, 1e-4);
    assert_near(&product("--temperature -23.15C --time 1d"), 0.917171, 1e-4);
    assert_near(
        &product("--temperature 250 --time 1min --method rcmc"),
        0.0,
        1e-12,
    );

    folder.write("net.json", &landscape.replace("[0, 1, 80]", "[0, 2, 80]"));
    assert!(
        folder
            .error("kinetics net.json")
            .contains("net.json: edge 0 ends on state 2")
    );
    folder.write("net.json", &landscape.replace("80", "\n\"high\"\n"));
    assert!(folder.error("kinetics net.json").contains("net.json:2: "));
}

#[test]
fn plugins_are_listed_and_described() {
    let folder = Folder::with_spring();
    let listed = folder.json("plugin list");
    assert_eq!(listed[0]["name"], "gfn2");
    assert_eq!(listed[listed.len() - 1]["name"], "spring");
    let info = folder.stdout("plugin info spring");
    assert!(
        info.contains("H-Ne") && info.contains("stiffness = 1.0"),
        "{info}"
    );
    assert!(
        folder
            .error("plugin info water.xyz")
            .contains("not a shared library")
    );
}
