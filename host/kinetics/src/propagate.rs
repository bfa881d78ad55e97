//! The exact populations exp(Kt) p, as a polynomial in the implicit Euler step R = (1 − τK)⁻¹.
//!
//! Detailed balance puts the eigenvalues r of R in (0, 1] however stiff the network is, and there
//! exp(Kt) = exp(−(t/τ)(1/r − 1)) is smooth. Its Chebyshev series converges fast, and every term
//! reuses one factorisation (van den Eshof and Hochbruck, SIAM J. Sci. Comput. 2006, 27, 1438).

use std::f64::consts::PI;
use std::sync::LazyLock;

use crate::factor::Direction;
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

/// The time, cut into equal intervals that share one factorised step.
pub(crate) struct Intervals {
    pub count: u32,
    /// With the step's time τ.
    pub conditions: Conditions,
    pub resolvent: Resolvent,
    /// The error allowed in each interval.
    pub tolerance: f64,
}

pub(crate) fn populations(
    landscape: &Landscape,
    initial: Vec<f64>,
    conditions: Conditions,
) -> Result<Vec<f64>, Error> {
    in_intervals(landscape, conditions, |intervals| {
        (0..intervals.count).try_fold(initial.clone(), |populations, _| {
            let sum = intervals.advance(populations, Direction::Forward)?;
            Ok(normalised(sum))
        })
    })
}

/// exp(Kᵀt) v: for each start, the mean of `worths` over the states in which it ends.
/// The worths lie between 0 and 1.
pub(crate) fn worths_by_start(
    landscape: &Landscape,
    worths: Vec<f64>,
    conditions: Conditions,
) -> Result<Vec<f64>, Error> {
    in_intervals(landscape, conditions, |intervals| {
        (0..intervals.count).try_fold(worths.clone(), |worths, _| {
            let sum = intervals.advance(worths, Direction::Backward)?;
            Ok(sum.into_iter().map(|it| it.clamp(0.0, 1.0)).collect())
        })
    })
}

/// A long run of one-way steps moves population like a wave, for which the series converges only
/// over a shorter time. So the time is halved until `solve` succeeds.
pub(crate) fn in_intervals<T>(
    landscape: &Landscape,
    conditions: Conditions,
    solve: impl Fn(Intervals) -> Result<T, Error>,
) -> Result<T, Error> {
    let mut count: u32 = 1;
    loop {
        let conditions = conditions.divided(f64::from(count)).divided(STEP_RATIO);
        let resolvent = Resolvent::of_step(landscape, conditions);
        let target = if resolvent.kernel.is_empty() {
            DIRECT_TOLERANCE
        } else {
            ITERATIVE_TOLERANCE
        };
        let result = solve(Intervals {
            count,
            conditions,
            resolvent,
            tolerance: target / f64::from(count),
        });
        if result.is_ok() || count == 1 << MOST_HALVINGS {
            return result;
        }
        count *= 2;
    }
}

impl Intervals {
    fn advance(&self, values: Vec<f64>, direction: Direction) -> Result<Vec<f64>, Error> {
        self.sum_series(values, direction, |values, allowed| {
            self.resolvent.step(values, allowed, direction)
        })
    }

    /// Sums c_n T_n(2R − 1) p by the recurrence T_n+1 = 2 (2R − 1) T_n − T_n−1. `step` applies R.
    pub fn sum_series(
        &self,
        values: Vec<f64>,
        direction: Direction,
        mut step: impl FnMut(Vec<f64>, Tolerance) -> Result<Vec<f64>, Error>,
    ) -> Result<Vec<f64>, Error> {
        let mut sum: Vec<f64> = values.iter().map(|it| it * coefficient(0)).collect();
        let mut previous = vec![0.0; values.len()];
        let mut current = values;
        let mut error = f64::INFINITY;
        for (order, term) in SERIES.iter().enumerate().skip(1) {
            let allowed = self.tolerance / term.sensitivity;
            let allowed = Tolerance {
                populations: allowed,
                fluxes: IMBALANCE_RATIO * allowed,
            };
            let stepped = step(current.clone(), allowed)?;
            let factor = recurrence_factor(order);
            for ((next, current), stepped) in previous.iter_mut().zip(&current).zip(stepped) {
                *next = factor * (2.0 * stepped - current) - *next;
            }
            std::mem::swap(&mut previous, &mut current);
            add_scaled(&mut sum, term.coefficient, &current);
            error = term.tail * direction.norm(&current).max(direction.norm(&previous));
            if error <= self.tolerance {
                return Ok(sum);
            }
            if error > 1e2 {
                break;
            }
        }
        Err(Error::NotConverged { error })
    }
}

/// c_n
pub(crate) fn coefficient(order: usize) -> f64 {
    SERIES[order].coefficient
}

/// f_n in T_n = f_n x T_n−1 − T_n−2, with T_−1 = 0.
pub(crate) fn recurrence_factor(order: usize) -> f64 {
    if order == 1 { 1.0 } else { 2.0 }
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
