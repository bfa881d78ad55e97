//! Which internal coordinates a geometry gets, and how stiff each is guessed to be.
//!
//! The form follows Lindh et al. (Chem. Phys. Lett. 1995, 241, 423): every force constant is a
//! product of bond strengths that fade with distance, so no list of bonds is needed and the model
//! stays smooth while bonds form and break. The constants are ours, fitted to GFN2 Hessians
//! of organic molecules and rhodium complexes, and are in hartree, bohr and radians.

use afirhost_sdk::elements::covalent_radius;
use afirhost_sdk::units::angstrom;

use crate::primitive::{Angle, cosine};
use crate::vector::{distance, largest_shift};

/// Atoms within this multiple of their bond length take part in angles. The coordinates are chosen
/// anew when another pair comes within the second multiple.
const NEIGHBOR: f64 = 1.4;
const NEW_NEIGHBOR: f64 = 1.3;
/// Pairs farther apart than their radii plus this many bohr get no stretch.
const PAIR_REACH: f64 = 6.0;
/// The coordinates are chosen anew once an atom has moved this many bohr.
const LARGEST_DRIFT: f64 = 2.5;
/// Cosines at which a bend counts as linear when chosen (155°), and at which a chosen bend (168°)
/// or linear bend (140°) has to go.
const LINEAR: f64 = -0.906;
const TOO_LINEAR: f64 = -0.978;
const TOO_BENT: f64 = -0.766;

fn radius(atomic_number: u8) -> f64 {
    // Half of H2: the tabulated 0.31 Å would make that molecule look nearly broken.
    if atomic_number == 1 {
        angstrom(0.36)
    } else {
        covalent_radius(atomic_number)
    }
}

/// Metals of the s, d and f blocks, whose ligands bend and turn easily.
fn is_soft_centre(atomic_number: u8) -> bool {
    matches!(atomic_number, 3 | 11 | 12 | 19..=30 | 37..=48 | 55..=80 | 87..)
}

/// Close to exp(−x), and much cheaper: (1 + x/32)⁻³².
fn fade(x: f64) -> f64 {
    (1.0 + x / 32.0).powi(-32)
}

/// The coordinates at one geometry.
pub(crate) struct Values {
    pub(crate) lengths: Vec<f64>,
    angles: Vec<[f64; 2]>,
    pub(crate) positions: Vec<f64>,
}

pub(crate) struct Stretch {
    pub(crate) atoms: [usize; 2],
    /// Sum of the two radii.
    bond_length: f64,
    /// Force constant at that length, in hartree/bohr².
    bond_stiffness: f64,
    is_neighbor: bool,
}

impl Stretch {
    /// 1 for a single bond, more for a shorter one, fading with distance.
    fn strength(&self, length: f64) -> f64 {
        let strain = length / self.bond_length - 1.0;
        fade(6.0 * strain + 4.0 * strain.max(0.0).powi(2)).min(3.0)
    }
}

/// A redundant set of coordinates, in the order stretches, angles, Cartesians.
pub(crate) struct Model {
    atomic_numbers: Vec<u8>,
    /// The atoms that no step moves.
    pub(crate) frozen: Vec<usize>,
    chosen_at: Vec<f64>,
    neighbor_counts: Vec<usize>,
    /// The force constant of each Cartesian, which restrains free motions.
    pub(crate) drag: f64,
    pub(crate) stretches: Vec<Stretch>,
    pub(crate) angles: Vec<Angle>,
}

impl Model {
    pub(crate) fn new(
        atomic_numbers: &[u8],
        frozen: &[usize],
        positions: &[f64],
        drag: f64,
    ) -> Self {
        let mut stretches = Vec::new();
        let mut neighbors = vec![Vec::new(); atomic_numbers.len()];
        for (i, &first) in atomic_numbers.iter().enumerate() {
            for (j, &second) in atomic_numbers[..i].iter().enumerate() {
                let (length, bond_length) =
                    (distance(positions, i, j), radius(first) + radius(second));
                if length > bond_length + PAIR_REACH {
                    continue;
                }
                let softness = if is_soft_centre(first) || is_soft_centre(second) {
                    0.33
                } else {
                    1.0
                };
                let bond_stiffness = softness * 0.58 / bond_length;
                let is_neighbor = length < NEIGHBOR * bond_length;
                if is_neighbor {
                    neighbors[i].push(j);
                    neighbors[j].push(i);
                }
                stretches.push(Stretch {
                    atoms: [i, j],
                    bond_length,
                    bond_stiffness,
                    is_neighbor,
                });
            }
        }
        let angles = angles(atomic_numbers, &neighbors, positions);
        Self {
            atomic_numbers: atomic_numbers.to_vec(),
            frozen: frozen.to_vec(),
            chosen_at: positions.to_vec(),
            neighbor_counts: neighbors.iter().map(Vec::len).collect(),
            drag,
            stretches,
            angles,
        }
    }

    pub(crate) fn atomic_numbers(&self) -> &[u8] {
        &self.atomic_numbers
    }

    /// Whether these coordinates still describe `positions` well.
    pub(crate) fn suits(&self, positions: &[f64]) -> bool {
        let no_new_bond = |stretch: &Stretch| {
            stretch.is_neighbor
                || distance(positions, stretch.atoms[0], stretch.atoms[1])
                    > NEW_NEIGHBOR * stretch.bond_length
        };
        let well_defined = |angle: &Angle| match *angle {
            Angle::Bend(atoms) => cosine(positions, atoms) > TOO_LINEAR,
            Angle::LinearBend(atoms, _) => cosine(positions, atoms) < TOO_BENT,
            Angle::Torsion(_) | Angle::OutOfPlane(_) => true,
        };
        largest_shift(positions, &self.chosen_at) < LARGEST_DRIFT
            && self.stretches.iter().all(no_new_bond)
            && self.angles.iter().all(well_defined)
    }

