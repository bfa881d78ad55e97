//! Bond perception: atoms in contact, less the contacts that a chemist would not draw.
//!
//! A contact's *stretch* is its length less the two covalent radii. Every rule compares stretches
//! and angles only, so the result does not depend on the order of the atoms.

use afirhost_sdk::elements::covalent_radius;
use afirhost_sdk::units::angstrom;

use crate::colours;
use crate::geometry::{Vector, direction, points};
use crate::graph::Graph;
use crate::periodic::{BORON, CARBON, HYDROGEN, is_donor, is_ionic_metal, is_metal};

/// The longest stretch of a bond between two non-metals: C–C up to 1.90 Å.
const COVALENT_STRETCH: f64 = angstrom(0.38);
/// The longest stretch of a bond to a metal: Rh–C up to 2.63 Å.
const METAL_STRETCH: f64 = angstrom(0.45);
/// The longest stretch of a bond from a metal to hydrogen: Rh–H up to 2.05 Å.
const HYDRIDE_STRETCH: f64 = angstrom(0.32);
/// Added to the radii for H–H, which is far longer than twice the radius that hydrogen has beside
/// other elements: H–H up to 1.15 Å.
const DIHYDROGEN_ALLOWANCE: f64 = angstrom(0.15);
/// A hydrogen is shared between two non-metals only if their stretches differ by less than this.
const SHARED_HYDROGEN_MARGIN: f64 = angstrom(0.12);
/// H2 that touches a metal with one end only is bound up to this stretch: Rh–H up to 1.85 Å.
const END_ON_STRETCH: f64 = angstrom(0.12);
/// A fifth contact of a carbon is no bond if it is stretched by more than this.
const FIFTH_BOND_STRETCH: f64 = angstrom(0.22);
/// A contact is the diagonal of an angle wider than 82°, whose cosine this is, ...
const DIAGONAL_COSINE: f64 = 0.139;
/// ... if it is also stretched by this much more than both of the angle's arms.
const DIAGONAL_MARGIN: f64 = angstrom(0.12);
/// Long bonds to a metal make the angles of a four-membered ring narrow. There a contact is a
/// diagonal if it is stretched by this much more than the ring's bonds to the metal.
const METALLACYCLE_MARGIN: f64 = angstrom(0.18);

/// Which atoms are bonded to which.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Bonds {
    pub(crate) graph: Graph,
}

impl Bonds {
    /// The bonds of a geometry.
    pub fn perceive(numbers: &[u8], positions: &[f64]) -> Self {
        let atoms = Atoms::new(numbers, positions);
        let mut graph = atoms.contacts();
        let rules: [Rule; 3] = [
            |atoms, graph, i, j| atoms.hydrogen_is_taken(graph, i, j),
            |atoms, graph, i, j| i < j && atoms.is_diagonal(graph, i, j),
            |atoms, graph, i, j| atoms.carbon_is_saturated(graph, i, j),
        ];
        for rejects in rules {
            let keeps = |&(i, j): &(usize, usize)| {
                !rejects(&atoms, &graph, i, j) && !rejects(&atoms, &graph, j, i)
            };
            if !graph.edges().all(|edge| keeps(&edge)) {
                graph = Graph::new(graph.len(), graph.edges().filter(keeps));
            }
        }
        Self { graph }
    }

    /// The atoms bonded to `atom`, in ascending order.
    pub fn neighbors(&self, atom: usize) -> &[usize] {
        self.graph.neighbors(atom)
    }

    /// Whether atoms `i` and `j` are bonded.
    pub fn contains(&self, i: usize, j: usize) -> bool {
        self.graph.contains(i, j)
    }

    /// Every bond as `(i, j)` with `i < j`, in ascending order.
    pub fn pairs(&self) -> impl Iterator<Item = (usize, usize)> + '_ {
        self.graph.edges()
    }

    /// The atoms of each molecule in ascending order, the molecules ordered by their first atom.
    pub fn molecules(&self) -> Vec<Vec<usize>> {
        self.graph.components()
    }

    /// A label for each atom that is equal for topologically equivalent atoms. It depends on
    /// neither the order of the atoms nor the process, so isomorphic graphs have the same labels.
    pub fn atom_classes(&self, numbers: &[u8]) -> Vec<u64> {
        colours::atom_classes(&self.graph, numbers)
    }
}

/// Whether, among the contacts in the graph, the one from the first atom to the second is no bond.
type Rule = fn(&Atoms, &Graph, usize, usize) -> bool;

struct Atoms<'a> {
    numbers: &'a [u8],
    points: Vec<Vector>,
    radii: Vec<f64>,
}

impl<'a> Atoms<'a> {
    fn new(numbers: &'a [u8], positions: &[f64]) -> Self {
        let radii = numbers
            .iter()
            .map(|&number| covalent_radius(number))
            .collect();
        Self {
            numbers,
            points: points(numbers, positions),
            radii,
        }
    }

    fn is_metal(&self, atom: usize) -> bool {
        is_metal(self.numbers[atom])
    }

    fn stretch(&self, i: usize, j: usize) -> f64 {
        let dihydrogen = self.numbers[i] == HYDROGEN && self.numbers[j] == HYDROGEN;
        let allowance = if dihydrogen {
            DIHYDROGEN_ALLOWANCE
        } else {
            0.0
        };
        (self.points[i] - self.points[j]).norm() - (self.radii[i] + self.radii[j] + allowance)
    }

