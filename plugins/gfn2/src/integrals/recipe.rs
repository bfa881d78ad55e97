//! The angular part of the integrals between two shells, derived once by polynomial algebra.
//!
//! Take primitives f(x − A) e^(−α|x − A|²) and g(x − B) e^(−β|x − B|²) and an operator o(x − B),
//! where f, g and o are harmonic polynomials. Their integral is the mean of f g o over a Gaussian
//! of variance h = 1/(2(α + β)), which by Isserlis' theorem is a sum over contractions. None lies
//! within a harmonic polynomial, so with d = A − B, a = −2βh and b = 1 + a each term is
//!
//! (a power product of a, b and h) × (a monomial in d).
//!
//! Summed over primitives, the first factor gives a few radial functions of |d|.

use std::collections::BTreeMap;
use std::f64::consts::{FRAC_1_SQRT_2, SQRT_2};
use std::ops::Range;
use std::sync::LazyLock;

use super::sparse::Sparse;
use crate::moments::MULTIPOLES;

/// The overlap, then the multipoles.
pub const OPERATORS: usize = 1 + MULTIPOLES;
/// The most radial functions that a pair of shells has.
pub const MOST_RADIALS: usize = 15;

/// Indexed by the angular momenta on A and on B.
pub static RECIPES: LazyLock<[[Recipe; 3]; 3]> =
    LazyLock::new(|| [0, 1, 2].map(|la| [0, 1, 2].map(|lb| Recipe::derive(la, lb))));

/// Exponents of x, y and z.
type Monomial = [usize; 3];

/// The real solid harmonics of one degree. Those of degree two are the forms xᵀE_k x that
/// [`MULTIPOLES`] describes.
fn harmonics(degree: usize) -> Vec<Vec<(f64, Monomial)>> {
    let (planar, axial) = (FRAC_1_SQRT_2, 6.0_f64.sqrt().recip());
    match degree {
        0 => vec![vec![(1.0, [0, 0, 0])]],
        1 => [[1, 0, 0], [0, 1, 0], [0, 0, 1]]
            .map(|axis| vec![(1.0, axis)])
            .into(),
        _ => vec![
            vec![(SQRT_2, [1, 1, 0])],
            vec![(SQRT_2, [0, 1, 1])],
            vec![(SQRT_2, [1, 0, 1])],
            vec![(planar, [2, 0, 0]), (-planar, [0, 2, 0])],
            vec![
                (-axial, [2, 0, 0]),
                (-axial, [0, 2, 0]),
                (2.0 * axial, [0, 0, 2]),
            ],
        ],
    }
}

/// Where the monomials of one degree are in the list of all, which goes by degree, then by falling
/// power of x, then by falling power of y.
#[inline(always)]
pub const fn monomials_of(degree: usize) -> Range<usize> {
    const STARTS: [usize; 8] = [0, 1, 4, 10, 20, 35, 56, 84];
    STARTS[degree]..STARTS[degree + 1]
}

/// The powers of a, b and h in each radial function of a pair of shells, and how many there are.
pub const fn radial_powers(la: usize, lb: usize) -> ([[usize; 3]; MOST_RADIALS], usize) {
    let mut powers = [[0; 3]; MOST_RADIALS];
    let (mut count, mut case) = (0, 0);
    while case < 27 {
        // The operator's degree, the contractions that involve f, and those between g and o.
        let (degree, with_f, on_b) = (case / 9, case / 3 % 3, case % 3);
        if on_b <= lb && on_b <= degree && with_f <= la && with_f + 2 * on_b <= lb + degree {
            powers[count] = [la - with_f, lb + degree - with_f - 2 * on_b, with_f + on_b];
            count += 1;
        }
        case += 1;
    }
    (powers, count)
}

