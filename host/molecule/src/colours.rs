//! Colour refinement: labels for vertices that do not depend on how the vertices are numbered.

use crate::graph::Graph;

/// Hashes two words into one with SplitMix64's finaliser. Unlike the standard library's hashers
/// it is the same in every process and Rust version.
pub fn mix(first: u64, second: u64) -> u64 {
    let scramble = |mut word: u64| {
        word = word.wrapping_add(0x9e37_79b9_7f4a_7c15);
        word = (word ^ (word >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        word = (word ^ (word >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        word ^ (word >> 31)
    };
    scramble(scramble(first).wrapping_add(second))
}

/// A hash of already well-mixed words that ignores their order.
pub fn unordered_hash(words: impl Iterator<Item = u64>) -> u64 {
    words.fold(0, u64::wrapping_add)
}

/// Mixes each vertex's colour with its neighbours' until that tells no more vertices apart. The
/// colours must come from [`mix`], as neighbours' colours are summed.
pub fn refine(graph: &Graph, colours: &mut [u64]) {
    let mut next = colours.to_vec();
    let mut count = count_distinct(&mut next);
    loop {
        for (vertex, colour) in next.iter_mut().enumerate() {
            let around = graph.neighbors(vertex).iter().map(|&other| colours[other]);
            *colour = mix(colours[vertex], unordered_hash(around));
        }
        colours.copy_from_slice(&next);
        let refined_count = count_distinct(&mut next);
        if refined_count <= count {
            return;
        }
        count = refined_count;
    }
}

/// Colours from the elements and the bonds. Each atom starts from the elements at each distance
/// from it, which separates rings of different sizes; refinement alone cannot.
pub fn atom_classes(graph: &Graph, numbers: &[u8]) -> Vec<u64> {
    assert_eq!(numbers.len(), graph.len(), "one atomic number per atom");
    let surroundings = |atom| {
        let visits = graph.walk(atom, |_, _| true).into_iter();
        unordered_hash(visits.map(|v| mix(v.distance as u64, numbers[v.vertex].into())))
    };
    let mut colours: Vec<_> = (0..graph.len()).map(surroundings).collect();
    refine(graph, &mut colours);
    colours
}

fn count_distinct(scratch: &mut [u64]) -> usize {
    scratch.sort_unstable();
    scratch.chunk_by(|a, b| a == b).count()
}
