//! A compact undirected graph.

/// Vertices are `0..len()`, and each one's neighbours are in ascending order.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Graph {
    starts: Vec<usize>,
    neighbors: Vec<usize>,
}

impl Graph {
    /// A graph from its edges, each given once.
    pub fn new(len: usize, edges: impl Iterator<Item = (usize, usize)> + Clone) -> Self {
        let mut starts = vec![0; len + 1];
        for (i, j) in edges.clone() {
            starts[i] += 1;
            starts[j] += 1;
        }
        for vertex in 0..len {
            starts[vertex + 1] += starts[vertex];
        }
        // Each entry now marks the end of its list, and moves to the start as the list fills.
        let mut neighbors = vec![0; starts[len]];
        for (i, j) in edges {
            for (from, to) in [(i, j), (j, i)] {
                starts[from] -= 1;
                neighbors[starts[from]] = to;
            }
        }
        for vertex in 0..len {
            neighbors[starts[vertex]..starts[vertex + 1]].sort_unstable();
        }
        Self { starts, neighbors }
    }

    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn neighbors(&self, vertex: usize) -> &[usize] {
        &self.neighbors[self.starts[vertex]..self.starts[vertex + 1]]
    }

    pub fn degree(&self, vertex: usize) -> usize {
        self.neighbors(vertex).len()
    }

    pub fn contains(&self, i: usize, j: usize) -> bool {
        self.neighbors(i).contains(&j)
    }

    /// The neighbours of `vertex` other than `excluded`.
    pub fn other_neighbors(&self, vertex: usize, excluded: usize) -> Vec<usize> {
        self.neighbors(vertex)
            .iter()
            .copied()
            .filter(|&other| other != excluded)
            .collect()
    }

    /// Every edge as `(i, j)` with `i < j`, in ascending order.
    pub fn edges(&self) -> impl Iterator<Item = (usize, usize)> + Clone + '_ {
        (0..self.len()).flat_map(move |i| {
            self.neighbors(i)
                .iter()
                .filter(move |&&j| i < j)
                .map(move |&j| (i, j))
        })
    }

    /// A breadth-first walk from `root` along the edges that `may_cross(from, to)` allows.
    pub fn walk(&self, root: usize, may_cross: impl Fn(usize, usize) -> bool) -> Vec<Visit> {
        let mut seen = vec![false; self.len()];
        seen[root] = true;
        let mut visits = Vec::with_capacity(self.len());
        visits.push(Visit {
            vertex: root,
            parent: None,
            distance: 0,
        });
        let mut next = 0;
        while let Some(&Visit {
            vertex: from,
            distance,
            ..
        }) = visits.get(next)
        {
            next += 1;
            for &vertex in self.neighbors(from) {
                if !seen[vertex] && may_cross(from, vertex) {
                    seen[vertex] = true;
                    visits.push(Visit {
                        vertex,
                        parent: Some(from),
                        distance: distance + 1,
                    });
                }
            }
        }
        visits
    }

    /// The connected components, each in ascending order, ordered by their first vertex.
    pub fn components(&self) -> Vec<Vec<usize>> {
        let mut seen = vec![false; self.len()];
        let mut components = Vec::new();
        for root in 0..self.len() {
            if !seen[root] {
                let mut members: Vec<_> = self
                    .walk(root, |_, _| true)
                    .iter()
                    .map(|visit| visit.vertex)
                    .collect();
                members.sort_unstable();
                members.iter().for_each(|&member| seen[member] = true);
                components.push(members);
            }
        }
        components
    }

    /// The graph among `vertices`, in which `vertices[k]` has become vertex `k`.
    pub fn subgraph(&self, vertices: &[usize]) -> Self {
        let mut renamed = vec![None; self.len()];
        for (new, &old) in vertices.iter().enumerate() {
            renamed[old] = Some(new);
        }
        Self::new(
            vertices.len(),
            self.edges().filter_map(|(i, j)| renamed[i].zip(renamed[j])),
        )
    }
}

/// One step of [`Graph::walk`].
#[derive(Clone, Copy, Debug)]
pub struct Visit {
    pub vertex: usize,
    pub parent: Option<usize>,
    /// Edges between the root and this vertex.
    pub distance: usize,
}

/// The place of each item in `order`, which holds each of `0..order.len()` once.
pub fn inverse_permutation(order: &[usize]) -> Vec<usize> {
    let mut places = vec![0; order.len()];
    for (place, &item) in order.iter().enumerate() {
        places[item] = place;
    }
    places
}
