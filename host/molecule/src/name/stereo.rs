//! Reading stereochemistry from a geometry, and dropping what distinguishes nothing.

use super::pi_bonds::FreeValences;
use super::stereo_graph::{Kind, Parity, StereoGraph};
use super::{Molecule, canonical, coordination};
use crate::colours::{self, mix};
use crate::geometry::{Vector, direction, perpendicular_part, signed_volume, triple_product};
use crate::periodic::{CARBON, HYDROGEN, is_heavy_donor};

/// A centre is flat if its bond directions span a smaller `signed_volume` than this. A regular
/// tetrahedron spans 3.08, and three bonds at right angles span 1 with their centre.
const FLAT_VOLUME: f64 = 0.4;
/// A substituent lies on a double bond's axis, and so on neither side, if the sine of its angle
/// is under this: beyond 160°.
const ON_AXIS_SINE: f64 = 0.342;
/// A double bond in a smaller ring than this is taken to be cis.
const SMALLEST_TRANS_RING: usize = 8;

/// Adds the stereochemistry of `points` to the molecule's bare graph.
pub fn perceive(molecule: &Molecule, points: &[Vector], mut stereo: StereoGraph) -> StereoGraph {
    let free = FreeValences::of(molecule);
    for atom in 0..molecule.len() {
        stereo
            .parities
            .extend(tetrahedral(molecule, points, &stereo.colours, atom));
        for &next in molecule.graph.neighbors(atom) {
            stereo
                .parities
                .extend(double_bond(molecule, points, &free, atom, next));
        }
        coordination::perceive(molecule, points, atom, &mut stereo);
    }
    while drop_false_parities(&mut stereo) {}
    stereo
}

fn tetrahedral(
    molecule: &Molecule,
    points: &[Vector],
    classes: &[u64],
    atom: usize,
) -> Option<Parity> {
    let neighbors = molecule.graph.neighbors(atom);
    let arm = |other: usize| direction(points[atom], points[other]);
    let is_rigid_pyramid =
        is_heavy_donor(molecule.numbers[atom]) && molecule.metals_on(atom).next().is_none();
    let volume = signed_volume(match *neighbors {
        [a, b, c, d] if !molecule.is_metal(atom) && molecule.numbers[atom] != HYDROGEN => {
            [a, b, c, d].map(arm)
        }
        [a, b, c] if is_rigid_pyramid => [atom, a, b, c].map(arm),
        _ => return None,
    });
    let parity = Parity {
        kind: Kind::Tetrahedral,
        anchors: [atom; 2],
        groups: vec![neighbors.to_vec()],
        sign: volume > 0.0,
    };
    // Inside a π ligand the metal's side is fixed by the neighbours, so it counts only where it
    // tells two unlike faces apart.
    let is_inside_pi_ligand = molecule.metals_on(atom).any(|metal| {
        neighbors
            .iter()
            .filter(|&&other| molecule.graph.contains(other, metal))
            .count()
            >= 2
    });
    let is_implied = is_inside_pi_ligand && parity.sign_by(|other| classes[other]).is_none();
    (volume.abs() > FLAT_VOLUME && !is_implied).then_some(parity)
}

/// The parity of the double bond or cumulene that starts with the bond from `first` to `next`.
/// Each is reported from its lower end only.
fn double_bond(
    molecule: &Molecule,
    points: &[Vector],
    free: &FreeValences,
    first: usize,
    next: usize,
) -> Option<Parity> {
    let graph = &molecule.graph;
    // A carbon with one substituent is a vinyl radical or ion, which inverts at once.
    let is_end = |atom: usize| {
        free.count(atom) == 1
            && (graph.degree(atom) == 3
                || (graph.degree(atom) == 2 && molecule.numbers[atom] != CARBON))
    };
    if !is_end(first) {
        return None;
    }
    let (mut before_last, mut last, mut bonds) = (first, next, 1);
    while free.count(last) == 2 && graph.degree(last) == 2 {
        (before_last, last, bonds) = (last, graph.other_neighbors(last, before_last)[0], bonds + 1);
    }
    if last <= first || !is_end(last) {
        return None;
    }
    let detour = graph.walk(first, |from, to| (from, to) != (first, next));
    if detour
        .iter()
        .any(|visit| visit.vertex == next && visit.distance + 1 < SMALLEST_TRANS_RING)
    {
        return None;
    }

    let axis = direction(points[first], points[last]);
    let groups = vec![
        graph.other_neighbors(first, next),
        graph.other_neighbors(last, before_last),
    ];
    let side = |end: usize, substituents: &[usize]| {
        let mut arms = substituents
            .iter()
            .map(|&other| direction(points[end], points[other]));
        let towards_first = arms.next()? - arms.next().unwrap_or_default();
        perpendicular_part(towards_first, axis).try_normalize(ON_AXIS_SINE)
    };
    let (near, far) = (side(first, &groups[0])?, side(last, &groups[1])?);
    let (kind, sign) = match bonds % 2 {
        1 => (Kind::CisTrans, near.dot(&far) > 0.0),
        _ => (Kind::Axial, triple_product(axis, near, far) > 0.0),
    };
    let is_rigid =
        free.is_localised(first, next) && (bonds == 1 || free.is_localised(before_last, last));
    is_rigid.then_some(Parity {
        kind,
        anchors: [first, last],
        groups,
        sign,
    })
}

/// Drops each parity whose reversal gives the same molecule by a renumbering that leaves all
/// anchors in place. Such reversals are independent, so all can go at once. Returns whether any
/// did, since that can expose more.
fn drop_false_parities(stereo: &mut StereoGraph) -> bool {
    if stereo.parities.is_empty() {
        return false;
    }
    let anchors = || stereo.parities.iter().flat_map(|parity| parity.anchors);
    let mut pinned = stereo.clone();
    for anchor in anchors() {
        pinned.colours[anchor] = mix(pinned.colours[anchor], anchor as u64);
    }
    colours::refine(&pinned.graph, &mut pinned.colours);
    let in_core = stereo.core(anchors());
    let alike = |&(a, b): &(usize, usize)| pinned.colours[a] == pinned.colours[b];

    // Two alike trees settle it. That is the usual case, and it spares the search for rings.
    let count = stereo.parities.len();
    stereo
        .parities
        .retain(|parity| !parity.exchanges().filter(alike).any(|(a, _)| !in_core[a]));
    if stereo.parities.len() == count {
        let mut original = None;
        let mut is_real = |index: usize| {
            if !pinned.parities[index].exchanges().any(|pair| alike(&pair)) {
                return true;
            }
            let mut reversed = pinned.clone();
            reversed.parities[index].sign ^= true;
            let original = original.get_or_insert_with(|| canonical::number(&pinned).certificate);
            canonical::number(&reversed).certificate != *original
        };
        let real = (0..count).filter(|&index| is_real(index));
        stereo.parities = real.map(|index| pinned.parities[index].clone()).collect();
    }
    stereo.parities.len() < count
}
