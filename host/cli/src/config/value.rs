//! Readers of single TOML values.

use afirhost_runtime::suggest;
use toml::{Table, Value};

use crate::failure::{Failure, Result};

fn expected(kind: &str, value: &Value, fix: &str) -> Failure {
    Failure::new(format!("expected {kind}, not {value}")).fix(fix)
}

pub fn table(value: &Value) -> Result<&Table> {
    let fix = "start a table with its name in single brackets, such as [search] or [plugins.xtb]";
    value
        .as_table()
        .ok_or_else(|| expected("a table", value, fix))
}

pub fn string(value: &Value) -> Result<String> {
    let text = value.as_str().map(str::to_owned);
    text.ok_or_else(|| expected("a name", value, "put one name in quotes"))
}

pub fn flag(value: &Value) -> Result<bool> {
    let fix = "write it in lower case, without quotes";
    value
        .as_bool()
        .ok_or_else(|| expected("true or false", value, fix))
}

pub fn integer<T: TryFrom<i64>>(value: &Value) -> Result<T> {
    let fix = "write it without quotes or a decimal point";
    let number = value
        .as_integer()
        .ok_or_else(|| expected("a whole number", value, fix))?;
    T::try_from(number).map_err(|_| {
        let fix = if number < 0 {
            "give a larger number"
        } else {
            "give a smaller number"
        };
        Failure::new(format!("{number} is out of range")).fix(fix)
    })
}

/// A whole number of at least 1.
pub fn count<T: TryFrom<i64>>(value: &Value) -> Result<T> {
    match value.as_integer() {
        Some(..=0) => Err(Failure::new(format!("{value} is out of range")).fix("give 1 or more")),
        _ => integer(value),
    }
}

/// A string without its quotes, or any other value as it is written: a quantity may be either.
pub fn text(value: &Value) -> String {
    value
        .as_str()
        .map_or_else(|| value.to_string(), str::to_owned)
}

/// The items of a list, where one bare value is a list of one.
pub fn items(value: &Value) -> &[Value] {
    value
        .as_array()
        .map_or(std::slice::from_ref(value), |it| it)
}

pub fn choice<T: Copy>(word: &str, choices: &[(&str, T)]) -> Result<T> {
    let chosen = choices.iter().find(|it| it.0 == word).map(|it| it.1);
    chosen.ok_or_else(|| {
        Failure::new(format!("`{word}` is not one of the choices"))
            .fix(suggest(word, choices.iter().map(|it| it.0)))
    })
}
