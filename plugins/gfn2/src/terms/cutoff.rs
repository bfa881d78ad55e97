//! The smooth end of the dispersion terms, which keeps the energy continuous.

use pulp::Simd;

use crate::linalg::Wide;

/// In bohr. This width reproduces tblite 0.8.
const WIDTH: f64 = 0.05;

/// A factor that falls from 1 to 0 just inside `cutoff`, as x³ (10 − 15 x + 6 x²) with
/// x = (cutoff − r)/width, and its derivative by r.
#[inline(always)]
pub fn fade<S: Simd>(simd: S, r: Wide<S>, cutoff: f64) -> [Wide<S>; 2] {
    let x = ((cutoff - r) * (1.0 / WIDTH))
        .max(Wide::zero(simd))
        .min(Wide::splat(simd, 1.0));
    let bump = x * (1.0 - x);
    [
        x * x * x * (10.0 + x * (6.0 * x - 15.0)),
        bump * bump * (-30.0 / WIDTH),
    ]
}
