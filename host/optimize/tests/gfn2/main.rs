//! The optimisers on GFN2-xTB. Expected energies (hartree) are tblite 0.8.0's, at minima from
//! ASE 3.30's BFGS and saddles from Sella 2.6, converged to 1e-4 eV/Å.

mod frozen;
mod minima;
mod paths;
mod saddles;

use afirhost_gfn2::Gfn2;
use afirhost_optimize::{Convergence, Minimizer, Point, Surface};
use afirhost_sdk::units::{angstrom, kj_mol};
use afirhost_sdk::{Potential, Precision, Request, Result};

const HCN: f64 = -5.504_066_227;
const HNC: f64 = -5.472_159_893;
const HCN_SADDLE: f64 = -5.387_373_535;
const CO2: f64 = -10.308_452_296;
const STAGGERED_ETHANE: f64 = -7.336_370_680;
const ECLIPSED_ETHANE: f64 = -7.332_238_989;

struct Molecule {
    atomic_numbers: Vec<u8>,
    frozen: Vec<usize>,
    potential: Gfn2,
}

impl Surface for Molecule {
    fn atomic_numbers(&self) -> &[u8] {
        &self.atomic_numbers
    }

    fn frozen(&self) -> &[usize] {
        &self.frozen
    }

    fn evaluate(&mut self, positions: Vec<f64>, precision: Precision) -> Result<Point> {
        let request = Request {
            atomic_numbers: &self.atomic_numbers,
            positions: &positions,
            charge: 0,
            multiplicity: 1,
            precision,
        };
        let evaluation = self.potential.evaluate(&request)?;
        Ok(Point {
            positions,
            energy: evaluation.energy,
            gradient: evaluation.gradient,
        })
    }
}

impl Molecule {
    fn new(atomic_numbers: &[u8]) -> Self {
        Self {
            atomic_numbers: atomic_numbers.to_vec(),
            frozen: Vec::new(),
            potential: Gfn2::new(Default::default()),
        }
    }

    /// The point at coordinates in Å.
    fn at(&mut self, atoms: &[[f64; 3]]) -> Point {
        let positions = atoms.as_flattened().iter().map(|&x| angstrom(x)).collect();
        self.evaluate(positions, Precision::Normal).unwrap()
    }

    /// The trail of a descent, which has to converge within 40 steps.
    fn descend(&mut self, start: Point) -> Vec<Point> {
        let mut minimizer = Minimizer::new(&self.atomic_numbers, start, &());
        assert!(
            minimizer
                .descend(
                    self,
                    Convergence {
                        force: 3e-4,
                        gain: kj_mol(0.002)
                    },
                    40
                )
                .unwrap()
        );
        minimizer.into_trail()
    }

    fn minimum(&mut self, atoms: &[[f64; 3]]) -> Point {
        let start = self.at(atoms);
        self.descend(start).pop().unwrap()
    }
}

const ETHANE: [u8; 8] = [6, 6, 1, 1, 1, 1, 1, 1];

/// Ethane with one methyl group turned by `twist` degrees from the eclipsed form.
fn ethane(twist: f64) -> Vec<[f64; 3]> {
    let hydrogen = |degrees: f64, z| {
        [
            1.02 * degrees.to_radians().cos(),
            1.02 * degrees.to_radians().sin(),
            z,
        ]
    };
    let mut atoms = vec![[0.0, 0.0, 0.76], [0.0, 0.0, -0.76]];
    atoms.extend([0.0, 120.0, 240.0].map(|angle| hydrogen(angle, 1.15)));
    atoms.extend([0.0, 120.0, 240.0].map(|angle| hydrogen(angle + twist, -1.15)));
    atoms
}

#[track_caller]
fn assert_energy(point: &Point, expected: f64, tolerance_kj_mol: f64) {
    let error = (point.energy - expected) / kj_mol(1.0);
    assert!(error.abs() < tolerance_kj_mol, "off by {error} kJ/mol");
}
