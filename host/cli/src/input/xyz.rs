//! The reader of XYZ and extended XYZ files.

use afirhost_sdk::{elements, units};

use super::TextFile;
use super::comment::{Columns, Comment};
use crate::failure::{Failure, Result};

/// The most atoms that a frame may have.
pub const MAX_ATOMS: usize = 5000;
/// The largest coordinate, in Å.
const MAX_COORDINATE: f64 = 1e6;

/// One geometry of a file.
#[derive(Clone, Debug, PartialEq)]
pub struct Frame {
    pub atomic_numbers: Vec<u8>,
    /// x, y and z of each atom in turn, in bohr.
    pub positions: Vec<f64>,
    pub charge: Option<i32>,
    pub multiplicity: Option<u32>,
    /// The number of its comment line, from 1.
    pub comment_line: usize,
}

impl Frame {
    /// The number of the line with this atom, which is counted from 0.
    pub fn atom_line(&self, atom: usize) -> usize {
        self.comment_line + 1 + atom
    }
}

/// Every frame of the file; there is at least one.
pub fn frames(file: &TextFile) -> Result<Vec<Frame>> {
    let mut lines = (1..).zip(file.text.trim_end().lines());
    let mut frames: Vec<Frame> = Vec::new();
    while let Some((number, line)) = lines.find(|(_, line)| !line.trim().is_empty()) {
        let atoms = atom_count(line, frames.last()).map_err(|it| it.at(file.line(number)))?;
        let body: Vec<&str> = lines.by_ref().take(atoms + 1).map(|it| it.1).collect();
        if body.len() <= atoms {
            let found = body.len().saturating_sub(1);
            let problem = format!(
                "the file ends after {found} of the {atoms} atoms that line {number} announces"
            );
            return Err(Failure::new(problem)
                .fix("restore the missing lines, or correct the count; a comment line must follow it")
                .at(file.line(number + body.len())));
        }
        frames.push(frame(file, number + 1, &body)?);
    }
    if frames.is_empty() {
        return Err(Failure::new("the file is empty")
            .fix(LAYOUT)
            .at(file.line(1)));
    }
    Ok(frames)
}

const LAYOUT: &str =
    "an XYZ file has the number of atoms, a comment line, then `element x y z` for each atom";

fn atom_count(line: &str, previous: Option<&Frame>) -> Result<usize> {
    // Text may follow the count, but a line with coordinates is an atom given by its number.
    let fields: Vec<&str> = line.split_whitespace().collect();
    let is_atom = fields.len() > 3 && coordinate(fields[1]).is_ok();
    match (fields[0].parse().ok().filter(|_| !is_atom), previous) {
        (Some(atoms @ 1..=MAX_ATOMS), _) => Ok(atoms),
        (Some(atoms), _) => Err(Failure::new(format!("a frame cannot have {atoms} atoms"))
            .fix(format!("give from 1 to {MAX_ATOMS}"))),
        (None, None) => Err(Failure::new("expected the number of atoms").fix(LAYOUT)),
        (None, Some(frame)) => {
            let (atoms, count_line) = (frame.atomic_numbers.len(), frame.comment_line - 1);
            let problem =
                format!("more follows the {atoms} atoms that line {count_line} announces");
            Err(Failure::new(problem).fix("correct that count, or remove this line"))
        }
    }
}

/// `body` is the comment line and then the atoms' lines.
fn frame(file: &TextFile, comment_line: usize, body: &[&str]) -> Result<Frame> {
    let comment = Comment::parse(body[0]).map_err(|it| it.at(file.line(comment_line)))?;
    let mut frame = Frame {
        atomic_numbers: Vec::new(),
        positions: Vec::new(),
        charge: comment.charge,
        multiplicity: comment.multiplicity,
        comment_line,
    };
    for (index, line) in body[1..].iter().enumerate() {
        let (atomic_number, position) =
            atom(line, comment.columns).map_err(|it| it.at(file.line(frame.atom_line(index))))?;
        frame.atomic_numbers.push(atomic_number);
        frame.positions.extend(position);
    }
    Ok(frame)
}

fn atom(line: &str, columns: Columns) -> Result<(u8, [f64; 3])> {
    let fields: Vec<&str> = line.split_whitespace().collect();
    let position = fields.get(columns.x..columns.x + 3);
    let (Some(name), Some([x, y, z])) = (fields.get(columns.element), position) else {
        return Err(Failure::new("expected an element and three coordinates")
            .fix("complete the line, with spaces between its fields, or correct the atom count"));
    };
    Ok((
        element(name)?,
        [coordinate(x)?, coordinate(y)?, coordinate(z)?],
    ))
}

fn element(text: &str) -> Result<u8> {
    let number = text
        .parse()
        .ok()
        .filter(|it| (1..=elements::LAST).contains(it));
    number
        .or_else(|| elements::atomic_number(text))
        .ok_or_else(|| {
            let last = elements::symbol(elements::LAST);
            Failure::new(format!("unknown element `{text}`")).fix(format!(
                "give the symbol or atomic number of an element from H to {last}"
            ))
        })
}

fn coordinate(text: &str) -> Result<f64> {
    match text.replace(['D', 'd'], "e").parse::<f64>() {
        Ok(length) if length.abs() <= MAX_COORDINATE => Ok(units::angstrom(length)),
        _ => Err(
            Failure::new(format!("`{text}` is not a coordinate")).fix(format!(
                "give a number in Å with a decimal point, within ±{MAX_COORDINATE:e}"
            )),
        ),
    }
}