    pub(crate) fn values(&self, positions: &[f64]) -> Values {
        Values {
            lengths: self
                .stretches
                .iter()
                .map(|stretch| distance(positions, stretch.atoms[0], stretch.atoms[1]))
                .collect(),
            angles: self
                .angles
                .iter()
                .map(|angle| angle.value(positions))
                .collect(),
            positions: positions.to_vec(),
        }
    }

    fn size(&self) -> usize {
        self.stretches.len() + self.angles.len() + self.chosen_at.len()
    }

    /// The change of every coordinate.
    pub(crate) fn step(&self, from: &Values, to: &Values) -> Vec<f64> {
        let mut step = Vec::with_capacity(self.size());
        step.extend(
            to.lengths
                .iter()
                .zip(&from.lengths)
                .map(|(to, from)| to - from),
        );
        step.extend(
            self.angles
                .iter()
                .zip(from.angles.iter().zip(&to.angles))
                .map(|(angle, (&from, &to))| angle.change(from, to)),
        );
        step.extend(
            to.positions
                .iter()
                .zip(&from.positions)
                .map(|(to, from)| to - from),
        );
        step
    }

    /// The force constant of every coordinate.
    pub(crate) fn stiffness(&self, values: &Values) -> Vec<f64> {
        let (count, positions) = (self.atomic_numbers.len(), &values.positions);
        let mut strengths = vec![0.0; count * count];
        let mut stiffness = Vec::with_capacity(self.size());
        for (stretch, &length) in self.stretches.iter().zip(&values.lengths) {
            let ([i, j], strength) = (stretch.atoms, stretch.strength(length));
            (strengths[i * count + j], strengths[j * count + i]) = (strength, strength);
            let van_der_waals = 8e-4 * fade((0.8 * (length - stretch.bond_length - 3.2)).max(-2.5));
            stiffness.push(stretch.bond_stiffness * strength + van_der_waals);
        }
        let strength = |i: usize, j: usize| strengths[i * count + j];
        let single = |i, j| strength(i, j).min(1.15);
        let soft = |i: usize| is_soft_centre(self.atomic_numbers[i]);
        // Torsions lose their meaning, and their derivative diverges, as either bend straightens.
        let defined = |[i, j, k, l]: [usize; 4], from_sine_squared: f64| {
            let fading =
                |atoms| ((1.0 - cosine(positions, atoms).powi(2)) / from_sine_squared).min(1.0);
            (fading([i, j, k]) * fading([j, k, l])).powi(2)
        };
        stiffness.extend(self.angles.iter().map(|angle| match *angle {
            Angle::Bend([i, j, k]) | Angle::LinearBend([i, j, k], _) => {
                let constant = if soft(j) {
                    0.025
                } else if soft(i) || soft(k) {
                    0.045
                } else {
                    0.11
                };
                constant * single(i, j) * single(j, k)
            }
            Angle::Torsion(atoms @ [i, j, k, l]) => {
                let constant = if soft(j) || soft(k) {
                    8e-4 * single(j, k)
                } else {
                    // The fewer torsions share a bond's stiffness, the more each one takes.
                    let sharing = (self.neighbor_counts[j] - 1) * (self.neighbor_counts[k] - 1);
                    4e-3 / (sharing as f64).sqrt() * strength(j, k).min(2.2).powi(4)
                };
                constant * single(i, j) * single(k, l) * defined(atoms, 0.6)
            }
            Angle::OutOfPlane(atoms @ [centre, j, k, l]) => {
                let constant = if soft(centre) { 0.002 } else { 0.057 };
                constant
                    * single(centre, j)
                    * single(centre, k)
                    * single(centre, l)
                    * defined(atoms, 0.2)
            }
        }));
        stiffness.resize(self.size(), self.drag);
        stiffness
    }
}

fn angles(atomic_numbers: &[u8], neighbors: &[Vec<usize>], positions: &[f64]) -> Vec<Angle> {
    let is_bent = |atoms| cosine(positions, atoms).abs() < -LINEAR;
    // One ligand is reference enough for a twist about a bond to a metal.
    let torsion_ends = |centre: usize, along: usize| {
        let ends = neighbors[centre]
            .iter()
            .copied()
            .filter(move |&end| end != along && is_bent([end, centre, along]));
        ends.take(if is_soft_centre(atomic_numbers[centre]) {
            1
        } else {
            usize::MAX
        })
    };
    let mut angles = Vec::new();
    for (j, around) in neighbors.iter().enumerate() {
        for (place, &k) in around.iter().enumerate() {
            for &i in &around[..place] {
                if is_bent([i, j, k]) {
                    angles.push(Angle::Bend([i, j, k]));
                } else if cosine(positions, [i, j, k]) < 0.0 {
                    angles.extend((0..3).map(|axis| Angle::LinearBend([i, j, k], axis)));
                }
            }
            // In a close-packed cluster the bends fix everything, and torsions would be legion.
            if j < k && around.len().min(neighbors[k].len()) <= 5 {
                for i in torsion_ends(j, k) {
                    angles.extend(
                        torsion_ends(k, j)
                            .filter(|&l| l != i)
                            .map(|l| Angle::Torsion([i, j, k, l])),
                    );
                }
            }
        }
        if let [a, b, c] = around[..] {
            angles.push(Angle::OutOfPlane([j, a, b, c]));
        }
    }
    angles
}
