//! The potential as its callers see it. `tests/data/README.md` gives the origin of the data.

mod bad_input;
mod hessian;
mod restarts;
mod single_points;

use afirhost_gfn2::{Accuracy, Gfn2, Settings};
use afirhost_sdk::{Evaluation, Potential, Precision, Request, Result, elements, units};
use serde::Deserialize;

/// A geometry and what tblite says of it.
#[derive(Clone, Deserialize)]
struct Case {
    name: String,
    symbols: Vec<String>,
    positions_angstrom: Vec<[f64; 3]>,
    charge: i32,
    multiplicity: u32,
    energy: f64,
    gradient: Vec<[f64; 3]>,
    charges: Vec<f64>,
    dipole: [f64; 3],
}

impl Case {
    fn numbers(&self) -> Vec<u8> {
        self.symbols
            .iter()
            .map(|symbol| elements::atomic_number(symbol).unwrap())
            .collect()
    }

    fn positions(&self) -> Vec<f64> {
        self.positions_angstrom
            .as_flattened()
            .iter()
            .map(|&x| units::angstrom(x))
            .collect()
    }

    fn evaluate_at(
        &self,
        gfn2: &mut Gfn2,
        positions: &[f64],
        precision: Precision,
    ) -> Result<Evaluation> {
        let (charge, multiplicity) = (self.charge, self.multiplicity);
        gfn2.evaluate(&Request {
            atomic_numbers: &self.numbers(),
            positions,
            charge,
            multiplicity,
            precision,
        })
    }

    fn evaluate(&self, gfn2: &mut Gfn2) -> Result<Evaluation> {
        self.evaluate_at(gfn2, &self.positions(), Precision::Normal)
    }

    /// Evaluates the case, and holds it to what `accuracy` promises.
    fn check(&self, gfn2: &mut Gfn2, accuracy: Accuracy) -> Evaluation {
        let name = &self.name;
        let found = self
            .evaluate(gfn2)
            .unwrap_or_else(|error| panic!("{name}: {error}"));
        let (energy_limit, gradient_limit) = match accuracy {
            Accuracy::Default => (1e-6, 5e-5),
            Accuracy::Tight => (1e-7, 1e-6),
        };
        let error = found.energy - self.energy;
        assert!(
            error.abs() < energy_limit,
            "{name}: the energy is off by {error:e}"
        );
        let error = largest_difference(&found.gradient, self.gradient.as_flattened());
        assert!(
            error < gradient_limit,
            "{name}: the gradient is off by {error:e}"
        );
        found
    }
}

fn parse(lines: &str) -> Vec<Case> {
    lines
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

fn references() -> Vec<Case> {
    parse(include_str!("../data/reference.jsonl"))
}

fn reference(name: &str) -> Case {
    references()
        .into_iter()
        .find(|case| case.name == name)
        .unwrap()
}

fn potential(accuracy: Accuracy) -> Gfn2 {
    Gfn2::new(Settings {
        accuracy,
        ..Settings::default()
    })
}

fn largest_difference(left: &[f64], right: &[f64]) -> f64 {
    assert_eq!(left.len(), right.len());
    left.iter()
        .zip(right)
        .map(|(a, b)| (a - b).abs())
        .max_by(f64::total_cmp)
        .unwrap()
}
