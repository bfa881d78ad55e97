//! The binary interface between host and plugin. Plugin authors never need it.
//!
//! What is released is only ever appended to: a role is a new last field of [`Root`], and a method
//! is a new last method of its `sabi_trait`, with a default body. Plain structs never change.
//! Descriptions and settings cross as TOML text, so that they can gain keys.

// The code that abi_stable generates needs all three.
#![allow(unsafe_code, non_local_definitions, missing_docs)]

mod guard;
mod host;
mod potential;
mod result;
mod root;

pub use host::Host;
pub(crate) use host::RawHostBox;
pub(crate) use potential::import_potential;
pub(crate) use result::from_raw;
pub use root::{Entry, Root, RootRef, SYMBOL_PREFIX};
