//! The mixture that a reaction begins with.

use afirhost_kinetics::{Conditions, Landscape};

use super::model::Model;
use crate::failure::{Failure, Result};

/// Parts whose fractions sum to 1.
pub struct Start(Vec<Part>);

struct Part {
    name: String,
    /// They share the part by Boltzmann weight.
    states: Vec<usize>,
    fraction: f64,
}

impl Start {
    /// From the values of `--start`. With none, it is the model's own start.
    pub fn read(texts: &[String], model: &Model) -> Result<Self> {
        let parts = texts.iter().map(|text| Part::read(text, model));
        let mut parts: Vec<_> = parts.collect::<Result<_>>()?;
        if parts.is_empty() {
            parts.push(Part::of_state(model.start, model));
        }
        let total: f64 = parts.iter().map(|part| part.fraction).sum();
        if !total.is_normal() {
            return Err(Failure::new(format!("the starting amounts sum to {total}"))
                .fix("give amounts such as --start 0=0.75 --start 1=0.25"));
        }
        parts.retain(|part| part.fraction > 0.0);
        parts.iter_mut().for_each(|part| part.fraction /= total);
        Ok(Self(parts))
    }

    /// The population of each state at time 0.
    pub fn populations(&self, landscape: &Landscape, conditions: Conditions) -> Vec<f64> {
        let mut populations = vec![0.0; landscape.free_energies_kj_mol.len()];
        for part in &self.0 {
            let (_, shares) = landscape.pooled(&part.states, conditions);
            for (&state, share) in part.states.iter().zip(shares) {
                populations[state] += part.fraction * share;
            }
        }
        populations
    }
}

impl std::fmt::Display for Start {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        if let [only] = &self.0[..] {
            return out.write_str(&only.name);
        }
        let describe = |part: &Part| format!("{:.1} % {}", 100.0 * part.fraction, part.name);
        out.write_str(&Vec::from_iter(self.0.iter().map(describe)).join(" + "))
    }
}

impl Part {
    /// `WHAT` or `WHAT=AMOUNT`. A structure can hold `=` too, but an amount begins like a number.
    fn read(text: &str, model: &Model) -> Result<Self> {
        let whole = Self::named(text, model);
        let is_amount = |it: &str| !it.starts_with(|c: char| c.is_ascii_uppercase() || c == '[');
        let split = text.rsplit_once('=').filter(|it| is_amount(it.1));
        let Some((name, amount)) = split.filter(|_| whole.is_err()) else {
            return whole;
        };
        let number = match amount.trim().strip_suffix('%') {
            Some(percent) => percent.trim().parse().map(|it: f64| it / 100.0),
            None => amount.trim().parse(),
        };
        match number {
            Ok(fraction) if fraction >= 0.0 => Ok(Self {
                fraction,
                ..Self::named(name, model)?
            }),
            _ => Err(Failure::new(format!("`{amount}` is not an amount"))
                .fix(format!("write it like {name}=0.25 or {name}=25%"))),
        }
    }

    fn named(name: &str, model: &Model) -> Result<Self> {
        let (lower, states) = (name.trim().to_lowercase(), model.species_of.len());
        match lower.strip_prefix("eq").map(|it| it.trim().parse()) {
            Some(Ok(state)) if state < states => Ok(Self::of_state(state, model)),
            Some(_) => Err(model
                .failure(format!("there is no EQ `{name}`"))
                .fix(format!("give one from eq0 to eq{}", states - 1))),
            None => {
                let species = model.species_named(name)?;
                Ok(Self {
                    name: format!("{} {species}", model.noun()),
                    states: model.members[species].clone(),
                    fraction: 1.0,
                })
            }
        }
    }

    fn of_state(state: usize, model: &Model) -> Self {
        Self {
            name: format!("{} {state}", if model.is_run() { "EQ" } else { "state" }),
            states: vec![state],
            fraction: 1.0,
        }
    }
}
