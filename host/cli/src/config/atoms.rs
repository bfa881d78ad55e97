//! Turns a list such as `target_atoms` into atom indices.

use std::collections::BTreeSet;

use afirhost_sdk::elements;
use toml::Value;

use super::value::{items, text};
use crate::failure::{Failure, Result};

/// The atoms, counted from 0, that a list of numbers, ranges and element symbols selects.
pub fn select(list: &Value, atomic_numbers: &[u8]) -> Result<Vec<usize>> {
    let mut selected = BTreeSet::new();
    for item in items(list) {
        selected.extend(atoms_of(text(item).trim(), atomic_numbers)?);
    }
    Ok(selected.into_iter().collect())
}

fn atoms_of(item: &str, atomic_numbers: &[u8]) -> Result<Vec<usize>> {
    let count = atomic_numbers.len();
    if let Some(element) = elements::atomic_number(item) {
        if !atomic_numbers.contains(&element) {
            return Err(Failure::new(format!("the geometry has no {item}"))
                .fix(format!("remove \"{item}\" from the list")));
        }
        return Ok((0..count)
            .filter(|&it| atomic_numbers[it] == element)
            .collect());
    }
    let (first, last) = item.split_once(['-', '–']).unwrap_or((item, item));
    match (first.trim().parse::<usize>(), last.trim().parse::<usize>()) {
        (Ok(first), Ok(last)) if first > last => {
            Err(Failure::new(format!("the range {item} runs backwards"))
                .fix(format!("write \"{last}-{first}\"")))
        }
        (Ok(first), Ok(last)) if first == 0 || last > count => Err(Failure::new(format!(
            "atom {} is out of range: the geometry has {count} atoms",
            if first == 0 { first } else { last }
        ))
        .fix(format!("number the atoms from 1 to {count}"))),
        (Ok(first), Ok(last)) => Ok((first - 1..last).collect()),
        _ => Err(Failure::new(format!(
            "`{item}` is not an atom's number, a range or an element"
        ))
        .fix("write the list like [1, \"4-6\", \"Rh\"]")),
    }
}
