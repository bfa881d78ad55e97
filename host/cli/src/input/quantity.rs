//! Numbers with units, such as `300 kJ/mol`.

use afirhost_runtime::suggest;
use afirhost_sdk::units::{EV_PER_HARTREE, kj_mol};

use crate::failure::{Failure, Result};

/// A kind of quantity and its units. A bare number has the first unit.
pub struct Dimension {
    name: &'static str,
    /// The spellings of each unit, the usual one first, and the conversion from it.
    units: &'static [(&'static [&'static str], Conversion)],
}

type Conversion = fn(f64) -> f64;

/// Gives hartree.
pub const ENERGY: Dimension = Dimension {
    name: "an energy",
    units: &[
        (&["kJ/mol"], kj_mol),
        (&["kcal/mol"], |kcal| kj_mol(4.184 * kcal)),
        (&["eV"], |ev| ev / EV_PER_HARTREE),
        (&["hartree", "Eh"], |hartree| hartree),
    ],
};

/// Gives kelvin.
pub const TEMPERATURE: Dimension = Dimension {
    name: "a temperature",
    units: &[
        (&["K"], |kelvin| kelvin),
        (&["°C", "C", "degC", "℃", "ºC"], |celsius| {
            celsius + 273.15
        }),
    ],
};

/// Gives seconds.
pub const TIME: Dimension = Dimension {
    name: "a time",
    units: &[
        (&["s", "sec", "second", "seconds"], |time| time),
        (&["fs"], |time| time / 1e15),
        (&["ps"], |time| time / 1e12),
        (&["ns"], |time| time / 1e9),
        (&["us", "µs", "μs"], |time| time / 1e6),
        (&["ms"], |time| time / 1e3),
        (&["min", "minute", "minutes"], |time| time * 60.0),
        (&["h", "hr", "hour", "hours"], |time| time * 3600.0),
        (&["d", "day", "days"], |time| time * 86_400.0),
    ],
};

impl Dimension {
    /// A quantity above zero.
    pub fn positive(&self, text: &str) -> Result<f64> {
        self.bounded(text, |value| value > 0.0, "above")
    }

    /// A quantity of zero or more.
    pub fn non_negative(&self, text: &str) -> Result<f64> {
        self.bounded(text, |value| value >= 0.0, "of at least")
    }

    fn bounded(&self, text: &str, allowed: fn(f64) -> bool, relation: &str) -> Result<f64> {
        let value = self.parse(text.trim())?;
        if value.is_finite() && allowed(value) {
            return Ok(value);
        }
        let fix = format!("give {} {relation} 0 {}", self.name, self.bare_unit());
        Err(Failure::new(format!("`{text}` is out of range")).fix(fix))
    }

    fn parse(&self, text: &str) -> Result<f64> {
        let number_and_unit = (1..=text.len()).rev().find_map(|end| {
            let (number, unit) = text.split_at_checked(end)?;
            Some((number.parse::<f64>().ok()?, unit.trim()))
        });
        let is_part_of_number = |c: char| c.is_ascii_digit() || matches!(c, ',' | '.');
        let Some((number, unit)) = number_and_unit.filter(|it| !it.1.contains(is_part_of_number))
        else {
            let fix = format!(
                "write one number and its unit, such as \"2.5 {}\"",
                self.bare_unit()
            );
            return Err(Failure::new(format!("`{text}` is not {}", self.name)).fix(fix));
        };
        let unit = if unit.is_empty() {
            self.bare_unit()
        } else {
            unit
        };
        let spells_unit = |spelling: &&str| spelling.eq_ignore_ascii_case(unit);
        match self.units.iter().find(|it| it.0.iter().any(spells_unit)) {
            Some((_, convert)) => Ok(convert(number)),
            None => Err(
                Failure::new(format!("`{unit}` is not a unit of {}", self.name))
                    .fix(suggest(unit, self.units.iter().map(|it| it.0[0]))),
            ),
        }
    }

    fn bare_unit(&self) -> &'static str {
        self.units[0].0[0]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// One hartree is 627.509474 kcal/mol, 2625.49964 kJ/mol and 27.2113862 eV (CODATA 2018).
    #[test]
    fn units_convert() {
        for (dimension, text, expected) in [
            (ENERGY, "627.509474 kcal/mol", 1.0),
            (ENERGY, "2625.49964", 1.0),
            (ENERGY, "2.62549964e3 KJ/MOL", 1.0),
            (ENERGY, "27.2113862eV", 1.0),
            (TEMPERATURE, "25 °C", 298.15),
            (TEMPERATURE, "-78C", 195.15),
            (TIME, " 1.5 h ", 5400.0),
            (TIME, "2 µs", 2e-6),
        ] {
            let value = dimension.positive(text).unwrap();
            assert!((value / expected - 1.0).abs() < 1e-8, "{text}: {value}");
        }
    }

    #[test]
    fn unclear_quantities_are_refused() {
        for text in [
            "",
            "h",
            "1,5 h",
            "1 h 30 min",
            "1 m",
            "1 K",
            "inf",
            "nan",
            "-1",
        ] {
            assert!(TIME.non_negative(text).is_err(), "{text}");
        }
        assert!(TEMPERATURE.positive("-274 °C").is_err());
    }
}
