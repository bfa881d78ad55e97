//! What the rules for bonds and names need to know about the periodic table.

pub const HYDROGEN: u8 = 1;
pub const BORON: u8 = 5;
pub const CARBON: u8 = 6;
pub const NITROGEN: u8 = 7;
pub const OXYGEN: u8 = 8;

/// Boron, silicon, germanium, arsenic, antimony and tellurium do not count as metals.
pub fn is_metal(number: u8) -> bool {
    matches!(number, 3 | 4 | 11..=13 | 19..=31 | 37..=50 | 55..=84 | 87..)
}

/// The alkali and alkaline-earth metals but beryllium, whose bonds have no direction.
pub fn is_ionic_metal(number: u8) -> bool {
    matches!(number, 3 | 11 | 12 | 19 | 20 | 37 | 38 | 55 | 56 | 87 | 88)
}

/// The non-metals of groups 15 and 16, which can bind a metal with a lone pair and still form
/// multiple bonds.
pub fn is_donor(number: u8) -> bool {
    matches!(number, NITROGEN | OXYGEN) || is_heavy_donor(number)
}

/// Phosphorus, sulfur and the non-metals below them: they exceed the octet and invert slowly.
pub fn is_heavy_donor(number: u8) -> bool {
    matches!(number, 15 | 16 | 33 | 34 | 51 | 52)
}

/// The most bonds that SMILES readers allow a neutral atom; `None` for most metals.
pub fn highest_valence(number: u8) -> Option<usize> {
    match number {
        55 | 87 => Some(1),
        4 => Some(2),
        13 | 31 | 49 => Some(3),
        50 | 82 => Some(4),
        83 => Some(5),
        _ => valences(number).last().copied(),
    }
}

/// The valences of a neutral non-metal, lowest first; none for a metal.
pub fn valences(number: u8) -> &'static [usize] {
    match number {
        1 | 9 | 17 | 35 => &[1],
        53 | 85 => &[1, 3, 5],
        8 => &[2],
        16 | 34 | 52 => &[2, 4, 6],
        5 | 7 => &[3],
        15 | 33 | 51 => &[3, 5],
        6 | 14 | 32 => &[4],
        2 | 10 | 18 | 36 | 86 => &[0],
        54 => &[0, 2, 4, 6],
        _ => &[],
    }
}
