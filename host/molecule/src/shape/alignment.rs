//! Finding which atom is which, without going through the graph's automorphisms.
//!
//! The centroid and two outlying atoms, the anchors, fix an orientation. Each pair of atoms that
//! could be the anchors' images gives a trial orientation, in which every atom takes the nearest
//! free atom that its class and bonds allow. Fitting and assigning then alternate.

use nalgebra::Matrix3;

use super::superposition::{Pair, Superposition};
use super::{Conformation, Match};
use crate::Bonds;
use crate::geometry::{Vector, direction, perpendicular_part};
use crate::graph::Visit;

/// An anchor lies at least this share as far out as the furthest atom.
const LEAST_LEVER: f64 = 0.7;
/// A trial orientation is given up once an atom has no partner within this many tolerances. It
/// allows for the atom's own displacement and those of the centroid and both anchors.
const REACH: f64 = 8.0;
const MOST_REFITS: usize = 5;

/// The part of the search that depends on one geometry alone.
#[derive(Clone, Debug)]
pub struct Plan {
    /// `None` if there are no atoms.
    anchors: Option<[usize; 2]>,
    /// Every atom, after the bonded atom through which it is reached.
    visits: Vec<Visit>,
    /// Bonded atoms that can trade places, as in H2. They are close enough for the nearest image of
    /// one to be the better image of the other.
    twins: Vec<(usize, usize)>,
}

impl Plan {
    pub fn new(bonds: &Bonds, classes: &[u64], offsets: &[Vector]) -> Self {
        let class_sizes: Vec<_> = classes
            .iter()
            .map(|class| classes.iter().filter(|&other| other == class).count())
            .collect();
        let anchor_away_from = |axis: Vector| {
            let levers: Vec<_> = offsets
                .iter()
                .map(|&r| perpendicular_part(r, axis).norm())
                .collect();
            let longest = levers.iter().copied().fold(0.0, f64::max);
            (0..levers.len())
                .filter(|&atom| levers[atom] >= LEAST_LEVER * longest)
                .min_by(|&a, &b| {
                    class_sizes[a]
                        .cmp(&class_sizes[b])
                        .then(levers[b].total_cmp(&levers[a]))
                })
        };
        let anchors = anchor_away_from(Vector::zeros()).and_then(|first| {
            Some([
                first,
                anchor_away_from(direction(Vector::zeros(), offsets[first]))?,
            ])
        });
        let visits = bonds
            .molecules()
            .into_iter()
            .filter_map(|atoms| atoms.into_iter().min_by_key(|&atom| class_sizes[atom]))
            .flat_map(|root| bonds.graph.walk(root, |_, _| true))
            .collect();
        let are_twins = |&(i, j): &(usize, usize)| {
            classes[i] == classes[j]
                && bonds.graph.other_neighbors(i, j) == bonds.graph.other_neighbors(j, i)
        };
        let twins = bonds.pairs().filter(are_twins).collect();
        Self {
            anchors,
            visits,
            twins,
        }
    }
}

/// The superpositions of `from` on `to`, which are of one species, that displace no atom by more
/// than `tolerance`. Unmirrored ones come first, and one may come more than once.
pub fn superpositions<'a>(
    from: &'a Conformation,
    to: &'a Conformation,
    tolerance: f64,
) -> impl Iterator<Item = Match> + 'a {
    let search = Search {
        from,
        to,
        tolerance,
    };
    let trials = search.trial_anchors();
    let count = trials.len();
    (0..2 * count).filter_map(move |k| {
        let (anchors, images) = trials[k % count];
        search.settle(anchors, images, k >= count)
    })
}

struct Search<'a> {
    from: &'a Conformation,
    to: &'a Conformation,
    tolerance: f64,
}

