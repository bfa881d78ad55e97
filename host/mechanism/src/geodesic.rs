//! A first path between two geometries, for no gradients.
//!
//! It is the shortest path in Morse-scaled pair distances (Zhu, Thompson and Martínez, J. Chem.
//! Phys. 2019, 150, 164103), so bonds that do not react keep their length and atoms avoid one
//! another. The squared lengths of the segments, each measured through its midpoint, are minimised
//! by Gauss–Newton steps on one image at a time, and long segments are halved.

use afirhost_optimize::Surface;
use afirhost_optimize::vector::{add_to_atom, atom, difference, dot, largest, largest_shift};
use afirhost_sdk::elements::covalent_radius;
use nalgebra::{DMatrix, DVector, Matrix3, Vector3};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// q = exp(−α (r/r₀ − 1)) + β r₀/r, with the paper's α and β and r₀ the sum of the covalent radii.
const ALPHA: f64 = 1.7;
const BETA: f64 = 0.01;
/// The weight of squared Cartesian steps (bohr²) beside those in q. It holds free motions in place.
const FRICTION: f64 = 1e-3;
/// Images end up no farther apart than this in q, and in any atom's position in bohr.
const LONGEST_SEGMENT: f64 = 0.3;
const LONGEST_SHIFT: f64 = 0.9;
const MOST_HALVINGS: usize = 7;
/// Sweeps over the images end after this many, or when none gains this share of the whole.
const MOST_SWEEPS: usize = 30;
const SETTLED: f64 = 1e-3;
/// The longest Gauss–Newton step along any axis, in bohr.
const LONGEST_STEP: f64 = 0.5;

/// Interpolates between geometries of one set of atoms.
pub(crate) struct Geodesic {
    /// Two atoms and their r₀.
    pairs: Vec<(usize, usize, f64)>,
    frozen: Vec<usize>,
}

/// q and its derivative by the vector between the two atoms.
#[inline(always)]
fn scaled_distance(between: Vector3<f64>, bond_length: f64) -> (f64, Vector3<f64>) {
    let length = between.norm().max(1e-6);
    let morse = (ALPHA * (1.0 - length / bond_length)).exp();
    let tail = BETA * bond_length / length;
    let slope = -ALPHA * morse / bond_length - tail / length;
    (morse + tail, between * (slope / length))
}

/// The changes of one pair's q over the two halves of a segment, and their derivatives by its end.
#[inline(always)]
fn halves(from: Vector3<f64>, to: Vector3<f64>, bond_length: f64) -> [(f64, Vector3<f64>); 2] {
    let (first, _) = scaled_distance(from, bond_length);
    let (middle, by_middle) = scaled_distance(0.5 * (from + to), bond_length);
    let (last, by_last) = scaled_distance(to, bond_length);
    [
        (middle - first, 0.5 * by_middle),
        (last - middle, by_last - 0.5 * by_middle),
    ]
}

fn between(positions: &[f64], i: usize, j: usize) -> Vector3<f64> {
    atom(positions, i) - atom(positions, j)
}

impl Geodesic {
    pub(crate) fn new(surface: &dyn Surface) -> Self {
        let radius = |index: usize| covalent_radius(surface.atomic_numbers()[index]);
        let pairs = (0..surface.atomic_numbers().len())
            .flat_map(|i| (0..i).map(move |j| (i, j, radius(i) + radius(j))));
        Self {
            pairs: pairs.collect(),
            frozen: surface.frozen().to_vec(),
        }
    }

