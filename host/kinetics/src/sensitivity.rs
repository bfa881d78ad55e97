//! The degree of rate control of every edge, by differentiating the series of [`crate::propagate`].
//!
//! The yield is Y = v · Σ c_n x_n, with x_n = T_n(2R − 1) p and v the products' indicator. Raising
//! ln w of the edge i–j changes R by dR = R τ dK R. With Clenshaw's recurrence
//! λ_n = c_n v + f_n+1 (2Rᵀ − 1) λ_n+1 − λ_n+2 this gives
//!
//! dY = Σ 2 f_n λ_n · dR x_n−1 = Σ 2 f_n J(x_n−1) ((Rᵀλ_n)_j − (Rᵀλ_n)_i),
//!
//! where J(x) is the net flux from i to j in the step from x. Both factors are at most about 1 on
//! any edge however fast, so stiffness costs no digits.

use crate::factor::Direction;
use crate::fluxes::Fluxes;
use crate::graph::Link;
use crate::kernel::Tolerance;
use crate::propagate::{Intervals, coefficient, in_intervals, recurrence_factor};
use crate::vector::dot;
use crate::{Conditions, Error, Landscape};

/// Tighter than for populations, since a derivative's series converges more slowly, and since it
/// is divided by the yield. Without and with a kernel to iterate on.
const DIRECT_TOLERANCE: f64 = 1e-10;
const ITERATIVE_TOLERANCE: f64 = 1e-8;
/// A yield must be this many times its error bound to have a logarithm.
const RESOLUTION: f64 = 1e3;

/// What a yield depends on; see [`Landscape::rate_control`].
#[derive(Clone, Debug, PartialEq)]
pub struct RateControl {
    /// Y, as a fraction of the initial total.
    pub product_yield: f64,
    /// d ln Y / d(−G_top/RT) of each edge, with all other tops and all states fixed.
    /// The sum over all edges is d ln Y / d ln t.
    pub degrees: Vec<f64>,
}

/// One application of R, as the forward series made it.
struct Solve {
    injected: Vec<f64>,
    potentials: Vec<f64>,
    allowed: Tolerance,
}

pub(crate) fn rate_control(
    landscape: &Landscape,
    initial: &[f64],
    products: &[f64],
    conditions: Conditions,
) -> Result<RateControl, Error> {
    let (product_yield, smallest, mut degrees) = if conditions.time_s == 0.0 {
        let degrees = vec![0.0; landscape.edges.len()];
        (dot(products, initial), 0.0, degrees)
    } else {
        in_intervals(landscape, conditions, |intervals| {
            derivatives(landscape, intervals, initial, products)
        })?
    };
    if product_yield <= smallest.max(f64::MIN_POSITIVE / f64::EPSILON) {
        return Err(Error::YieldUnresolved);
    }
    degrees.iter_mut().for_each(|it| *it /= product_yield);
    Ok(RateControl {
        product_yield: product_yield.min(1.0),
        degrees,
    })
}

/// Y, the smallest Y that would be resolved, and dY/d ln w of each edge.
fn derivatives(
    landscape: &Landscape,
    mut intervals: Intervals,
    initial: &[f64],
    products: &[f64],
) -> Result<(f64, f64, Vec<f64>), Error> {
    // Truncation errs in proportion to the terms that make up Y. Iteration errs absolutely.
    let (tolerance, mut largest_term) = if intervals.resolvent.kernel.is_empty() {
        (DIRECT_TOLERANCE, 0.0_f64)
    } else {
        (ITERATIVE_TOLERANCE, 1.0)
    };
    intervals.tolerance = tolerance;
    // Only the populations between intervals are kept. Their terms are made again when needed.
    let mut starts = Vec::new();
    let (mut populations, mut solves) = (initial.to_vec(), Vec::new());
    for _ in 0..intervals.count {
        starts.push(populations.clone());
        (populations, solves) = recorded_series(&intervals, populations)?;
        for solve in &solves {
            largest_term = largest_term.max(dot(products, &solve.injected).abs());
        }
    }
    let mut derivatives = vec![0.0; landscape.edges.len()];
    let mut worths = pull_back(landscape, &intervals, solves, products, &mut derivatives)?;
    for start in starts.into_iter().rev().skip(1) {
        let (_, solves) = recorded_series(&intervals, start)?;
        worths = pull_back(landscape, &intervals, solves, &worths, &mut derivatives)?;
    }
    let smallest = RESOLUTION * tolerance * largest_term;
    Ok((dot(products, &populations), smallest, derivatives))
}

fn recorded_series(
    intervals: &Intervals,
    populations: Vec<f64>,
) -> Result<(Vec<f64>, Vec<Solve>), Error> {
    let (resolvent, mut solves) = (&intervals.resolvent, Vec::new());
    let sum = intervals.sum_series(populations, Direction::Forward, |injected, allowed| {
        let potentials = resolvent.potentials(injected.clone(), allowed)?;
        solves.push(Solve {
            injected,
            potentials: potentials.clone(),
            allowed,
        });
        Ok(resolvent.populations(potentials))
    })?;
    Ok((sum, solves))
}

/// Adds one interval's part of dY. Turns the worth v of ending the interval in each state into the
/// worth λ_0 of beginning it there.
fn pull_back(
    landscape: &Landscape,
    intervals: &Intervals,
    solves: Vec<Solve>,
    worths: &[f64],
    derivatives: &mut [f64],
) -> Result<Vec<f64>, Error> {
    let resolvent = &intervals.resolvent;
    let link = |step| Link::of_step(step, &resolvent.levels, intervals.conditions);
    let links: Vec<_> = landscape.steps().map(|step| (step, link(step))).collect();
    let last = coefficient(solves.len());
    let mut current: Vec<f64> = worths.iter().map(|worth| last * worth).collect();
    let mut later = vec![0.0; worths.len()];
    // An error in any λ_n reaches the result undamped, so all get the first solve's tolerance.
    let allowed = solves[0].allowed;
    for (order, solve) in solves.into_iter().enumerate().rev() {
        let factor = recurrence_factor(order + 1);
        let stepped = resolvent.step(current.clone(), allowed, Direction::Backward)?;
        let fluxes = Fluxes::new(resolvent, solve.injected, &solve.potentials);
        for &(step, link) in &links {
            let gain = stepped[step.to] - stepped[step.from];
            derivatives[step.edge] += 2.0 * factor * fluxes.along(step.from, link) * gain;
        }
        for (state, next) in later.iter_mut().enumerate() {
            let pulled = factor * (2.0 * stepped[state] - current[state]);
            *next = coefficient(order) * worths[state] + pulled - *next;
        }
        std::mem::swap(&mut later, &mut current);
    }
    Ok(current)
}
