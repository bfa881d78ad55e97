//! The structures of a network that further calculations can be about.

use serde::{Deserialize, Serialize};

use crate::graph::Network;

/// An EQ, or the top of an edge that has one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Site {
    Eq(usize),
    Top(usize),
}

/// Names a geometry by its bits, so that results stay attached to it while the network changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Key(pub i64);

impl Key {
    /// FNV-1a, a word at a time. Runs store it, so it must never change.
    pub fn of<'a>(values: impl IntoIterator<Item = &'a f64>) -> Self {
        let mix = |hash: u64, value: &f64| {
            (hash.rotate_left(29) ^ value.to_bits()).wrapping_mul(0x0100_0000_01b3)
        };
        Self(
            values
                .into_iter()
                .fold(0xcbf2_9ce4_8422_2325, mix)
                .cast_signed(),
        )
    }

    /// Of a minimum, or of a top with its tangent.
    pub fn of_structure(positions: &[f64], tangent: Option<&[f64]>) -> Self {
        Self::of(positions.iter().chain(tangent.unwrap_or_default()))
    }
}

impl Network {
    /// The site of an edge's top, unless its highest point is an end.
    pub fn top_site(&self, edge: usize) -> Option<Site> {
        self.edges()[edge].top.as_ref().map(|_| Site::Top(edge))
    }

    pub fn sites(&self) -> impl Iterator<Item = Site> {
        let tops = (0..self.edges().len()).filter_map(|edge| self.top_site(edge));
        (0..self.eqs().len()).map(Site::Eq).chain(tops)
    }

    /// The energy and positions at a site and, for a top, the path's tangent.
    pub fn structure(&self, site: Site) -> (f64, &[f64], Option<&[f64]>) {
        match site {
            Site::Eq(eq) => (self.eqs()[eq].energy, &self.eqs()[eq].positions, None),
            Site::Top(edge) => {
                let top = self.edges()[edge]
                    .top
                    .as_ref()
                    .expect("only an edge with a top has a site");
                (top.energy, &top.positions, Some(&top.tangent))
            }
        }
    }

    pub fn key(&self, site: Site) -> Key {
        let (_, positions, tangent) = self.structure(site);
        Key::of_structure(positions, tangent)
    }

    /// Names the whole network by all its sites.
    pub fn whole_key(&self) -> Key {
        Key::of(self.sites().flat_map(|site| self.structure(site).1))
    }

    /// Names an edge by its ends and its highest point.
    pub fn edge_key(&self, edge: usize) -> Key {
        let edge = &self.edges()[edge];
        let ends = [edge.from, edge.to].map(|end| self.eqs()[end].positions.as_slice());
        Key::of(
            ends.into_iter()
                .chain([self.highest_point(edge).1])
                .flatten(),
        )
    }
}