    /// The images from `from` to `to`, both included. The first new image starts up to `noise` bohr
    /// off the straight line, which breaks symmetry and lets `seed` choose among the ways round.
    pub(crate) fn images(&self, from: &[f64], to: &[f64], noise: f64, seed: u64) -> Vec<Vec<f64>> {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let mut images = vec![from.to_vec(), to.to_vec()];
        for halving in 0..MOST_HALVINGS {
            let (count, noise) = (images.len(), noise / 4_f64.powi(halving as i32));
            for segment in (1..count).rev() {
                let (before, after) = (&images[segment - 1], &images[segment]);
                if self.squared_length(before, after) < LONGEST_SEGMENT.powi(2)
                    && largest_shift(before, after) < LONGEST_SHIFT
                {
                    continue;
                }
                let middle = (0..from.len()).map(|k| match self.frozen.contains(&(k / 3)) {
                    true => before[k],
                    false => 0.5 * (before[k] + after[k]) + noise * random.random_range(-1.0..1.0),
                });
                images.insert(segment, middle.collect());
            }
            if images.len() == count {
                break;
            }
            self.smooth(&mut images);
        }
        images
    }

    fn squared_length(&self, from: &[f64], to: &[f64]) -> f64 {
        let changes = self.pairs.iter().flat_map(|&(i, j, bond_length)| {
            halves(between(from, i, j), between(to, i, j), bond_length)
        });
        let step = difference(to, from);
        2.0 * changes.map(|(change, _)| change * change).sum::<f64>() + FRICTION * dot(&step, &step)
    }

    fn smooth(&self, images: &mut [Vec<f64>]) {
        for _ in 0..MOST_SWEEPS {
            let (mut gain, mut total) = (0.0, 0.0);
            for index in 1..images.len() - 1 {
                let neighbors = [&images[index - 1][..], &images[index + 1][..]];
                let cost = |image: &[f64]| {
                    self.squared_length(neighbors[0], image)
                        + self.squared_length(neighbors[1], image)
                };
                let (before, step) = (cost(&images[index]), self.step(&images[index], neighbors));
                let reach = (LONGEST_STEP / largest(&step)).min(1.0);
                let better = [1.0, 0.3, 0.1].into_iter().find_map(|fraction| {
                    let moved = images[index].iter().zip(&step);
                    let image: Vec<_> = moved.map(|(x, s)| x - fraction * reach * s).collect();
                    let after = cost(&image);
                    (after < before).then_some((image, after))
                });
                total += before;
                if let Some((image, after)) = better {
                    gain += before - after;
                    images[index] = image;
                }
            }
            if gain < SETTLED * total {
                break;
            }
        }
    }

    /// The negative of the Gauss–Newton step that shortens the two segments beside an image.
    fn step(&self, image: &[f64], neighbors: [&[f64]; 2]) -> Vec<f64> {
        let size = image.len();
        let mut curvature = DMatrix::from_diagonal_element(size, size, FRICTION);
        let mut slope: Vec<f64> = (0..size)
            .map(|k| FRICTION * (image[k] - 0.5 * (neighbors[0][k] + neighbors[1][k])))
            .collect();
        for &(i, j, bond_length) in &self.pairs {
            let (mut pull, mut block) = (Vector3::zeros(), Matrix3::zeros());
            for neighbor in neighbors {
                let (from, to) = (between(neighbor, i, j), between(image, i, j));
                for (change, derivative) in halves(from, to, bond_length) {
                    pull += change * derivative;
                    block += derivative * derivative.transpose();
                }
            }
            add_to_atom(&mut slope, i, pull);
            add_to_atom(&mut slope, j, -pull);
            // The factorisation reads the lower triangle only.
            for (row, column, sign) in [(i, i, 1.0), (j, j, 1.0), (i, j, -1.0)] {
                let mut entries = curvature.fixed_view_mut::<3, 3>(3 * row, 3 * column);
                entries += sign * block;
            }
        }
        for k in self.frozen.iter().flat_map(|atom| 3 * atom..3 * atom + 3) {
            curvature.fill_row(k, 0.0);
            curvature.fill_column(k, 0.0);
            (curvature[(k, k)], slope[k]) = (1.0, 0.0);
        }
        match curvature.cholesky() {
            Some(factor) => factor.solve(&DVector::from(slope)).data.into(),
            None => vec![0.0; size],
        }
    }
}
