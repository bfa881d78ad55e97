//! The reaction path network and its free energies.