    fn longest_stretch(&self, i: usize, j: usize) -> f64 {
        if !self.is_metal(i) && !self.is_metal(j) {
            COVALENT_STRETCH
        } else if self.numbers[i] == HYDROGEN || self.numbers[j] == HYDROGEN {
            HYDRIDE_STRETCH
        } else {
            METAL_STRETCH
        }
    }

    fn contacts(&self) -> Graph {
        let slack = METAL_STRETCH.max(COVALENT_STRETCH + DIHYDROGEN_ALLOWANCE);
        let mut contacts = Vec::with_capacity(2 * self.points.len());
        for (j, (point, radius)) in self.points.iter().zip(&self.radii).enumerate() {
            for (i, (other, other_radius)) in self.points[..j].iter().zip(&self.radii).enumerate() {
                let reach = radius + other_radius + slack;
                if (point - other).norm_squared() < reach * reach
                    && self.stretch(i, j) < self.longest_stretch(i, j)
                {
                    contacts.push((i, j));
                }
            }
        }
        Graph::new(self.points.len(), contacts.iter().copied())
    }

    /// Whether `atom` is a hydrogen that belongs to a non-metal other than `partner`. That rules
    /// out hydrogen bonds and agostic contacts. B–H still binds to metals, and so does H–H unless it
    /// merely points at one.
    fn hydrogen_is_taken(&self, graph: &Graph, atom: usize, partner: usize) -> bool {
        let takes = |&owner: &usize| {
            if owner == partner || self.is_metal(owner) {
                false
            } else if self.is_metal(partner) {
                match self.numbers[owner] {
                    BORON => false,
                    HYDROGEN => {
                        !graph.contains(owner, partner)
                            && self.stretch(atom, partner) > END_ON_STRETCH
                    }
                    _ => true,
                }
            } else {
                self.stretch(atom, owner) + SHARED_HYDROGEN_MARGIN < self.stretch(atom, partner)
            }
        };
        self.numbers[atom] == HYDROGEN && graph.neighbors(atom).iter().any(takes)
    }

    /// Whether `i` and `j` are near only because both are bonded to a third atom, as across a
    /// four-membered ring, between cis ligands, or between the cations of a salt.
    fn is_diagonal(&self, graph: &Graph, i: usize, j: usize) -> bool {
        let mut corners = graph
            .neighbors(i)
            .iter()
            .copied()
            .filter(|&k| graph.contains(j, k));
        let ring_corners = corners
            .clone()
            .filter(|&corner| self.is_corner_of_ring(corner, i, j));
        ring_corners.count() >= 2 || corners.any(|corner| self.is_wide_corner(corner, i, j))
    }

    /// Whether `corner` alone accounts for the contact between `i` and `j`.
    fn is_wide_corner(&self, corner: usize, i: usize, j: usize) -> bool {
        if is_ionic_metal(self.numbers[i]) && is_ionic_metal(self.numbers[j]) {
            return !self.is_metal(corner);
        }
        let arm = |end: usize| direction(self.points[corner], self.points[end]);
        let longer_arm = self.stretch(corner, i).max(self.stretch(corner, j));
        arm(i).dot(&arm(j)) < DIAGONAL_COSINE && self.stretch(i, j) > longer_arm + DIAGONAL_MARGIN
    }

    /// Whether two corners like this one make a four-membered ring with `i` and `j` across it.
    /// Such a ring has narrow angles if it holds a metal or two bridging hydrogens.
    fn is_corner_of_ring(&self, corner: usize, i: usize, j: usize) -> bool {
        let exceeds_arm =
            |metal: usize, margin: f64| self.stretch(i, j) > self.stretch(corner, metal) + margin;
        let (metal, other) = if self.is_metal(i) { (i, j) } else { (j, i) };
        if !self.is_metal(metal) {
            self.numbers[corner] == HYDROGEN
        } else if self.is_metal(other) {
            exceeds_arm(metal, METALLACYCLE_MARGIN) && exceeds_arm(other, METALLACYCLE_MARGIN)
        } else {
            // A carboxylate, nitrate or amidinate binds through its two donor atoms.
            let chelates =
                is_donor(self.numbers[corner]) && self.numbers[corner] != self.numbers[other];
            exceeds_arm(metal, if chelates { 0.0 } else { METALLACYCLE_MARGIN })
        }
    }

    /// Whether `atom` is a carbon with four better bonds than the one to `partner`. Bonds to
    /// metals and boron are not counted: carbon exceeds four in carbides and carboranes.
    fn carbon_is_saturated(&self, graph: &Graph, atom: usize, partner: usize) -> bool {
        if self.numbers[atom] != CARBON || graph.degree(atom) <= 4 {
            return false;
        }
        let stretch = self.stretch(atom, partner);
        let better = graph.neighbors(atom).iter().filter(|&&other| {
            !self.is_metal(other)
                && self.numbers[other] != BORON
                && (self.is_metal(partner) || self.stretch(atom, other) < stretch)
        });
        (self.is_metal(partner) || stretch > FIFTH_BOND_STRETCH) && better.count() >= 4
    }
}
