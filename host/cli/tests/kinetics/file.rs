//! A network of one-way steps, whose every answer has a closed form.

use serde_json::json;

use crate::*;

/// RT at 300 K in kJ/mol, and k_B T/h in 1/s (CODATA 2018).
const RT: f64 = 300.0 * 8.314_462_618e-3;
const ATTEMPTS: f64 = 300.0 * 2.083_661_912e10;

/// State 0 is left at 1/s: 60 % go to state 2 through the fleeting state 1, 20 % go there directly,
/// and 20 % go to state 3. State 4 stands apart.
fn branching() -> Folder {
    let top = |rate: f64| RT * (ATTEMPTS / rate).ln();
    let network = json!({
        "free_energies_kj_mol": [0, -100, -300, -300, 0],
        "edges": [[0, 1, top(0.6)], [1, 2, -90], [2, 0, top(0.2)], [0, 3, top(0.2)]],
    });
    let folder = Folder::new();
    folder.write("n.json", &network.to_string());
    folder
}

/// The share of state 0 that has reacted.
fn conversion(time: f64) -> f64 {
    -f64::exp_m1(-time)
}

#[test]
fn yields_follow_the_time() {
    let folder = branching();
    let lines = folder.json("kinetics n.json --time 10ms..1min --time 0");
    let times: Vec<_> = lines.iter().map(|it| number(&it["time_s"])).collect();
    assert_eq!(times, [0.01, 0.1, 1.0, 10.0, 60.0, 0.0]);
    for (line, time) in lines.iter().zip(times) {
        assert_near(&line["populations"][2], 0.8 * conversion(time), 1e-7);
    }
    let table = folder.stdout("kinetics n.json --time 10ms..1min");
    assert_eq!(row(&table, "T (K)")[3..], ["0", "2", "3", "Others"]);
    let after_a_second = row(&table, "300.00 1 s");
    assert_eq!(after_a_second[3..], ["36.79", "50.57", "12.64", "0.00"]);
    let table = folder.stdout("kinetics n.json --time 1 --product 3");
    assert_eq!(row(&table, "300.00 1 s")[3..], ["12.64", "87.36"]);
}

#[test]
fn ranges_hold_both_ends_and_round_values() {
    let folder = branching();
    for (flags, key, expected) in [
        (
            "--temperature 250..400",
            "temperature_k",
            &[250.0, 275.0, 300.0, 325.0, 350.0, 375.0, 400.0][..],
        ),
        (
            "--temperature -20..20C --points 3",
            "temperature_k",
            &[253.15, 273.15, 293.15],
        ),
        ("--temperature 300..300", "temperature_k", &[300.0]),
        ("--time 0..1h --points 3", "time_s", &[0.0, 1800.0, 3600.0]),
        ("--time 1..100ms --points 3", "time_s", &[0.001, 0.01, 0.1]),
    ] {
        let lines = folder.json(&format!("kinetics n.json {flags}"));
        assert_eq!(lines.len(), expected.len(), "{flags}");
        for (line, &expected) in lines.iter().zip(expected) {
            assert_near(&line[key], expected, 1e-9);
        }
    }
}

#[test]
fn a_mixture_is_scaled_to_one() {
    for start in ["0=3 --start 4", "0=75% --start eq4=0.25 --start 3=0"] {
        let line = &branching().json(&format!("kinetics n.json --time 1 --start {start}"))[0];
        assert_near(&line["populations"][2], 0.75 * 0.8 * conversion(1.0), 1e-7);
        assert_near(&line["populations"][4], 0.25, 1e-7);
    }
}

#[test]
fn routes_share_the_flux_by_their_rates() {
    let folder = branching();
    let [major, minor] = folder.json("kinetics n.json --routes").try_into().unwrap();
    assert_eq!([&major["product"], &minor["product"]], [2, 3]);
    let routes = list(&major["routes"]);
    assert_eq!(routes[0]["species"], json!([0, 1, 2]));
    assert_eq!(routes[1]["species"], json!([0, 2]));
    assert_near(&routes[0]["share"], 0.75, 1e-7);
    assert_near(&routes[0]["steps"][1]["barrier_kj_mol"], 10.0, 1e-9);
    assert_eq!(routes[1]["steps"][0]["edges"][0]["edge"], 2);
    let table = folder.stdout("kinetics n.json --routes --product 2 --top 1");
    assert_eq!(row(&table, "75.0 %")[2..].concat(), "0>1>2");
    assert_eq!(row(&table, "25.0 %")[2..], ["other", "routes"]);
    let table = folder.stdout("kinetics n.json --routes --product 4");
    assert!(table.contains("No net flux"));
}

/// At full conversion Y = k₃/(k₀ + k₂ + k₃), numbered by edge.
#[test]
fn rival_steps_control_a_yield_by_their_shares() {
    let folder = branching();
    let line = &folder.json("kinetics n.json --sensitivity --product 3")[0];
    assert_near(&line["yield"], 0.2, 1e-7);
    for (edge, expected) in [-0.6, 0.0, -0.2, 0.8].into_iter().enumerate() {
        assert_near(&line["degrees"][edge], expected, 1e-7);
    }
    let table = folder.stdout("kinetics n.json --sensitivity --product 3 --product 4");
    assert_eq!(row(&table, "-0.200")[1..5], ["0", ">", "2", "2"]);
    assert!(table.contains("too small to tell from zero"));
}

#[test]
fn reactants_are_ranked_by_their_yields() {
    let folder = branching();
    let line = &folder.json("kinetics n.json --reactants --product 2 --time 1")[0];
    let [fleeting, start] = list(&line["reactants"]) else {
        panic!("{line}");
    };
    assert_eq!([&fleeting["species"], &start["species"]], [1, 0]);
    assert_near(&fleeting["barrier_kj_mol"], 10.0, 1e-9);
    assert_near(&start["yield"], 0.8 * conversion(1.0), 1e-7);
    let table = folder.stdout("kinetics n.json --reactants --product 2");
    assert_eq!(row(&table, "0")[1..4], ["80.00", "%", "300.0"]);
}

#[test]
fn bad_input_names_its_cause() {
    let folder = branching();
    for (flags, exit_code, cause) in [
        ("--time 1h..1s", 2, "runs backwards"),
        ("--time 1...5", 2, "three dots"),
        ("--time 1..", 2, "not a time"),
        ("--temperature 0..300", 2, "out of range"),
        ("--time 1..2 --points 1", 2, "--points"),
        ("--routes --sensitivity", 2, "cannot be used with"),
        ("--routes --method rcmc", 2, "cannot be used with"),
        ("--reactants --start 1", 2, "cannot be used with"),
        ("--start 5", 1, "from 0 to 4"),
        ("--start eq5=1", 1, "eq0 to eq4"),
        ("--start 0=-1", 1, "not an amount"),
        ("--start 0=half", 1, "not an amount"),
        ("--start 0=0", 1, "sum to 0"),
        ("--routes --product CC=O", 1, "no state `CC=O`"),
        ("--routes --time 0", 1, "--product"),
    ] {
        let output = folder.run(&format!("kinetics n.json {flags}"), exit_code);
        let message = String::from_utf8(output.stderr).unwrap();
        assert!(message.contains(cause), "{flags}: {message}");
        assert!(output.stdout.is_empty());
    }
}
