//! First-order kinetics on a reaction path network.
