//! What the bond graph says of a move: which others are like it, and how likely it is to react.

use afirhost_molecule::is_metal;
use afirhost_network::{Eq, Network};
use afirhost_optimize::vector::distance;

use crate::afir::bond_length;
use crate::moves::{Move, Sign};

/// How two atoms are connected.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Relation {
    Bonded,
    /// Both are bonded to one non-metal.
    Geminal,
    SameMolecule,
    Apart,
}

/// Moves that are alike by some labelling of their atoms.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Likeness {
    labels: [u64; 2],
    relation: Relation,
    sign: Sign,
}

/// What the moves at one EQ are compared by.
pub(crate) struct Labels<'a> {
    eq: &'a Eq,
    numbers: &'a [u8],
    /// Equal for atoms that the bond graph does not tell apart.
    classes: Vec<u64>,
    /// Element and number of neighbours, or for a terminal atom the neighbour's element.
    kinds: Vec<u64>,
    molecules: Vec<usize>,
}

impl<'a> Labels<'a> {
    pub(crate) fn of(network: &'a Network, eq: usize) -> Self {
        let (eq, numbers) = (&network.eqs()[eq], &network.system().atomic_numbers);
        let bonds = eq.conformation.bonds();
        let kind = |atom: usize| {
            let setting = match *bonds.neighbors(atom) {
                [only] => 256 + u64::from(numbers[only]),
                ref several => several.len() as u64,
            };
            u64::from(numbers[atom]) << 16 | setting
        };
        let mut molecules = vec![0; numbers.len()];
        for (molecule, atoms) in bonds.molecules().iter().enumerate() {
            atoms.iter().for_each(|&atom| molecules[atom] = molecule);
        }
        Self {
            eq,
            numbers,
            classes: bonds.atom_classes(numbers),
            kinds: (0..numbers.len()).map(kind).collect(),
            molecules,
        }
    }

    fn relation(&self, [i, j]: [usize; 2]) -> Relation {
        let bonds = self.eq.conformation.bonds();
        if self.molecules[i] != self.molecules[j] {
            Relation::Apart
        } else if bonds.contains(i, j) {
            Relation::Bonded
        } else if bonds
            .neighbors(i)
            .iter()
            .any(|&between| bonds.contains(between, j) && !is_metal(self.numbers[between]))
        {
            Relation::Geminal
        } else {
            Relation::SameMolecule
        }
    }

    fn likeness(&self, labels: &[u64], chosen: Move) -> Likeness {
        let [a, b] = chosen.atoms.map(|atom| labels[atom]);
        Likeness {
            labels: [a.min(b), a.max(b)],
            relation: self.relation(chosen.atoms),
            sign: chosen.sign,
        }
    }

    /// Equal for the moves that one species' bond graph does not tell apart.
    pub(crate) fn class(&self, chosen: Move) -> (usize, Likeness) {
        (self.eq.species, self.likeness(&self.classes, chosen))
    }

    /// Equal for like chemistry in any species.
    pub(crate) fn kind(&self, chosen: Move) -> Likeness {
        self.likeness(&self.kinds, chosen)
    }

    /// The distance of a move's atoms, and the sum of their covalent radii.
    pub(crate) fn length_and_radii(&self, chosen: Move) -> (f64, f64) {
        let [i, j] = chosen.atoms;
        (
            distance(&self.eq.positions, i, j),
            bond_length(self.numbers, i, j),
        )
    }

    /// How readily an atom takes a new bond, from 0 to 1.
    fn openness(&self, atom: usize) -> f64 {
        match (
            self.numbers[atom],
            self.eq.conformation.bonds().neighbors(atom),
        ) {
            (number, _) if is_metal(number) => 1.0,
            (1, &[partner]) if self.numbers[partner] == 6 => 0.25,
            (_, neighbors) if neighbors.len() >= 4 => 0.3,
            _ => 0.8,
        }
    }

    /// A guess, before any experience, of the chance that a move brings an easy reaction.
    pub(crate) fn prior(&self, chosen: Move) -> f64 {
        let [i, j] = chosen.atoms;
        let involves =
            |is_wanted: fn(u8) -> bool| is_wanted(self.numbers[i]) || is_wanted(self.numbers[j]);
        let (length, radii) = self.length_and_radii(chosen);
        match (chosen.sign, self.relation(chosen.atoms)) {
            (Sign::Push, Relation::Bonded) => 0.005,
            (Sign::Push, Relation::Geminal) => 0.2 * self.openness(i) * self.openness(j),
            (Sign::Push, _) => self.openness(i) * self.openness(j),
            (Sign::Pull, Relation::Bonded) if involves(is_metal) => 0.6,
            // Bonds to hydrogen and multiple bonds seldom yield to a pull alone.
            (Sign::Pull, Relation::Bonded)
                if involves(|number| number == 1) || length < 0.92 * radii =>
            {
                0.04
            }
            (Sign::Pull, Relation::Bonded) => 0.4,
            (Sign::Pull, Relation::SameMolecule) => 0.04,
            (Sign::Pull, _) => 0.005,
        }
    }
}
