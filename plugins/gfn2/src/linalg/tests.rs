use std::cell::Cell;

use afirhost_sdk::{Potential, Precision, Request};
use pulp::Arch;

use super::*;
use crate::{Gfn2, Settings};

thread_local! {
    /// Overrides the choice of instruction set.
    pub static FORCED: Cell<Option<Arch>> = const { Cell::new(None) };
}

#[test]
fn exp_matches_the_standard_library() {
    for step in -1000..1000 {
        let x = 0.1999 * f64::from(step);
        let found = dispatch!(|simd| Wide::splat(simd, x).exp().largest());
        assert!((found / x.exp() - 1.0).abs() < 1e-12, "{x}");
    }
}

#[test]
fn narrower_instruction_sets_give_the_same_results() {
    let atomic_numbers = [46, 17, 15, 6, 6, 7, 8, 1, 1, 1, 1];
    let positions: Vec<f64> = (0..11_u8)
        .flat_map(|atom| [atom % 2, atom / 2 % 2, atom / 4].map(f64::from))
        .enumerate()
        .map(|(index, node)| 3.2 * node + 0.3 * (index as f64).sin())
        .collect();
    let request = Request {
        atomic_numbers: &atomic_numbers,
        positions: &positions,
        charge: 1,
        multiplicity: 1,
        precision: Precision::Normal,
    };
    let evaluate = |arch| {
        FORCED.set(arch);
        Gfn2::new(Settings::default()).evaluate(&request).unwrap()
    };
    let best = evaluate(None);
    let narrower = [
        Some(Arch::Scalar),
        #[cfg(target_arch = "x86_64")]
        pulp::x86::V3::try_new().map(Arch::V3),
    ];
    for found in narrower.map(evaluate) {
        assert!((found.energy - best.energy).abs() < 1e-6);
        assert!(
            found
                .gradient
                .iter()
                .zip(&best.gradient)
                .all(|(a, b)| (a - b).abs() < 5e-5)
        );
    }
}
