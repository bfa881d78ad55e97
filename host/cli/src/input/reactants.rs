//! The geometry files that a search starts from, taken together.

use super::TextFile;
use super::xyz::{self, Frame, MAX_ATOMS};
use crate::failure::{Failure, Place, Result};

/// The frame that a search starts from.
pub fn only_frame(file: &TextFile) -> Result<Frame> {
    let mut frames = xyz::frames(file)?;
    if let Some(second) = frames.get(1) {
        return Err(Failure::new(
            "a second frame starts here, but a search starts from one geometry",
        )
        .fix("keep one frame, with all the reactants in it, or list one file for each")
        .at(file.line(second.comment_line - 1)));
    }
    Ok(frames.remove(0))
}

/// At least one file, each with its frame. Atoms are numbered through them in order.
pub struct Reactants(Vec<(TextFile, Frame)>);

impl Reactants {
    pub fn read(files: Vec<TextFile>) -> Result<Self> {
        let (mut parts, mut atoms) = (Vec::new(), 0);
        for file in files {
            let frame = only_frame(&file)?;
            atoms += frame.atomic_numbers.len();
            if atoms > MAX_ATOMS {
                return Err(
                    Failure::new(format!("this file brings the total to {atoms} atoms"))
                        .fix(format!("give at most {MAX_ATOMS} in all"))
                        .at(file.line(frame.comment_line - 1)),
                );
            }
            parts.push((file, frame));
        }
        Ok(Self(parts))
    }

    pub fn parts(&self) -> impl Iterator<Item = (&TextFile, &Frame)> {
        self.0.iter().map(|(file, frame)| (file, frame))
    }

    pub fn atomic_numbers(&self) -> Vec<u8> {
        self.parts()
            .flat_map(|(_, frame)| frame.atomic_numbers.clone())
            .collect()
    }

    /// As drawn, so the files may overlap.
    pub fn positions(&self) -> Vec<f64> {
        self.parts()
            .flat_map(|(_, frame)| frame.positions.clone())
            .collect()
    }

    /// The atoms of each file, counted from 0.
    pub fn atoms_by_file(&self) -> Vec<Vec<usize>> {
        let mut atoms = 0..;
        self.parts()
            .map(|(_, frame)| atoms.by_ref().take(frame.atomic_numbers.len()).collect())
            .collect()
    }

    /// The line of an atom, which is counted from 0.
    pub fn atom_place(&self, atom: usize) -> Place {
        let mut lines = self.parts().flat_map(|(file, frame)| {
            (0..frame.atomic_numbers.len()).map(move |atom| (file, frame.atom_line(atom)))
        });
        let (file, line) = lines.nth(atom).expect("every atom is in a file");
        file.line(line)
    }

    /// The comment line of the last frame that `is_wanted`, or else of the first of all.
    pub fn comment_place(&self, is_wanted: impl Fn(&Frame) -> bool) -> Place {
        let (file, frame) = self
            .0
            .iter()
            .rfind(|it| is_wanted(&it.1))
            .unwrap_or(&self.0[0]);
        file.line(frame.comment_line)
    }
}
