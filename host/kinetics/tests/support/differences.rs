//! Degrees of rate control by finite differences, one edge at a time.

use afirhost_kinetics::{Conditions, Landscape};

use super::GAS_CONSTANT;

/// In units of RT.
const STEP: f64 = 0.02;

/// The same network with every top so far above its ends that it can move both ways.
pub fn with_free_tops(mut landscape: Landscape, conditions: Conditions) -> Landscape {
    let margin = 2.0 * STEP * GAS_CONSTANT * conditions.temperature_k;
    let energies = &landscape.free_energies_kj_mol;
    for (i, j, top) in &mut landscape.edges {
        *top = top.max(energies[*i].max(energies[*j]) + margin);
    }
    landscape
}

/// d ln Y / d(−G_top/RT) by the central difference of fourth order.
pub fn degree(
    landscape: &Landscape,
    edge: usize,
    conditions: Conditions,
    yield_of: impl Fn(&Landscape) -> f64,
) -> f64 {
    let at = |steps: f64| {
        let mut moved = landscape.clone();
        moved.edges[edge].2 -= steps * STEP * GAS_CONSTANT * conditions.temperature_k;
        yield_of(&moved).ln()
    };
    (8.0 * (at(1.0) - at(-1.0)) - (at(2.0) - at(-2.0))) / (12.0 * STEP)
}
