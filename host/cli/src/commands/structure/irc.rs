//! `afirhost irc`: the path from a transition state down to both minima.

use afirhost_molecule::Conformation;
use afirhost_optimize::{Fidelity, Surface, irc};
use afirhost_sdk::Result;
use afirhost_sdk::units::KJ_MOL_PER_HARTREE;
use afirhost_search::Metered;
use serde_json::json;

use super::extxyz::structure_json;
use super::frames::Outcome;
use super::stationary::{self, Limits};

/// Refines the saddle, follows the IRC into each basin, and relaxes to the bottom of it.
pub(super) fn both_sides(
    surface: &mut Metered,
    start: Vec<f64>,
    limits: &Limits,
) -> Result<Outcome> {
    let (saddle, shortfall) = limits.climb(surface, start)?;
    let mut outcome = stationary::outcome(surface, "saddle", saddle.point.clone(), shortfall);
    if !saddle.converged {
        return Ok(outcome);
    }
    let mut ends = Vec::new();
    for (sign, side) in [(-1.0, "backward"), (1.0, "forward")] {
        let mut path = irc(surface, &saddle, sign, Fidelity::Path)?;
        let last = path.last().expect("the path holds the saddle").clone();
        let (trail, shortfall) = limits.descend(surface, last)?;
        outcome.shortfall = outcome.shortfall.or(shortfall);
        let followed = path.len();
        path.extend(trail.into_iter().skip(1));

        let end = &path[path.len() - 1];
        let conformation = Conformation::new(surface.atomic_numbers(), &end.positions);
        let name = conformation.name();
        outcome.text += &format!(
            "\n  {side:<8} {:.10} hartree, {:.1} kJ/mol below the saddle: {}  {}",
            end.energy,
            (saddle.point.energy - end.energy) * KJ_MOL_PER_HARTREE,
            name.molecules.join(" + "),
            name.structure,
        );
        let labels = json!({ "structure": name.structure, "molecules": name.molecules });
        ends.push(structure_json(
            labels,
            surface.system,
            end.energy,
            &end.positions,
        ));

        let last = path.len() - 1;
        let labelled = path.into_iter().enumerate().skip(1).map(|(index, point)| {
            let kind = match index {
                _ if index == last => "minimum",
                _ if index < followed => "irc",
                _ => "descent",
            };
            (format!("kind={kind} side={side}"), point)
        });
        outcome.structures.extend(labelled);
        if sign < 0.0 {
            outcome.structures.reverse();
        }
    }
    outcome.details["ends"] = json!(ends);
    outcome.details["path_energies"] = outcome.structures.iter().map(|it| it.1.energy).collect();
    Ok(outcome)
}
