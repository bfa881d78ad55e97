//! The `/` and `\` with which SMILES tells cis from trans.

use std::collections::BTreeMap;

use super::stereo_graph::Parity;

/// For each marked bond `(a, b)`, in both directions, whether `b` lies above `a`.
#[derive(Default)]
pub struct Slashes(BTreeMap<(usize, usize), bool>);

impl Slashes {
    /// Marks for `double_bonds`; `None` where SMILES has none that fit them all, as in some
    /// conjugated rings. `places` is each atom's place in the string, and `may_mark` tells which
    /// bonds are written and single.
    pub fn assign(
        double_bonds: &[&Parity],
        places: &[usize],
        may_mark: impl Fn(usize, usize) -> bool,
    ) -> Option<Self> {
        let mut marked = Vec::new();
        let mut ends: Vec<_> = double_bonds
            .iter()
            .flat_map(|parity| parity.anchors.into_iter().zip(&parity.groups))
            .collect();
        ends.sort_by_key(|&(end, _)| places[end]);
        for (end, substituents) in ends {
            let markable = substituents
                .iter()
                .copied()
                .filter(|&other| may_mark(end, other));
            let chosen =
                markable.min_by_key(|&other| (!marked.contains(&(end, other)), places[other]))?;
            marked.extend([(end, chosen), (chosen, end)]);
        }

        // For each double bond, its marked bonds and which of its two sides they point to.
        let mut pending: Vec<Vec<((usize, usize), bool)>> = Vec::new();
        for parity in double_bonds {
            let mut sides = Vec::new();
            for (k, (&end, substituents)) in parity.anchors.iter().zip(&parity.groups).enumerate() {
                let first_side = k == 0 || parity.sign;
                let bonds = substituents.iter().map(|&other| (end, other));
                sides.extend(
                    bonds
                        .zip([first_side, !first_side])
                        .filter(|(bond, _)| marked.contains(bond)),
                );
            }
            sides.sort_by_key(|&((end, other), _)| (places[end], places[other]));
            pending.push(sides);
        }
        pending.sort_by_key(|sides| places[sides[0].0.0]);

        // A double bond that shares a marked bond with a finished one follows from it.
        let mut above = BTreeMap::new();
        while !pending.is_empty() {
            let forced = pending.iter().enumerate().find_map(|(index, sides)| {
                sides
                    .iter()
                    .find_map(|(bond, side)| Some((index, above.get(bond)? != side)))
            });
            let (index, upside_down) = forced.unwrap_or((0, pending[0][0].1));
            for ((end, other), side) in pending.remove(index) {
                let is_above = side != upside_down;
                if above.insert((end, other), is_above) == Some(!is_above) {
                    return None;
                }
                above.insert((other, end), !is_above);
            }
        }
        Some(Self(above))
    }

    /// The mark on a bond that is written from `from` to `to`.
    pub fn symbol(&self, from: usize, to: usize) -> Option<&'static str> {
        self.0
            .get(&(from, to))
            .map(|&rises| if rises { "/" } else { "\\" })
    }
}
