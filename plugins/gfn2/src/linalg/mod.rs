//! Dense matrices and the SIMD vectors that run along their rows.

mod matrix;
mod simd;

pub use matrix::{Matrix, multiply, padded};
pub(crate) use simd::dispatch;
pub use simd::{Lanes, Real, Wide, add_scaled, dot};
