//! Conversion factors and physical constants (CODATA 2018).

/// Ångström in one bohr.
pub const ANGSTROM_PER_BOHR: f64 = 0.529_177_210_903;
/// kJ/mol in one hartree.
pub const KJ_MOL_PER_HARTREE: f64 = 2_625.499_639_479_9;
/// Electronvolts in one hartree.
pub const EV_PER_HARTREE: f64 = 27.211_386_245_988;
/// Wavenumbers (cm⁻¹) in one hartree.
pub const WAVENUMBERS_PER_HARTREE: f64 = 219_474.631_363_2;
/// Electron masses in one dalton.
pub const ELECTRON_MASSES_PER_DALTON: f64 = 1_822.888_486_209;
/// Boltzmann's constant in hartree/K.
pub const BOLTZMANN: f64 = 3.166_811_563_455_6e-6;

/// A length in Å, as bohr.
pub const fn angstrom(length: f64) -> f64 {
    length / ANGSTROM_PER_BOHR
}

/// An energy in kJ/mol, as hartree.
pub const fn kj_mol(energy: f64) -> f64 {
    energy / KJ_MOL_PER_HARTREE
}
