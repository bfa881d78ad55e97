//! The network as free energies, and the questions that can be asked of it.

use serde::{Deserialize, Serialize};

use crate::net_flow::NetFlow;
use crate::pathways::Tracer;
use crate::{
    Conditions, Error, Pathway, RateControl, Routes, Traffic, propagate, rcmc, sensitivity, traffic,
};

/// Free energies in kJ/mol at the temperature of the solve; `edges` are (i, j, free energy of the top).
///
/// A top below one of its ends is raised to that end, parallel edges add, and an edge from a
/// state to itself does nothing.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Landscape {
    pub free_energies_kj_mol: Vec<f64>,
    pub edges: Vec<(usize, usize, f64)>,
}

/// How populations are computed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Method {
    /// The solution of the rate equations, right at every time.
    #[default]
    Exact,
    /// Plain rate constant matrix contraction of type A, a staircase in time.
    Rcmc,
}

/// An edge between two different states, with its top raised to both ends.
#[derive(Clone, Copy)]
pub(crate) struct Step {
    pub edge: usize,
    pub from: usize,
    pub to: usize,
    pub top: f64,
}

impl Landscape {
    /// The population of each state at the given time, when all of it began on `start`.
    pub fn populations(
        &self,
        start: usize,
        conditions: Conditions,
        method: Method,
    ) -> Result<Vec<f64>, Error> {
        self.populations_from(&self.all_on(start)?, conditions, method)
    }

    /// The population of each state at the given time, from any initial populations.
    /// The result has the same total as `initial`.
    pub fn populations_from(
        &self,
        initial: &[f64],
        conditions: Conditions,
        method: Method,
    ) -> Result<Vec<f64>, Error> {
        let (fractions, total) = self.fractions(initial, conditions)?;
        if conditions.time_s == 0.0 {
            return Ok(initial.to_vec());
        }
        let fractions = match method {
            Method::Exact => propagate::populations(self, fractions, conditions)?,
            Method::Rcmc => rcmc::populations(self, fractions, conditions),
        };
        Ok(fractions
            .into_iter()
            .map(|fraction| fraction * total)
            .collect())
    }

    /// How much population has passed through each state and edge, when all of it began on `start`.
    pub fn traffic(&self, start: usize, conditions: Conditions) -> Result<Traffic, Error> {
        self.validate()?;
        conditions.validate()?;
        traffic::traffic(self, self.all_on(start)?, conditions)
    }

    /// The same from any initial populations, which are scaled to sum to 1.
    pub fn traffic_from(&self, initial: &[f64], conditions: Conditions) -> Result<Traffic, Error> {
        traffic::traffic(self, self.fractions(initial, conditions)?.0, conditions)
    }

    /// Backward kinetics: for each state, the yield of `products` if all population began there.
    /// It is as exact as [`Method::Exact`], and costs about one forward solve.
    pub fn yields_by_start(
        &self,
        products: &[usize],
        conditions: Conditions,
    ) -> Result<Vec<f64>, Error> {
        let worths = self.indicator(products, conditions)?;
        if conditions.time_s == 0.0 {
            return Ok(worths);
        }
        propagate::worths_by_start(self, worths, conditions)
    }

    /// The same as a mean over reaction times, like [`Traffic`]. Tiny yields keep their digits.
    pub fn mean_yields_by_start(
        &self,
        products: &[usize],
        conditions: Conditions,
    ) -> Result<Vec<f64>, Error> {
        let worths = self.indicator(products, conditions)?;
        if conditions.time_s == 0.0 {
            return Ok(worths);
        }
        traffic::mean_worths_by_start(self, worths, conditions)
    }

    /// Campbell's degree of rate control of every edge over the yield of `products`, from one
    /// forward and one backward solve. A top that was raised to an end counts from there.
    ///
    /// A yield too small to tell from the solve's error is refused.
    pub fn rate_control(
        &self,
        initial: &[f64],
        products: &[usize],
        conditions: Conditions,
    ) -> Result<RateControl, Error> {
        let (initial, _) = self.fractions(initial, conditions)?;
        let products = self.indicator(products, conditions)?;
        sensitivity::rate_control(self, &initial, &products, conditions)
    }

    /// The `most` busiest pathways to the group `product`, the busiest first, down to a share of
    /// 1e-6. `groups` holds each state's group. Each state mixes its net inflows in proportion.
    ///
    /// # Panics
    ///
    /// If `traffic` or `groups` is of another landscape.
    pub fn pathways(
        &self,
        traffic: &Traffic,
        groups: &[usize],
        product: usize,
        most: usize,
    ) -> Vec<Pathway> {
        Tracer::new(NetFlow::new(self, traffic), groups).pathways(traffic, product, most)
    }

