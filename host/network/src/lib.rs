//! The reaction path network and its free energies. Energies are bare, in hartree; positions are in
//! bohr.

mod free_energy;
mod graph;

pub use free_energy::{Site, Thermochemistry};
pub use graph::{
    Edge, Eq, Evidence, Network, SAME_EQ_DISTANCE, SAME_EQ_ENERGY, Species, System, Top,
};
