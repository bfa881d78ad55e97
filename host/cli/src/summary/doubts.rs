//! Reasons not to trust a run's yields.

use afirhost_molecule::is_metal;
use afirhost_search::{Ending, PRODUCT_YIELD};

use super::Summary;
use super::species::SpeciesSummary;
use crate::results::Results;

/// Less of a product's flux than this on verified routes is worth a warning.
const VERIFIED_ENOUGH: f64 = 0.95;

impl Summary {
    /// `fruitless_paths` is how many paths in a row, at the end, left the kinetics as it was.
    /// `starts` holds the EQ that each path began at.
    pub(super) fn doubts(
        &self,
        results: &Results,
        fruitless_paths: usize,
        starts: &[usize],
        is_automatic: bool,
    ) -> Vec<String> {
        let (network, mut doubts) = (&results.network, Vec::new());
        let is_product =
            |species: &&SpeciesSummary| species.share.yields.iter().any(|&it| it >= PRODUCT_YIELD);
        let products: Vec<_> = self.species.iter().skip(1).filter(is_product).collect();
        let mut warn = |applies: bool, text: &str| doubts.extend(applies.then(|| text.to_owned()));

        let is_exhausted = self.ending == Some(Ending::Exhausted);
        warn(
            !is_automatic,
            "Only the paths that the config names were followed, so no rival reaction is known.",
        );
        warn(
            !is_exhausted && 4 * fruitless_paths < self.paths,
            "The kinetics still changed in the last quarter of the search: raise search.max_paths.",
        );
        let mut jobs = vec![0; self.species.len()];
        starts
            .iter()
            .for_each(|&eq| jobs[network.eqs()[eq].species] += 1);
        let enough = if is_exhausted {
            1
        } else {
            network.system().atomic_numbers.len()
        };
        warn(
            self.paths > 0
                && self
                    .species
                    .iter()
                    .filter(is_product)
                    .any(|species| jobs[species.id] < enough),
            "A species with a yield was hardly searched from, so it may react further.",
        );
        warn(
            10 * self.failed_paths.values().sum::<usize>() > self.paths,
            "Over a tenth of the paths failed, so reactions may be missing.",
        );
        warn(
            self.ending.is_some() && !results.is_complete,
            "Some important structures are not refined: raise kinetics.max_refinements.",
        );
        warn(
            results
                .level
                .as_ref()
                .is_some_and(|level| !level.is_complete || level.network != network.whole_key()),
            "Some important structures may lack the second level: run `refine` again, with a higher --budget.",
        );
        warn(
            products
                .iter()
                .flat_map(|product| product.verified_shares.iter().flatten())
                .any(|&share| share < VERIFIED_ENOUGH),
            "Some products form over path tops that are not verified as saddles.",
        );

        let on_routes = || {
            products
                .iter()
                .flat_map(|product| &product.route.species)
                .map(|&id| &self.species[id])
        };
        warn(
            on_routes().any(|species| species.molecules.len() > 1),
            "Separate molecules are held in contact, so the yields do not depend on concentration or pressure as real ones would.",
        );
        let system = network.system();
        let has_two_radicals = |species: &SpeciesSummary| {
            let molecules = network.eqs()[species.share.lowest_eq]
                .conformation
                .bonds()
                .molecules();
            let is_odd = |atoms: &&Vec<usize>| {
                atoms
                    .iter()
                    .filter(|&&atom| system.atomic_numbers[atom] % 2 == 1)
                    .count()
                    % 2
                    == 1
            };
            molecules.iter().filter(is_odd).count() >= 2 && system.charge == 0
        };
        warn(
            system.multiplicity > 1
                || system.atomic_numbers.iter().any(|&number| is_metal(number))
                || on_routes().any(has_two_radicals),
            &format!(
                "Only multiplicity {} is searched, and with metals or radicals another may react first.",
                system.multiplicity
            ),
        );
        doubts
    }
}
