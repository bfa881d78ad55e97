//! The one symbol that a plugin exports, and the table of functions behind it.

use std::sync::Arc;

use abi_stable::StableAbi;
use abi_stable::library::{
    __call_root_module_loader, CheckTypeLayout, LibHeader, RootModule, RootModuleResult,
};
use abi_stable::prefix_type::PrefixTypeTrait;
use abi_stable::sabi_types::VersionStrings;
use abi_stable::std_types::RString;

use super::guard::guard;
use super::host::{Host, RawHostBox, export_host};
use super::potential::{RawPotentialBox, export_potential, import_potential};
use super::result::{RawResult, from_raw, to_raw};
use crate::{Context, Description, Error, ErrorKind, Plugin, Potential, Result};

/// How the name of every exported [`Entry`] starts.
pub const SYMBOL_PREFIX: &str = "afir_plugin_";

/// A plugin's entry point, as [`export_plugin!`](crate::export_plugin) defines it.
#[repr(transparent)]
pub struct Entry(LibHeader);

impl Entry {
    /// The entry point of `P`.
    pub const fn of<P: Plugin>() -> Self {
        // SAFETY: `load` returns a `RootRef`, the module type that the header declares.
        Self(unsafe { LibHeader::from_constructor::<RootRef>(load::<P>, CheckTypeLayout::Yes) })
    }
}

/// Each function may be called from any thread, and from several at once.
#[repr(C)]
#[derive(StableAbi)]
#[sabi(kind(Prefix(prefix_ref = RootRef)), missing_field(option))]
pub struct Root {
    describe: extern "C" fn() -> RawResult<RString>,
    #[sabi(last_prefix_field)]
    create_potential: extern "C" fn(RawHostBox) -> RawResult<RawPotentialBox>,
}

impl RootModule for RootRef {
    abi_stable::declare_root_module_statics! {RootRef}
    const BASE_NAME: &'static str = "afirhost_plugin";
    const NAME: &'static str = "afirhost plugin";
    const VERSION_STRINGS: VersionStrings = abi_stable::package_version_strings!();
}

impl RootRef {
    pub fn description(self) -> Result<Description> {
        toml::from_str(&from_raw(self.describe()())?).map_err(|error| {
            let cause = error.message();
            Error::stop_run(format!("its description cannot be read: {cause}"))
        })
    }

    pub fn potential(self, host: Arc<dyn Host>) -> Result<Box<dyn Potential>> {
        import_potential(self.create_potential()(export_host(host)))
    }
}

extern "C" fn load<P: Plugin>() -> RootModuleResult {
    __call_root_module_loader(|| {
        let root = Root {
            describe: describe::<P>,
            create_potential: create_potential::<P>,
        };
        root.leak_into_prefix()
    })
}

extern "C" fn describe<P: Plugin>() -> RawResult<RString> {
    let text = guard(ErrorKind::StopRun, || {
        toml::to_string(&P::describe()).map_err(|error| Error::stop_run(error.to_string()))
    });
    to_raw(text.flatten().map(RString::from))
}

extern "C" fn create_potential<P: Plugin>(host: RawHostBox) -> RawResult<RawPotentialBox> {
    let context = Context::new(host);
    to_raw(context.and_then(|context| export_potential(move || P::potential(&context))))
}
