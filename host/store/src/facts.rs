//! The single values that a run holds.

use afirhost_network::System;
use afirhost_search::Settings;
use rusqlite::{Connection, OptionalExtension};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::Result;
use crate::columns::Json;

/// All that decides which network a run finds. Results are only ever added to a run whose identity
/// is the same.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Identity {
    #[serde(flatten)]
    pub system: System,
    /// The starting positions, in bohr.
    pub geometry: Vec<f64>,
    /// A fingerprint of the calculator, its settings and its files.
    pub calculator: String,
    #[serde(flatten)]
    pub settings: Settings,
}

impl Identity {
    /// The names of the fields that differ.
    pub(crate) fn differences(&self, other: &Self) -> Vec<String> {
        let [Value::Object(ours), theirs] =
            [self, other].map(|identity| serde_json::json!(identity))
        else {
            unreachable!("a struct becomes an object");
        };
        ours.into_iter()
            .filter(|(name, value)| theirs[name] != *value)
            .map(|(name, _)| name)
            .collect()
    }
}

/// The time that all the processes of a run have spent together.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Usage {
    pub wall_seconds: f64,
    /// The part of that spent searching, which `max_time` limits.
    pub search_seconds: f64,
    pub cpu_seconds: f64,
}

#[derive(Clone, Copy)]
pub(crate) enum Fact {
    Identity,
    Method,
    Reporting,
    Survey,
    Usage,
    Closure,
    Level,
}

impl Fact {
    fn name(self) -> &'static str {
        match self {
            Self::Identity => "identity",
            Self::Method => "method",
            Self::Reporting => "reporting",
            Self::Survey => "survey",
            Self::Usage => "usage",
            Self::Closure => "closure",
            Self::Level => "level",
        }
    }

    pub(crate) fn get<T: DeserializeOwned>(self, database: &Connection) -> Result<Option<T>> {
        let value = database.query_row(
            "SELECT value FROM facts WHERE name = ?",
            [self.name()],
            |row| row.get::<_, Json<T>>(0),
        );
        Ok(value.optional()?.map(|value| value.0))
    }

    /// For the facts that are written when the run is created.
    pub(crate) fn require<T: DeserializeOwned>(self, database: &Connection) -> Result<T> {
        Ok(self
            .get(database)?
            .ok_or(rusqlite::Error::QueryReturnedNoRows)?)
    }

    pub(crate) fn set(self, database: &Connection, value: impl Serialize) -> Result<()> {
        database
            .prepare_cached("REPLACE INTO facts VALUES (?, ?)")?
            .execute((self.name(), Json(value)))?;
        Ok(())
    }
}
