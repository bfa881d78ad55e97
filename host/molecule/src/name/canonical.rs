//! Canonical numbering by individualisation and refinement (McKay and Piperno, Practical graph
//! isomorphism II, doi:10.1016/j.jsc.2013.09.003).
//!
//! Wherever refinement leaves vertices alike, each is singled out in turn. Every branch ends in a
//! numbering, and the one whose renumbered graph is least wins. Two equal renumbered graphs reveal
//! an automorphism, which prunes equivalent branches. Trees hanging off the core never branch:
//! equal colours there already mean equal subtrees.

use std::collections::BTreeMap;

use petgraph::unionfind::UnionFind;

use super::stereo_graph::StereoGraph;
use crate::colours::{mix, unordered_hash};
use crate::graph::inverse_permutation;

/// A canonical numbering of a connected graph.
pub struct Numbering {
    /// The vertices in canonical order.
    pub order: Vec<usize>,
    pub certificate: Certificate,
}

/// The renumbered graph: equal for two graphs exactly when they are isomorphic.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Certificate {
    colours: Vec<u64>,
    edges: Vec<[usize; 2]>,
    parities: Vec<([usize; 2], u8, Option<bool>)>,
}

pub fn number(stereo: &StereoGraph) -> Numbering {
    let parities = stereo.parities.iter();
    let pinned = parities.flat_map(|parity| parity.groups.iter().flatten().chain(&parity.anchors));
    let in_core = stereo.core(pinned.copied());
    let mut search = Search {
        stereo,
        in_core,
        path: vec![],
        leaves: BTreeMap::new(),
        automorphisms: vec![],
    };
    let mut colours = stereo.colours.clone();
    stereo.refine(&mut colours);
    search.descend(&colours);
    let (certificate, leaf) = search
        .leaves
        .pop_first()
        .expect("the first branch ends in a leaf");
    Numbering {
        order: leaf.order,
        certificate,
    }
}

struct Search<'a> {
    stereo: &'a StereoGraph,
    in_core: Vec<bool>,
    /// The vertices singled out on the way to the present node.
    path: Vec<usize>,
    leaves: BTreeMap<Certificate, Leaf>,
    automorphisms: Vec<Vec<usize>>,
}

struct Leaf {
    order: Vec<usize>,
    path: Vec<usize>,
}

