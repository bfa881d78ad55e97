//! The keys of `[kinetics]`.

use afirhost_kinetics::Method;
use serde::{Deserialize, Serialize};
use toml::Value;

use super::section::Section;
use super::value::{choice, flag, items, text};
use crate::failure::{Failure, Result};
use crate::input::quantity::{TEMPERATURE, TIME};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct KineticsConfig {
    /// In kelvin, in the user's order; at least one.
    pub temperatures: Vec<f64>,
    /// In seconds.
    pub time: f64,
    pub method: Method,
    pub hessians: bool,
    pub split_stereoisomers: bool,
}

impl Default for KineticsConfig {
    fn default() -> Self {
        Self {
            temperatures: vec![300.0],
            time: 3600.0,
            method: Method::default(),
            hessians: true,
            split_stereoisomers: false,
        }
    }
}

impl KineticsConfig {
    pub(super) fn read(section: &mut Section<'_>, defaults: Self) -> Result<Self> {
        Ok(Self {
            temperatures: section
                .get("temperatures", temperatures)?
                .unwrap_or(defaults.temperatures),
            time: section
                .get("time", |it| TIME.positive(&text(it)))?
                .unwrap_or(defaults.time),
            method: section
                .get("method", |it| method(&text(it)))?
                .unwrap_or(defaults.method),
            hessians: section.get("hessians", flag)?.unwrap_or(defaults.hessians),
            split_stereoisomers: section
                .get("split_stereoisomers", flag)?
                .unwrap_or(defaults.split_stereoisomers),
        })
    }
}

/// The method of this name.
pub fn method(word: &str) -> Result<Method> {
    choice(word, &[("exact", Method::Exact), ("rcmc", Method::Rcmc)])
}

fn temperatures(value: &Value) -> Result<Vec<f64>> {
    match items(value) {
        [] => Err(Failure::new("the list is empty").fix("give a temperature, such as [300]")),
        items => items
            .iter()
            .map(|it| TEMPERATURE.positive(&text(it)))
            .collect(),
    }
}
