//! Angular internal coordinates and their derivatives (Wilson, Decius and Cross, *Molecular
//! Vibrations*; torsions after Blondel and Karplus, J. Comput. Chem. 1996, 17, 1132).

use nalgebra::Vector3;

use crate::vector::atom;

/// Keeps the derivatives finite where atoms fall exactly on a line.
const TINY: f64 = 1e-10;

/// An angular coordinate, in radians.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Angle {
    /// The angle at the middle atom.
    Bend([usize; 3]),
    /// One Cartesian component of the sum of the two bond directions. The three components stand
    /// in for a bend near 180°, where the angle has no derivative.
    LinearBend([usize; 3], usize),
    /// The twist about the bond between the middle atoms.
    Torsion([usize; 4]),
    /// A torsion over an atom (the first) and its three neighbours, which follows pyramidalisation.
    OutOfPlane([usize; 4]),
}

/// The cosine of the angle at the middle atom.
pub(crate) fn cosine(positions: &[f64], [i, j, k]: [usize; 3]) -> f64 {
    let centre = atom(positions, j);
    let (u, v) = (atom(positions, i) - centre, atom(positions, k) - centre);
    (u.dot(&v) / (u.norm_squared() * v.norm_squared()).sqrt()).clamp(-1.0, 1.0)
}

#[inline(always)]
fn torsion_arms(positions: &[f64], [a, b, c, d]: [usize; 4]) -> [Vector3<f64>; 3] {
    let (b, c) = (atom(positions, b), atom(positions, c));
    [atom(positions, a) - b, b - c, atom(positions, d) - c]
}

impl Angle {
    pub(crate) fn atoms(&self) -> &[usize] {
        match self {
            Self::Bend(atoms) | Self::LinearBend(atoms, _) => atoms,
            Self::Torsion(atoms) | Self::OutOfPlane(atoms) => atoms,
        }
    }

    /// The cosine and sine, which cost far less than the angle. A linear bend gives its value twice.
    pub(crate) fn value(&self, positions: &[f64]) -> [f64; 2] {
        match *self {
            Self::Bend(atoms) => {
                let cos = cosine(positions, atoms);
                [cos, (1.0 - cos * cos).sqrt()]
            }
            Self::LinearBend([i, j, k], axis) => {
                let direction = |end| (atom(positions, end) - atom(positions, j)).normalize();
                [direction(i)[axis] + direction(k)[axis]; 2]
            }
            Self::Torsion(atoms) | Self::OutOfPlane(atoms) => {
                let [f, g, h] = torsion_arms(positions, atoms);
                let (a, b) = (f.cross(&g), h.cross(&g));
                let scale = (a.norm_squared() * b.norm_squared())
                    .max(TINY)
                    .sqrt()
                    .recip();
                [a.dot(&b) * scale, -f.dot(&b) * g.norm() * scale]
            }
        }
    }

    /// The change between two values, taken the short way round.
    pub(crate) fn change(&self, from: [f64; 2], to: [f64; 2]) -> f64 {
        let (cos, sin) = (
            from[0] * to[0] + from[1] * to[1],
            from[0] * to[1] - from[1] * to[0],
        );
        match self {
            Self::LinearBend(..) => to[0] - from[0],
            // Snell's approximation, good to Δ⁵/180.
            _ if cos > 0.7 => 3.0 * sin / (2.0 + cos),
            _ => sin.atan2(cos),
        }
    }

    /// The derivative by the position of each of [`Self::atoms`].
    pub(crate) fn derivative(&self, positions: &[f64]) -> [Vector3<f64>; 4] {
        let arm = |end, centre| {
            let arm = atom(positions, end) - atom(positions, centre);
            let length = arm.norm();
            (arm / length, length)
        };
        let about_centre =
            |first: Vector3<f64>, last| [first, -first - last, last, Vector3::zeros()];
        match *self {
            Self::Bend([i, j, k]) => {
                let ((u, length_u), (v, length_v)) = (arm(i, j), arm(k, j));
                let cos = u.dot(&v);
                let sin = (1.0 - cos * cos).max(TINY).sqrt();
                about_centre(
                    (u * cos - v) / (length_u * sin),
                    (v * cos - u) / (length_v * sin),
                )
            }
            Self::LinearBend([i, j, k], axis) => {
                let turn = |(u, length): (Vector3<f64>, f64)| {
                    (Vector3::ith(axis, 1.0) - u * u[axis]) / length
                };
                about_centre(turn(arm(i, j)), turn(arm(k, j)))
            }
            Self::Torsion(atoms) | Self::OutOfPlane(atoms) => {
                let [f, g, h] = torsion_arms(positions, atoms);
                let normal = |arm: Vector3<f64>| {
                    let normal = arm.cross(&g);
                    normal / (normal.norm_squared() + TINY)
                };
                let (a, b, length) = (normal(f), normal(h), g.norm());
                let shared = (a * f.dot(&g) - b * h.dot(&g)) / length;
                [
                    -a * length,
                    a * length + shared,
                    -b * length - shared,
                    b * length,
                ]
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn derivatives_match_finite_differences() {
        let positions = [
            0.1, 1.9, 0.4, 0.0, 0.2, -0.1, 2.6, -0.3, 0.2, 3.1, -1.0, 1.9,
        ];
        for angle in [
            Angle::Bend([0, 1, 2]),
            Angle::LinearBend([1, 2, 3], 1),
            Angle::Torsion([0, 1, 2, 3]),
        ] {
            for (&index, derivative) in angle.atoms().iter().zip(angle.derivative(&positions)) {
                for axis in 0..3 {
                    let shifted = |by: f64| {
                        let mut moved = positions;
                        moved[3 * index + axis] += by;
                        angle.value(&moved)
                    };
                    let expected = angle.change(shifted(-1e-5), shifted(1e-5)) / 2e-5;
                    assert!((derivative[axis] - expected).abs() < 1e-8, "{angle:?}");
                }
            }
        }
    }
}
