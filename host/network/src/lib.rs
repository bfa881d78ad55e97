//! The reaction path network and its free energies. Energies are bare, in hartree; positions are in
//! bohr.

mod corrections;
mod edge;
mod graph;
mod site;
mod wiring;

pub use corrections::{Corrections, Modes, Recomputed};
pub use edge::{Edge, Evidence, Top};
pub use graph::{Eq, Network, SAME_EQ_DISTANCE, SAME_EQ_ENERGY, Species, System};
pub use site::{Key, Site};
