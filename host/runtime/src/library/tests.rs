//! Loads root modules that stand for earlier, later and altered releases of one interface.

use abi_stable::library::LibHeader;

use super::*;

macro_rules! release {
    ($module:ident { $first:ident: $type:ty = $value:expr $(, $later:ident)* }) => {
        mod $module {
            use abi_stable::prefix_type::PrefixTypeTrait;
            use abi_stable::sabi_types::VersionStrings;

            use super::*;

            #[repr(C)]
            #[derive(StableAbi)]
            #[sabi(kind(Prefix(prefix_ref = ModuleRef)), missing_field(option))]
            pub struct Module {
                #[sabi(last_prefix_field)]
                pub $first: $type,
                $(pub $later: u32,)*
            }

            impl RootModule for ModuleRef {
                abi_stable::declare_root_module_statics! {ModuleRef}
                const BASE_NAME: &'static str = "module";
                const NAME: &'static str = "module";
                const VERSION_STRINGS: VersionStrings = abi_stable::package_version_strings!();
            }

            pub fn header() -> AbiHeaderRef {
                let module = Module { $first: $value, $($later: 2,)* }.leak_into_prefix();
                let header: &'static LibHeader = Box::leak(Box::new(LibHeader::from_module(module)));
                // SAFETY: as in `LoadedPlugin::bundled`.
                unsafe { std::mem::transmute(header) }
            }
        }
    };
}

release!(earlier { first: u32 = 1 });
release!(later {
    first: u32 = 1,
    appended
});
release!(altered { first: f64 = 1.0 });

#[test]
fn a_plugin_that_lacks_an_appended_field_loads() {
    let module: later::ModuleRef = root_module(earlier::header()).unwrap();
    assert_eq!((module.first(), module.appended()), (1, None));
}

#[test]
fn a_plugin_with_an_appended_field_loads() {
    let module: earlier::ModuleRef = root_module(later::header()).unwrap();
    assert_eq!(module.first(), 1);
}

#[test]
fn a_changed_field_is_refused() {
    assert!(root_module::<earlier::ModuleRef>(altered::header()).is_err());
    let module: altered::ModuleRef = root_module(altered::header()).unwrap();
    assert_eq!(module.first(), 1.0);
}

#[test]
fn another_layout_is_explained_in_one_line() {
    let result = LoadedPlugin::from_header(altered::header(), Some("old.so".into()));
    let error = result.err().unwrap();
    assert_eq!(
        error.problem,
        "the plugin old.so is incompatible with this afirhost: its interface has another layout"
    );
    assert!(error.fix.starts_with("rebuild it against afirhost-sdk"));
}
