//! Ranges of temperatures and times, such as `250..400` and `1ms..1d`.

use crate::failure::{Failure, Result};
use crate::input::quantity::{Dimension, TEMPERATURE, TIME};

/// By default, a range of temperatures is cut into at most this many round steps.
const MOST_STEPS: f64 = 10.0;

/// One value, or a range with both its ends. Temperatures are in K and times in s.
#[derive(Clone, Copy, Debug)]
pub struct Span {
    first: f64,
    last: f64,
    is_logarithmic: bool,
}

impl Span {
    pub fn of_temperatures(text: &str) -> Result<Self> {
        Self::read(text, &TEMPERATURE, Dimension::positive)
    }

    /// A range is spaced by ratios, unless it begins at 0.
    pub fn of_times(text: &str) -> Result<Self> {
        let span = Self::read(text, &TIME, Dimension::non_negative)?;
        Ok(Self {
            is_logarithmic: span.first > 0.0,
            ..span
        })
    }

    fn read(
        text: &str,
        dimension: &Dimension,
        parse: fn(&Dimension, &str) -> Result<f64>,
    ) -> Result<Self> {
        let (first, last) = text.split_once("..").unwrap_or((text, text));
        if last.starts_with('.') && first != text {
            return Err(Failure::new("the range has three dots").fix("write two, as in 0.1..0.5"));
        }
        // In `20..80 °C` the unit belongs to both ends.
        let unit = last.trim_start_matches(|it: char| "0123456789.+-eE ".contains(it));
        let first = match first.trim().parse::<f64>() {
            Ok(_) if first != text => parse(dimension, &format!("{first} {unit}")),
            _ => parse(dimension, first),
        };
        let last = parse(dimension, last)?;
        let first = first?;
        if first > last {
            return Err(Failure::new("the range runs backwards").fix("put the smaller end first"));
        }
        Ok(Self {
            first,
            last,
            is_logarithmic: false,
        })
    }

    pub fn is_range(&self) -> bool {
        self.first < self.last
    }

    /// The ends, and between them evenly spaced values, `points` in all, or else round ones.
    pub fn values(&self, points: Option<u16>) -> Vec<f64> {
        if !self.is_range() {
            return vec![self.first];
        }
        let (low, high) = match self.is_logarithmic {
            true => (self.first.log10(), self.last.log10()),
            false => (self.first, self.last),
        };
        let (origin, step) = match points {
            Some(points) => (low, (high - low) / f64::from(points - 1)),
            None if !self.is_logarithmic => (low, round_step(high - low)),
            None if high - low >= 2.0 => (low.floor(), 1.0),
            None => (low, (high - low) / 5.0),
        };
        let margin = 1e-6 * step;
        let inner = (1..=u16::MAX)
            .map(|place| origin + f64::from(place) * step)
            .skip_while(|&value| value <= low + margin)
            .take_while(|&value| value < high - margin)
            .map(|value| match self.is_logarithmic {
                true => significant(10_f64.powf(value), 12),
                false => significant(value, 12),
            });
        let all = std::iter::once(self.first).chain(inner);
        all.chain([self.last]).collect()
    }
}

/// A round step that covers `width` in four to [`MOST_STEPS`] steps, and divides it if one can.
fn round_step(width: f64) -> f64 {
    let decade = 10_f64.powf((width / MOST_STEPS).log10().floor());
    let count = |step: f64| significant(width / step, 9);
    let steps = [1.0, 2.0, 2.5, 5.0, 10.0, 20.0].map(|it| it * decade);
    let fitting = (steps.into_iter()).filter(|&it| (4.0..=MOST_STEPS).contains(&count(it)));
    let best = fitting.min_by_key(|&step| count(step).fract() != 0.0);
    best.unwrap_or(width)
}

/// Rounded to a number of significant digits.
pub fn significant(value: f64, digits: usize) -> f64 {
    let text = format!("{value:.*e}", digits - 1);
    text.parse().unwrap_or(value)
}
