//! Readers of what users write.

mod comment;
pub mod quantity;
mod text;
pub mod xyz;

pub use text::TextFile;