impl Search<'_> {
    /// The anchors with each pair of atoms that could be their images, the likeliest first.
    fn trial_anchors(&self) -> Vec<([usize; 2], [usize; 2])> {
        let Some([a, b]) = self.from.plan.anchors else {
            return Vec::new();
        };
        let (here, there) = (&self.from.offsets, &self.to.offsets);
        let limit = 2.0 * self.tolerance;
        let images_of = |anchor: usize| -> Vec<(usize, f64)> {
            (0..there.len())
                .filter(|&image| self.to.classes[image] == self.from.classes[anchor])
                .map(|image| (image, (there[image].norm() - here[anchor].norm()).abs()))
                .filter(|&(_, error)| error <= limit)
                .collect()
        };
        let images_of_b = images_of(b);
        let span = (here[a] - here[b]).norm();
        let mut trials = Vec::new();
        for (i, first_error) in images_of(a) {
            for &(j, second_error) in &images_of_b {
                let span_error = ((there[i] - there[j]).norm() - span).abs();
                if span_error <= limit && (i == j) == (a == b) {
                    trials.push((first_error + second_error + span_error, [i, j]));
                }
            }
        }
        trials.sort_by(|x, y| x.0.total_cmp(&y.0));
        trials
            .into_iter()
            .map(|(_, images)| ([a, b], images))
            .collect()
    }

    fn settle(&self, anchors: [usize; 2], images: [usize; 2], mirrored: bool) -> Option<Match> {
        let hand = if mirrored { -1.0 } else { 1.0 };
        let start = |atom: usize| self.from.offsets[atom] * hand;
        let mut rotation = frame(images.map(|image| self.to.offsets[image]))
            * frame(anchors.map(start)).transpose();
        let mut previous = Vec::new();
        for _ in 0..MOST_REFITS {
            let permutation = self.assign(rotation * hand)?;
            if permutation == previous {
                break;
            }
            let pair = |(atom, &image): (usize, &usize)| (start(atom), self.to.offsets[image]);
            let pairs: Vec<Pair> = permutation.iter().enumerate().map(pair).collect();
            let fit = Superposition::least_squares(&pairs);
            rotation = fit.rotation;
            let rms = fit.rms(&pairs);
            if self.preserves_bonds(&permutation)
                && fit.can_be_brought_within(&pairs, self.tolerance)
            {
                return Some(Match {
                    permutation,
                    mirrored,
                    rms,
                });
            }
            previous = permutation;
        }
        None
    }

    /// Gives each atom the nearest free atom of its class that is bonded to its parent's image.
    fn assign(&self, orientation: Matrix3<f64>) -> Option<Vec<usize>> {
        let count = self.from.offsets.len();
        let mut permutation = vec![0; count];
        let mut taken = vec![false; count];
        for &Visit {
            vertex: atom,
            parent,
            ..
        } in &self.from.plan.visits
        {
            let point = orientation * self.from.offsets[atom];
            let mut nearest = None;
            let mut least = (REACH * self.tolerance).powi(2);
            let consider = |image: usize| {
                if !taken[image] && self.to.classes[image] == self.from.classes[atom] {
                    let square = (self.to.offsets[image] - point).norm_squared();
                    if square <= least {
                        (nearest, least) = (Some(image), square);
                    }
                }
            };
            match parent {
                Some(parent) => self
                    .to
                    .bonds
                    .neighbors(permutation[parent])
                    .iter()
                    .copied()
                    .for_each(consider),
                None => (0..count).for_each(consider),
            }
            permutation[atom] = nearest?;
            taken[permutation[atom]] = true;
        }
        for &(i, j) in &self.from.plan.twins {
            let bond = orientation * (self.from.offsets[j] - self.from.offsets[i]);
            if bond.dot(&(self.to.offsets[permutation[j]] - self.to.offsets[permutation[i]])) < 0.0
            {
                permutation.swap(i, j);
            }
        }
        Some(permutation)
    }

    fn preserves_bonds(&self, permutation: &[usize]) -> bool {
        self.from
            .bonds
            .pairs()
            .all(|(i, j)| self.to.bonds.contains(permutation[i], permutation[j]))
    }
}

/// Right-handed axes, as columns, with x along the first vector and y towards the second. An axis
/// that the vectors leave open is arbitrary.
fn frame([first, second]: [Vector; 2]) -> Matrix3<f64> {
    const NEGLIGIBLE: f64 = 1e-6;
    let x = first.try_normalize(NEGLIGIBLE).unwrap_or_else(Vector::x);
    let y = perpendicular_part(second, x)
        .try_normalize(NEGLIGIBLE)
        .unwrap_or_else(|| x.cross(&Vector::ith(x.iamin(), 1.0)).normalize());
    Matrix3::from_columns(&[x, y, x.cross(&y)])
}
