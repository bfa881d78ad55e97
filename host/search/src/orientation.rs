//! Moves rigid molecules into contact in random orientations.
//!
//! One part stays where it is: the molecules with frozen atoms, or else the largest. Each of the
//! others is turned at random, and slides towards it from a random side until it touches.

use afirhost_optimize::vector::{atom, largest_shift};
use afirhost_sdk::units::angstrom;
use nalgebra::{SVector, UnitQuaternion, Vector3};
use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use crate::afir::bond_length;
use crate::settings::{Stream, random_stream};

/// Two atoms touch at their covalent radii plus this, which is about their van der Waals distance.
const TOUCH: f64 = angstrom(1.9);
/// No atom moves farther than this many bohr from one geometry of a passage to the next.
const STRIDE: f64 = 0.7;

/// The geometry in which the `molecules`, which together hold every atom once, touch one another
/// in the first random orientation of this seed. Those with `frozen` atoms stay where they are.
pub fn place_in_contact(
    atomic_numbers: &[u8],
    positions: &[f64],
    molecules: &[Vec<usize>],
    frozen: &[usize],
    seed: u64,
) -> Vec<f64> {
    let cluster = Cluster::new(atomic_numbers, positions, molecules, frozen);
    // Job 0 has no plan, so this stream serves nothing else.
    cluster.geometry(&cluster.random_poses(&mut random_stream(seed, 0, Stream::Planning)))
}

/// Where a loose molecule is.
#[derive(Clone, Copy)]
struct Pose {
    /// About its centre, from its orientation at the start.
    turn: UnitQuaternion<f64>,
    /// The unit vector from the anchor's centre to its own.
    side: Vector3<f64>,
    distance: f64,
}

impl Pose {
    /// The pose a fraction of the way to another, with the side moving along a great circle.
    fn towards(self, other: Self, fraction: f64) -> Self {
        let orbit = UnitQuaternion::rotation_between(&self.side, &other.side)
            .expect("a random side is never exactly opposite");
        Self {
            turn: self.turn.slerp(&other.turn, fraction),
            side: orbit.powf(fraction) * self.side,
            distance: self.distance + fraction * (other.distance - self.distance),
        }
    }
}

/// Atoms that move as one.
struct Body {
    atoms: Vec<usize>,
    centre: Vector3<f64>,
}

impl Body {
    fn new(atoms: Vec<usize>, positions: &[f64]) -> Self {
        let sum: Vector3<f64> = atoms.iter().map(|&index| atom(positions, index)).sum();
        Self {
            centre: sum / atoms.len() as f64,
            atoms,
        }
    }
}

/// A geometry, split into the part that stays and the molecules that move.
pub(crate) struct Cluster<'a> {
    atomic_numbers: &'a [u8],
    start: &'a [f64],
    anchor: Body,
    /// The nearest to the anchor first.
    loose: Vec<Body>,
}

impl<'a> Cluster<'a> {
    pub(crate) fn new(
        atomic_numbers: &'a [u8],
        start: &'a [f64],
        molecules: &[Vec<usize>],
        frozen: &[usize],
    ) -> Self {
        let largest = molecules.iter().rev().max_by_key(|atoms| atoms.len());
        let (held, loose): (Vec<_>, Vec<_>) = molecules.iter().cloned().partition(|atoms| {
            atoms.iter().any(|atom| frozen.contains(atom))
                || frozen.is_empty() && Some(atoms) == largest
        });
        let anchor = Body::new(held.concat(), start);
        let mut loose: Vec<_> = loose.into_iter().map(|it| Body::new(it, start)).collect();
        let distance = |body: &Body| (body.centre - anchor.centre).norm();
        loose.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
        Self {
            atomic_numbers,
            start,
            anchor,
            loose,
        }
    }

    /// An unbroken series of geometries that follows the start: the molecules move apart, turn and
    /// circle the anchor, and come back into contact.
    pub(crate) fn passage(&self, random: &mut ChaCha8Rng) -> Vec<Vec<f64>> {
        let start = self.loose.iter().map(|body| {
            let offset = body.centre - self.anchor.centre;
            Pose {
                turn: UnitQuaternion::identity(),
                side: offset.try_normalize(1e-9).unwrap_or_else(Vector3::x),
                distance: offset.norm(),
            }
        });
        let (start, end) = (start.collect::<Vec<_>>(), self.random_poses(random));
        let mut stages = vec![start.clone(), self.apart(&start), self.apart(&end)];
        // They return one at a time, in the order in which their places were found.
        for (body, &pose) in end.iter().enumerate() {
            let mut poses = stages[stages.len() - 1].clone();
            poses[body] = pose;
            stages.push(poses);
        }
        let mut geometries = Vec::new();
        for pair in stages.windows(2) {
            let at = |fraction: f64| {
                let poses = pair[0].iter().zip(&pair[1]);
                let poses: Vec<_> = poses.map(|(a, &b)| a.towards(b, fraction)).collect();
                self.geometry(&poses)
            };
            let sampled = |steps: u32| -> Vec<_> {
                let fractions = (0..=steps).map(|step| f64::from(step) / f64::from(steps));
                fractions.map(at).collect()
            };
            let is_unbroken = |series: &Vec<Vec<f64>>| {
                let mut steps = series.windows(2);
                steps.all(|step| largest_shift(&step[0], &step[1]) <= STRIDE)
            };
            let series = (1..).map(sampled).find(is_unbroken);
            geometries.extend(series.into_iter().flatten().skip(1));
        }
        geometries
    }

