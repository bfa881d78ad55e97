//! Reads one table of a config key by key, and then objects to the keys that nobody read.

use afirhost_runtime::suggest;
use toml::Value;

use super::document::Document;
use super::value;
use crate::failure::{Failure, Located, Result};

pub struct Section<'a> {
    document: &'a Document,
    name: &'static str,
    known: Vec<&'static str>,
}

impl<'a> Section<'a> {
    pub fn new(document: &'a Document, name: &'static str) -> Result<Self> {
        if let Some(table) = document.table.get(name) {
            value::table(table).map_err(|it| it.at(document.place(&[name])))?;
        }
        Ok(Self {
            document,
            name,
            known: Vec::new(),
        })
    }

    pub fn get<T>(
        &mut self,
        key: &'static str,
        read: impl Fn(&Value) -> Result<T>,
    ) -> Result<Option<T>> {
        Ok(self.located(key, read)?.map(|it| it.value))
    }

    /// For a value that is checked again later, against the geometry.
    pub fn located<T>(
        &mut self,
        key: &'static str,
        read: impl Fn(&Value) -> Result<T>,
    ) -> Result<Option<Located<T>>> {
        self.known.push(key);
        let Some(value) = self
            .document
            .table
            .get(self.name)
            .and_then(|it| it.get(key))
        else {
            return Ok(None);
        };
        let place = self.document.place(&[self.name, key]);
        match read(value) {
            Ok(value) => Ok(Some(Located { value, place })),
            Err(failure) => Err(failure.at(place)),
        }
    }
}

/// Refuses the first table or key that is none of the `sections`' nor in the table `free_form`.
pub fn refuse_unknown(
    document: &Document,
    sections: &[Section<'_>],
    free_form: &str,
) -> Result<()> {
    let misplaced = |key: &str| {
        let home = sections.iter().find(|it| it.known.contains(&key))?;
        Some(format!("move it to [{}]", home.name))
    };
    for (name, table) in document.table.iter().filter(|it| it.0 != free_form) {
        let Some(section) = sections.iter().find(|it| it.name == name) else {
            let names = sections.iter().map(|it| it.name).chain([free_form]);
            let kind = if table.is_table() { "table" } else { "key" };
            return Err(Failure::new(format!("unknown {kind} `{name}`"))
                .fix(misplaced(name).unwrap_or_else(|| suggest(name, names)))
                .at(document.place(&[name])));
        };
        let mut keys = value::table(table)?.keys();
        if let Some(key) = keys.find(|key| !section.known.contains(&key.as_str())) {
            return Err(Failure::new(format!("unknown key `{key}` in [{name}]"))
                .fix(misplaced(key).unwrap_or_else(|| suggest(key, &section.known)))
                .at(document.place(&[name, key])));
        }
    }
    Ok(())
}
