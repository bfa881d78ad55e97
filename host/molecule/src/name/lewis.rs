//! Bond orders and formal charges, from valences alone. They make a name readable, and play no
//! part in telling species apart.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::Molecule;
use super::pi_bonds::FreeValences;
use crate::periodic::{
    BORON, CARBON, HYDROGEN, NITROGEN, OXYGEN, highest_valence, is_heavy_donor, valences,
};

/// A Lewis structure: a function of the numbered graph, so canonical if the numbering is.
pub struct Lewis<'a> {
    molecule: &'a Molecule,
    /// The orders other than one. Zero marks a bond beyond the valence of one of its atoms.
    orders: BTreeMap<(usize, usize), usize>,
    pub charges: Vec<i8>,
}

impl<'a> Lewis<'a> {
    pub fn of(molecule: &'a Molecule) -> Self {
        let mut lewis = Self {
            molecule,
            orders: BTreeMap::new(),
            charges: vec![0; molecule.len()],
        };
        for (i, j) in FreeValences::of(molecule).pi_bonds() {
            lewis.raise(i, j);
        }
        let steps = [
            Self::bond_multiply_to_metal,
            Self::exceed_octet,
            Self::share_lone_pair,
            Self::shed_surplus_bonds,
            Self::charge_onium,
        ];
        for step in steps {
            (0..molecule.len()).for_each(|atom| step(&mut lewis, atom));
        }
        lewis.balance_charges();
        lewis
    }

    pub fn order(&self, i: usize, j: usize) -> usize {
        self.orders.get(&(i.min(j), i.max(j))).copied().unwrap_or(1)
    }

    /// Whether a bond is a lone pair given by `donor` to `metal`.
    pub fn is_dative(&self, donor: usize, metal: usize) -> bool {
        self.order(donor, metal) == 0 && highest_valence(self.number(metal)).is_none()
    }

    /// Whether a bond has order zero without being dative.
    pub fn is_unspecified(&self, i: usize, j: usize) -> bool {
        self.order(i, j) == 0 && !self.is_dative(i, j) && !self.is_dative(j, i)
    }

    /// The sum of the orders of an atom's bonds.
    pub fn valence(&self, atom: usize) -> usize {
        self.neighbors(atom)
            .map(|other| self.order(atom, other))
            .sum()
    }

    fn neighbors(&self, atom: usize) -> impl Iterator<Item = usize> + use<'a> {
        self.molecule.graph.neighbors(atom).iter().copied()
    }

    fn number(&self, atom: usize) -> u8 {
        self.molecule.numbers[atom]
    }

    fn set_order(&mut self, i: usize, j: usize, order: usize) {
        self.orders.insert((i.min(j), i.max(j)), order);
    }

    fn raise(&mut self, i: usize, j: usize) {
        self.set_order(i, j, self.order(i, j) + 1);
    }

    /// How far an uncharged non-metal is below its lowest valence.
    fn deficit(&self, atom: usize) -> usize {
        match valences(self.number(atom)).first() {
            Some(lowest) if self.charges[atom] == 0 => lowest.saturating_sub(self.valence(atom)),
            _ => 0,
        }
    }

    /// Carbenes, carbonyls, oxo and nitrido ligands.
    fn bond_multiply_to_metal(&mut self, atom: usize) {
        if let Some(metal) = self.molecule.metals_on(atom).next() {
            self.set_order(
                atom,
                metal,
                (self.order(atom, metal) + self.deficit(atom)).min(3),
            );
        }
    }

    /// Sulfoxides, sulfones, phosphine oxides and ylides.
    fn exceed_octet(&mut self, atom: usize) {
        let &[lowest, .., highest] = valences(self.number(atom)) else {
            return;
        };
        let is_hypervalent = self.molecule.graph.degree(atom) > lowest;
        for other in self.neighbors(atom) {
            let accepts =
                self.deficit(other) > 0 && (is_hypervalent || self.number(other) == OXYGEN);
            if accepts && self.valence(atom) < highest && self.order(atom, other) < 3 {
                self.raise(atom, other);
            }
        }
    }

    /// Carbon monoxide, isocyanides, nitro groups, azides and ozone: a lone pair becomes a bond
    /// where that and a negative charge fill two unused valences next to it.
    fn share_lone_pair(&mut self, atom: usize) {
        let number = self.number(atom);
        if !matches!(number, NITROGEN | OXYGEN) || self.valence(atom) != valences(number)[0] {
            return;
        }
        let needy: Vec<_> = self
            .neighbors(atom)
            .filter(|&other| self.deficit(other) > 0)
            .collect();
        let is_carbene = |other| self.number(other) == CARBON && self.order(atom, other) == 1;
        let (bonded, charged) = match needy[..] {
            [only] if self.deficit(only) >= 2 && !is_carbene(only) => (only, only),
            [first, second, ..] if self.number(first) == OXYGEN => (second, first),
            [first, second, ..] => (first, second),
            _ => return,
        };
        if self.order(atom, bonded) < 3 {
            self.raise(atom, bonded);
            (self.charges[atom], self.charges[charged]) = (1, -1);
        }
    }

    /// Gives order zero to dative bonds and to those of bridges and cages that no valence covers.
    /// Bonds from phosphorus and sulfur to metals stay single, as SMILES has room for them.
    fn shed_surplus_bonds(&mut self, atom: usize) {
        let number = self.number(atom);
        let Some(neutral) = highest_valence(number) else {
            return;
        };
        let charged = neutral + usize::from(forms_onium(number) || number == BORON);
        while self.valence(atom) > neutral + usize::from(self.charges[atom] > 0) {
            let bonded = self
                .neighbors(atom)
                .filter(|&other| self.order(atom, other) > 0);
            let weakest =
                bonded.max_by_key(|&other| (self.molecule.is_metal(other), self.valence(other)));
            match weakest {
                Some(other) if self.molecule.is_metal(other) || self.valence(atom) > charged => {
                    self.set_order(atom, other, self.order(atom, other) - 1);
                }
                _ => return,
            }
        }
    }

    /// Ammonium, oxonium, halonium, phosphonium, sulfonium, shared protons and borate.
    fn charge_onium(&mut self, atom: usize) {
        let number = self.number(atom);
        let is_onium = forms_onium(number)
            || (is_heavy_donor(number) && self.molecule.metals_on(atom).next().is_none());
        if (is_onium || number == BORON) && self.valence(atom) == valences(number)[0] + 1 {
            self.charges[atom] = if is_onium { 1 } else { -1 };
        }
    }

    /// Makes zwitterions neutral by charging atoms with an unused valence, oxygen before carbon.
    fn balance_charges(&mut self) {
        let net: isize = self.charges.iter().map(|&charge| isize::from(charge)).sum();
        let mut needy: Vec<_> = (0..self.molecule.len())
            .filter(|&atom| self.deficit(atom) > 0 && self.number(atom) != HYDROGEN)
            .collect();
        needy.sort_by_key(|&atom| Reverse(self.number(atom)));
        for atom in needy.into_iter().take(net.max(0).unsigned_abs()) {
            self.charges[atom] = -1;
        }
    }
}

/// Whether one bond more than the element's only valence makes it a cation.
fn forms_onium(number: u8) -> bool {
    matches!(valences(number), [1 | 2]) || number == NITROGEN
}
