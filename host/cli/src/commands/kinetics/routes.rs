//! The dominant routes to a product.

use std::collections::BTreeMap;

use afirhost_kinetics::{Method, Pathway};
use serde::Serialize;
use serde_json::json;

use super::case::{Case, Finding, percent};
use crate::failure::Result;

/// A route with a smaller share has no row in the table.
const VISIBLE_SHARE: f64 = 1e-3;

#[derive(Serialize)]
struct Route {
    share: f64,
    species: Vec<usize>,
    steps: Vec<Step>,
}

#[derive(Serialize)]
struct Step {
    from: usize,
    to: usize,
    /// The busiest edge's top above the species `from`.
    barrier_kj_mol: f64,
    /// The share of the step that runs over each kind of edge.
    evidence: BTreeMap<&'static str, f64>,
    /// The busiest first.
    edges: Vec<Carrier>,
}

#[derive(Serialize)]
struct Carrier {
    edge: usize,
    share: f64,
}

pub fn find(case: &Case<'_>, product: usize, most: usize) -> Result<Finding> {
    let (model, traffic) = (case.model, case.traffic()?);
    let pathways = (case.landscape).pathways(&traffic, &model.species_of, product, most);
    let routes: Vec<_> = pathways.into_iter().map(|it| route(case, it)).collect();
    let product_yield = case.by_species(&case.populations(Method::Exact)?)[product];
    let rows = if !routes.is_empty() {
        table(case, &routes)
    } else if case.by_species(&traffic.populations)[product] > 0.0 {
        "Its flux is spread over too many routes for any to lead.".into()
    } else {
        "No net flux reaches it.".into()
    };
    let table = format!(
        "Routes to {}\nYield {} {}, from {}\n{rows}",
        model.title(product),
        percent(product_yield),
        case.when(),
        case.start,
    );
    let json = case.json(product, json!({"yield": product_yield, "routes": routes}));
    Ok(Finding { json, table })
}

fn route(case: &Case<'_>, pathway: Pathway) -> Route {
    let step = |(pair, edges): (&[usize], Vec<(usize, f64)>)| {
        let mut evidence = BTreeMap::new();
        for &(edge, share) in &edges {
            if let Some(kind) = case.model.evidence(edge) {
                *evidence.entry(kind).or_default() += share;
            }
        }
        let carrier = |&(edge, share)| Carrier { edge, share };
        Step {
            from: pair[0],
            to: pair[1],
            barrier_kj_mol: case.barrier(pair[0], edges[0].0),
            evidence,
            edges: edges.iter().map(carrier).collect(),
        }
    };
    let steps = pathway.groups.windows(2).zip(pathway.steps);
    Route {
        share: pathway.share,
        steps: steps.map(step).collect(),
        species: pathway.groups,
    }
}

fn table(case: &Case<'_>, routes: &[Route]) -> String {
    let is_visible = |route: &&Route| route.share >= VISIBLE_SHARE.min(routes[0].share);
    let shown: Vec<_> = routes.iter().filter(is_visible).collect();
    let mut text = format!("\n   Share  {:<14} {:>6} {:>8}", "Route", "Edge", "Barrier");
    if case.model.is_run() {
        text += "  Evidence";
    }
    for route in &shown {
        let ids: Vec<_> = route.species.iter().map(usize::to_string).collect();
        text += &format!("\n{:>6.1} %  {}", 100.0 * route.share, ids.join(" > "));
        if route.steps.is_empty() {
            text += ", there from the start";
        }
        for step in &route.steps {
            let (pair, edge) = (format!("{} > {}", step.from, step.to), step.edges[0].edge);
            let row = format!("{pair:<12} {edge:>6} {:>8.1}", step.barrier_kj_mol);
            text += format!("\n{:12}{row}  {}", "", evidence(step)).trim_end();
        }
    }
    let others = 1.0 - shown.iter().map(|route| route.share).sum::<f64>();
    if others >= VISIBLE_SHARE {
        text += &format!("\n{:>6.1} %  other routes", 100.0 * others);
    }
    text += "\nEdge: the step's busiest. Barrier: its top above what the step leaves, in kJ/mol.";
    let passed = shown.iter().flat_map(|route| route.species.clone());
    text + &case.model.legend(passed)
}

/// Such as `saddle`, or `path_top 30 %, saddle 70 %`.
fn evidence(step: &Step) -> String {
    let kinds = step.evidence.iter().filter(|kind| *kind.1 >= 0.005);
    let kinds: Vec<_> = kinds.collect();
    let describe = |(kind, share): &(&&str, &f64)| match kinds.len() {
        1 => kind.to_string(),
        _ => format!("{kind} {:.0} %", 100.0 * *share),
    };
    Vec::from_iter(kinds.iter().map(describe)).join(", ")
}
