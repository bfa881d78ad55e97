//! Anisotropic electrostatics and exchange-correlation of atomic dipoles m and quadrupoles θ.
//!
//! With d = R_A − R_B and the damping f_n = 1/(1 + 6 (ρ/r)^n), ρ the mean of two radii,
//!
//! E = Σ_{A≠B} [f_3 q_A d·m_B/r³ + f_4 (q_A dᵀθ_B d + ½ r² m_A·m_B − (3/2)(d·m_A)(d·m_B))/r⁵]
//!   + Σ_A [k_m |m_A|² + k_θ |θ_A|²]

use std::f64::consts::{FRAC_1_SQRT_2, SQRT_2};

use pulp::Simd;

use super::coordination::GFN2;
use crate::geometry::{Derivatives, Geometry, inner, separation};
use crate::linalg::{Matrix, Wide, dispatch};
use crate::moments::{MULTIPOLES, Moments};
use crate::system::System;

const FRAC_1_SQRT_6: f64 = 0.408_248_290_463_863;
/// The damping radius of an over-coordinated atom, in bohr.
const LARGEST_RADIUS: f64 = 5.0;

pub struct Multipole {
    /// Row 0: the damping radius of each atom. Row 1: its derivative by the coordination number.
    radius: Matrix,
    /// Rows k_m and k_θ.
    kernel: Matrix,
    /// f_3/r³
    damped_cube: Matrix,
    /// f_4/r⁵
    damped_fifth: Matrix,
}

/// The moments of one atom in each lane, or their potentials.
struct Site<S: Simd> {
    charge: Wide<S>,
    dipole: [Wide<S>; 3],
    quadrupole: [Wide<S>; 5],
}

impl<S: Simd> Site<S> {
    #[inline(always)]
    fn zero(simd: S) -> Self {
        let zero = Wide::zero(simd);
        Self {
            charge: zero,
            dipole: [zero; 3],
            quadrupole: [zero; 5],
        }
    }

    /// Consecutive atoms from `atom` on or, if `REPEAT`, that atom in every lane.
    #[inline(always)]
    fn read<const REPEAT: bool>(simd: S, charges: &[f64], moments: &Moments, atom: usize) -> Self {
        let mut site = Self::zero(simd);
        for k in 0..=MULTIPOLES {
            let row = if k < MULTIPOLES {
                moments.multipole(k)
            } else {
                charges
            };
            *site.component(k) = if REPEAT {
                Wide::splat(simd, row[atom])
            } else {
                Wide::load(simd, row, atom)
            };
        }
        site
    }

    /// The multipoles in their usual order, then the charge.
    #[inline(always)]
    fn component(&mut self, k: usize) -> &mut Wide<S> {
        match k {
            0..3 => &mut self.dipole[k],
            3..MULTIPOLES => &mut self.quadrupole[k - 3],
            _ => &mut self.charge,
        }
    }
}

/// dᵀE_k d for the five basis matrices of a quadrupole.
#[inline(always)]
fn quadratic_forms<S: Simd>([x, y, z]: [Wide<S>; 3]) -> [Wide<S>; 5] {
    let axial = (2.0 * z * z - x * x - y * y) * FRAC_1_SQRT_6;
    [
        SQRT_2 * x * y,
        SQRT_2 * y * z,
        SQRT_2 * x * z,
        (x * x - y * y) * FRAC_1_SQRT_2,
        axial,
    ]
}

/// 2 θ d, the gradient of dᵀθ d.
#[inline(always)]
fn form_gradient<S: Simd>(theta: [Wide<S>; 5], [x, y, z]: [Wide<S>; 3]) -> [Wide<S>; 3] {
    let [xy, yz, xz, planar, axial] = theta;
    let axial = axial * (2.0 * FRAC_1_SQRT_6);
    [
        SQRT_2 * (xy * y + xz * z + planar * x) - axial * x,
        SQRT_2 * (xy * x + yz * z - planar * y) - axial * y,
        SQRT_2 * (yz * y + xz * x) + 2.0 * axial * z,
    ]
}

