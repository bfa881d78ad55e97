//! The published parameters of GFN2-xTB and D4, read from `data/parameters.json`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

/// GFN2-xTB was fitted with this older conversion factor.
pub const EV_PER_HARTREE: f64 = 27.211_385_05;
/// Boltzmann's constant as GFN2-xTB programs have it, in hartree/K.
pub const BOLTZMANN: f64 = 3.166_808_578_545_117e-6;

pub static PARAMETERS: LazyLock<Parameters> = LazyLock::new(|| {
    serde_json::from_str(include_str!("../data/parameters.json"))
        .expect("the bundled parameters are valid")
});

#[derive(Deserialize)]
pub struct Parameters {
    /// The imaginary frequencies at which polarizabilities are given, in hartree.
    pub frequencies: Vec<f64>,
    /// Gaussian expansions of Slater functions with exponent one, by name.
    pub sto: BTreeMap<String, Expansion>,
    elements: BTreeMap<String, Element>,
}

impl Parameters {
    pub fn element(&self, atomic_number: u8) -> Option<&Element> {
        self.elements
            .values()
            .find(|element| element.z == atomic_number)
    }
}

#[derive(Deserialize)]
pub struct Expansion {
    pub exponents: Vec<f64>,
    /// For normalised primitives.
    pub coefficients: Vec<f64>,
}

/// In atomic units unless a name says otherwise.
#[derive(Deserialize)]
pub struct Element {
    pub z: u8,
    pub shells: Vec<ShellParameters>,
    /// Pauling electronegativity.
    pub en: f64,
    pub third_order: f64,
    pub rep_z: f64,
    pub rep_alpha: f64,
    pub dipole_kernel: f64,
    pub quadrupole_kernel: f64,
    pub multipole_radius: f64,
    pub valence_cn: f64,
    pub poly_radius_angstrom: f64,
    pub cn_radius_angstrom: f64,
    pub d4: DispersionParameters,
}

#[derive(Deserialize)]
pub struct ShellParameters {
    pub sto: String,
    pub l: usize,
    pub zeta: f64,
    pub level_ev: f64,
    pub kcn_ev: f64,
    pub poly: f64,
    pub occupation: f64,
    pub hardness: f64,
}

#[derive(Deserialize)]
pub struct DispersionParameters {
    pub en: f64,
    /// Effective nuclear charge.
    pub z: f64,
    pub hardness: f64,
    pub r4r2: f64,
    pub references: Vec<Reference>,
}

/// The atom in one of the molecules for which D4 knows its polarizability.
#[derive(Deserialize)]
pub struct Reference {
    pub cn: f64,
    pub charge: f64,
    pub gaussians: i32,
    pub polarizability: Vec<f64>,
}
