use std::time::Duration;

use afirhost::args::Common;
use afirhost::config::{Config, Settings};
use afirhost_kinetics::Method;
use afirhost_search::{Navigation, Sign};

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
fn files_are_numbered_in_order_and_their_charges_add() {
    let folder = Folder::new();
    folder.write("f.xyz", "1\ncharge=-1\nF 0 0 0\n");
    folder.write("o.xyz", "1\nmultiplicity=3\nO 0 0 0\n");
    folder.write(
        "c.toml",
        "system.geometry = ['f.xyz', 'water.xyz', 'o.xyz', 'f.xyz']",
    );
    let config = Config::load(&flags(&folder, "c.toml")).unwrap();
    assert_eq!(config.system.atomic_numbers, [9, 8, 1, 1, 8, 9]);
    assert_eq!((config.system.charge, config.system.multiplicity), (-2, 3));
}

#[test]
fn a_term_takes_the_nearest_gamma_and_a_name_wins_over_an_element() {
    let folder = Folder::new();
    folder.write(
        "c.toml",
        "system.geometry = 'water.xyz'
         [search]
         gamma = 10
         fragments = { B = [3, 2] }
         [[search.forces]]
         pull = ['O', 'B']
         [[search.forces]]
         gamma = 20
         terms = [{ push = [2, 3] }, { pull = [1, [2]], gamma = 30 }]",
    );
    let forces = Config::load(&flags(&folder, "c.toml")).unwrap().forces;
    let terms = forces.iter().enumerate().flat_map(|(force, terms)| {
        terms.iter().map(move |it| {
            (
                force,
                it.fragments.clone(),
                it.sign,
                (it.gamma * KJ_MOL_PER_HARTREE).round(),
            )
        })
    });
    let expected = [
        (0, [vec![0], vec![1, 2]], Sign::Pull, 10.0),
        (1, [vec![1], vec![2]], Sign::Push, 20.0),
        (1, [vec![0], vec![1]], Sign::Pull, 30.0),
    ];
    assert_eq!(terms.collect::<Vec<_>>(), expected);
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