    /// The same sides and turns, on shells around the anchor where nothing can touch.
    fn apart(&self, poses: &[Pose]) -> Vec<Pose> {
        let radius = |body: &Body| {
            let reaches = body.atoms.iter().map(|&index| {
                (atom(self.start, index) - body.centre).norm() + 0.5 * self.touch(index, index)
            });
            reaches.fold(0.0, f64::max)
        };
        let mut filled = radius(&self.anchor);
        let on_shell = |(body, &pose): (&Body, &Pose)| {
            let distance = filled + radius(body);
            filled = distance + radius(body);
            Pose { distance, ..pose }
        };
        self.loose.iter().zip(poses).map(on_shell).collect()
    }

    /// Each molecule in turn touches the anchor or one before it.
    fn random_poses(&self, random: &mut ChaCha8Rng) -> Vec<Pose> {
        let mut poses = Vec::new();
        let mut placed = self.anchor.atoms.clone();
        for (index, body) in self.loose.iter().enumerate() {
            let side = on_unit_sphere(random);
            poses.push(Pose {
                turn: UnitQuaternion::new_unchecked(on_unit_sphere::<4>(random).into()),
                side,
                distance: 0.0,
            });
            let centred = self.geometry(&poses);
            // The larger root t of |offset + t side| = touch, if the two atoms meet at all.
            let meeting = |i: usize, j: usize| {
                let offset = atom(&centred, i) - atom(&centred, j);
                let along = offset.dot(&side);
                let square = along.powi(2) - offset.norm_squared() + self.touch(i, j).powi(2);
                (square >= 0.0).then(|| square.sqrt() - along)
            };
            let pairs = body
                .atoms
                .iter()
                .flat_map(|&i| placed.iter().map(move |&j| (i, j)));
            poses[index].distance = pairs.filter_map(|(i, j)| meeting(i, j)).fold(0.0, f64::max);
            placed.extend(&body.atoms);
        }
        poses
    }

    fn touch(&self, i: usize, j: usize) -> f64 {
        bond_length(self.atomic_numbers, i, j) + TOUCH
    }

    /// The start, with as many of the loose molecules moved as there are poses.
    fn geometry(&self, poses: &[Pose]) -> Vec<f64> {
        let mut positions = self.start.to_vec();
        for (body, pose) in self.loose.iter().zip(poses) {
            let centre = self.anchor.centre + pose.distance * pose.side;
            for &index in &body.atoms {
                let moved = centre + pose.turn * (atom(self.start, index) - body.centre);
                positions.as_chunks_mut::<3>().0[index] = moved.into();
            }
        }
        positions
    }
}

/// A uniformly random unit vector. In four dimensions that is a uniformly random rotation.
fn on_unit_sphere<const N: usize>(random: &mut ChaCha8Rng) -> SVector<f64, N> {
    loop {
        let point = SVector::<f64, N>::from_fn(|_, _| random.random_range(-1.0..1.0));
        if (0.1..1.0).contains(&point.norm()) {
            return point.normalize();
        }
    }
}

#[cfg(test)]
mod tests {
    use afirhost_optimize::vector::distance;

    use super::*;

    /// Water, carbon monoxide and a chlorine atom, drawn on top of one another.
    const NUMBERS: [u8; 6] = [8, 1, 1, 6, 8, 17];
    const DRAWN: [[f64; 3]; 6] = [
        [0.0, 0.0, 0.2],
        [0.0, 1.4, -0.9],
        [0.0, -1.4, -0.9],
        [0.0, 0.0, 0.0],
        [2.1, 0.0, 0.0],
        [0.0, 0.0, 0.0],
    ];
    const MOLECULE_OF: [usize; 6] = [0, 0, 0, 1, 1, 2];

    fn molecules() -> [Vec<usize>; 3] {
        [vec![0, 1, 2], vec![3, 4], vec![5]]
    }

    /// The smallest distance beyond touching from a molecule to the others, all being undistorted.
    fn clearance(positions: &[f64], molecule: usize) -> f64 {
        let mut least = f64::INFINITY;
        for (i, j) in (0..6).flat_map(|i| (0..6).map(move |j| (i, j))) {
            let length = distance(positions, i, j);
            if MOLECULE_OF[i] == MOLECULE_OF[j] {
                assert!((length - distance(DRAWN.as_flattened(), i, j)).abs() < 1e-9);
            } else if MOLECULE_OF[i] == molecule {
                least = least.min(length - bond_length(&NUMBERS, i, j) - TOUCH);
            }
        }
        least
    }

    #[test]
    fn every_molecule_touches_another_and_a_frozen_one_stays() {
        for seed in 0..200 {
            let placed = place_in_contact(&NUMBERS, DRAWN.as_flattened(), &molecules(), &[4], seed);
            assert!((0..3).all(|molecule| clearance(&placed, molecule).abs() < 1e-9));
            assert_eq!(placed[9..15], DRAWN.as_flattened()[9..15]);
        }
    }

    #[test]
    fn a_passage_is_unbroken_and_ends_in_contact_elsewhere() {
        for seed in 0..50 {
            let start = place_in_contact(&NUMBERS, DRAWN.as_flattened(), &molecules(), &[], seed);
            let passage = Cluster::new(&NUMBERS, &start, &molecules(), &[])
                .passage(&mut random_stream(seed, 1, Stream::Worker));
            let mut before = &start;
            for geometry in &passage {
                assert!(largest_shift(before, geometry) < STRIDE + 1e-9);
                assert!((0..3).all(|molecule| clearance(geometry, molecule) > -angstrom(0.5)));
                before = geometry;
            }
            assert!((0..3).all(|molecule| clearance(before, molecule).abs() < 1e-9));
            assert!(largest_shift(before, &start) > 1.0);
        }
    }
}
