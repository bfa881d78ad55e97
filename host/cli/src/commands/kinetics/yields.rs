//! Populations, and yields against temperature and time.

use afirhost_kinetics::{Conditions, Method};
use serde_json::{Value, json};

use super::case::{Case, leading, time};
use super::model::Model;
use super::start::Start;
use crate::failure::Result;

/// A smaller yield prints as zero.
const VISIBLE_YIELD: f64 = 5e-5;

pub fn json(case: &Case<'_>, method: Method) -> Result<Value> {
    let populations = case.populations(method)?;
    let mut line = json!(case.conditions);
    line["method"] = json!(method);
    line["populations"] = json!(populations);
    if case.model.is_run() {
        line["yields"] = json!(case.by_species(&populations));
    }
    Ok(line)
}

/// A table with a row for every state.
pub fn of_states(case: &Case<'_>, method: Method) -> Result<String> {
    let Conditions {
        temperature_k,
        time_s,
    } = case.conditions;
    let mut text =
        format!("At {temperature_k:.2} K after {time_s:?} s\nState  G (kJ/mol)  Population");
    let states = case.landscape.free_energies_kj_mol.iter();
    for (state, (free_energy, population)) in states.zip(case.populations(method)?).enumerate() {
        text += &format!("\n{state:>5}{free_energy:>12.1}{population:>12.6}");
    }
    Ok(text)
}

/// The yield of every species in each case.
pub struct Curves(Vec<(Conditions, Vec<f64>)>);

impl Curves {
    pub fn new<'a>(cases: impl Iterator<Item = Case<'a>>, method: Method) -> Result<Self> {
        let row = |case: Case<'_>| {
            let yields = case.by_species(&case.populations(method)?);
            Ok((case.conditions, yields))
        };
        cases.map(row).collect::<Result<_>>().map(Self)
    }

    /// A row for each case, and a column for each of `shown`, or else for the `most` species whose
    /// yields rise highest.
    pub fn table(
        &self,
        model: &Model,
        start: &Start,
        mut shown: Vec<usize>,
        most: usize,
    ) -> String {
        if shown.is_empty() {
            let peak = |id: usize| self.0.iter().map(|row| row.1[id]).fold(0.0, f64::max);
            let peaks: Vec<_> = (0..model.members.len()).map(peak).collect();
            shown = leading(&peaks, VISIBLE_YIELD, most);
            shown.sort_unstable();
        }
        let mut text = format!("Yields in % by {}, from {start}\n", model.noun());
        text += &format!("{:>8} {:>12}", "T (K)", "Time");
        text.extend(shown.iter().map(|id| format!(" {id:>7}")));
        text += "  Others";
        for (conditions, yields) in &self.0 {
            let (temperature_k, time) = (conditions.temperature_k, time(conditions.time_s));
            text += &format!("\n{temperature_k:>8.2} {time:>12}");
            let others = (0..yields.len()).filter(|id| !shown.contains(id));
            let others = others.fold(0.0, |sum, id| sum + yields[id]);
            let cells = shown.iter().map(|&id| yields[id]).chain([others]);
            text.extend(cells.map(|fraction| format!(" {:>7.2}", 100.0 * fraction)));
        }
        text + &model.legend(shown)
    }
}
