//! Dense matrices and the SIMD vectors that run along their rows.

mod cholesky;
mod matrix;
mod simd;
#[cfg(test)]
mod tests;

pub use cholesky::GrowingCholesky;
pub use matrix::{Matrix, multiply, padded};
pub(crate) use simd::dispatch;
pub use simd::{
    Lanes, Real, Wide, add_scaled, dot, instruction_set, largest_difference, vectorize,
};
