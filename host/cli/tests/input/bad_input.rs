//! Each error names the file, the line and the fix.

use crate::{Folder, WATER};

const SYSTEM: &str = "[system]\ngeometry = 'water.xyz'\n";

#[track_caller]
fn assert_error(message: &str, place: &str, problem: &str, fix: &str) {
    let (first, rest) = message.split_once('\n').expect(message);
    assert!(first.starts_with(&format!("error: {place}: ")), "{message}");
    assert!(first.contains(problem), "{message}");
    assert!(
        rest.split_once("fix: ").expect(message).1.contains(fix),
        "{message}"
    );
}

#[test]
fn faults_in_a_config() {
    let folder = Folder::with_spring();
    #[rustfmt::skip]
    let cases = [
        ("[search]\ngama = 300", 4, "unknown key `gama` in [search]", "did you mean `gamma`?"),
        ("[serach]", 3, "unknown table `serach`", "did you mean `search`?"),
        ("seed = 2", 3, "unknown key `seed` in [system]", "move it to [search]"),
        ("[search]\ngamma = 300 kJ/mol", 4, "not valid TOML", "in quotes"),
        ("[search]\ngamma = '3 kcal'", 4, "not a unit of an energy", "`kcal/mol`?"),
        ("[search]\ngamma = -5", 4, "out of range", "above 0 kJ/mol"),
        ("[search]\ngamma = '300 eV'", 4, "out of range", "check the unit"),
        ("[search]\nmax_paths = 0", 4, "out of range", "1 or more"),
        ("[search]\nmax_time = 1e300", 4, "out of range", "remove the key"),
        ("[search]\nseed = 'x'", 4, "expected a whole number", "without quotes"),
        ("[search]\nnavigation = 'kinetics'", 4, "not one of", "`kinetic`?"),
        ("[search]\ntarget_atoms = [1, 4]", 4, "atom 4 is out of range", "from 1 to 3"),
        ("[search]\ntarget_atoms = ['0-2']", 4, "atom 0 is out of range", "from 1 to 3"),
        ("[search]\ntarget_atoms = ['H', 'N']", 4, "has no N", "remove"),
        ("frozen_atoms = [4]", 3, "atom 4 is out of range", "from 1 to 3"),
        ("frozen_atoms = ['O', 'H']", 3, "every atom is frozen", "should move"),
        ("frozen_atoms = 'H'\n[search]\ntarget_atoms = 'H'", 5, "every target atom is frozen", "add atoms"),
        ("[search]\norientations = 0", 4, "out of range", "1 or more"),
        ("[search]\nautomatic = false", 4, "no path to follow", "[[search.forces]]"),
        ("[search.fragments]\na = [1, 9]", 4, "atom 9 is out of range", "from 1 to 3"),
        ("[search.fragments]\n2 = [1]", 4, "cannot name a fragment", "a letter"),
        ("[[search.forces]]\npush = [1, 2]\n[[search.forces]]\npush = [1, 2, 3]", 6, "expected two fragments", "push = [1, 7]"),
        ("[[search.forces]]\npush = [1, 2]\n[[search.forces]]\ngamma = 5", 5, "neither pushes nor pulls", "push = [1, 7]"),
        ("[[search.forces]]\npusch = [1, 2]", 4, "unknown key `pusch`", "`push`?"),
        ("[[search.forces]]\npull = ['1-2', 'H']", 4, "atom 2 is in both", "remove it"),
        ("[[search.forces]]\npull = [[], 1]", 4, "has no atoms", "each side"),
        ("[[search.forces]]\nterms = [\n{ push = [1, 2] },\n{ pull = [1, 3], gamma = 0 },\n]", 6, "out of range", "above 0"),
        ("[search]\nfragments.oxygen = 1\nforces = [{ push = ['oxigen', 2] }]", 5, "no fragment is named `oxigen`", "`oxygen`?"),
        ("frozen_atoms = 'H'\n[[search.forces]]\npush = [2, 3]", 5, "both fragments are frozen", "can move"),
        ("[search]\ncalculator = 'gfn'", 4, "no plugin named `gfn`", "`gfn2`?"),
        ("[kinetics]\ntemperatures = [300, 0]", 4, "out of range", "above 0 K"),
        ("multiplicity = 2", 3, "impossible with 10 electrons", "multiplicity to 1"),
        ("multiplicity = 13", 3, "impossible with 10 electrons", "up to 11"),
        ("charge = 1", 3, "impossible with 9 electrons", "multiplicity to 2"),
        ("charge = 11", 3, "have 10 electrons", "lower the charge"),
        ("[plugins.a]\nuse = 'gfn2'\nacuracy = 'tight'", 5, "no setting `acuracy`", "`accuracy`?"),
        ("[plugins.a]\nuse = 'absent.so'", 4, "cannot open the plugin library", "correct the path"),
        ("[search]\ncalculator = 'spring'\n[plugins.spring]\ndrift = 'x'", 6, "`drift`", "plugin info"),
        ("charge = 2\n[search]\ncalculator = 'spring'", 3, "only a total charge of 0", "another"),
    ];
    for (lines, line, problem, fix) in cases {
        folder.write("c.toml", &format!("{SYSTEM}{lines}\n"));
        let message = folder.error("check --config c.toml");
        assert_error(&message, &format!("c.toml:{line}"), problem, fix);
    }
}

