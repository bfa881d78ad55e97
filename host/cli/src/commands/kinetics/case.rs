//! One network, start, temperature and time, and what all the analyses ask of them.

use std::rc::Rc;

use afirhost_kinetics::{Conditions, Landscape, Method, Traffic};
use serde_json::{Value, json};

use super::model::Model;
use super::scan::significant;
use super::start::Start;
use crate::failure::Result;
use crate::output::stated_time;

/// A species is a main product if it gains this share of what the leading one gains ...
const MAIN_SHARE: f64 = 0.01;
/// ... and is among this many.
const MOST_PRODUCTS: usize = 6;
/// A smaller gain is within the error of the populations.
const SMALLEST_GAIN: f64 = 1e-8;

pub struct Case<'a> {
    pub model: &'a Model,
    pub start: &'a Start,
    pub landscape: Rc<Landscape>,
    pub conditions: Conditions,
}

/// The answer to a question about one product, in both forms.
pub struct Finding {
    pub json: Value,
    pub table: String,
}

impl Case<'_> {
    pub fn initial(&self) -> Vec<f64> {
        self.start.populations(&self.landscape, self.conditions)
    }

    pub fn populations(&self, method: Method) -> Result<Vec<f64>> {
        (self.landscape)
            .populations_from(&self.initial(), self.conditions, method)
            .map_err(|error| self.model.failure(error))
    }

    pub fn traffic(&self) -> Result<Traffic> {
        (self.landscape)
            .traffic_from(&self.initial(), self.conditions)
            .map_err(|error| self.model.failure(error))
    }

    pub fn by_species(&self, populations: &[f64]) -> Vec<f64> {
        let held = |states: &Vec<usize>| states.iter().map(|&it| populations[it]).sum::<f64>();
        let species = self.model.members.iter();
        species.map(|states| held(states).min(1.0)).collect()
    }

    /// The species that gain most, the leading one first.
    pub fn main_products(&self) -> Result<Vec<usize>> {
        let before = self.by_species(&self.initial());
        let after = self.by_species(&self.populations(Method::Exact)?);
        let gains: Vec<_> = after.iter().zip(before).map(|(a, b)| a - b).collect();
        let least = MAIN_SHARE * gains.iter().copied().fold(0.0, f64::max);
        Ok(leading(&gains, least.max(SMALLEST_GAIN), MOST_PRODUCTS))
    }

    /// Of all the states of a species together, in kJ/mol.
    pub fn free_energy(&self, species: usize) -> f64 {
        let states = &self.model.members[species];
        self.landscape.pooled(states, self.conditions).0
    }

    /// In kJ/mol, raised to both ends as in the rates.
    pub fn top(&self, edge: usize) -> f64 {
        let (from, to, top) = self.landscape.edges[edge];
        let levels = &self.landscape.free_energies_kj_mol;
        top.max(levels[from]).max(levels[to])
    }

    /// An edge's top above a species, in kJ/mol.
    pub fn barrier(&self, species: usize, edge: usize) -> f64 {
        self.top(edge) - self.free_energy(species)
    }

    /// Such as `at 300 K after 1 h`.
    pub fn when(&self) -> String {
        let temperature = significant(self.conditions.temperature_k, 6);
        format!("at {temperature} K after {}", time(self.conditions.time_s))
    }

    /// A JSON line about a product: the conditions, and then `more`.
    pub fn json(&self, product: usize, more: Value) -> Value {
        let mut line = json!(self.conditions);
        line["product"] = json!(product);
        line["structure"] = json!(self.model.structure(product));
        if let (Some(line), Value::Object(more)) = (line.as_object_mut(), more) {
            line.extend(more);
        }
        line
    }
}

/// The places of the `most` largest values that reach `least`, the largest first.
pub fn leading(values: &[f64], least: f64, most: usize) -> Vec<usize> {
    let mut places: Vec<_> = (0..values.len()).collect();
    places.retain(|&place| values[place] >= least);
    places.sort_by(|&a, &b| values[b].total_cmp(&values[a]));
    places.truncate(most);
    places
}

/// A time to at most five digits.
pub fn time(seconds: f64) -> String {
    stated_time(significant(
        seconds,
        if seconds % 60.0 == 0.0 { 17 } else { 5 },
    ))
}

/// A yield in per cent, with two digits however small it is.
pub fn percent(fraction: f64) -> String {
    match 100.0 * fraction {
        percent if percent > 0.0 && percent < 0.1 => format!("{percent:.1e} %"),
        percent => format!("{percent:.2} %"),
    }
}