impl Multipole {
    pub fn new(system: &System) -> Self {
        let atoms = system.atoms();
        Self {
            radius: Matrix::zeros(2, atoms),
            kernel: Matrix::from_fn(2, atoms, |row, atom| {
                let element = system.elements[atom];
                [element.dipole_kernel, element.quadrupole_kernel][row]
            }),
            damped_cube: Matrix::zeros(atoms, atoms),
            damped_fifth: Matrix::zeros(atoms, atoms),
        }
    }

    /// A radius is R0 + (5 − R0) σ(4 (CN − valence − 1.2)), with the logistic function σ.
    pub fn update(&mut self, system: &System, geometry: &Geometry, coordination: &[f64]) {
        for (atom, element) in system.elements.iter().enumerate() {
            let step = 1.0 / (1.0 + (-4.0 * (coordination[atom] - element.valence_cn - 1.2)).exp());
            let growth = (LARGEST_RADIUS - element.multipole_radius) * step;
            self.radius[0][atom] = element.multipole_radius + growth;
            self.radius[1][atom] = 4.0 * growth * (1.0 - step);
        }
        dispatch!(|simd| self.fill_damping(simd, geometry));
    }

    #[inline(always)]
    fn mean_radius<S: Simd>(&self, simd: S, first: usize, partner: usize) -> Wide<S> {
        0.5 * (Wide::load(simd, &self.radius[0], first) + self.radius[0][partner])
    }

    #[inline(always)]
    fn fill_damping<S: Simd>(&mut self, simd: S, geometry: &Geometry) {
        let atoms = self.damped_cube.rows();
        for b in 0..atoms {
            for a in Wide::<S>::starts(atoms) {
                let inverse = Wide::load(simd, &geometry.inverse[b], a);
                let ratio = self.mean_radius(simd, a, b) * inverse;
                let (cube, excess) = (inverse * inverse * inverse, 6.0 * ratio * ratio * ratio);
                (cube / (1.0 + excess)).store(&mut self.damped_cube[b], a);
                (cube * inverse * inverse / (1.0 + excess * ratio))
                    .store(&mut self.damped_fifth[b], a);
            }
        }
    }

    /// The energy in hartree. Adds its derivatives by the atomic charges and by the multipoles.
    pub fn evaluate(
        &self,
        geometry: &Geometry,
        (charges, moments): (&[f64], &Moments),
        potentials: (&mut [f64], &mut Moments),
    ) -> f64 {
        dispatch!(|simd| self.sum_potentials(simd, geometry, charges, moments, potentials))
    }

    #[inline(always)]
    fn sum_potentials<S: Simd>(
        &self,
        simd: S,
        geometry: &Geometry,
        charges: &[f64],
        moments: &Moments,
        (by_charge, by_multipole): (&mut [f64], &mut Moments),
    ) -> f64 {
        let atoms = self.damped_cube.rows();
        let mut energy = Wide::zero(simd);
        for a in Wide::<S>::starts(atoms) {
            let mut potential = Site::zero(simd);
            for b in 0..atoms {
                let source = Site::read::<true>(simd, charges, moments, b);
                let cube = Wide::load(simd, &self.damped_cube[b], a);
                let fifth = Wide::load(simd, &self.damped_fifth[b], a);
                let d = separation(simd, &geometry.atoms, a, b);
                let (forms, projection) = (quadratic_forms(d), inner(&d, &source.dipole));
                potential.charge += cube * projection + fifth * inner(&forms, &source.quadrupole);
                let along = -3.0 * fifth * projection - cube * source.charge;
                let parallel = fifth * inner(&d, &d);
                for (axis, sum) in potential.dipole.iter_mut().enumerate() {
                    *sum += along.mul_add(d[axis], parallel * source.dipole[axis]);
                }
                for (sum, form) in potential.quadrupole.iter_mut().zip(forms) {
                    *sum = form.mul_add(fifth * source.charge, *sum);
                }
            }
            let mut own = Site::read::<false>(simd, charges, moments, a);
            potential.charge.add_to(by_charge, a);
            energy += potential.charge * own.charge;
            for k in 0..MULTIPOLES {
                let kernel = Wide::load(simd, &self.kernel[usize::from(k >= 3)], a);
                let total = *potential.component(k) + 2.0 * kernel * *own.component(k);
                total.add_to(by_multipole.multipole_mut(k), a);
                energy += total * *own.component(k);
            }
        }
        0.5 * energy.sum()
    }

