use std::time::Duration;

use afirhost::args::Common;
use afirhost::config::{Config, Settings};
use afirhost_kinetics::Method;
use afirhost_search::Navigation;

use crate::{Folder, WATER};

/// CODATA 2018.
const KJ_MOL_PER_HARTREE: f64 = 2625.49964;

fn flags(folder: &Folder, config: &str) -> Common {
    Common {
        config: Some(folder.path(config)),
        ..Common::default()
    }
}

#[test]
fn values_arrive_in_atomic_units_with_atoms_counted_from_0() {
    let folder = Folder::new();
    folder.write(
        "water.xyz",
        &WATER.replace("water", "charge=1 multiplicity=4"),
    );
    folder.write(
        "c.toml",
        "\u{feff}[system]\r\ngeometry = 'water.xyz'\r\nmultiplicity = 2\r\n
         [search]
         gamma = '100 kcal/mol'
         confinement = 0
         max_time = '2 min'
         target_atoms = [3, 'o', '1-1']
         seed = 5
         [kinetics]
         temperatures = ['25 °C', 350]
         method = 'rcmc'",
    );
    let mut common = flags(&folder, "c.toml");
    let set = [("search.seed", "7"), ("search.navigation", "thermal")];
    common.set = set.map(|(key, value)| (key.into(), value.into())).into();
    let config = Config::load(&common).unwrap();

    assert_eq!((config.system.charge, config.system.multiplicity), (1, 2));
    assert_eq!(config.target_atoms, [0, 2]);
    assert!((config.search.gamma * KJ_MOL_PER_HARTREE - 418.4).abs() < 1e-6);
    assert_eq!(config.search.confinement, 0.0);
    assert_eq!(config.search.max_time, Some(Duration::from_secs(120)));
    assert_eq!(config.search.seed, 7);
    assert_eq!(config.search.navigation, Navigation::Thermal);
    assert_eq!(config.kinetics.temperatures, [298.15, 350.0]);
    assert_eq!(config.kinetics.method, Method::Rcmc);
}

#[test]
fn the_config_that_init_writes_shows_the_defaults() {
    let folder = Folder::new();
    folder.run("init water.xyz", 0);
    let written = Config::load(&flags(&folder, "water.toml")).unwrap();
    let defaults = Settings::read(&Common::default()).unwrap();
    assert_eq!(written.search, defaults.search);
    assert_eq!(written.kinetics, defaults.kinetics);
    assert_eq!(written.target_atoms, [0, 1, 2]);
}

#[test]
fn the_wilkinson_example_leaves_out_only_the_phosphine_hydrogens() {
    let folder = Folder::new();
    folder.run("init --example wilkinson", 0);
    let config = Config::load(&flags(&folder, "wilkinson.toml")).unwrap();
    let left_out = (1..=22).filter(|atom| !config.target_atoms.contains(&(atom - 1)));
    assert!(left_out.eq([4, 5, 6, 8, 9, 10, 12, 13, 14]));
}
