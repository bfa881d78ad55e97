//! The artificial force and the fragments that it acts between (Maeda, Taketsugu and Morokuma,
//! J. Comput. Chem. 2014, 35, 166).

use afirhost_molecule::Bonds;
use afirhost_optimize::vector::{add_distance_gradient, distance};
use afirhost_optimize::{Field, deform};
use afirhost_sdk::elements::covalent_radius;
use afirhost_sdk::units::{angstrom, kj_mol};

use crate::moves::{Move, Sign};

/// SC-AFIR begins by changing the distance of its pair by this fraction.
pub(crate) const HEAD_START: f64 = 0.2;

/// The force α (hartree/bohr) for a collision energy γ (hartree):
/// α = γ / (R₀ [2^(−1/6) − (1 + √(1 + γ/ε))^(−1/6)]), with argon's Lennard-Jones R₀ and ε.
pub(crate) fn force(gamma: f64) -> f64 {
    const R0: f64 = angstrom(3.8164);
    const EPSILON: f64 = kj_mol(1.0061);
    if gamma == 0.0 {
        return 0.0;
    }
    gamma / (R0 * (2f64.powf(-1.0 / 6.0) - (1.0 + (1.0 + gamma / EPSILON).sqrt()).powf(-1.0 / 6.0)))
}

/// R_i + R_j, in bohr.
pub(crate) fn bond_length(atomic_numbers: &[u8], i: usize, j: usize) -> f64 {
    covalent_radius(atomic_numbers[i]) + covalent_radius(atomic_numbers[j])
}

/// The coordinate that a move raises: −d for a push and d for a pull, where d = Σ w r / Σ w over
/// the pairs between two fragments, and w = ((R_i + R_j)/r)⁶.
pub(crate) struct Separation {
    /// i, j and R_i + R_j.
    pairs: Vec<(usize, usize, f64)>,
    direction: f64,
}

impl Separation {
    pub(crate) fn between(atomic_numbers: &[u8], fragments: &[Vec<usize>; 2], sign: Sign) -> Self {
        let pairs = fragments[0].iter().flat_map(|&i| {
            fragments[1]
                .iter()
                .map(move |&j| (i, j, bond_length(atomic_numbers, i, j)))
        });
        Self {
            pairs: pairs.collect(),
            direction: if sign == Sign::Push { -1.0 } else { 1.0 },
        }
    }

    /// The coordinate between the move's two atoms alone.
    pub(crate) fn of_pair(atomic_numbers: &[u8], chosen: Move) -> Self {
        Self::between(
            atomic_numbers,
            &chosen.atoms.map(|atom| vec![atom]),
            chosen.sign,
        )
    }

    /// The pair with the largest weight.
    pub(crate) fn closest_pair(&self, positions: &[f64]) -> [usize; 2] {
        let stretch = |&(i, j, radii): &(usize, usize, f64)| distance(positions, i, j) / radii;
        let closest = self
            .pairs
            .iter()
            .min_by(|a, b| stretch(a).total_cmp(&stretch(b)));
        closest
            .map(|&(i, j, _)| [i, j])
            .expect("no fragment is empty")
    }

    /// Whether it acts on more than one pair.
    pub(crate) fn is_spread(&self) -> bool {
        self.pairs.len() > 1
    }

    /// The coordinate between the fragments that grow from the move's two atoms.
    pub(crate) fn of_fragments(
        atomic_numbers: &[u8],
        frozen: &[usize],
        positions: &[f64],
        chosen: Move,
    ) -> Self {
        Self::between(
            atomic_numbers,
            &fragments(atomic_numbers, frozen, positions, chosen),
            chosen.sign,
        )
    }
}

