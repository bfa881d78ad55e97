//! Electrostatics and exchange-correlation of the shell charges, to second and third order.

use pulp::Simd;

use crate::geometry::{Derivatives, Geometry, inner, separation};
use crate::linalg::{Matrix, Wide, dispatch, dot};
use crate::system::System;

/// How the third-order parameter of an atom is scaled for its s, p and d shells.
const THIRD_ORDER_SCALE: [f64; 3] = [1.0, 0.5, 0.25];

pub struct Isotropic {
    /// η⁻², with η the mean hardness of two shells.
    softening: Matrix,
    /// γ = 1/√(r² + η⁻²)
    coulomb: Matrix,
    third_order: Vec<f64>,
}

impl Isotropic {
    pub fn new(system: &System) -> Self {
        let shells = system.shells.len();
        let hardness = |shell: usize| system.shells[shell].parameters.hardness;
        let mut softening = Matrix::from_fn(shells, shells, |s, t| {
            (2.0 / (hardness(s) + hardness(t))).powi(2)
        });
        (0..shells).for_each(|s| softening[s][shells..].fill(f64::INFINITY));
        let third_order = (system.shells.iter())
            .map(|shell| {
                system.elements[shell.atom].third_order * THIRD_ORDER_SCALE[shell.parameters.l]
            })
            .collect();
        Self {
            softening,
            coulomb: Matrix::zeros(shells, shells),
            third_order,
        }
    }

    pub fn update(&mut self, geometry: &Geometry) {
        dispatch!(|simd| self.fill_coulomb(simd, geometry));
    }

    #[inline(always)]
    fn fill_coulomb<S: Simd>(&mut self, simd: S, geometry: &Geometry) {
        for s in 0..self.coulomb.rows() {
            for t in Wide::<S>::starts(self.coulomb.rows()) {
                let d = separation(simd, &geometry.shells, t, s);
                let softened = inner(&d, &d) + Wide::load(simd, &self.softening[s], t);
                (1.0 / softened.sqrt()).store(&mut self.coulomb[s], t);
            }
        }
    }

    /// E = ½ Σ q_s γ_st q_t + ⅓ Σ Γ_s q_s³ in hartree. Adds dE/dq to `potentials`.
    pub fn evaluate(&self, charges: &[f64], potentials: &mut [f64]) -> f64 {
        dispatch!(|simd| {
            let mut energy = 0.0;
            for (s, third_order) in self.third_order.iter().enumerate() {
                let second = dot(simd, &self.coulomb[s], charges);
                let third = third_order * charges[s] * charges[s];
                potentials[s] += second + third;
                energy += charges[s] * (second / 2.0 + third / 3.0);
            }
            energy
        })
    }

    pub fn differentiate(
        &self,
        system: &System,
        geometry: &Geometry,
        charges: &[f64],
        derivatives: &mut Derivatives,
    ) {
        dispatch!(|simd| {
            for (s, shell) in system.shells.iter().enumerate() {
                let field = self.field_gradient(simd, geometry, charges, s);
                for (axis, component) in field.into_iter().enumerate() {
                    derivatives.atoms[axis][shell.atom] += charges[s] * component.sum();
                }
            }
        });
    }

    /// The gradient of the potential at shell s, still spread over the lanes.
    #[inline(always)]
    fn field_gradient<S: Simd>(
        &self,
        simd: S,
        geometry: &Geometry,
        charges: &[f64],
        s: usize,
    ) -> [Wide<S>; 3] {
        let mut field = [Wide::zero(simd); 3];
        for t in Wide::<S>::starts(self.coulomb.rows()) {
            let coulomb = Wide::load(simd, &self.coulomb[s], t);
            let strength = coulomb * coulomb * coulomb * Wide::load(simd, charges, t);
            let d = separation(simd, &geometry.shells, t, s);
            for axis in 0..3 {
                field[axis] += strength * d[axis];
            }
        }
        field
    }
}
