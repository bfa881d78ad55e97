//! The host's services as they cross the boundary.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use abi_stable::sabi_trait;
use abi_stable::sabi_trait::TD_Opaque;
use abi_stable::std_types::{RBox, RStr, RString};

use super::guard::guard;
use super::potential::{RawPotentialBox, export_potential};
use super::result::{RawResult, to_raw};
use crate::{ErrorKind, Potential, Result};

/// The host's end of a [`Context`](crate::Context), which documents each method.
pub trait Host: Send + Sync {
    fn settings(&self) -> &toml::Table;
    fn config_folder(&self) -> &Path;
    fn scratch_folder(&self) -> Result<PathBuf>;
    fn cores(&self) -> usize;
    fn log(&self, message: &str);
    fn potential(&self, name: &str) -> Result<Box<dyn Potential>>;
}

/// Called from any thread, for as long as the plugin keeps it. Paths are UTF-8.
#[sabi_trait]
pub trait RawHost: Send + Sync {
    fn settings(&self) -> RString;
    fn config_folder(&self) -> RString;
    fn scratch_folder(&self) -> RawResult<RString>;
    fn cores(&self) -> usize;
    fn log(&self, message: RStr<'_>);

    #[sabi(last_prefix_field)]
    fn potential(&self, name: RStr<'_>) -> RawResult<RawPotentialBox>;
}

pub type RawHostBox = RawHost_TO<'static, RBox<()>>;

pub fn export_host(host: Arc<dyn Host>) -> RawHostBox {
    RawHostBox::from_value(Exported(host), TD_Opaque)
}

struct Exported(Arc<dyn Host>);

impl RawHost for Exported {
    fn settings(&self) -> RString {
        self.0.settings().to_string().into()
    }

    fn config_folder(&self) -> RString {
        self.0.config_folder().to_string_lossy().into()
    }

    fn scratch_folder(&self) -> RawResult<RString> {
        let folder = guard(ErrorKind::StopRun, || self.0.scratch_folder()).flatten();
        to_raw(folder.map(|folder| folder.to_string_lossy().into()))
    }

    fn cores(&self) -> usize {
        self.0.cores()
    }

    fn log(&self, message: RStr<'_>) {
        // A lost line of the log must not end the work.
        let _ = guard(ErrorKind::DropPath, || self.0.log(message.as_str()));
    }

    fn potential(&self, name: RStr<'_>) -> RawResult<RawPotentialBox> {
        let (host, name) = (Arc::clone(&self.0), name.to_string());
        to_raw(export_potential(move || host.potential(&name)))
    }
}