impl Field for Separation {
    fn add_gradient(&self, positions: &[f64], gradient: &mut [f64]) -> f64 {
        let weighted = || {
            self.pairs.iter().map(|&(i, j, radii)| {
                let length = distance(positions, i, j);
                (i, j, length, (radii / length).powi(6))
            })
        };
        let total: f64 = weighted().map(|(.., weight)| weight).sum();
        let mean = weighted()
            .map(|(.., length, weight)| weight * length)
            .sum::<f64>()
            / total;
        for (i, j, length, weight) in weighted() {
            // ∂d/∂r = w (6 d/r − 5) / Σ w
            add_distance_gradient(
                positions,
                i,
                j,
                self.direction * weight * (6.0 * mean / length - 5.0) / total,
                gradient,
            );
        }
        self.direction * mean
    }
}

/// Moves the pair by a fifth of its distance, then grows two layers of bonded atoms around each of
/// the two, leaving out atoms that would form a closer pair across the fragments than the pair
/// itself.
fn fragments(
    atomic_numbers: &[u8],
    frozen: &[usize],
    positions: &[f64],
    chosen: Move,
) -> [Vec<usize>; 2] {
    let [first, second] = chosen.atoms;
    let mut fragments = [vec![first], vec![second]];
    let pair = Separation::of_pair(atomic_numbers, chosen);
    let moved = deform(
        atomic_numbers,
        frozen,
        positions,
        &pair,
        HEAD_START * distance(positions, first, second),
    );
    let bonds = Bonds::perceive(atomic_numbers, positions);
    let closeness = |i, j| bond_length(atomic_numbers, i, j) / distance(&moved, i, j);
    let limit = closeness(first, second);
    for _layer in 0..2 {
        for side in 0..2 {
            let layer: Vec<usize> = fragments[side]
                .iter()
                .flat_map(|&atom| bonds.neighbors(atom))
                .copied()
                .collect();
            for atom in layer {
                let is_taken = fragments.iter().any(|fragment| fragment.contains(&atom));
                if !is_taken
                    && fragments[1 - side]
                        .iter()
                        .all(|&other| closeness(atom, other) < limit)
                {
                    fragments[side].push(atom);
                }
            }
        }
    }
    fragments
}

#[cfg(test)]
pub(crate) mod tests {
    use afirhost_sdk::units::{ANGSTROM_PER_BOHR, KJ_MOL_PER_HARTREE};

    use super::*;

    pub(crate) fn assert_gradient_matches_finite_differences(field: &dyn Field, positions: &[f64]) {
        let (_, gradient) = field.at(positions);
        assert!(gradient.iter().any(|slope| slope.abs() > 1e-3));
        for (index, slope) in gradient.iter().enumerate() {
            let shifted = |by: f64| {
                let mut moved = positions.to_vec();
                moved[index] += by;
                field.at(&moved).0
            };
            assert!((slope - (shifted(1e-5) - shifted(-1e-5)) / 2e-5).abs() < 1e-8);
        }
    }

    /// Two H2 molecules in a row, 6 bohr apart.
    const TWO_H2: [f64; 12] = [0.0, 0.1, 0.0, 1.4, 0.0, 0.0, 7.4, 0.0, 0.2, 8.8, 0.0, 0.0];

    #[test]
    fn force_is_the_one_that_grrm_prints() {
        let kj_mol_per_angstrom = force(kj_mol(100.0)) * KJ_MOL_PER_HARTREE / ANGSTROM_PER_BOHR;
        assert!((kj_mol_per_angstrom - 118.8099).abs() < 1e-4);
    }

    #[test]
    fn separation_has_a_consistent_gradient() {
        let separation = Separation::between(&[1, 6, 8, 1], &[vec![0, 1], vec![2, 3]], Sign::Push);
        assert_gradient_matches_finite_differences(&separation, &TWO_H2);
    }

    #[test]
    fn fragments_keep_the_chosen_pair_closest() {
        let push = |atoms| {
            fragments(
                &[1; 4],
                &[],
                &TWO_H2,
                Move {
                    atoms,
                    sign: Sign::Push,
                },
            )
        };
        assert_eq!(push([1, 2]), [vec![1, 0], vec![2, 3]]);
        assert_eq!(push([0, 2]), [vec![0], vec![2, 3]]);
    }
}