    pub fn differentiate(
        &self,
        geometry: &Geometry,
        charges: &[f64],
        moments: &Moments,
        derivatives: &mut Derivatives,
    ) {
        dispatch!(|simd| self.sum_gradient(simd, geometry, charges, moments, derivatives));
    }

    #[inline(always)]
    fn sum_gradient<S: Simd>(
        &self,
        simd: S,
        geometry: &Geometry,
        charges: &[f64],
        moments: &Moments,
        derivatives: &mut Derivatives,
    ) {
        let atoms = self.damped_cube.rows();
        for a in Wide::<S>::starts(atoms) {
            let own = Site::read::<false>(simd, charges, moments, a);
            let (mut gradient, mut by_radius) = ([Wide::zero(simd); 3], Wide::zero(simd));
            for b in 0..atoms {
                let other = Site::read::<true>(simd, charges, moments, b);
                let cube = Wide::load(simd, &self.damped_cube[b], a);
                let fifth = Wide::load(simd, &self.damped_fifth[b], a);
                let r = Wide::load(simd, &geometry.distance[b], a);
                let inverse = Wide::load(simd, &geometry.inverse[b], a);
                let d = separation(simd, &geometry.atoms, a, b);

                // The pair's energy is cube × charge_dipole + fifth × the rest.
                let (mut dipole, mut quadrupole) = (own.dipole, own.quadrupole);
                for (sum, partner) in dipole.iter_mut().zip(other.dipole) {
                    *sum = own.charge * partner - other.charge * *sum;
                }
                for (sum, partner) in quadrupole.iter_mut().zip(other.quadrupole) {
                    *sum = own.charge * partner + other.charge * *sum;
                }
                let tilt = form_gradient(quadrupole, d);
                let (own_along, other_along) = (inner(&d, &own.dipole), inner(&d, &other.dipole));
                let parallel = inner(&own.dipole, &other.dipole);
                let short = cube * inner(&d, &dipole);
                let long = fifth
                    * (0.5 * inner(&d, &tilt) + r * r * parallel - 3.0 * own_along * other_along);

                // d ln f_n / d ln r = n (1 − f_n) = −d ln f_n / d ln ρ
                let r_cubed = r * r * r;
                let damping = 3.0 * short * (1.0 - cube * r_cubed)
                    + 4.0 * long * (1.0 - fifth * r_cubed * r * r);
                by_radius += damping * (-0.5 / self.mean_radius(simd, a, b));
                let radial = (damping - 3.0 * short - 5.0 * long) * inverse * inverse
                    + 2.0 * fifth * parallel;
                for axis in 0..3 {
                    let turn = own_along * other.dipole[axis] + other_along * own.dipole[axis];
                    gradient[axis] +=
                        radial * d[axis] + cube * dipole[axis] + fifth * (tilt[axis] - 3.0 * turn);
                }
            }
            for (axis, component) in gradient.into_iter().enumerate() {
                component.add_to(&mut derivatives.atoms[axis], a);
            }
            (by_radius * Wide::load(simd, &self.radius[1], a))
                .add_to(&mut derivatives.coordination[GFN2], a);
        }
    }
}
