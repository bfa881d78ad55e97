//! What a geometry is: its bonds, its species, whether it repeats another, its symmetry and its
//! free energy.
//!
//! Everything is in atomic units. `numbers` are atomic numbers, and `positions` are x, y and z of
//! each atom in turn, in bohr. Functions panic if the lengths disagree or an element is unknown.
//! The crate does no I/O and knows no particular molecule.

mod bonds;
mod colours;
mod geometry;
mod graph;
mod inertia;
mod name;
mod periodic;
mod shape;
mod thermochemistry;
mod vibrations;

pub use bonds::Bonds;
pub use name::{SpeciesName, hill_formula};
pub use periodic::is_metal;
pub use shape::{Conformation, Match, Symmetry};
pub use thermochemistry::{
    SoftModes, Thermochemistry, anchored_free_energy_correction, free_energy_correction,
};
pub use vibrations::Vibrations;
