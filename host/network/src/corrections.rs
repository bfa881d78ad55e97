//! Free energies of a whole network from further calculations on a part of it.
//!
//! Every EQ and top gets one free energy, which both directions of every edge share, so detailed
//! balance holds whatever is estimated.

use std::collections::{BTreeMap, VecDeque};

use afirhost_kinetics::Landscape;
use afirhost_molecule::{
    Conformation, Symmetry, Vibrations, anchored_free_energy_correction, free_energy_correction,
};
use afirhost_sdk::units::{BOLTZMANN, KJ_MOL_PER_HARTREE, WAVENUMBERS_PER_HARTREE};
use serde::{Deserialize, Serialize};

use crate::graph::Network;
use crate::site::{Key, Site};

/// What a Hessian says of one structure.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Modes {
    /// Without the motion along the path, at a top.
    pub vibrations: Vibrations,
    /// That motion at a saddle, in cm⁻¹ and negative if imaginary.
    pub reaction_wavenumber: Option<f64>,
}

/// A structure at a second level of theory.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Recomputed {
    pub energy: f64,
    /// None for a single point.
    pub positions: Option<Vec<f64>>,
}

/// What is added to a network's energies. With nothing in it, they stand in for free energies.
#[derive(Clone, Debug, Default)]
pub struct Corrections {
    hessians: BTreeMap<Key, (Modes, Symmetry)>,
    /// Energies that take the place of the search's.
    pub recomputed: BTreeMap<Key, Recomputed>,
    /// Whether saddles get Wigner's tunnelling factor.
    pub tunnelling: bool,
}

/// The mean of each group's known values.
fn means(values: &[Option<f64>], group: impl Fn(usize) -> usize) -> BTreeMap<usize, f64> {
    let mut sums = BTreeMap::<usize, (f64, f64)>::new();
    for (index, value) in values
        .iter()
        .enumerate()
        .filter_map(|(index, value)| Some((index, (*value)?)))
    {
        let (sum, count) = sums.entry(group(index)).or_default();
        (*sum, *count) = (*sum + value, *count + 1.0);
    }
    sums.into_iter()
        .map(|(group, (sum, count))| (group, sum / count))
        .collect()
}

/// Gives each EQ without a value the mean of its species, if that has any.
fn filled_by_species(network: &Network, values: &[Option<f64>]) -> Vec<Option<f64>> {
    let by_species = means(values, |eq| network.eqs()[eq].species);
    values
        .iter()
        .zip(network.eqs())
        .map(|(value, eq)| value.or(by_species.get(&eq.species).copied()))
        .collect()
}

impl Corrections {
    pub fn add_hessian(&mut self, network: &Network, site: Site, modes: Modes) {
        let symmetry =
            Conformation::new(&network.system().atomic_numbers, network.structure(site).1)
                .symmetry();
        self.hessians.insert(network.key(site), (modes, symmetry));
    }

    pub fn modes(&self, network: &Network, site: Site) -> Option<&Modes> {
        self.hessians
            .get(&network.key(site))
            .map(|(modes, _)| modes)
    }

    /// Of the structures that have a Hessian.
    pub fn hessian_keys(&self) -> impl ExactSizeIterator<Item = Key> {
        self.hessians.keys().copied()
    }

    /// Whether a site lacks a Hessian or a second energy, where others have one.
    pub fn is_estimated(&self, network: &Network, site: Site) -> bool {
        let key = network.key(site);
        !(self.hessians.is_empty() || self.hessians.contains_key(&key))
            || !(self.recomputed.is_empty() || self.recomputed.contains_key(&key))
    }

    /// G − E in hartree, where there is a Hessian. Tunnelling lowers it by kT ln κ, with
    /// κ = 1 + (ħω/kT)²/24 (Wigner, Z. Phys. Chem. B 1932, 19, 203).
    fn thermal(&self, network: &Network, site: Site, temperature_k: f64) -> Option<f64> {
        let ((modes, symmetry), system) =
            (self.hessians.get(&network.key(site))?, network.system());
        let correction = if system.frozen_atoms.is_empty() {
            let positions = network.structure(site).1;
            free_energy_correction(
                &system.atomic_numbers,
                positions,
                &modes.vibrations,
                symmetry,
                system.multiplicity,
                temperature_k,
            )
        } else {
            anchored_free_energy_correction(&modes.vibrations, system.multiplicity, temperature_k)
        };
        let is_saddle = matches!(site, Site::Top(edge) if network.edges()[edge].is_verified());
        let imaginary = modes
            .reaction_wavenumber
            .filter(|_| self.tunnelling && is_saddle)
            .unwrap_or(0.0)
            .min(0.0);
        let thermal_energy = BOLTZMANN * temperature_k;
        let kappa = 1.0 + (imaginary / WAVENUMBERS_PER_HARTREE / thermal_energy).powi(2) / 24.0;
        Some(correction - thermal_energy * kappa.ln())
    }

