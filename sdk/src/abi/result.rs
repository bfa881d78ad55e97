//! Results as they cross the boundary.

use abi_stable::StableAbi;
use abi_stable::std_types::{RResult, RString};

use crate::{Error, ErrorKind, Result};

const DROP_PATH: u32 = 1;
const REFUSE_SYSTEM: u32 = 2;
const STOP_RUN: u32 = 3;

#[repr(C)]
#[derive(StableAbi)]
pub struct RawError {
    /// An integer, so that a kind unknown to the reader is harmless: it stops the run.
    kind: u32,
    message: RString,
}

pub type RawResult<T> = RResult<T, RawError>;

pub fn to_raw<T>(result: Result<T>) -> RawResult<T> {
    let to_raw_error = |error: Error| RawError {
        kind: match error.kind {
            ErrorKind::DropPath => DROP_PATH,
            ErrorKind::RefuseSystem => REFUSE_SYSTEM,
            ErrorKind::StopRun => STOP_RUN,
        },
        message: error.message.into(),
    };
    result.map_err(to_raw_error).into()
}

pub fn from_raw<T>(result: RawResult<T>) -> Result<T> {
    result.into_result().map_err(|error| match error.kind {
        DROP_PATH => Error::drop_path(error.message),
        REFUSE_SYSTEM => Error::refuse_system(error.message),
        _ => Error::stop_run(error.message),
    })
}
