//! The exact populations exp(Kt) p, as a polynomial in the implicit Euler step R = (1 − τK)⁻¹.
//!
//! Detailed balance puts the eigenvalues r of R in (0, 1] however stiff the network is, and there
//! exp(Kt) = exp(−(t/τ)(1/r − 1)) is smooth. Its Chebyshev series converges fast, and every term
//! reuses one factorisation (van den Eshof and Hochbruck, SIAM J. Sci. Comput. 2006, 27, 1438).

use std::f64::consts::PI;
use std::sync::LazyLock;

use crate::kernel::Tolerance;
use crate::resolvent::Resolvent;
use crate::vector::{absolute_sum, add_scaled};
use crate::{Conditions, Error, Landscape};

/// t/τ, near the best for the 12 to 30 terms that the tolerances take.
const STEP_RATIO: f64 = 11.0;
const MOST_TERMS: usize = 56;
/// Targets for the error summed over all states, without and with a kernel to iterate on.
const DIRECT_TOLERANCE: f64 = 1e-8;
const ITERATIVE_TOLERANCE: f64 = 1e-4;
/// Most of a flux imbalance lies between states in equilibrium, where it moves no population.
const IMBALANCE_RATIO: f64 = 100.0;
const MOST_HALVINGS: u32 = 14;

static SERIES: LazyLock<Vec<Term>> = LazyLock::new(chebyshev_series);

struct Term {
    coefficient: f64,
    /// The summed size of all later coefficients: the error of stopping after this term.
    tail: f64,
    /// How much an error in the solve for this term grows on its way into the result.
    sensitivity: f64,
}

/// A long run of one-way steps moves population like a wave, for which the series converges only
/// over a shorter time. So the time is halved until it does.
pub(crate) fn populations(
    landscape: &Landscape,
    initial: Vec<f64>,
    conditions: Conditions,
) -> Result<Vec<f64>, Error> {
    let mut intervals: u32 = 1;
    loop {
        let resolvent = Resolvent::of_step(
            landscape,
            conditions.divided(f64::from(intervals)).divided(STEP_RATIO),
        );
        let target = if resolvent.kernel.is_empty() {
            DIRECT_TOLERANCE
        } else {
            ITERATIVE_TOLERANCE
        };
        let tolerance = target / f64::from(intervals);
        let result = (0..intervals).try_fold(initial.clone(), |populations, _| {
            advance(&resolvent, populations, tolerance)
        });
        if result.is_ok() || intervals == 1 << MOST_HALVINGS {
            return result;
        }
        intervals *= 2;
    }
}

/// Sums c_n T_n(2R − 1) p by the recurrence T_n+1 = 2 (2R − 1) T_n − T_n−1.
fn advance(
    resolvent: &Resolvent,
    populations: Vec<f64>,
    tolerance: f64,
) -> Result<Vec<f64>, Error> {
    let mut sum: Vec<f64> = populations
        .iter()
        .map(|population| population * SERIES[0].coefficient)
        .collect();
    let mut previous = vec![0.0; populations.len()];
    let mut current = populations;
    let mut error = f64::INFINITY;
    for (order, term) in SERIES.iter().enumerate().skip(1) {
        let allowed = tolerance / term.sensitivity;
        let allowed = Tolerance {
            populations: allowed,
            fluxes: IMBALANCE_RATIO * allowed,
        };
        let stepped = resolvent.populations(resolvent.potentials(current.clone(), allowed)?);
        let factor = if order == 1 { 1.0 } else { 2.0 };
        for ((next, current), stepped) in previous.iter_mut().zip(&current).zip(stepped) {
            *next = factor * (2.0 * stepped - current) - *next;
        }
        std::mem::swap(&mut previous, &mut current);
        add_scaled(&mut sum, term.coefficient, &current);
        error = term.tail * absolute_sum(&current).max(absolute_sum(&previous));
        if error <= tolerance {
            return Ok(normalised(sum));
        }
        if error > 1e2 {
            break;
        }
    }
    Err(Error::NotConverged { error })
}

/// Removes the negative populations and the drift of the total that truncation leaves.
fn normalised(mut populations: Vec<f64>) -> Vec<f64> {
    populations
        .iter_mut()
        .for_each(|population| *population = population.max(0.0));
    let total: f64 = populations.iter().sum();
    populations
        .iter_mut()
        .for_each(|population| *population /= total);
    populations
}

/// The Chebyshev series in x = 2r − 1, by Gauss–Chebyshev quadrature. With x = cos θ,
/// 1/r − 1 = tan²(θ/2).
fn chebyshev_series() -> Vec<Term> {
    const NODES: u32 = 128;
    let samples: Vec<(f64, f64)> = (0..NODES)
        .map(|node| PI * (f64::from(node) + 0.5) / f64::from(NODES))
        .map(|angle| {
            (
                angle,
                libm::exp(-STEP_RATIO * libm::tan(angle / 2.0).powi(2)),
            )
        })
        .collect();
    let coefficient = |order: usize| {
        let sum: f64 = samples
            .iter()
            .map(|(angle, value)| value * libm::cos(order as f64 * angle))
            .sum();
        sum * if order == 0 { 1.0 } else { 2.0 } / f64::from(NODES)
    };
    let coefficients: Vec<f64> = (0..MOST_TERMS + 8).map(coefficient).collect();
    let term = |order: usize| Term {
        coefficient: coefficients[order],
        tail: absolute_sum(&coefficients[order + 1..]),
        // The error enters the recurrence times 4 and reaches term n as U_(n − order), at most n − order + 1.
        sensitivity: coefficients[order..]
            .iter()
            .zip(1..)
            .map(|(c, growth)| 4.0 * c.abs() * f64::from(growth))
            .sum(),
    };
    (0..MOST_TERMS).map(term).collect()
}