    /// The second level's energy less the search's, where there is one.
    fn shift(&self, network: &Network, site: Site) -> Option<f64> {
        Some(self.recomputed.get(&network.key(site))?.energy - network.structure(site).0)
    }

    /// G − E of every EQ. A species without a Hessian takes the mean of the EQs with the nearest
    /// number of molecules.
    fn eq_thermals(&self, network: &Network, temperature_k: f64) -> Vec<f64> {
        let computed: Vec<_> = (0..network.eqs().len())
            .map(|eq| self.thermal(network, Site::Eq(eq), temperature_k))
            .collect();
        let molecules = |eq: usize| network.eqs()[eq].conformation.name().molecules.len();
        let by_molecules = means(&computed, molecules);
        let nearest = |eq| {
            by_molecules
                .iter()
                .min_by_key(|(count, _)| count.abs_diff(molecules(eq)))
                .map_or(0.0, |(_, &mean)| mean)
        };
        let filled = filled_by_species(network, &computed)
            .into_iter()
            .enumerate();
        filled
            .map(|(eq, thermal)| thermal.unwrap_or_else(|| nearest(eq)))
            .collect()
    }

    /// The shift of every EQ. A species without a second energy takes the shift of the EQ that is
    /// the fewest edges away, so that the barriers around it stay those of the search.
    fn eq_shifts(&self, network: &Network) -> Vec<f64> {
        let computed: Vec<_> = (0..network.eqs().len())
            .map(|eq| self.shift(network, Site::Eq(eq)))
            .collect();
        let mut shifts = filled_by_species(network, &computed);
        let mut queue: VecDeque<_> = (0..shifts.len())
            .filter(|&eq| shifts[eq].is_some())
            .collect();
        while let Some(eq) = queue.pop_front() {
            for next in network.eqs()[eq]
                .edges
                .iter()
                .map(|&edge| network.edges()[edge].other_end(eq))
            {
                if shifts[next].is_none() {
                    shifts[next] = shifts[eq];
                    queue.push_back(next);
                }
            }
        }
        shifts.into_iter().map(Option::unwrap_or_default).collect()
    }

    /// Free energies in kJ/mol above EQ 0, with edges in the network's order. A top takes the mean
    /// of its two ends for each correction that it lacks, and never lies below either.
    pub fn landscape(&self, network: &Network, temperature_k: f64) -> Landscape {
        let (thermals, shifts) = (
            self.eq_thermals(network, temperature_k),
            self.eq_shifts(network),
        );
        // Two levels are on one scale only through the EQs that have both.
        let has_scale = shifts.iter().any(|&shift| shift != 0.0);
        let absolute = |eq: usize| network.eqs()[eq].energy + thermals[eq] + shifts[eq];
        let relative = |free_energy: f64| (free_energy - absolute(0)) * KJ_MOL_PER_HARTREE;
        let states: Vec<_> = (0..thermals.len())
            .map(|eq| relative(absolute(eq)))
            .collect();
        let edges = network.edges().iter().enumerate().map(|(index, edge)| {
            let mean = |values: &[f64]| 0.5 * (values[edge.from] + values[edge.to]);
            let top = network.top_site(index).map_or(f64::NEG_INFINITY, |site| {
                let thermal = self
                    .thermal(network, site, temperature_k)
                    .unwrap_or(mean(&thermals));
                let shift = self
                    .shift(network, site)
                    .filter(|_| has_scale)
                    .unwrap_or(mean(&shifts));
                relative(network.structure(site).0 + thermal + shift)
            });
            (
                edge.from,
                edge.to,
                top.max(states[edge.from]).max(states[edge.to]),
            )
        });
        Landscape {
            edges: edges.collect(),
            free_energies_kj_mol: states,
        }
    }
}
