//! Backward kinetics: which species would yield a product.

use serde::Serialize;
use serde_json::json;

use super::case::{Case, Finding, percent};
use crate::failure::Result;

/// A smaller yield may be the error of the solve on a large network, and does not rank a species.
const SMALLEST_YIELD: f64 = 1e-4;

#[derive(Serialize)]
struct Reactant<'a> {
    species: usize,
    structure: Option<&'a str>,
    /// Of the product, when this species begins with its states in equilibrium.
    #[serde(rename = "yield")]
    product_yield: f64,
    /// Above the product.
    free_energy_kj_mol: f64,
    /// The lowest top that leads to another species, above this one.
    barrier_kj_mol: f64,
}

impl Reactant<'_> {
    /// Whole per cents, so that stability decides among the many that react completely.
    fn grade(&self) -> f64 {
        let percent = 100.0 * self.product_yield;
        if percent < 1.0 {
            percent
        } else {
            percent.round()
        }
    }
}

pub fn find(case: &Case<'_>, product: usize, most: usize) -> Result<Finding> {
    let model = case.model;
    let by_state = (case.landscape)
        .yields_by_start(&model.members[product], case.conditions)
        .map_err(|error| model.failure(error))?;
    let mean = |states: &Vec<usize>| {
        let (_, shares) = case.landscape.pooled(states, case.conditions);
        let parts = states
            .iter()
            .zip(shares)
            .map(|(&it, share)| share * by_state[it]);
        parts.sum::<f64>().min(1.0)
    };
    let by_species: Vec<_> = model.members.iter().map(mean).collect();
    let (exits, zero) = (lowest_exits(case), case.free_energy(product));
    let mut reactants: Vec<_> = (0..by_species.len())
        .filter(|&species| species != product && by_species[species] >= SMALLEST_YIELD)
        .map(|species| Reactant {
            species,
            structure: model.structure(species),
            product_yield: by_species[species],
            free_energy_kj_mol: case.free_energy(species) - zero,
            barrier_kj_mol: exits[species] - case.free_energy(species),
        })
        .collect();
    reactants.sort_by(|a, b| {
        let by_stability = a.free_energy_kj_mol.total_cmp(&b.free_energy_kj_mol);
        b.grade().total_cmp(&a.grade()).then(by_stability)
    });
    let table = format!(
        "Reactants for {}\nOf the product itself, {} is left {}\n{}",
        model.title(product),
        percent(by_species[product]),
        case.when(),
        table(case, &reactants, most)
    );
    let found = json!({
        "reactants": reactants,
        "yields_by_species": by_species,
        "yields_by_state": by_state,
    });
    let json = case.json(product, found);
    Ok(Finding { json, table })
}

/// The lowest top between each species and any other, in kJ/mol.
fn lowest_exits(case: &Case<'_>) -> Vec<f64> {
    let mut exits = vec![f64::INFINITY; case.model.members.len()];
    for (edge, &(from, to, _)) in case.landscape.edges.iter().enumerate() {
        let ends = [from, to].map(|state| case.model.species_of[state]);
        for species in ends.into_iter().filter(|_| ends[0] != ends[1]) {
            exits[species] = exits[species].min(case.top(edge));
        }
    }
    exits
}

fn table(case: &Case<'_>, reactants: &[Reactant<'_>], most: usize) -> String {
    if reactants.is_empty() {
        return "Nothing else yields 0.01 % of it. Try another --temperature or --time.".into();
    }
    let mut text = format!("\n   Id {:>10} {:>8} {:>8}", "Yield", "ΔG", "Barrier");
    if case.model.is_run() {
        text += "  Structure";
    }
    for reactant in reactants.iter().take(most) {
        let row = format!(
            "\n{:>5} {:>10} {:>8.1} {:>8.1}  {}",
            reactant.species,
            percent(reactant.product_yield),
            reactant.free_energy_kj_mol,
            reactant.barrier_kj_mol,
            reactant.structure.unwrap_or("")
        );
        text += row.trim_end();
    }
    let (shown, all) = (reactants.len().min(most), reactants.len());
    text += &format!("\n{shown} of {all} shown. ΔG: above the product, in kJ/mol.");
    text + "\nBarrier: its lowest way out. A low one marks an intermediate that cannot be kept."
}
