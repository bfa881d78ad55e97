//! Dense vector arithmetic.

pub(crate) fn add_scaled(sum: &mut [f64], scale: f64, term: &[f64]) {
    for (sum, term) in sum.iter_mut().zip(term) {
        *sum += scale * term;
    }
}

pub(crate) fn absolute_sum(values: &[f64]) -> f64 {
    sum_of(values, values, |value, _| value.abs())
}

/// NaN if any value is.
pub(crate) fn absolute_max(values: &[f64]) -> f64 {
    let sizes = values.iter().map(|value| value.abs());
    sizes.max_by(f64::total_cmp).unwrap_or(0.0)
}

pub(crate) fn dot(left: &[f64], right: &[f64]) -> f64 {
    sum_of(left, right, |left, right| left * right)
}

pub(crate) fn absolute_dot(left: &[f64], right: &[f64]) -> f64 {
    sum_of(left, right, |left, right| (left * right).abs())
}

/// Keeps several partial sums, so that the loop vectorises with a fixed order of additions.
fn sum_of(left: &[f64], right: &[f64], term: impl Fn(f64, f64) -> f64) -> f64 {
    const LANES: usize = 8;
    let (left, left_rest) = left.as_chunks::<LANES>();
    let (right, right_rest) = right.as_chunks::<LANES>();
    let mut sums = [0.0; LANES];
    for (left, right) in left.iter().zip(right) {
        for lane in 0..LANES {
            sums[lane] += term(left[lane], right[lane]);
        }
    }
    let rest = left_rest
        .iter()
        .zip(right_rest)
        .map(|(&left, &right)| term(left, right));
    sums.into_iter().chain(rest).sum()
}
