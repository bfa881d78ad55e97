//! Reads the two ends of each reaction, and checks that a path can join them.

use std::path::Path;

use afirhost_mechanism::superpose;
use afirhost_runtime::Calculator;
use afirhost_sdk::elements::symbol;
use afirhost_sdk::units::angstrom;

use crate::commands::structure::frames::{self, Structure};
use crate::config::Settings;
use crate::failure::{Failure, Place, Result};
use crate::input::{TextFile, xyz};
use crate::output::counted;

/// Frozen atoms are at the same places in both ends if they agree this well.
const SAME_PLACE: f64 = angstrom(0.02);
const ROLES: [&str; 2] = ["reactant", "product"];

/// The start and end of each reaction, the end laid on the start.
pub(super) fn read(
    first: &Path,
    last: Option<&Path>,
    settings: &Settings,
    calculator: &Calculator,
) -> Result<Vec<[Structure; 2]>> {
    let frames = |path| frames::read(path, settings, calculator);
    let [starts, ends] = match last {
        Some(last) => {
            let [starts, _] = by_role(first, frames(first)?, Some(0))?;
            let [_, ends] = by_role(last, frames(last)?, Some(1))?;
            [starts, ends]
        }
        None => by_role(first, frames(first)?, None)?,
    };
    if starts.len() != ends.len() || starts.is_empty() {
        let (starts, ends) = (
            counted(starts.len(), ROLES[0]),
            counted(ends.len(), ROLES[1]),
        );
        return Err(
            Failure::new(format!("{starts} and {ends} do not make pairs"))
                .fix("mark one frame role=reactant and one role=product for each reaction")
                .at(Place::whole(first.display())),
        );
    }
    let pair = |(start, mut end): (Structure, Structure)| {
        end.positions = fitted(&start, &end).map_err(|it| it.at(end.place.clone()))?;
        Ok([start, end])
    };
    starts.into_iter().zip(ends).map(pair).collect()
}

/// A file's reactants and products. `only` is the one of [`ROLES`] that the file is named for.
fn by_role(
    path: &Path,
    frames: Vec<Structure>,
    only: Option<usize>,
) -> Result<[Vec<Structure>; 2]> {
    let roles = match (frames.len(), only) {
        (1, Some(_)) => vec![only],
        (1, None) => {
            return Err(Failure::new("it holds one structure, and a path needs two")
                .fix("name the other end too, as in `afirhost path A.xyz B.xyz`")
                .at(Place::whole(path.display())));
        }
        (count, _) => match marked_roles(path)? {
            roles if roles.iter().any(Option::is_some) => roles,
            _ if count == 2 && only.is_none() => vec![Some(0), Some(1)],
            _ => {
                return Err(Failure::new(format!("it holds {count} frames, and none is marked as an end"))
                    .fix("keep only the ends, or put role=reactant and role=product in their comment lines")
                    .at(Place::whole(path.display())));
            }
        },
    };
    let mut sorted = [Vec::new(), Vec::new()];
    for (frame, role) in frames.into_iter().zip(roles) {
        if let Some(role) = role {
            sorted[role].push(frame);
        }
    }
    Ok(sorted)
}

/// For each frame, the one of [`ROLES`] that its comment line gives it.
fn marked_roles(path: &Path) -> Result<Vec<Option<usize>>> {
    let file = TextFile::read(path)?;
    let lines: Vec<&str> = file.text.lines().collect();
    let role = |frame: &xyz::Frame| {
        let comment = lines[frame.comment_line - 1].to_lowercase();
        let value = comment
            .split_whitespace()
            .find_map(|word| word.strip_prefix("role="))?;
        ROLES
            .iter()
            .position(|&it| it == value.trim_matches(['"', '\'', ',', ';']))
    };
    Ok(xyz::frames(&file)?.iter().map(role).collect())
}

/// The positions of `end`, turned to lie on `start`.
fn fitted(start: &Structure, end: &Structure) -> Result<Vec<f64>> {
    const SAME_ATOMS: &str =
        "list the same atoms in the same order in both: the order says which atom becomes which";
    let (ours, theirs) = (&start.system, &end.system);
    let (count, other) = (ours.atomic_numbers.len(), theirs.atomic_numbers.len());
    if count != other {
        let problem = format!(
            "the end has {}, and the start has {count}",
            counted(other, "atom")
        );
        return Err(Failure::new(problem).fix(SAME_ATOMS));
    }
    let mut elements = (1..).zip(ours.atomic_numbers.iter().zip(&theirs.atomic_numbers));
    if let Some((atom, (&ours, &theirs))) = elements.find(|(_, (a, b))| a != b) {
        let (ours, theirs) = (symbol(ours), symbol(theirs));
        let problem = format!("atom {atom} is {theirs} in the end, and {ours} in the start");
        return Err(Failure::new(problem).fix(SAME_ATOMS));
    }
    if (ours.charge, ours.multiplicity) != (theirs.charge, theirs.multiplicity) {
        return Err(Failure::new(format!(
            "the end has charge {} and multiplicity {}, and the start has {} and {}",
            theirs.charge, theirs.multiplicity, ours.charge, ours.multiplicity
        ))
        .fix("a path stays on one surface: make them agree, or give --charge and --multiplicity"));
    }
    superpose(&end.positions, &start.positions, &ours.frozen_atoms, SAME_PLACE).map_err(|atom| {
        Failure::new(format!("atom {} is frozen, but lies elsewhere among the frozen atoms in the end than in the start", atom + 1))
            .fix("give the frozen atoms the same places in both, or set this one free")
    })
}
