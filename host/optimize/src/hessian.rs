//! Hessians from gradients.

use afirhost_sdk::{Precision, Result};

use crate::surface::Surface;

/// Displacement in bohr: small against anharmonicity, large against the gradient's noise.
const DISPLACEMENT: f64 = 0.005;

/// The symmetric 3N × 3N Hessian in hartree/bohr², by central differences, for 6N + 1 gradients.
/// Frozen atoms cost nothing, and their rows and columns are zero.
pub fn hessian(surface: &mut dyn Surface, positions: &[f64]) -> Result<Vec<f64>> {
    let size = positions.len();
    // The centre gives an iterative calculator its starting point.
    surface.evaluate(positions.to_vec(), Precision::FiniteDifference)?;
    let mut hessian = vec![0.0; size * size];
    let is_free = |index: &usize| !surface.frozen().contains(&(index / 3));
    let free: Vec<usize> = (0..size).filter(is_free).collect();
    for &moved in &free {
        for shift in [DISPLACEMENT, -DISPLACEMENT] {
            let mut displaced = positions.to_vec();
            displaced[moved] += shift;
            let point = surface.evaluate(displaced, Precision::FiniteDifference)?;
            for &other in &free {
                let slope = point.gradient[other];
                hessian[moved * size + other] += slope / (4.0 * shift);
                hessian[other * size + moved] += slope / (4.0 * shift);
            }
        }
    }
    Ok(hessian)
}
