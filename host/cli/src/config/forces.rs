//! `[search.fragments]` and `[[search.forces]]`: the forces that a user names.

use std::collections::{BTreeMap, BTreeSet};

use afirhost_runtime::suggest;
use afirhost_sdk::elements;
use afirhost_search::{Sign, Term};
use toml::{Table, Value};

use super::document::Document;
use super::value::{items, table, text};
use super::{atoms, search};
use crate::failure::{Failure, Result};

const TERM_KEYS: [&str; 3] = ["push", "pull", "gamma"];
const FORCE_KEYS: [&str; 4] = ["push", "pull", "gamma", "terms"];
const TERM_FORM: &str = "write it like push = [1, 7] or pull = [\"1-3\", [7, 9]]";

/// The terms of each force. `gamma` serves those that state none.
pub fn read(
    document: &Document,
    atomic_numbers: &[u8],
    frozen: &[usize],
    gamma: f64,
) -> Result<Vec<Vec<Term>>> {
    let stated = |key: &str| document.table.get("search")?.get(key);
    let mut reader = Reader {
        document,
        atomic_numbers,
        frozen,
        fragments: BTreeMap::new(),
    };
    if let Some(fragments) = stated("fragments") {
        for (name, list) in table(fragments).map_err(reader.blame(&["fragments"], &[]))? {
            let atoms = fragment(name, list, atomic_numbers);
            let atoms = atoms.map_err(reader.blame(&["fragments"], &[name]))?;
            reader.fragments.insert(name, atoms);
        }
    }
    let entries = stated("forces").map_or(&[][..], items).iter().enumerate();
    entries
        .map(|(index, entry)| reader.force(entry, &["forces", &index.to_string()], gamma))
        .collect()
}

fn fragment(name: &str, list: &Value, atomic_numbers: &[u8]) -> Result<Vec<usize>> {
    if !name.starts_with(char::is_alphabetic) {
        return Err(Failure::new(format!("`{name}` cannot name a fragment"))
            .fix("start the name with a letter"));
    }
    atoms::select(list, atomic_numbers)
}

struct Reader<'a> {
    document: &'a Document,
    atomic_numbers: &'a [u8],
    frozen: &'a [usize],
    fragments: BTreeMap<&'a str, Vec<usize>>,
}

impl Reader<'_> {
    /// Puts a failure at the keys `inner` of the table at `keys` under `[search]`.
    fn blame(&self, keys: &[&str], inner: &[&str]) -> impl FnOnce(Failure) -> Failure + use<> {
        let place = self.document.place(&[&["search"], keys, inner].concat());
        |failure| failure.at(place)
    }

    /// The table of a force or a term, and its collision energy.
    fn entry<'v>(
        &self,
        value: &'v Value,
        keys: &[&str],
        known: &[&str],
        gamma: f64,
    ) -> Result<(&'v Table, f64)> {
        let entry = table(value)
            .map_err(|failure| failure.fix("write each force under its own [[search.forces]], and a term like { push = [1, 7] }"))
            .map_err(self.blame(keys, &[]))?;
        if let Some(key) = entry.keys().find(|key| !known.contains(&key.as_str())) {
            let failure = Failure::new(format!("unknown key `{key}` in [[search.forces]]"));
            return Err(self.blame(keys, &[key])(failure.fix(suggest(key, known))));
        }
        let stated = entry.get("gamma").map_or(Ok(gamma), search::gamma);
        Ok((entry, stated.map_err(self.blame(keys, &["gamma"]))?))
    }

    fn force(&self, value: &Value, keys: &[&str], gamma: f64) -> Result<Vec<Term>> {
        let (entry, gamma) = self.entry(value, keys, &FORCE_KEYS, gamma)?;
        let mut terms = self.terms(entry, keys, gamma)?;
        for (index, value) in entry.get("terms").map_or(&[][..], items).iter().enumerate() {
            let index = index.to_string();
            let keys = [keys, &["terms", &index]].concat();
            let (entry, gamma) = self.entry(value, &keys, &TERM_KEYS, gamma)?;
            terms.extend(self.at_least_one(self.terms(entry, &keys, gamma)?, &keys)?);
        }
        self.at_least_one(terms, keys)
    }

    fn at_least_one(&self, terms: Vec<Term>, keys: &[&str]) -> Result<Vec<Term>> {
        if terms.is_empty() {
            let failure = Failure::new("this force neither pushes nor pulls").fix(TERM_FORM);
            return Err(self.blame(keys, &[])(failure));
        }
        Ok(terms)
    }

    /// The `push` and the `pull` of one table.
    fn terms(&self, entry: &Table, keys: &[&str], gamma: f64) -> Result<Vec<Term>> {
        let mut terms = Vec::new();
        for (key, sign) in [("push", Sign::Push), ("pull", Sign::Pull)] {
            if let Some(sides) = entry.get(key) {
                terms.push(Term {
                    fragments: self.sides(sides).map_err(self.blame(keys, &[key]))?,
                    sign,
                    gamma,
                });
            }
        }
        Ok(terms)
    }

    fn sides(&self, sides: &Value) -> Result<[Vec<usize>; 2]> {
        let [first, second] = items(sides) else {
            return Err(Failure::new(format!("expected two fragments, not {sides}")).fix(TERM_FORM));
        };
        let [first, second] = [self.side(first)?, self.side(second)?];
        if let Some(shared) = first.iter().find(|atom| second.contains(atom)) {
            return Err(
                Failure::new(format!("atom {} is in both fragments", shared + 1))
                    .fix("remove it from one of them"),
            );
        }
        if first
            .iter()
            .chain(&second)
            .all(|atom| self.frozen.contains(atom))
        {
            return Err(Failure::new("both fragments are frozen")
                .fix("add an atom that can move, or change system.frozen_atoms"));
        }
        Ok([first, second])
    }

    /// A list of atoms in which names may stand. A name wins over an element's symbol.
    fn side(&self, list: &Value) -> Result<Vec<usize>> {
        let mut selected = BTreeSet::new();
        for item in items(list) {
            let word = text(item);
            let is_name =
                word.starts_with(char::is_alphabetic) && elements::atomic_number(&word).is_none();
            match self.fragments.get(word.as_str()) {
                Some(atoms) => selected.extend(atoms),
                None if is_name => {
                    let fix = match self.fragments.is_empty() {
                        true => "list its atoms under [search.fragments]".to_owned(),
                        false => suggest(&word, self.fragments.keys()),
                    };
                    return Err(Failure::new(format!("no fragment is named `{word}`")).fix(fix));
                }
                None => selected.extend(atoms::select(item, self.atomic_numbers)?),
            }
        }
        if selected.is_empty() {
            return Err(Failure::new("a fragment has no atoms").fix("give each side an atom"));
        }
        Ok(selected.into_iter().collect())
    }
}
