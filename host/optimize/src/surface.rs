//! What the optimisers work on.

use afirhost_sdk::{Precision, Result};
use serde::{Deserialize, Serialize};

/// A geometry with its energy and gradient on the bare surface: no bias is ever stored here.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Point {
    /// x, y and z of each atom in turn, in bohr.
    pub positions: Vec<f64>,
    /// In hartree.
    pub energy: f64,
    /// In hartree/bohr.
    pub gradient: Vec<f64>,
}

/// The energy of one fixed set of atoms as a function of their positions.
pub trait Surface {
    /// One per atom.
    fn atomic_numbers(&self) -> &[u8];

    /// The atoms that must not move, in ascending order.
    fn frozen(&self) -> &[usize] {
        &[]
    }

    /// The energy and gradient at `positions`.
    fn evaluate(&mut self, positions: Vec<f64>, precision: Precision) -> Result<Point>;
}

/// A cheap function of the geometry, such as a bias or a driven coordinate.
pub trait Field {
    /// Returns the value, and adds the derivative to `gradient`.
    fn add_gradient(&self, positions: &[f64], gradient: &mut [f64]) -> f64;

    /// The value and its derivative.
    fn at(&self, positions: &[f64]) -> (f64, Vec<f64>) {
        let mut gradient = vec![0.0; positions.len()];
        (self.add_gradient(positions, &mut gradient), gradient)
    }

    /// The energy and gradient of `point` with this field added.
    fn added_to(&self, point: &Point) -> (f64, Vec<f64>) {
        let mut gradient = point.gradient.clone();
        (
            point.energy + self.add_gradient(&point.positions, &mut gradient),
            gradient,
        )
    }
}

/// No bias.
impl Field for () {
    fn add_gradient(&self, _: &[f64], _: &mut [f64]) -> f64 {
        0.0
    }
}
