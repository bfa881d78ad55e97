//! Verifies the edges that matter, rewires the network to fit, and adds Hessians.

use std::collections::{BTreeMap, BTreeSet};

use afirhost_mechanism::{Leg, Proof};
use afirhost_network::{Corrections, Edge, Evidence, Key, Modes, Network, Site, Top};
use afirhost_optimize::Point;

use super::importance::{Part, ranked_parts};
use super::{Archive, Calculation, Finding, Kind, calculate};
use crate::driver::Error;
use crate::explore::path_top;
use crate::settings::Settings;
use crate::worker::Workers;

/// How far (kJ/mol) a converged and an unconverged path top may lie above the saddle.
const CONVERGED_DOUBT: f64 = 5.0;
const UNCONVERGED_DOUBT: f64 = 40.0;
/// A saddle is not of first order if a second mode is imaginary beyond this many cm⁻¹. Nearly free
/// rotors stay within it.
const SECOND_IMAGINARY: f64 = 200.0;

/// What to refine.
#[derive(Clone, Copy, Debug)]
pub struct Scope {
    pub saddles: bool,
    pub hessians: bool,
    /// See [`Corrections::tunnelling`].
    pub tunnelling: bool,
    /// The most verifications and Hessians, together.
    pub limit: usize,
}

/// A network as its yields are reported.
pub struct Refined {
    pub network: Network,
    pub corrections: Corrections,
    /// False if something important was left when the limit was reached.
    pub is_complete: bool,
}

struct Closing {
    network: Network,
    corrections: Corrections,
    scope: Scope,
    /// Done, whether or not it worked.
    tried: BTreeSet<(Kind, Key)>,
    /// Of the edges that verification has made and not tried to prove.
    paths: BTreeMap<Key, Vec<Point>>,
}

/// Refines a copy of the search's network.
pub fn refine<A: Archive>(
    network: &Network,
    settings: &Settings,
    scope: Scope,
    workers: &mut Workers,
    archive: &mut A,
) -> Result<Refined, A::Error> {
    let mut closing = Closing {
        network: network.clone(),
        corrections: Corrections::default(),
        scope,
        tried: BTreeSet::new(),
        paths: BTreeMap::new(),
    };
    closing.corrections.tunnelling = scope.tunnelling;
    let mut left = scope.limit;
    let is_complete = loop {
        let ranked = ranked_parts(&closing.network, &closing.corrections, settings, |edge| {
            closing.doubt(edge)
        })
        .map_err(Error::from)?;
        let mut round: Vec<_> = ranked
            .into_iter()
            .filter_map(|part| closing.missing(part))
            .take(settings.window)
            .collect();
        if round.is_empty() || left == 0 {
            break round.is_empty();
        }
        round.truncate(left);
        left -= round.len();
        let calculations = round
            .iter()
            .map(|&(part, kind, key)| closing.calculation(part, kind, key, archive));
        let outcomes = calculate(
            calculations.collect::<Result<_, A::Error>>()?,
            workers,
            archive,
        )?;
        // Rewiring renumbers the edges, so it comes last.
        let (mut proven, mut disproved) = (Vec::new(), Vec::new());
        for ((part, kind, key), outcome) in round.into_iter().zip(outcomes) {
            closing.tried.insert((kind, key));
            match (outcome, part) {
                (Ok(Finding::Modes(modes)), _) => {
                    disproved.extend(closing.add_hessian(part, modes))
                }
                (Ok(Finding::Legs(legs)), Part::Edge(edge)) => {
                    proven.push((closing.network.edges()[edge].clone(), legs))
                }
                _ => {}
            }
        }
        disproved
            .into_iter()
            .for_each(|saddle| closing.demote(saddle));
        proven
            .into_iter()
            .for_each(|(edge, legs)| closing.rewire(&edge, legs));
    };
    Ok(Refined {
        network: closing.network,
        corrections: closing.corrections,
        is_complete,
    })
}

impl Closing {
    fn awaits_proof(&self, edge: usize) -> bool {
        self.scope.saddles
            && !self.network.edges()[edge].is_verified()
            && !self
                .tried
                .contains(&(Kind::Verification, self.network.edge_key(edge)))
    }

    fn doubt(&self, edge: usize) -> f64 {
        match (
            self.awaits_proof(edge),
            self.network.edges()[edge].converged,
        ) {
            (false, _) => 0.0,
            (true, true) => CONVERGED_DOUBT,
            (true, false) => UNCONVERGED_DOUBT,
        }
    }

    /// The next calculation that a part needs.
    fn missing(&self, part: Part) -> Option<(Part, Kind, Key)> {
        if let Part::Edge(edge) = part
            && self.awaits_proof(edge)
        {
            return Some((part, Kind::Verification, self.network.edge_key(edge)));
        }
        let key = self
            .network
            .key(part.site(&self.network).filter(|_| self.scope.hessians)?);
        (!self.tried.contains(&(Kind::Hessian, key))).then_some((part, Kind::Hessian, key))
    }

