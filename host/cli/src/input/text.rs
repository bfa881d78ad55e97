//! A text file that errors can point into.

use std::path::Path;

use crate::failure::{Failure, Place, Result};

/// How much of a line an error quotes, in characters.
const QUOTED_LENGTH: usize = 100;

pub struct TextFile {
    /// The path, as errors show it.
    pub name: String,
    pub text: String,
}

impl TextFile {
    /// Reads UTF-8, or what a byte-order mark declares.
    pub fn read(path: &Path) -> Result<Self> {
        let name = path.display().to_string();
        let bytes = std::fs::read(path).map_err(|error| {
            Failure::new(format!("cannot read {name}: {error}")).fix("correct the path")
        })?;
        let text = encoding_rs::UTF_8.decode(&bytes).0.into_owned();
        Ok(Self { name, text })
    }

    /// The line with this number, from 1.
    pub fn line(&self, number: usize) -> Place {
        let text = self.text.lines().nth(number.saturating_sub(1));
        let quoted = text.unwrap_or_default().chars().take(QUOTED_LENGTH);
        let printable = quoted.map(|c| if c.is_control() { ' ' } else { c });
        Place {
            source: self.name.clone(),
            line: Some((number, printable.collect())),
        }
    }

    /// The line that holds this byte.
    pub fn line_of_byte(&self, offset: usize) -> Place {
        let before = self.text.bytes().take(offset);
        self.line(1 + before.filter(|&byte| byte == b'\n').count())
    }
}
