//! Opens a plugin and checks its binary interface.

#![allow(unsafe_code)]

use std::fs::File;
use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};

use abi_stable::StableAbi;
use abi_stable::abi_stability::abi_checking::check_layout_compatibility;
use abi_stable::library::{AbiHeaderRef, LibraryError, RootModule};
use afirhost_sdk::abi::{RootRef, SYMBOL_PREFIX};
use afirhost_sdk::{Description, Entry};
use object::{Object, ReadCache};

use crate::SetupError;

/// A plugin whose interface matches this program's.
#[derive(Clone)]
pub struct LoadedPlugin {
    pub description: Description,
    /// `None` for a bundled plugin.
    pub library: Option<PathBuf>,
    pub(crate) root: RootRef,
}

impl LoadedPlugin {
    pub(crate) fn bundled(entry: &'static Entry) -> Result<Self, SetupError> {
        // SAFETY: an `Entry` is a `LibHeader`, which starts with the `AbiHeader` that an
        // `AbiHeaderRef` transparently refers to.
        let header = unsafe { std::mem::transmute::<&'static Entry, AbiHeaderRef>(entry) };
        Self::from_header(header, None)
    }

    pub(crate) fn open(path: &Path) -> Result<Self, SetupError> {
        let symbol = entry_symbol(path)?;
        let unloadable = |error: libloading::Error| {
            let cause = std::error::Error::source(&error).unwrap_or(&error);
            SetupError::new(
                format!("cannot load {}: {cause}", path.display()),
                "build the plugin for this machine, and install the libraries that it needs",
            )
        };
        // The system's loader would look for a bare file name in its own folders.
        let explicit_path = Path::new(".").join(path);
        // SAFETY: loading runs the library's code, which the user asked for by naming it. It is
        // never unloaded, since plugins hand out `'static` references.
        let library = unsafe { libloading::Library::new(explicit_path.as_os_str()) };
        let library = ManuallyDrop::new(library.map_err(unloadable)?);
        // SAFETY: the prefix is reserved for entries, and `upgrade` checks the header's magic bytes
        // before it reads further.
        let header =
            *unsafe { library.get::<AbiHeaderRef>(symbol.as_str()) }.map_err(unloadable)?;
        Self::from_header(header, Some(path.to_owned()))
    }

    /// "bundled", or the library's path.
    pub fn origin(&self) -> String {
        origin(self.library.as_deref())
    }

    fn from_header(header: AbiHeaderRef, library: Option<PathBuf>) -> Result<Self, SetupError> {
        let origin = origin(library.as_deref());
        let root: RootRef = root_module(header).map_err(|error| incompatible(&origin, &error))?;
        let description = root.description().map_err(|error| {
            let problem = format!("the plugin {origin} cannot describe itself: {error}");
            SetupError::new(problem, "report this to the plugin's author")
        })?;
        Ok(Self {
            description,
            library,
            root,
        })
    }
}

fn origin(library: Option<&Path>) -> String {
    library.map_or("bundled".to_owned(), |path| path.display().to_string())
}

/// Finds the entry's name in the export table, so that the file may have any name and no code
/// runs from a library that is not a plugin.
fn entry_symbol(path: &Path) -> Result<String, SetupError> {
    let shown = path.display();
    let file = File::open(path).map_err(|error| {
        SetupError::new(
            format!("cannot open the plugin library {shown}: {error}"),
            "build the plugin, or correct the path (in a config it is relative to that file)",
        )
    })?;
    let file = ReadCache::new(file);
    let not_a_library = |_| {
        let extension = std::env::consts::DLL_EXTENSION;
        SetupError::new(
            format!("{shown} is not a shared library"),
            format!("name the .{extension} file that building the plugin gives"),
        )
    };
    let library = object::File::parse(&file).map_err(not_a_library)?;
    let exports = library.exports().and_then(Iterator::collect);
    let exports: Vec<object::Export<'_>> = exports.map_err(not_a_library)?;
    let entries: Vec<String> = exports
        .iter()
        .filter_map(|export| export.name().into_name())
        .map(String::from_utf8_lossy)
        // Mach-O puts an underscore before every name.
        .map(|name| name.trim_start_matches('_').to_owned())
        .filter(|name| name.starts_with(SYMBOL_PREFIX))
        .collect();
    match entries.as_slice() {
        [entry] => Ok(entry.clone()),
        [] => Err(SetupError::new(
            format!("{shown} is not an afirhost plugin"),
            "name a library whose crate calls `afirhost_sdk::export_plugin!`",
        )),
        _ => Err(SetupError::new(
            format!("{shown} holds several plugins: {}", entries.join(", ")),
            "build each as a library of its own, without depending on another plugin's crate",
        )),
    }
}

/// Accepts a plugin whose interface is the host's, or the host's with more or fewer appended fields.
fn root_module<M: RootModule + StableAbi>(header: AbiHeaderRef) -> Result<M, LibraryError> {
    let header = header.upgrade()?;
    let host_extends_plugin = header
        .layout()
        .is_some_and(|plugin| check_layout_compatibility(plugin, M::LAYOUT).is_ok());
    if host_extends_plugin {
        // SAFETY: the layouts were just compared. abi_stable's own check runs only the other way
        // round, and refuses a plugin that lacks appended fields although their accessors cope.
        unsafe { header.init_root_module_with_unchecked_layout() }
    } else {
        header.init_root_module()
    }
}

/// abi_stable's own account of a mismatch runs to hundreds of lines.
fn incompatible(origin: &str, error: &LibraryError) -> SetupError {
    let cause = match error {
        LibraryError::IncompatibleVersionNumber { actual_version, .. } => {
            format!("it was built with afirhost-sdk {actual_version}")
        }
        LibraryError::AbiInstability(_) => "its interface has another layout".to_owned(),
        _ => "it has an unknown binary interface".to_owned(),
    };
    let version = RootRef::VERSION_STRINGS;
    SetupError::new(
        format!("the plugin {origin} is incompatible with this afirhost: {cause}"),
        format!("rebuild it against afirhost-sdk {version}"),
    )
}

#[cfg(test)]
mod tests;