    fn calculation<A: Archive>(
        &self,
        part: Part,
        kind: Kind,
        key: Key,
        archive: &A,
    ) -> Result<Calculation, A::Error> {
        if let (Part::Edge(edge), Kind::Verification) = (part, kind) {
            let edge = &self.network.edges()[edge];
            let path = match self.paths.get(&key) {
                Some(path) => path.clone(),
                None => self.path_among(&archive.frames(edge.job)?, edge),
            };
            return Ok(Calculation::Verification { path });
        }
        let (_, positions, tangent) = self
            .network
            .structure(part.site(&self.network).expect("a Hessian has a site"));
        let is_saddle = matches!(part, Part::Edge(edge) if self.network.edges()[edge].evidence == Evidence::Saddle);
        Ok(Calculation::Hessian {
            positions: positions.to_vec(),
            tangent: tangent.map(<[f64]>::to_vec),
            is_saddle,
        })
    }

    /// An edge's part of its job's frames. Where one step ends and the next begins, a frame repeats.
    fn path_among(&self, frames: &[Point], edge: &Edge) -> Vec<Point> {
        let misfit = |path: &&[Point]| {
            let highest = path
                .iter()
                .map(|frame| frame.energy)
                .fold(f64::NEG_INFINITY, f64::max);
            let [from, to] = [edge.from, edge.to].map(|end| self.network.eqs()[end].energy);
            (path[0].energy - from).abs()
                + (path[path.len() - 1].energy - to).abs()
                + (highest - self.network.highest_point(edge).0).abs()
        };
        let paths = frames.chunk_by(|a, b| a.positions != b.positions);
        paths
            .min_by(|a, b| misfit(a).total_cmp(&misfit(b)))
            .expect("an edge's job has frames")
            .to_vec()
    }

    /// Returns the edge if the Hessian shows that its top is no first-order saddle.
    fn add_hessian(&mut self, part: Part, modes: Modes) -> Option<Edge> {
        let site = part.site(&self.network).expect("a Hessian has a site");
        let second = modes.vibrations.wavenumbers.first().copied().unwrap_or(0.0);
        let is_disproved = modes
            .reaction_wavenumber
            .is_some_and(|lowest| lowest >= 0.0 || second < -SECOND_IMAGINARY);
        self.corrections.add_hessian(&self.network, site, modes);
        match site {
            Site::Top(edge) if is_disproved => Some(self.network.edges()[edge].clone()),
            _ => None,
        }
    }

    /// Offers an edge to the network. It is verified in turn, if it comes to matter, only if it has
    /// a `path`.
    fn offer(&mut self, edge: Edge, path: Option<Vec<Point>>) {
        if let Some(index) = self.network.offer_edge(edge) {
            let key = self.network.edge_key(index);
            match path {
                Some(path) => _ = self.paths.insert(key, path),
                None => _ = self.tried.insert((Kind::Verification, key)),
            }
        }
    }

    fn demote(&mut self, saddle: Edge) {
        self.network.remove_edge(&saddle);
        self.offer(
            Edge {
                evidence: Evidence::PathTop,
                ..saddle
            },
            None,
        );
    }

    /// Puts a chain of legs in the place of an edge.
    fn rewire(&mut self, old: &Edge, legs: Vec<Leg>) {
        if legs.is_empty() {
            return;
        }
        self.network.remove_edge(old);
        let (mut from, count) = (old.from, legs.len());
        for (place, leg) in legs.into_iter().enumerate() {
            let to = if place + 1 == count {
                old.to
            } else {
                self.network
                    .find_or_add_eq(leg.last().energy, &leg.last().positions, old.job)
            };
            let edge = edge_of(&leg, from, to, old.job);
            // Verification leaves conformers alone, and may have run out of gradients.
            let is_open = count > 1
                && !edge.is_verified()
                && !(edge.converged && self.network.changes_species(&edge));
            let mut path = is_open.then_some(leg.nodes);
            for edge in self.network.without_known_saddle(edge) {
                self.offer(edge, path.take());
            }
            from = to;
        }
    }
}

fn edge_of(leg: &Leg, from: usize, to: usize, job: usize) -> Edge {
    let top = path_top(&leg.nodes, leg.top);
    let (evidence, converged, top) = match &leg.proof {
        Proof::Saddle { mode } => (
            Evidence::Saddle,
            true,
            top.map(|top| Top {
                tangent: mode.clone(),
                ..top
            }),
        ),
        Proof::Barrierless => (Evidence::Barrierless, true, None),
        &Proof::PathTop { converged } => (Evidence::PathTop, converged, top),
    };
    Edge {
        from,
        to,
        top,
        evidence,
        converged,
        job,
    }
}
