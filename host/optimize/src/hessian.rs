//! Hessians from gradients.

use afirhost_sdk::{Precision, Result};

use crate::surface::Surface;

/// Displacement in bohr: small against anharmonicity, large against the gradient's noise.
const DISPLACEMENT: f64 = 0.005;

/// The symmetric 3N × 3N Hessian in hartree/bohr², by central differences, for 6N + 1 gradients.
pub fn hessian(surface: &mut dyn Surface, positions: &[f64]) -> Result<Vec<f64>> {
    let size = positions.len();
    // The centre gives an iterative calculator its starting point.
    surface.evaluate(positions.to_vec(), Precision::FiniteDifference)?;
    let mut hessian = vec![0.0; size * size];
    for moved in 0..size {
        for shift in [DISPLACEMENT, -DISPLACEMENT] {
            let mut displaced = positions.to_vec();
            displaced[moved] += shift;
            let point = surface.evaluate(displaced, Precision::FiniteDifference)?;
            for (other, slope) in point.gradient.iter().enumerate() {
                hessian[moved * size + other] += slope / (4.0 * shift);
                hessian[other * size + moved] += slope / (4.0 * shift);
            }
        }
    }
    Ok(hessian)
}
