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
    /// Monomial 0 is one. Each later one is an earlier one times a component of d.
    pub monomials: Vec<(u8, u8)>,
    /// Each is a radial function times a monomial.
    pub products: Vec<(u8, u8)>,
    /// The integrals as sums of products.
    pub forwards: Sparse,
    /// Its transpose.
    pub backwards: Sparse,
}

/// A sum of products of three monomials: one each from f, g and o.
type Triples = Vec<(f64, [Monomial; 3])>;

impl Recipe {
    fn derive(la: usize, lb: usize) -> Self {
        let powers = radial_powers(la, lb).0;
        let mut coefficients = BTreeMap::new();
        let mut integrals = 0;
        for g in harmonics(lb) {
            for (degree, scale) in [1.0, 1.0, 1.5].into_iter().enumerate() {
                for o in harmonics(degree) {
                    for f in harmonics(la) {
                        for (coefficient, factors) in contractions(expand(scale, [&f, &g, &o])) {
                            let [of_f, of_g, of_o] =
                                factors.map(|factor| factor.iter().sum::<usize>());
                            let pairs = (la + lb + degree - of_f - of_g - of_o) / 2;
                            let radial = position(&powers, &[of_f, of_g + of_o, pairs]);
                            let monomial =
                                [0, 1, 2].map(|axis| factors.iter().map(|m| m[axis]).sum());
                            *coefficients
                                .entry(((radial, monomial), integrals))
                                .or_insert(0.0) += coefficient;
                        }
                        integrals += 1;
                    }
                }
            }
        }
        coefficients.retain(|_, coefficient: &mut f64| coefficient.abs() > 1e-12);

        let (mut monomials, mut products, mut entries) = (Vec::new(), Vec::new(), Vec::new());
        let mut known = vec![[0; 3]];
        for (((radial, monomial), integral), coefficient) in coefficients {
            let product = (radial, monomial_index(&mut monomials, &mut known, monomial));
            if products.last() != Some(&product) {
                products.push(product);
            }
            entries.push((integral, position(&products, &product), coefficient));
        }
        Self {
            monomials,
            products,
            forwards: Sparse::new(entries.iter().copied()),
            backwards: Sparse::new(
                entries
                    .iter()
                    .map(|&(row, column, value)| (column, row, value)),
            ),
        }
    }
}

/// The index of a monomial, which is added with its ancestors if it is new.
fn monomial_index(steps: &mut Vec<(u8, u8)>, known: &mut Vec<Monomial>, monomial: Monomial) -> u8 {
    if !known.contains(&monomial) {
        let axis = monomial
            .iter()
            .position(|&power| power > 0)
            .expect("one is known");
        let mut parent = monomial;
        parent[axis] -= 1;
        let parent = monomial_index(steps, known, parent);
        steps.push((parent, axis as u8));
        known.push(monomial);
    }
    position(known, &monomial)
}

fn position<T: PartialEq>(list: &[T], item: &T) -> u8 {
    let index = list
        .iter()
        .position(|entry| entry == item)
        .expect("it is listed");
    u8::try_from(index).expect("d shells need under 256 of anything")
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
