//! The arrangement of ligands around a metal: which are trans, and with which hand.

use super::Molecule;
use super::stereo_graph::{Kind, Parity, StereoGraph, TransPair};
use crate::geometry::{Vector, centroid, direction, signed_volume, triple_product};
use crate::periodic::is_ionic_metal;

/// Two ligands are trans beyond 135°, whose cosine this is: midway between cis and trans.
const TRANS_COSINE: f64 = -std::f64::consts::FRAC_1_SQRT_2;
/// The ligands have no hand if the volume that decides it is smaller than this.
const FLAT_VOLUME: f64 = 0.4;

/// The roles of the vertices added to the graph.
const SIDE_ON_LIGAND: u64 = 1;
const TRANS_PAIR: u64 = 2;
const CENTRE_OF_PAIR: u64 = 3;

/// One coordination site.
struct Ligand {
    atoms: Vec<usize>,
    /// The unit vector from the centre to the middle of the atoms.
    arm: Vector,
    vertex: usize,
}

/// Records the arrangement around `centre`, if that is a metal with three to six sites or a
/// non-metal with six. Others rearrange too easily to have isomers.
pub fn perceive(molecule: &Molecule, points: &[Vector], centre: usize, stereo: &mut StereoGraph) {
    let fewest = if molecule.is_metal(centre) { 3 } else { 6 };
    if molecule.graph.degree(centre) < fewest || is_ionic_metal(molecule.numbers[centre]) {
        return;
    }
    let sites = sites(molecule, centre);
    if !(fewest..=6).contains(&sites.len()) {
        return;
    }
    let ligands: Vec<_> = sites
        .into_iter()
        .map(|atoms| {
            let arm = direction(
                points[centre],
                centroid(atoms.iter().map(|&atom| points[atom])),
            );
            let vertex = match atoms[..] {
                [only] => only,
                _ => stereo.add_vertex(SIDE_ON_LIGAND, &[&atoms[..], &[centre]].concat()),
            };
            Ligand { atoms, arm, vertex }
        })
        .collect();

    let (pairs, singles) = split_into_trans_pairs(&ligands);
    let mut groups = vec![singles.iter().map(|ligand| ligand.vertex).collect()];
    let mut pair_vertices = Vec::new();
    for [a, b] in &pairs {
        // The centre is joined through a vertex of its own, since a ligand can be a metal too.
        let link = stereo.add_vertex(CENTRE_OF_PAIR, &[centre]);
        pair_vertices.push(stereo.add_vertex(TRANS_PAIR, &[link, a.vertex, b.vertex]));
        groups.push(vec![a.vertex, b.vertex]);
        stereo.trans_pairs.push(TransPair {
            centre,
            ligands: [a.atoms.clone(), b.atoms.clone()],
        });
    }
    groups.push(pair_vertices);

    let volume = handedness(&pairs, &singles);
    if volume.abs() > FLAT_VOLUME {
        stereo.parities.push(Parity {
            kind: Kind::Coordination,
            anchors: [centre; 2],
            groups,
            sign: volume > 0.0,
        });
    }
}

/// The neighbours of `centre`, with non-metals that are bonded to each other as one site. An alkene
/// or a ring can then turn without making a new isomer.
fn sites(molecule: &Molecule, centre: usize) -> Vec<Vec<usize>> {
    let (metals, others): (Vec<usize>, Vec<usize>) = molecule
        .graph
        .neighbors(centre)
        .iter()
        .partition(|&&atom| molecule.is_metal(atom));
    let joined = molecule.graph.subgraph(&others).components().into_iter();
    joined
        .map(|site| site.into_iter().map(|k| others[k]).collect())
        .chain(metals.into_iter().map(|metal| vec![metal]))
        .collect()
}

/// The trans pairs, and the ligands in none. A ligand with two others opposite it is in none.
fn split_into_trans_pairs(ligands: &[Ligand]) -> (Vec<[&Ligand; 2]>, Vec<&Ligand>) {
    let opposite = |k: usize| {
        let mut found = (0..ligands.len())
            .filter(|&other| ligands[k].arm.dot(&ligands[other].arm) < TRANS_COSINE);
        found.next().filter(|_| found.next().is_none())
    };
    let (mut pairs, mut singles) = (Vec::new(), Vec::new());
    for (k, ligand) in ligands.iter().enumerate() {
        match opposite(k).filter(|&other| opposite(other) == Some(k)) {
            Some(other) if k < other => pairs.push([ligand, &ligands[other]]),
            Some(_) => {}
            None => singles.push(ligand),
        }
    }
    (pairs, singles)
}

/// A volume that changes sign on reflection, and on exchanging two singles, two pairs or the
/// ligands of one pair. It is zero for shapes that have no hand.
fn handedness(pairs: &[[&Ligand; 2]], singles: &[&Ligand]) -> f64 {
    let axes: Vec<_> = pairs.iter().map(|[a, b]| a.arm - b.arm).collect();
    let arms: Vec<_> = singles.iter().map(|ligand| ligand.arm).collect();
    match (&axes[..], &arms[..]) {
        // A tetrahedron.
        (&[], &[a, b, c, d]) => signed_volume([a, b, c, d]),
        // A trigonal bipyramid.
        (&[axis], &[a, b, c]) => triple_product(axis, b - a, c - a),
        // A seesaw, a square pyramid, an octahedron.
        (&[a], &[b, c]) | (&[a, b], &[c]) | (&[a, b, c], &[]) => triple_product(a, b, c),
        _ => 0.0,
    }
}
