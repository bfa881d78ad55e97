//! A config's TOML with the flags laid over it, and where each key came from.

use std::path::{Path, PathBuf};

use toml::de::{DeTable, DeValue};
use toml::{Table, Value};

use crate::args::Common;
use crate::failure::{Failure, Place, Result};
use crate::input::TextFile;

pub struct Document {
    pub table: Table,
    /// What the config's paths are relative to.
    pub folder: PathBuf,
    file: Option<TextFile>,
    /// The keys that flags have set, and those flags, in the order of application.
    flags: Vec<(Vec<String>, String)>,
}

impl Document {
    pub fn read(common: &Common) -> Result<Self> {
        let path = common.config.as_deref();
        let file = path.map(TextFile::read).transpose()?;
        let mut document = Self {
            table: file.as_ref().map(parse).transpose()?.unwrap_or_default(),
            folder: path
                .and_then(Path::parent)
                .map(Path::to_owned)
                .unwrap_or_default(),
            file,
            flags: Vec::new(),
        };
        for (key, text) in &common.set {
            // The shell has removed the quotes of a string.
            let value = text.parse().unwrap_or_else(|_| text.as_str().into());
            document.set(key, value, format!("--set {key}={text}"))?;
        }
        if let Some(name) = &common.calculator {
            let flag = format!("--calculator {name}");
            document.set("search.calculator", name.as_str().into(), flag)?;
        }
        if let Some(charge) = common.charge {
            document.set("system.charge", charge.into(), format!("--charge {charge}"))?;
        }
        if let Some(multiplicity) = common.multiplicity {
            let flag = format!("--multiplicity {multiplicity}");
            document.set("system.multiplicity", multiplicity.into(), flag)?;
        }
        Ok(document)
    }

    /// The flag or line that gave this key; for an absent key, the nearest table around it. The
    /// key of a list's item is its index.
    pub fn place(&self, keys: &[&str]) -> Place {
        (1..=keys.len())
            .rev()
            .find_map(|length| self.exact_place(&keys[..length]))
            .unwrap_or_else(|| {
                Place::whole(self.file.as_ref().map_or("command line", |it| &it.name))
            })
    }

    fn exact_place(&self, keys: &[&str]) -> Option<Place> {
        let last_flag = |matches: &dyn Fn(&[String]) -> bool| {
            let flag = self.flags.iter().rfind(|(set, _)| matches(set))?;
            Some(Place::whole(&flag.1))
        };
        let shares_start = |set: &[String]| set.iter().zip(keys).all(|(a, b)| a == b);
        last_flag(&|set| set.len() <= keys.len() && shares_start(set))
            .or_else(|| self.line(keys))
            .or_else(|| last_flag(&shares_start))
    }

    fn line(&self, keys: &[&str]) -> Option<Place> {
        let file = self.file.as_ref()?;
        let root = DeValue::Table(DeTable::parse(&file.text).ok()?.into_inner());
        let (start, _) = keys.iter().try_fold((0, &root), |(_, parent), key| {
            let (span, value) = match parent.as_array() {
                Some(list) => {
                    let item = list.get(key.parse::<usize>().ok()?)?;
                    (item.span(), item)
                }
                None => {
                    let (name, value) = parent.as_table()?.get_key_value(*key)?;
                    (name.span(), value)
                }
            };
            Some((span.start, value.get_ref()))
        })?;
        Some(file.line_of_byte(start))
    }

    fn set(&mut self, dotted_key: &str, value: Value, flag: String) -> Result<()> {
        let keys: Vec<String> = dotted_key.split('.').map(str::to_owned).collect();
        let mut table = &mut self.table;
        for key in &keys[..keys.len() - 1] {
            let inner = table.entry(key).or_insert_with(|| Table::new().into());
            table = inner.as_table_mut().ok_or_else(|| {
                Failure::new(format!("`{key}` is not a table"))
                    .fix(format!("set `{key}` as a whole"))
                    .at(Place::whole(&flag))
            })?;
        }
        table.insert(keys[keys.len() - 1].clone(), value);
        self.flags.push((keys, flag));
        Ok(())
    }
}

fn parse(file: &TextFile) -> Result<Table> {
    file.text.parse().map_err(|error: toml::de::Error| {
        Failure::new(format!("this is not valid TOML: {}", error.message()))
            .fix("give each key once, and put text and units in quotes: gamma = \"300 kJ/mol\"")
            .at(file.line_of_byte(error.span().map_or(0, |span| span.start)))
    })
}