impl Search<'_> {
    /// Explores below the present node. Returns a depth to go back to, if the branch taken there
    /// has turned out to repeat an earlier one.
    fn descend(&mut self, colours: &[u64]) -> Option<usize> {
        let mut core: Vec<_> = (0..colours.len())
            .filter(|&vertex| self.in_core[vertex])
            .collect();
        core.sort_by_key(|&vertex| colours[vertex]);
        let cells = core.chunk_by(|&a, &b| colours[a] == colours[b]);
        let Some(cell) = cells
            .filter(|cell| cell.len() > 1)
            .min_by_key(|cell| cell.len())
        else {
            return self.reach_leaf(self.with_trees(core, colours), colours);
        };

        let mut explored: Vec<usize> = Vec::new();
        for (vertex, refined) in self.best_branches(cell, colours) {
            if self.repeats(vertex, &explored) {
                continue;
            }
            explored.push(vertex);
            self.path.push(vertex);
            let back_to = self.descend(&refined);
            self.path.pop();
            if back_to.is_some_and(|depth| depth < self.path.len()) {
                return back_to;
            }
        }
        None
    }

    /// The vertices of `cell` that give the least hash when singled out, with the refined colours.
    fn best_branches(&self, cell: &[usize], colours: &[u64]) -> Vec<(usize, Vec<u64>)> {
        let single_out = |&vertex: &usize| {
            let mut refined = colours.to_vec();
            refined[vertex] = mix(refined[vertex], 1);
            self.stereo.refine(&mut refined);
            (vertex, refined)
        };
        let hash = |(_, refined): &(usize, Vec<u64>)| unordered_hash(refined.iter().copied());
        let mut branches: Vec<_> = cell.iter().map(single_out).collect();
        let least = branches.iter().map(hash).min();
        branches.retain(|branch| Some(hash(branch)) == least);
        branches
    }

    /// Whether known automorphisms that fix the path carry `vertex` to an explored one.
    fn repeats(&self, vertex: usize, explored: &[usize]) -> bool {
        if explored.is_empty() {
            return false;
        }
        let mut orbits = UnionFind::new(self.in_core.len());
        for images in &self.automorphisms {
            if self.path.iter().all(|&fixed| images[fixed] == fixed) {
                for (source, &image) in images.iter().enumerate() {
                    orbits.union(source, image);
                }
            }
        }
        explored.iter().any(|&other| orbits.equiv(vertex, other))
    }

    /// Extends an order of the core to the trees, breadth first and by colour.
    fn with_trees(&self, mut order: Vec<usize>, colours: &[u64]) -> Vec<usize> {
        let mut placed = self.in_core.clone();
        for next in 0..colours.len() {
            let start = order.len();
            for &child in self.stereo.graph.neighbors(order[next]) {
                if !std::mem::replace(&mut placed[child], true) {
                    order.push(child);
                }
            }
            order[start..].sort_by_key(|&child| colours[child]);
        }
        order
    }

    fn reach_leaf(&mut self, order: Vec<usize>, colours: &[u64]) -> Option<usize> {
        let ranks = inverse_permutation(&order);
        let ranked = |[a, b]: [usize; 2]| [ranks[a].min(ranks[b]), ranks[a].max(ranks[b])];
        let parities = self.stereo.parities.iter().map(|parity| {
            (
                ranked(parity.anchors),
                parity.kind as u8,
                parity.sign_by(|vertex| ranks[vertex]),
            )
        });
        let mut certificate = Certificate {
            colours: order.iter().map(|&vertex| colours[vertex]).collect(),
            edges: self
                .stereo
                .graph
                .edges()
                .map(|(i, j)| ranked([i, j]))
                .collect(),
            parities: parities.collect(),
        };
        certificate.edges.sort_unstable();
        certificate.parities.sort_unstable();

        if let Some(twin) = self.leaves.get(&certificate) {
            self.automorphisms
                .push(ranks.iter().map(|&rank| twin.order[rank]).collect());
            return Some(
                twin.path
                    .iter()
                    .zip(&self.path)
                    .take_while(|(a, b)| a == b)
                    .count(),
            );
        }
        self.leaves.insert(
            certificate,
            Leaf {
                order,
                path: self.path.clone(),
            },
        );
        None
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::graph::Graph;

    /// The certificate of an uncoloured graph.
    fn certificate(len: usize, edges: impl Iterator<Item = (usize, usize)> + Clone) -> Certificate {
        let graph = Graph::new(len, edges);
        number(&StereoGraph {
            graph,
            colours: vec![mix(0, 0); len],
            parities: vec![],
            trans_pairs: vec![],
        })
        .certificate
    }

    fn all_pairs(len: usize) -> impl Iterator<Item = (usize, usize)> + Clone {
        (0..len).flat_map(|j| (0..j).map(move |i| (i, j)))
    }

    /// OEIS A001349.
    #[test]
    fn there_are_112_connected_graphs_on_six_vertices() {
        let edges = |bits: u32| {
            all_pairs(6)
                .enumerate()
                .filter(move |(k, _)| bits >> k & 1 == 1)
                .map(|(_, edge)| edge)
        };
        let connected =
            (0..1 << 15).filter(|&bits| Graph::new(6, edges(bits)).components().len() == 1);
        assert_eq!(
            BTreeSet::from_iter(connected.map(|bits| certificate(6, edges(bits)))).len(),
            112
        );
    }

    /// The two are strongly regular with equal parameters, so refinement cannot tell them apart.
    /// In the graph that joins them, vertices of equal colour then lie in different orbits.
    #[test]
    fn the_rook_and_shrikhande_graphs_differ_in_any_numbering() {
        let step = |(i, j): (usize, usize)| ((4 + i / 4 - j / 4) % 4, (4 + i % 4 - j % 4) % 4);
        let rook = all_pairs(16).filter(|&edge| matches!(step(edge), (0, _) | (_, 0)));
        let shrikhande = all_pairs(16)
            .filter(|&edge| matches!(step(edge), (0, 1 | 3) | (1 | 3, 0) | (1, 1) | (3, 3)));
        assert!(certificate(16, rook.clone()) != certificate(16, shrikhande.clone()));

        let joined = rook
            .chain(shrikhande.map(|(i, j)| (i + 16, j + 16)))
            .chain((0..32).map(|i| (i, 32)));
        let renumbered = |factor: usize| {
            let rename = move |vertex: usize| (vertex + 7) * factor % 33;
            certificate(33, joined.clone().map(move |(i, j)| (rename(i), rename(j))))
        };
        assert_eq!(
            BTreeSet::from([1, 2, 5, 7, 13, 20, 32].map(renumbered)).len(),
            1
        );
    }

    /// Thirty triangles on one vertex have 30! × 2³⁰ automorphisms.
    #[test]
    fn a_huge_automorphism_group_is_not_enumerated() {
        let windmill = |gap: usize| {
            let blade = move |k: usize| if gap == 1 { 2 * k + 1 } else { k + 1 };
            (0..30)
                .map(blade)
                .flat_map(move |i| [(0, i), (0, i + gap), (i, i + gap)])
        };
        assert!(certificate(61, windmill(1)) == certificate(61, windmill(30)));
    }
}