#[test]
fn faults_in_a_geometry() {
    let folder = Folder::new();
    folder.write("c.toml", SYSTEM);
    let changed = |from: &str, to: &str| WATER.replacen(from, to, 1);
    #[rustfmt::skip]
    let cases = [
        (changed("O ", "Xx "), 3, "unknown element `Xx`", "symbol or atomic number"),
        (changed("O ", "U "), 3, "gfn2 does not cover U", "another calculator"),
        (changed("-0.763239", "0.7"), 5, "atoms 2 (H) and 3 (H) overlap", "move"),
        (changed("3", "4"), 5, "ends after 3 of the 4 atoms", "restore the missing lines"),
        (changed("3", "2"), 5, "more follows the 2 atoms", "correct that count"),
        (changed("3", "999999999"), 1, "999999999 atoms", "1 to 5000"),
        (changed("3\nwater\n", ""), 1, "expected the number of atoms", "a comment line"),
        (changed("0.119262", "0,119262"), 3, "not a coordinate", "decimal point"),
        (changed("0.119262", "nan"), 3, "not a coordinate", "a number"),
        (changed("water", "charge=0.5"), 2, "`charge` cannot be `0.5`", "whole numbers"),
        (changed("water", "multiplicity=2"), 2, "10 electrons", "multiplicity to 1"),
        (changed("water", "pbc=\"T T T\""), 2, "periodic", "remove `pbc`"),
        (WATER[..WATER.len() - 12].to_owned(), 5, "three coordinates", "complete the line"),
        (WATER.repeat(2), 6, "a second frame", "keep one frame"),
        (String::new(), 1, "empty", "number of atoms"),
    ];
    for (text, line, problem, fix) in cases {
        folder.write("water.xyz", &text);
        let message = folder.error("check --config c.toml");
        assert_error(&message, &format!("water.xyz:{line}"), problem, fix);
    }
}

#[test]
fn faults_among_several_files() {
    let folder = Folder::new();
    folder.write("o.xyz", "1\nmultiplicity=3\nO 0 0 0\n");
    folder.write("h.xyz", "1\n\nH 0 0 0\n");
    folder.write("uo.xyz", "2\n\nO 0 0 0\nU 0 0 1.8\n");
    folder.write("close.xyz", &WATER.replace("-0.763239", "0.7"));
    #[rustfmt::skip]
    let cases = [
        ("[]", "c.toml:2", "the list is empty", "a file for each"),
        ("[\n'water.xyz',\n'steam.xyz']", "c.toml:4", "cannot read steam.xyz", "relative to"),
        ("['water.xyz', 'uo.xyz']", "uo.xyz:4", "does not cover U", "another calculator"),
        ("['water.xyz', 'close.xyz']", "close.xyz:5", "atoms 5 (H) and 6 (H) overlap", "move"),
        ("['o.xyz', 'water.xyz', 'o.xyz']", "o.xyz:2", "can couple", "parallel spins give 5"),
        ("['h.xyz', 'h.xyz']", "h.xyz:2", "impossible with 1 electrons", "multiplicity to 2"),
        ("['water.xyz', 'water.xyz']\nfrozen_atoms = 'O'", "water.xyz:3", "atoms 1 (O) and 4 (O) overlap", "move"),
    ];
    for (files, place, problem, fix) in cases {
        folder.write("c.toml", &format!("[system]\ngeometry = {files}\n"));
        assert_error(&folder.error("check --config c.toml"), place, problem, fix);
    }
}

#[test]
fn a_missing_geometry_is_blamed_on_its_key() {
    let folder = Folder::new();
    folder.write("c.toml", &SYSTEM.replace("water", "steam"));
    let message = folder.error("check --config c.toml");
    assert_error(&message, "c.toml:2", "cannot read steam.xyz", "relative to");
    folder.write("c.toml", &SYSTEM.replace("geometry", "geomtry"));
    let message = folder.error("check --config c.toml");
    assert_error(&message, "c.toml:2", "unknown key", "`geometry`?");
}

#[test]
fn a_fault_in_a_flag_is_blamed_on_the_flag() {
    let folder = Folder::new();
    folder.write("c.toml", &format!("{SYSTEM}[search]\nwindow = 4\n"));
    for (flag, problem, fix) in [
        ("--set search.window=0", "out of range", "1 or more"),
        ("--set search.sede=2", "unknown key", "`seed`?"),
        ("--set serach.seed=2", "unknown table", "`search`?"),
        ("--multiplicity 2", "10 electrons", "multiplicity to 1"),
    ] {
        let message = folder.error(&format!("check --config c.toml {flag}"));
        assert_error(&message, flag, problem, fix);
    }
}

#[test]
fn eval_checks_every_frame_before_it_starts() {
    let folder = Folder::new();
    folder.write("two.xyz", &format!("{WATER}{}", WATER.replace("O ", "N ")));
    assert_error(
        &folder.error("eval two.xyz"),
        "two.xyz:7",
        "9 electrons",
        "to 2",
    );
}

#[test]
fn wrong_usage_exits_with_2() {
    let folder = Folder::new();
    for arguments in [
        "frobnicate",
        "init",
        "init --example none",
        "eval water.xyz --threads 0",
        "check --set seed",
        "kinetics net.json --temperature -5",
    ] {
        folder.run(arguments, 2);
    }
}
