//! Which barriers control a product's yield.

use std::collections::BTreeMap;

use afirhost_kinetics::Error;
use serde::Serialize;
use serde_json::json;

use super::case::{Case, Finding, percent};
use crate::failure::Result;

/// A step with a smaller degree of rate control is not listed.
const VISIBLE_DEGREE: f64 = 5e-4;

/// All the edges between two species, or between the conformers of one.
#[derive(Serialize)]
struct Step {
    /// In the direction of the net flux along `edge`.
    from: usize,
    to: usize,
    /// Of lowering all their tops together.
    degree: f64,
    /// The one with the most control.
    edge: usize,
    /// Its top above the species `from`.
    barrier_kj_mol: f64,
    evidence: Option<&'static str>,
}

pub fn find(case: &Case<'_>, product: usize, most: usize) -> Result<Finding> {
    let (model, title) = (case.model, case.model.title(product));
    let heading = format!("Rate control of {title}");
    let conditions = format!("{}, from {}", case.when(), case.start);
    let products = &model.members[product];
    let control = match (case.landscape).rate_control(&case.initial(), products, case.conditions) {
        Ok(control) => control,
        // In a scan, the other temperatures and times are still worth having.
        Err(error @ Error::YieldUnresolved) => {
            let nothing = json!({"yield": null, "degrees": null, "steps": []});
            return Ok(Finding {
                json: case.json(product, nothing),
                table: format!("{heading}\nNone {conditions}: {error}."),
            });
        }
        Err(error) => return Err(model.failure(error)),
    };
    let mut steps = steps(case, &control.degrees)?;
    steps.truncate(most);
    let table = format!(
        "{heading}\nYield {} {conditions}\n{}",
        percent(control.product_yield),
        table(case, &steps, control.degrees.iter().sum())
    );
    let found = json!({"yield": control.product_yield, "degrees": control.degrees, "steps": steps});
    let json = case.json(product, found);
    Ok(Finding { json, table })
}

/// The steps with a visible degree, the most controlling first.
fn steps(case: &Case<'_>, degrees: &[f64]) -> Result<Vec<Step>> {
    let fluxes = case.traffic()?.through_edges;
    let ends = |edge: usize| {
        let (first, second, _) = case.landscape.edges[edge];
        let pair = [first, second].map(|state| case.model.species_of[state]);
        let is_forward = fluxes[edge] >= 0.0;
        if is_forward { pair } else { [pair[1], pair[0]] }
    };
    let mut by_pair = BTreeMap::<_, (f64, usize)>::new();
    for (edge, degree) in degrees.iter().enumerate() {
        let mut pair = ends(edge);
        pair.sort_unstable();
        let (sum, leader) = by_pair.entry(pair).or_insert((0.0, edge));
        *sum += degree;
        if degree.abs() > degrees[*leader].abs() {
            *leader = edge;
        }
    }
    let step = |(degree, edge): (f64, usize)| {
        let [from, to] = ends(edge);
        Step {
            from,
            to,
            degree,
            edge,
            barrier_kj_mol: case.barrier(from, edge),
            evidence: case.model.evidence(edge),
        }
    };
    let visible = (by_pair.into_values()).filter(|it| it.0.abs() >= VISIBLE_DEGREE);
    let mut steps: Vec<_> = visible.map(step).collect();
    steps.sort_by(|a, b| b.degree.abs().total_cmp(&a.degree.abs()));
    Ok(steps)
}

fn table(case: &Case<'_>, steps: &[Step], total: f64) -> String {
    if steps.is_empty() {
        return "No step controls it, as when a reaction is complete or at equilibrium.".into();
    }
    let mut text = format!("\n  Degree  {:<16} {:>6} {:>8}", "Step", "Edge", "Barrier");
    if case.model.is_run() {
        text += "  Evidence";
    }
    for step in steps {
        let name = match step.from == step.to {
            true => format!("within {}", step.from),
            false => format!("{} > {}", step.from, step.to),
        };
        let (degree, edge, barrier) = (step.degree, step.edge, step.barrier_kj_mol);
        let evidence = step.evidence.unwrap_or("");
        text +=
            format!("\n{degree:>+8.3}  {name:<16} {edge:>6} {barrier:>8.1}  {evidence}").trim_end();
    }
    text += &format!("\n{total:>+8.3}  all steps, which is d ln(yield)/d ln(time)");
    text += "\nDegree: the rise in ln(yield) per RT by which the step's tops are lowered.";
    text +=
        "\nEdge: the step's most controlling. Barrier: its top above what it leaves, in kJ/mol.";
    text + &(case.model).legend(steps.iter().flat_map(|step| [step.from, step.to]))
}
