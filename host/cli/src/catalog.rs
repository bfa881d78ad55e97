//! The plugins that this program can name.

use afirhost_runtime::Catalog;

/// The calculator when neither the config nor a flag names one.
pub const DEFAULT_CALCULATOR: &str = "gfn2";

/// The bundled plugins and the plugin path.
pub fn catalog() -> Catalog {
    Catalog::from_environment(vec![&afirhost_gfn2::PLUGIN])
}