    /// Of the population that ends in the states `products`, the share that got there over trusted
    /// edges only. Each state mixes its net inflows in proportion. It is 0 if nothing ends there.
    ///
    /// # Panics
    ///
    /// If `traffic` is of another landscape, or a product does not exist.
    pub fn share_on_routes(
        &self,
        traffic: &Traffic,
        products: &[usize],
        is_trusted: impl Fn(usize) -> bool,
    ) -> f64 {
        let shares = NetFlow::new(self, traffic).trusted_shares(is_trusted);
        let held = |&state: &usize| traffic.populations[state];
        let total: f64 = products.iter().map(held).sum();
        let trusted: f64 = products.iter().map(|it| held(it) * shares[*it]).sum();
        if total > 0.0 {
            (trusted / total).min(1.0)
        } else {
            0.0
        }
    }

    /// Minimax routes: for each state the lowest possible highest top on a way from `start`, and that way.
    ///
    /// No state has a route if `start` does not exist or [`validate`](Self::validate) fails.
    pub fn lowest_routes(&self, start: usize) -> Routes {
        match self.validate() {
            Ok(()) if start < self.state_count() => Routes::new(self, start),
            _ => Routes::default(),
        }
    }

    /// −RT ln Σ exp(−G/RT) over some states, in kJ/mol, and each one's share of that sum.
    ///
    /// # Panics
    ///
    /// If a state does not exist.
    pub fn pooled(&self, states: &[usize], conditions: Conditions) -> (f64, Vec<f64>) {
        let levels = || states.iter().map(|&it| self.free_energies_kj_mol[it]);
        let lowest = levels().fold(f64::INFINITY, f64::min);
        let weights = || levels().map(|level| conditions.boltzmann_ratio(lowest - level));
        let sum: f64 = weights().sum();
        let free_energy = lowest - conditions.thermal_energy() * libm::log(sum);
        (free_energy, weights().map(|weight| weight / sum).collect())
    }

    /// Refuses an index out of range and an energy that is not finite.
    pub fn validate(&self) -> Result<(), Error> {
        let states = self.state_count();
        for (state, &value) in self.free_energies_kj_mol.iter().enumerate() {
            if !value.is_finite() {
                return Err(Error::FreeEnergyNotFinite { state, value });
            }
        }
        for (edge, &(from, to, value)) in self.edges.iter().enumerate() {
            let state = from.max(to);
            if state >= states {
                return Err(Error::EdgeOutOfRange {
                    edge,
                    state,
                    states,
                });
            }
            if !value.is_finite() {
                return Err(Error::TopNotFinite { edge, value });
            }
        }
        Ok(())
    }

    pub(crate) fn state_count(&self) -> usize {
        self.free_energies_kj_mol.len()
    }

    /// The edges that move population. One raised top serves both directions, which keeps detailed balance.
    pub(crate) fn steps(&self) -> impl Iterator<Item = Step> {
        let energies = &self.free_energies_kj_mol;
        let steps = self
            .edges
            .iter()
            .enumerate()
            .map(|(edge, &(from, to, top))| Step {
                edge,
                from,
                to,
                top: top.max(energies[from]).max(energies[to]),
            });
        steps.filter(|step| step.from != step.to)
    }

    /// For each state, the free energy of a top that it would cross once in the time.
    pub(crate) fn crossable_levels(&self, conditions: Conditions) -> Vec<f64> {
        let barrier = conditions.crossable_barrier();
        self.free_energies_kj_mol
            .iter()
            .map(|energy| energy + barrier)
            .collect()
    }

    /// The number of steps that meet at each state.
    pub(crate) fn degrees(&self) -> Vec<usize> {
        let mut degrees = vec![0; self.state_count()];
        for step in self.steps() {
            degrees[step.from] += 1;
            degrees[step.to] += 1;
        }
        degrees
    }

    /// Checks a forward question. Returns the initial populations over their total, and that total.
    fn fractions(&self, initial: &[f64], conditions: Conditions) -> Result<(Vec<f64>, f64), Error> {
        self.validate()?;
        conditions.validate()?;
        let states = self.state_count();
        let total: f64 = initial.iter().sum();
        if initial.len() != states || !total.is_normal() || initial.iter().any(|&p| p < 0.0) {
            return Err(Error::InitialPopulations { states });
        }
        Ok((initial.iter().map(|it| it / total).collect(), total))
    }

    /// Checks a backward question. Returns 1 for each of `products` and 0 for the other states.
    fn indicator(&self, products: &[usize], conditions: Conditions) -> Result<Vec<f64>, Error> {
        self.validate()?;
        conditions.validate()?;
        let states = self.state_count();
        let mut indicator = vec![0.0; states];
        for &product in products {
            *indicator
                .get_mut(product)
                .ok_or(Error::ProductOutOfRange { product, states })? = 1.0;
        }
        Ok(indicator)
    }

    fn all_on(&self, start: usize) -> Result<Vec<f64>, Error> {
        let states = self.state_count();
        let mut populations = vec![0.0; states];
        *populations
            .get_mut(start)
            .ok_or(Error::StartOutOfRange { start, states })? = 1.0;
        Ok(populations)
    }
}
