//! Writing one molecule as SMILES.

use afirhost_sdk::elements::symbol;

use super::Molecule;
use super::formula::counted;
use super::lewis::Lewis;
use super::slashes::Slashes;
use super::stereo_graph::{Kind, Parity};
use super::traversal::Traversal;
use crate::periodic::{is_heavy_donor, valences};

pub struct Writer<'a> {
    pub molecule: &'a Molecule,
    pub lewis: &'a Lewis<'a>,
    pub traversal: &'a Traversal,
    /// False for hydrogens that are only counted on their atom.
    pub is_written: &'a [bool],
    pub parities: &'a [Parity],
    pub slashes: &'a Slashes,
}

/// The bond that each ring-closure number stands for while it is open.
type OpenRings = Vec<Option<(usize, usize)>>;

impl Writer<'_> {
    pub fn write(&self) -> String {
        let mut text = String::new();
        self.write_branch(self.traversal.order[0], &mut Vec::new(), &mut text);
        text
    }

    fn write_branch(&self, atom: usize, rings: &mut OpenRings, text: &mut String) {
        self.write_atom(atom, text);
        let mut closed = Vec::new();
        for &partner in &self.traversal.ring_partners[atom] {
            let index =
                if let Some(index) = rings.iter().position(|&ring| ring == Some((partner, atom))) {
                    closed.push(index);
                    text.push_str(self.bond_symbol(atom, partner));
                    index
                } else {
                    let index = rings
                        .iter()
                        .position(Option::is_none)
                        .unwrap_or(rings.len());
                    rings.resize(rings.len().max(index + 1), None);
                    rings[index] = Some((atom, partner));
                    index
                };
            text.push_str(&match index + 1 {
                label @ ..10 => format!("{label}"),
                label @ 10..100 => format!("%{label}"),
                label => format!("%({label})"),
            });
        }
        closed.into_iter().for_each(|index| rings[index] = None);

        let children = &self.traversal.children[atom];
        for (k, &child) in children.iter().enumerate() {
            let (open, close) = if k + 1 < children.len() {
                ("(", ")")
            } else {
                ("", "")
            };
            text.push_str(open);
            text.push_str(self.bond_symbol(atom, child));
            self.write_branch(child, rings, text);
            text.push_str(close);
        }
    }

    fn bond_symbol(&self, from: usize, to: usize) -> &'static str {
        match self.lewis.order(from, to) {
            0 if self.lewis.is_dative(from, to) => "->",
            0 if self.lewis.is_dative(to, from) => "<-",
            0 => "~",
            1 => self.slashes.symbol(from, to).unwrap_or(""),
            2 => "=",
            _ => "#",
        }
    }

    fn write_atom(&self, atom: usize, text: &mut String) {
        let symbol = symbol(self.molecule.numbers[atom]);
        let hydrogens = self.hydrogens(atom).count();
        let chirality = self.chirality(atom);
        let charge = match self.lewis.charges[atom] {
            0 => "",
            1.. => "+",
            _ => "-",
        };
        if chirality.is_empty() && charge.is_empty() && self.implies_hydrogens(atom, hydrogens) {
            text.push_str(symbol);
        } else {
            text.extend([
                "[",
                symbol,
                chirality,
                &counted("H", hydrogens),
                charge,
                "]",
            ]);
        }
    }

    fn hydrogens(&self, atom: usize) -> impl Iterator<Item = usize> {
        self.molecule
            .graph
            .neighbors(atom)
            .iter()
            .copied()
            .filter(|&other| !self.is_written[other])
    }

    /// Whether a reader gives the bare symbol this many hydrogens: it fills B, C, N, O, P, S and
    /// the halogens up to their next valence.
    fn implies_hydrogens(&self, atom: usize, hydrogens: usize) -> bool {
        let number = self.molecule.numbers[atom];
        let valence = self.lewis.valence(atom);
        let known = if is_heavy_donor(number) { 3 } else { 1 };
        let next = valences(number)
            .iter()
            .take(known)
            .find(|&&next| next >= valence - hydrogens);
        matches!(number, 5..=9 | 15..=17 | 35 | 53)
            && next == Some(&valence)
            && self
                .molecule
                .graph
                .neighbors(atom)
                .iter()
                .all(|&other| self.lewis.order(atom, other) > 0)
    }

    /// `@@` if the neighbours as written run clockwise when seen from the first, `@` if not. A
    /// counted hydrogen or a lone pair comes straight after the preceding atom.
    fn chirality(&self, atom: usize) -> &'static str {
        let is_here =
            |parity: &&Parity| parity.kind == Kind::Tetrahedral && parity.anchors[0] == atom;
        let Some(parity) = self.parities.iter().find(is_here) else {
            return "";
        };
        let parent = self.traversal.parents[atom];
        let mut written = Vec::from_iter(parent);
        written.extend(self.hydrogens(atom));
        written.extend(&self.traversal.ring_partners[atom]);
        written.extend(&self.traversal.children[atom]);
        let lone_pair_is_second = written.len() == 3 && parent.is_some();
        let sign = parity.sign_by(|other| written.iter().position(|&placed| placed == other));
        if sign == Some(!lone_pair_is_second) {
            "@@"
        } else {
            "@"
        }
    }
}
