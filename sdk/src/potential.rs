//! The potential role: the energy and gradient of a geometry, in atomic units.

use crate::Result;

/// How much numerical noise the caller can bear.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Precision {
    /// What the plugin's settings ask for.
    #[default]
    Normal,
    /// The gradient goes into a finite-difference Hessian, so its noise should stay near
    /// 1e-6 hartree/bohr.
    FiniteDifference,
}

/// One geometry to evaluate.
#[derive(Clone, Copy, Debug)]
pub struct Request<'a> {
    /// One per atom.
    pub atomic_numbers: &'a [u8],
    /// x, y and z of each atom in turn, in bohr.
    pub positions: &'a [f64],
    /// Total charge, in elementary charges.
    pub charge: i32,
    /// Spin multiplicity, 2S + 1.
    pub multiplicity: u32,
    /// A hint, which a plugin without iterative steps can ignore.
    pub precision: Precision,
}

/// What a potential says of one geometry.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Evaluation {
    /// In hartree.
    pub energy: f64,
    /// dE/dx (not the force), laid out like the positions, in hartree/bohr.
    pub gradient: Vec<f64>,
    /// Partial charge of each atom.
    pub charges: Option<Vec<f64>>,
    /// Dipole moment about the origin, in elementary charges × bohr.
    pub dipole: Option<[f64; 3]>,
}

/// A potential energy surface. Each worker has its own instance, so none needs a lock.
pub trait Potential: Send {
    /// Evaluates one geometry. It may start from what the previous call left behind, and the
    /// atoms, charge and multiplicity may differ from that call's.
    fn evaluate(&mut self, request: &Request<'_>) -> Result<Evaluation>;

    /// Forgets all restart state: from here on, results equal a new instance's to the last bit.
    fn reset(&mut self) {}
}
