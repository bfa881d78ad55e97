//! A molecule's canonical SMILES, with notes for the stereochemistry that SMILES cannot hold.

use afirhost_sdk::elements::symbol;

use super::lewis::Lewis;
use super::slashes::Slashes;
use super::smiles::Writer;
use super::stereo_graph::{Kind, Parity, StereoGraph};
use super::traversal::Traversal;
use super::{Molecule, canonical};
use crate::graph::inverse_permutation;
use crate::periodic::HYDROGEN;

/// Sorts larger molecules first.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Spelling {
    size: std::cmp::Reverse<usize>,
    smiles: String,
    notes: Vec<Note>,
    /// The elements of the atoms in `smiles`, from left to right.
    written: Vec<u8>,
}

/// A remark such as `trans(Cl1,Rh2,P5)`. Atoms are given by their place in the string.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Note {
    word: &'static str,
    arguments: Vec<Vec<usize>>,
}

impl Spelling {
    pub fn of(molecule: &Molecule, stereo: &StereoGraph) -> Self {
        // From here on the atoms are in canonical order, and the added vertices follow them.
        let mut order = canonical::number(stereo).order;
        order.sort_by_key(|&vertex| vertex >= molecule.len());
        let ranks = inverse_permutation(&order);
        let atoms = &order[..molecule.len()];
        let classes: Vec<_> = atoms.iter().map(|&atom| stereo.colours[atom]).collect();
        let molecule = &Molecule::among(&molecule.numbers, &molecule.graph, atoms);
        let parities: Vec<_> = stereo
            .parities
            .iter()
            .map(|parity| renumbered(parity, &ranks))
            .collect();

        let lewis = &Lewis::of(molecule);
        let mut is_written: Vec<_> = (0..molecule.len())
            .map(|atom| !is_plain_hydrogen(molecule, lewis, atom))
            .collect();
        let sole_substituents = parities
            .iter()
            .flat_map(|parity| &parity.groups)
            .filter(|group| group.len() == 1);
        let trans_atoms = stereo
            .trans_pairs
            .iter()
            .flat_map(|pair| pair.ligands.concat());
        for atom in sole_substituents
            .map(|group| group[0])
            .chain(trans_atoms.map(|atom| ranks[atom]))
        {
            if atom < molecule.len() {
                is_written[atom] = true;
            }
        }
        let traversal = &Traversal::new(molecule, lewis, &classes, &is_written);
        // Counted hydrogens come after all that is written.
        let mut places: Vec<_> = (molecule.len()..2 * molecule.len()).collect();
        traversal
            .order
            .iter()
            .enumerate()
            .for_each(|(place, &atom)| places[atom] = place);

        let is_double_bond = |parity: &Parity| {
            parity.kind == Kind::CisTrans && lewis.order(parity.anchors[0], parity.anchors[1]) == 2
        };
        let double_bonds: Vec<_> = parities
            .iter()
            .filter(|parity| is_double_bond(parity))
            .collect();
        let may_mark = |end, other: usize| is_written[other] && lewis.order(end, other) == 1;
        let slashes = Slashes::assign(&double_bonds, &places, may_mark);
        let is_in_smiles = |parity: &Parity| {
            parity.kind == Kind::Tetrahedral || (slashes.is_some() && is_double_bond(parity))
        };

        // An added vertex goes by the places of its atoms, so that a note can be read from the string.
        let places_of = |vertex: usize| {
            let atoms = stereo.atoms_of(order[vertex], molecule.len());
            sorted(atoms.into_iter().map(|atom| places[ranks[atom]]))
        };
        let noted = parities.iter().filter(|parity| !is_in_smiles(parity));
        let mut notes: Vec<_> = noted.map(|parity| Note::of(parity, places_of)).collect();
        for pair in &stereo.trans_pairs {
            let place = |atom: usize| places[ranks[atom]];
            let places_of = |ligand: &Vec<usize>| sorted(ligand.iter().map(|&atom| place(atom)));
            let mut arguments = sorted(pair.ligands.iter().map(places_of));
            arguments.insert(1, vec![place(pair.centre)]);
            notes.push(Note {
                word: "trans",
                arguments,
            });
        }
        notes.sort();

        let slashes = &slashes.unwrap_or_default();
        let writer = Writer {
            molecule,
            lewis,
            traversal,
            is_written: &is_written,
            parities: &parities,
            slashes,
        };
        Self {
            size: std::cmp::Reverse(molecule.len()),
            smiles: writer.write(),
            notes,
            written: traversal
                .order
                .iter()
                .map(|&atom| molecule.numbers[atom])
                .collect(),
        }
    }
}

/// The string of a whole system: its molecules joined by dots, then their notes.
pub fn join(mut spellings: Vec<Spelling>) -> String {
    spellings.sort();
    let mut text = Vec::from_iter(spellings.iter().map(|spelling| &*spelling.smiles)).join(".");
    let mut first_place = 1;
    for spelling in &spellings {
        let label =
            |&place: &usize| format!("{}{}", symbol(spelling.written[place]), first_place + place);
        for note in &spelling.notes {
            let arguments = note
                .arguments
                .iter()
                .map(|atoms| Vec::from_iter(atoms.iter().map(label)).join("+"));
            text += &format!(" {}({})", note.word, Vec::from_iter(arguments).join(","));
        }
        first_place += spelling.written.len();
    }
    text
}

impl Note {
    fn of(parity: &Parity, places_of: impl Fn(usize) -> Vec<usize>) -> Self {
        let word = match (parity.kind, parity.sign_by(&places_of) == Some(true)) {
            (Kind::CisTrans, true) => "same-side",
            (Kind::CisTrans, false) => "opposite-sides",
            (_, true) => "right",
            (_, false) => "left",
        };
        let mut arguments = sorted(parity.anchors.into_iter().map(places_of));
        arguments.dedup();
        Self { word, arguments }
    }
}

fn sorted<T: Ord>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut items: Vec<_> = items.collect();
    items.sort();
    items
}

fn renumbered(parity: &Parity, ranks: &[usize]) -> Parity {
    let mut parity = parity.clone();
    for vertex in parity
        .groups
        .iter_mut()
        .flatten()
        .chain(&mut parity.anchors)
    {
        *vertex = ranks[*vertex];
    }
    parity
}

/// Whether `atom` is a hydrogen that SMILES can count on its neighbour. Hydrides are spelt out.
fn is_plain_hydrogen(molecule: &Molecule, lewis: &Lewis, atom: usize) -> bool {
    molecule.numbers[atom] == HYDROGEN
        && matches!(*molecule.graph.neighbors(atom), [owner]
            if molecule.numbers[owner] != HYDROGEN && !molecule.is_metal(owner) && lewis.order(atom, owner) == 1)
}
