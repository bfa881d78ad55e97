//! The keys of `[kinetics]`.

use afirhost_kinetics::Method;
use serde::{Deserialize, Serialize};
use toml::Value;

use super::section::Section;
use super::value::{choice, count, flag, items, text};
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
    pub saddles: bool,
    pub max_refinements: usize,
    pub tunnelling: bool,
    /// Whether the energies of `afirhost refine` are used, where a run has them.
    pub second_level: bool,
    pub split_stereoisomers: bool,
}

impl Default for KineticsConfig {
    fn default() -> Self {
        Self {
            temperatures: vec![300.0],
            time: 3600.0,
            method: Method::default(),
            hessians: true,
            saddles: true,
            max_refinements: 3000,
            tunnelling: false,
            second_level: true,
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
            saddles: section.get("saddles", flag)?.unwrap_or(defaults.saddles),
            max_refinements: section
                .get("max_refinements", count)?
                .unwrap_or(defaults.max_refinements),
            tunnelling: section
                .get("tunnelling", |it| {
                    choice(&text(it), &[("none", false), ("wigner", true)])
                })?
                .unwrap_or(defaults.tunnelling),
            second_level: section
                .get("second_level", flag)?
                .unwrap_or(defaults.second_level),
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