/// How to get all integrals of a pair of shells from its radial functions. The integral of
/// operator k between components ma and mb has the index (mb × [`OPERATORS`] + k)(2 la + 1) + ma.
pub struct Recipe {
    /// The products are each radial function in turn times all monomials of its degree.
    pub degrees: Vec<usize>,
    pub highest_degree: usize,
    /// The integrals as sums of products.
    pub forwards: Sparse,
    /// Its transpose.
    pub backwards: Sparse,
}

/// A sum of products of three monomials: one each from f, g and o.
type Triples = Vec<(f64, [Monomial; 3])>;

impl Recipe {
    fn derive(la: usize, lb: usize) -> Self {
        let (powers, count) = radial_powers(la, lb);
        let degrees: Vec<usize> = powers[..count].iter().map(|[a, b, _]| a + b).collect();
        let products_before = |radial| -> usize {
            degrees[..radial]
                .iter()
                .map(|&degree| monomials_of(degree).len())
                .sum()
        };
        let mut coefficients = BTreeMap::new();
        for (integral, triples) in integrands(la, lb).into_iter().enumerate() {
            let total_degree: usize = triples[0].1.as_flattened().iter().sum();
            for (coefficient, factors) in contractions(triples) {
                let [of_f, of_g, of_o] = factors.map(|factor| factor.iter().sum::<usize>());
                let wanted = [of_f, of_g + of_o, (total_degree - of_f - of_g - of_o) / 2];
                let radial = powers
                    .iter()
                    .position(|&listed| listed == wanted)
                    .expect("all are listed");
                let [y, z]: [usize; 2] =
                    [1, 2].map(|axis| factors.iter().map(|factor| factor[axis]).sum());
                let product = products_before(radial) + (y + z) * (y + z + 1) / 2 + z;
                *coefficients
                    .entry([integral as u8, product as u8])
                    .or_insert(0.0) += coefficient;
            }
        }
        coefficients.retain(|_, coefficient: &mut f64| coefficient.abs() > 1e-12);
        let entries = || {
            coefficients
                .iter()
                .map(|(&[integral, product], &value)| (integral, product, value))
        };
        Self {
            forwards: Sparse::new(OPERATORS * (2 * la + 1) * (2 * lb + 1), entries()),
            backwards: Sparse::new(
                products_before(count),
                entries().map(|(row, column, value)| (column, row, value)),
            ),
            highest_degree: la + lb + 2,
            degrees,
        }
    }
}

/// f g o for each integral of a pair of shells.
fn integrands(la: usize, lb: usize) -> Vec<Triples> {
    let mut integrands = Vec::new();
    for g in harmonics(lb) {
        for (degree, scale) in [1.0, 1.0, 1.5].into_iter().enumerate() {
            for o in harmonics(degree) {
                integrands.extend(harmonics(la).iter().map(|f| expand(scale, [f, &g, &o])));
            }
        }
    }
    integrands
}

fn expand(scale: f64, polynomials: [&[(f64, Monomial)]; 3]) -> Triples {
    let mut triples = Vec::new();
    for (of_f, f) in polynomials[0] {
        for (of_g, g) in polynomials[1] {
            for (of_o, o) in polynomials[2] {
                triples.push((scale * of_f * of_g * of_o, [*f, *g, *o]));
            }
        }
    }
    triples
}

/// Applies exp(∇_f·∇_g + ∇_f·∇_o + ∇_g·∇_o).
fn contractions(mut triples: Triples) -> Triples {
    for (first, second) in [(0, 1), (0, 2), (1, 2)] {
        for axis in 0..3 {
            for index in 0..triples.len() {
                let (mut coefficient, mut factors) = triples[index];
                for order in 1..=factors[first][axis].min(factors[second][axis]) {
                    coefficient *=
                        (factors[first][axis] * factors[second][axis]) as f64 / order as f64;
                    factors[first][axis] -= 1;
                    factors[second][axis] -= 1;
                    triples.push((coefficient, factors));
                }
            }
        }
    }
    triples
}
