//! From a path to a chain of legs.

use afirhost_optimize::{Field, Point, Relaxation, Surface, relax_path};
use afirhost_sdk::Result;
use afirhost_sdk::units::kj_mol;

use crate::leg::{Leg, Proof};

/// Turns an unbroken path between two minima into a chain of legs from its first point to its last.
pub fn verify(surface: &mut dyn Surface, path: Vec<Point>, _bias: &dyn Field) -> Result<Vec<Leg>> {
    let relaxation = Relaxation {
        tolerance: kj_mol(0.3),
        budget: 200,
    };
    let path = relax_path(surface, path, relaxation)?;
    Ok(vec![Leg {
        nodes: path.nodes,
        top: path.top,
        proof: Proof::PathTop {
            converged: path.converged,
        },
    }])
}
