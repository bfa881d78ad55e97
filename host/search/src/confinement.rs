//! Keeps loose molecules near one another.
//!
//! The usual AFIR term, a force on the mean of all distances, also squeezes molecules that already
//! touch, so its EQs are not minima of the real surface. This one acts only across gaps wider than
//! a van der Waals contact, and is exactly zero for a cluster that holds together.

use afirhost_optimize::Field;
use afirhost_optimize::vector::{add_distance_gradient, distance};
use afirhost_sdk::elements::covalent_radius;
use afirhost_sdk::units::angstrom;

use crate::afir;

/// Atoms farther apart than their covalent radii plus this are out of contact.
pub(crate) const CONTACT: f64 = angstrom(2.6);
/// The force reaches 71 % of its full strength this far beyond contact.
const SOFTNESS: f64 = angstrom(3.0);

/// V = α Σ (√(x² + s²) − s), over the links of the atoms' minimum spanning tree that exceed
/// contact by some x > 0.
pub(crate) struct Confinement {
    /// The covalent radius of each atom.
    radii: Vec<f64>,
    force: f64,
}

impl Confinement {
    pub(crate) fn new(atomic_numbers: &[u8], collision_energy: f64) -> Self {
        Self {
            radii: atomic_numbers
                .iter()
                .map(|&number| covalent_radius(number))
                .collect(),
            force: afir::force(collision_energy),
        }
    }
}

impl Field for Confinement {
    fn add_gradient(&self, positions: &[f64], gradient: &mut [f64]) -> f64 {
        let mut energy = 0.0;
        // Prim's algorithm: each atom outside the tree, its gap to the tree, and the atom across it.
        let mut outside: Vec<_> = (1..self.radii.len())
            .map(|atom| (atom, f64::INFINITY, 0))
            .collect();
        let mut joined = 0;
        loop {
            for (atom, gap, nearest) in &mut outside {
                let excess = distance(positions, *atom, joined)
                    - self.radii[*atom]
                    - self.radii[joined]
                    - CONTACT;
                if excess < *gap {
                    (*gap, *nearest) = (excess, joined);
                }
            }
            let Some(next) =
                (0..outside.len()).min_by(|&a, &b| outside[a].1.total_cmp(&outside[b].1))
            else {
                return energy;
            };
            let (atom, gap, nearest) = outside.swap_remove(next);
            if gap > 0.0 {
                let root = gap.hypot(SOFTNESS);
                energy += self.force * (root - SOFTNESS);
                add_distance_gradient(positions, atom, nearest, self.force * gap / root, gradient);
            }
            joined = atom;
        }
    }
}

#[cfg(test)]
mod tests {
    use afirhost_sdk::units::kj_mol;

    use super::*;
    use crate::afir::tests::assert_gradient_matches_finite_differences;

    fn two_h2(gap: f64) -> [f64; 12] {
        [
            0.0,
            0.1,
            0.0,
            1.4,
            0.0,
            0.0,
            1.4 + gap,
            0.0,
            0.2,
            2.8 + gap,
            0.0,
            0.0,
        ]
    }

    #[test]
    fn leaves_molecules_in_contact_alone() {
        let confinement = Confinement::new(&[1; 4], kj_mol(100.0));
        assert_eq!(confinement.at(&two_h2(angstrom(3.0))), (0.0, vec![0.0; 12]));
    }

    #[test]
    fn draws_a_stray_molecule_back() {
        let confinement = Confinement::new(&[1; 4], kj_mol(100.0));
        assert_gradient_matches_finite_differences(&confinement, &two_h2(angstrom(5.0)));
        let (_, gradient) = confinement.at(&two_h2(angstrom(500.0)));
        assert!((gradient[6] / afir::force(kj_mol(100.0)) - 1.0).abs() < 1e-3);
    }
}
