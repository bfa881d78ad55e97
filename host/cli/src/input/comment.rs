//! The comment line of an XYZ frame, with the `key=value` pairs of extended XYZ.

use crate::failure::{Failure, Result};

/// What a comment line says about its frame. Other text in it is ignored.
#[derive(Default)]
pub struct Comment {
    pub charge: Option<i32>,
    pub multiplicity: Option<u32>,
    pub columns: Columns,
}

/// Where the fields of an atom's line are, counted from 0.
#[derive(Clone, Copy)]
pub struct Columns {
    pub element: usize,
    /// y and z follow it.
    pub x: usize,
}

impl Default for Columns {
    fn default() -> Self {
        Self { element: 0, x: 1 }
    }
}

impl Comment {
    pub fn parse(line: &str) -> Result<Self> {
        let mut comment = Self::default();
        for (key, value) in pairs(line) {
            match key.to_lowercase().as_str() {
                "charge" => comment.charge = Some(whole_number(key, value)?),
                "multiplicity" | "mult" => comment.multiplicity = Some(whole_number(key, value)?),
                "properties" => comment.columns = Columns::parse(value)?,
                "pbc" if value.contains(['T', 't']) => {
                    return Err(Failure::new("periodic systems are not supported")
                        .fix("if these are whole molecules in a box, remove `pbc`"));
                }
                _ => {}
            }
        }
        Ok(comment)
    }
}

/// Each `key=value`. Spaces may surround the `=`, and a value in quotes may hold anything.
fn pairs(mut rest: &str) -> impl Iterator<Item = (&str, &str)> {
    let ends_word = |c: char| c.is_whitespace() || ",;()".contains(c);
    std::iter::from_fn(move || {
        let (before, after) = rest.split_once('=')?;
        let key = before.trim_end().rsplit(ends_word).next()?;
        let after = after.trim_start();
        let value;
        (value, rest) = match after.strip_prefix(['"', '\'']) {
            Some(quoted) => quoted.split_once(&after[..1]).unwrap_or((quoted, "")),
            None => after.split_once(ends_word).unwrap_or((after, "")),
        };
        Some((key, value))
    })
}

/// Takes `1.0` too, which is how some programs write a charge.
fn whole_number<T: TryFrom<i64>>(key: &str, text: &str) -> Result<T> {
    let number = text
        .trim()
        .parse::<f64>()
        .ok()
        .filter(|it| it.fract() == 0.0);
    number
        .and_then(|it| T::try_from(it as i64).ok())
        .ok_or_else(|| {
            Failure::new(format!("`{key}` cannot be `{text}`"))
                .fix("give whole numbers, as in charge=-1 multiplicity=2")
        })
}

impl Columns {
    /// Reads `name:type:width` for one group of columns after another.
    fn parse(properties: &str) -> Result<Self> {
        let unusable = || {
            Failure::new(format!(
                "`{properties}` does not give the columns of elements and positions"
            ))
            .fix("write it like Properties=species:S:1:pos:R:3")
        };
        let fields: Vec<&str> = properties.split(':').collect();
        let (mut species, mut number, mut x) = (None, None, None);
        let mut column = 0;
        for group in fields.chunks(3) {
            let [name, _, width] = group else {
                return Err(unusable());
            };
            let width: u16 = width.parse().map_err(|_| unusable())?;
            match (name.to_lowercase().as_str(), width) {
                ("species", 1) => species = Some(column),
                ("z" | "numbers", 1) => number = Some(column),
                ("pos" | "positions", 3) => x = Some(column),
                _ => {}
            }
            column += usize::from(width);
        }
        let (element, x) = species.or(number).zip(x).ok_or_else(unusable)?;
        Ok(Self { element, x })
    }
}
