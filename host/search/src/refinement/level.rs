//! Recomputes the structures that matter with a second calculator.

use std::collections::BTreeSet;

use afirhost_network::{Corrections, Network, Site};

use super::importance::ranked_parts;
use super::{Archive, Calculation, Finding, calculate};
use crate::driver::Error;
use crate::settings::Settings;
use crate::worker::Workers;

/// How far (kJ/mol) a top may fall at the second level.
const DOUBT: f64 = 25.0;
/// The kinetics is solved again after this many structures, since each may be costly and may move
/// the flux.
const ROUND: usize = 8;

/// Replaces [`Corrections::recomputed`] with the workers' energies for at most `budget`
/// structures. Returns whether that was enough for all that matter.
pub fn recompute<A: Archive>(
    network: &Network,
    corrections: &mut Corrections,
    settings: &Settings,
    (budget, reoptimise): (usize, bool),
    workers: &mut Workers,
    archive: &mut A,
) -> Result<bool, A::Error> {
    corrections.recomputed.clear();
    let mut tried = BTreeSet::new();
    loop {
        let is_missing = |site| !tried.contains(&network.key(site));
        let doubt = |edge| {
            if network.top_site(edge).is_some_and(is_missing) {
                DOUBT
            } else {
                0.0
            }
        };
        let ranked = ranked_parts(network, corrections, settings, doubt).map_err(Error::from)?;
        let missing = ranked
            .into_iter()
            .filter_map(|part| part.site(network))
            .filter(|&site| is_missing(site));
        let mut sites: Vec<_> = missing.take(ROUND).collect();
        if sites.is_empty() || tried.len() >= budget {
            return Ok(sites.is_empty());
        }
        sites.truncate(budget - tried.len());
        let round = sites.iter().map(|&site| {
            let (_, positions, tangent) = network.structure(site);
            Calculation::Energy {
                positions: positions.to_vec(),
                tangent: tangent.map(<[f64]>::to_vec),
                reoptimise,
            }
        });
        for (&site, outcome) in sites
            .iter()
            .zip(calculate(round.collect(), workers, archive)?)
        {
            tried.insert(network.key(site));
            if let Ok(Finding::Energy(recomputed)) = outcome {
                corrections.recomputed.insert(network.key(site), recomputed);
            }
        }
        if !corrections
            .recomputed
            .contains_key(&network.key(Site::Eq(0)))
        {
            return Err(Error::NoReactants.into());
        }
    }
}
