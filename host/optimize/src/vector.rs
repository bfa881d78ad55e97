//! Arithmetic on flat coordinate arrays.

use nalgebra::Vector3;

/// The position of one atom.
#[inline]
pub fn atom(positions: &[f64], index: usize) -> Vector3<f64> {
    positions.as_chunks::<3>().0[index].into()
}

/// Adds `change` to one atom's three entries.
#[inline]
pub fn add_to_atom(values: &mut [f64], index: usize, change: Vector3<f64>) {
    let entry = &mut values.as_chunks_mut::<3>().0[index];
    *entry = (Vector3::from(*entry) + change).into();
}

/// Sets the entries of some atoms to zero.
pub fn clear_atoms(values: &mut [f64], atoms: &[usize]) {
    for &index in atoms {
        values.as_chunks_mut::<3>().0[index] = [0.0; 3];
    }
}

/// The largest component of a gradient on the atoms that are not `frozen`.
pub fn largest_force(gradient: &[f64], frozen: &[usize]) -> f64 {
    let mut free = gradient.to_vec();
    clear_atoms(&mut free, frozen);
    largest(&free)
}

/// The distance between two atoms.
#[inline]
pub fn distance(positions: &[f64], i: usize, j: usize) -> f64 {
    (atom(positions, i) - atom(positions, j)).norm()
}

/// Adds `factor` times the derivative of the distance between two atoms to `gradient`.
pub fn add_distance_gradient(
    positions: &[f64],
    i: usize,
    j: usize,
    factor: f64,
    gradient: &mut [f64],
) {
    let along = (atom(positions, i) - atom(positions, j)).normalize() * factor;
    add_to_atom(gradient, i, along);
    add_to_atom(gradient, j, -along);
}

/// The scalar product.
pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    nalgebra::DVectorView::from(a).dot(&nalgebra::DVectorView::from(b))
}

/// `target += factor × source`.
#[inline]
pub fn add_scaled(target: &mut [f64], factor: f64, source: &[f64]) {
    target
        .iter_mut()
        .zip(source)
        .for_each(|(t, s)| *t += factor * s);
}

/// `factor × values`.
pub fn scaled(values: &[f64], factor: f64) -> Vec<f64> {
    values.iter().map(|value| value * factor).collect()
}

/// `a − b`.
pub fn difference(a: &[f64], b: &[f64]) -> Vec<f64> {
    a.iter().zip(b).map(|(a, b)| a - b).collect()
}

/// The largest magnitude among `values`.
pub fn largest(values: &[f64]) -> f64 {
    values.iter().fold(0.0, |most, value| value.abs().max(most))
}

/// The farthest that any atom lies from its place in the other geometry.
pub fn largest_shift(a: &[f64], b: &[f64]) -> f64 {
    let squares = (0..a.len() / 3).map(|i| (atom(a, i) - atom(b, i)).norm_squared());
    squares.fold(0.0, f64::max).sqrt()
}
