//! Positions and distances, and the derivatives of the energy by them.

use afirhost_sdk::{Error, Result};
use pulp::Simd;

use crate::linalg::{Matrix, Wide, dispatch};
use crate::system::System;

/// The distance, in bohr, that stands for "no pair": it lies beyond every cutoff.
const NO_PAIR: f64 = 1e3;
/// Atoms closer than this, in bohr, make the basis linearly dependent.
const COINCIDENT: f64 = 0.05;
/// Coordinates beyond this, in bohr, leave too few digits for distances.
const OUT_OF_RANGE: f64 = 1e6;

pub struct Geometry {
    /// Rows x, y and z; a column for each atom. In bohr.
    pub atoms: Matrix,
    /// The same with a column for each shell.
    pub shells: Matrix,
    /// r for each pair of atoms; beyond every cutoff on the diagonal and in the padding.
    pub distance: Matrix,
    /// 1/r; zero on the diagonal and in the padding.
    pub inverse: Matrix,
    /// The shortest distance.
    pub closest: f64,
    /// One for each pair of different atoms, else zero.
    is_pair: Matrix,
}

impl Geometry {
    pub fn new(system: &System) -> Self {
        let atoms = system.atoms();
        Self {
            atoms: Matrix::zeros(3, atoms),
            shells: Matrix::zeros(3, system.shells.len()),
            distance: Matrix::zeros(atoms, atoms),
            inverse: Matrix::zeros(atoms, atoms),
            closest: NO_PAIR,
            is_pair: Matrix::from_fn(atoms, atoms, |a, b| f64::from(a != b)),
        }
    }

    pub fn update(&mut self, system: &System, positions: &[f64]) -> Result<()> {
        if positions.len() != 3 * system.atoms() {
            return Err(Error::refuse_system(format!(
                "{} atoms need {} coordinates, not {}",
                system.atoms(),
                3 * system.atoms(),
                positions.len()
            )));
        }
        for (index, &value) in positions.iter().enumerate() {
            if !(-OUT_OF_RANGE..OUT_OF_RANGE).contains(&value) {
                let atom = index / 3 + 1;
                return Err(Error::drop_path(format!(
                    "atom {atom} has the coordinate {value:e}"
                )));
            }
            self.atoms[index % 3][index / 3] = value;
        }
        for (index, shell) in system.shells.iter().enumerate() {
            for axis in 0..3 {
                self.shells[axis][index] = self.atoms[axis][shell.atom];
            }
        }
        dispatch!(|simd| self.measure(simd));
        if self.closest < COINCIDENT {
            let pair = self
                .distance
                .flat()
                .iter()
                .position(|&r| r < COINCIDENT)
                .unwrap_or(0);
            let (a, b) = (pair / self.distance.stride(), pair % self.distance.stride());
            return Err(Error::drop_path(format!(
                "atoms {} and {} coincide",
                a + 1,
                b + 1
            )));
        }
        Ok(())
    }

    #[inline(always)]
    fn measure<S: Simd>(&mut self, simd: S) {
        let mut closest = Wide::splat(simd, NO_PAIR);
        for a in 0..self.distance.rows() {
            for b in Wide::<S>::starts(self.distance.stride()) {
                let is_pair = Wide::load(simd, &self.is_pair[a], b);
                let d = separation(simd, &self.atoms, b, a);
                let r = inner(&d, &d).sqrt() * is_pair + (1.0 - is_pair) * NO_PAIR;
                r.store(&mut self.distance[a], b);
                (is_pair / r).store(&mut self.inverse[a], b);
                closest = closest.min(r);
            }
        }
        self.closest = -(-closest).largest();
    }
}

/// The vectors from the point in column `origin` to those in the columns from `first` on.
#[inline(always)]
pub fn separation<S: Simd>(simd: S, points: &Matrix, first: usize, origin: usize) -> [Wide<S>; 3] {
    [
        Wide::load(simd, points.tail(0), first) - points[0][origin],
        Wide::load(simd, points.tail(1), first) - points[1][origin],
        Wide::load(simd, points.tail(2), first) - points[2][origin],
    ]
}

/// The scalar product of two vectors in each lane.
#[inline(always)]
pub fn inner<S: Simd, const N: usize>(left: &[Wide<S>; N], right: &[Wide<S>; N]) -> Wide<S> {
    let mut sum = left[0] * right[0];
    for index in 1..N {
        sum = left[index].mul_add(right[index], sum);
    }
    sum
}

/// Derivatives of the energy, to which each term adds by the variables that suit it.
pub struct Derivatives {
    /// By the position of each atom, laid out like [`Geometry::atoms`].
    pub atoms: Matrix,
    /// By the distance of each pair, which goes into both triangles.
    pub distance: Matrix,
    /// By the coordination number of each atom: GFN2's in row 0 and D4's in row 1.
    pub coordination: Matrix,
}

impl Derivatives {
    pub fn new(system: &System) -> Self {
        let atoms = system.atoms();
        Self {
            atoms: Matrix::zeros(3, atoms),
            distance: Matrix::zeros(atoms, atoms),
            coordination: Matrix::zeros(2, atoms),
        }
    }

    pub fn clear(&mut self) {
        self.atoms.clear();
        self.distance.clear();
        self.coordination.clear();
    }

    /// The Cartesian gradient from `atoms` and `distance`, in hartree/bohr.
    pub fn gradient(&self, geometry: &Geometry) -> Vec<f64> {
        let mut gradient = vec![0.0; 3 * self.distance.rows()];
        dispatch!(|simd| self.project(simd, geometry, &mut gradient));
        gradient
    }

    #[inline(always)]
    fn project<S: Simd>(&self, simd: S, geometry: &Geometry, gradient: &mut [f64]) {
        for a in 0..self.distance.rows() {
            let mut force = [Wide::zero(simd); 3];
            for b in Wide::<S>::starts(self.distance.rows()) {
                let pull = Wide::load(simd, &self.distance[a], b)
                    * Wide::load(simd, &geometry.inverse[a], b);
                let d = separation(simd, &geometry.atoms, b, a);
                for axis in 0..3 {
                    force[axis] += pull * d[axis];
                }
            }
            for axis in 0..3 {
                gradient[3 * a + axis] = self.atoms[axis][a] - force[axis].sum();
            }
        }
    }
}
