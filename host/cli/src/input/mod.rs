//! Readers of what users write.

mod comment;
pub mod quantity;
mod reactants;
mod text;
pub mod xyz;

pub use reactants::{Reactants, only_frame};
pub use text::TextFile;
