//! A stored run, as its yields are reported.

use afirhost_kinetics::Landscape;
use afirhost_network::{Corrections, Network, Recomputed, Site};
use afirhost_search::Refined;
use afirhost_store::{Level, Reader};

use crate::config::KineticsConfig;
use crate::failure::Result;

pub struct Results {
    /// With the refinements, if the run has ended.
    pub network: Network,
    pub corrections: Corrections,
    /// The second level of theory in use.
    pub level: Option<Level>,
    /// False if a limit cut the refinement short.
    pub is_complete: bool,
}

impl Results {
    pub fn load(store: &Reader, config: &KineticsConfig) -> Result<Self> {
        let level = store.level()?.filter(|_| config.second_level);
        let Refined {
            network,
            mut corrections,
            is_complete,
        } = store.refined(config.hessians, level.as_ref())?;
        corrections.tunnelling = config.tunnelling;
        Ok(Self {
            network,
            corrections,
            level,
            is_complete,
        })
    }

    /// The second level's method, and its result for a site.
    pub fn recomputed(&self, site: Site) -> Option<(&str, &Recomputed)> {
        Some((
            &self.level.as_ref()?.method,
            self.corrections.recomputed.get(&self.network.key(site))?,
        ))
    }

    /// States and edges are in the network's order.
    pub fn landscape(&self, temperature_k: f64) -> Landscape {
        self.corrections.landscape(&self.network, temperature_k)
    }
}
