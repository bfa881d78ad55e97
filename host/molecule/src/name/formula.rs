//! Molecular formulas.

use std::collections::BTreeMap;

use afirhost_sdk::elements::symbol;

use crate::periodic::{CARBON, HYDROGEN};

/// The formula with carbon first, then hydrogen, then the rest alphabetically: `C2H6`, `H9ClP3Rh`.
/// Hydrogen leads even where there is no carbon, as in `HCl`.
pub fn hill_formula(numbers: &[u8]) -> String {
    let mut counts = BTreeMap::new();
    for &number in numbers {
        *counts
            .entry((number != CARBON, number != HYDROGEN, symbol(number)))
            .or_insert(0) += 1;
    }
    counts
        .into_iter()
        .map(|((_, _, symbol), count)| counted(symbol, count))
        .collect()
}

/// A symbol with its count: nothing, `H`, `H2` and so on.
pub(super) fn counted(symbol: &str, count: usize) -> String {
    match count {
        0 => String::new(),
        1 => symbol.to_owned(),
        _ => format!("{symbol}{count}"),
    }
}
