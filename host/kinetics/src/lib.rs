//! First-order kinetics on a reaction path network.
//!
//! Numbers in, numbers out: this crate does no I/O and knows nothing of molecules.
//! The methods and their accuracy are described in `docs/kinetics.md`.
//!
//! ```
//! use afirhost_kinetics::{Conditions, Landscape, Method};
//!
//! let landscape = Landscape {
//!     free_energies_kj_mol: vec![0.0, -5.0],
//!     edges: vec![(0, 1, 80.0)],
//! };
//! let conditions = Conditions { temperature_k: 300.0, time_s: 1.0 };
//! let populations = landscape.populations(0, conditions, Method::Exact)?;
//! assert!((populations[1] - 0.070627).abs() < 1e-6);
//! # Ok::<(), afirhost_kinetics::Error>(())
//! ```

mod conditions;
mod edge_shares;
mod error;
mod factor;
mod flood;
mod fluxes;
mod graph;
mod kernel;
mod landscape;
mod net_flow;
mod pathways;
mod propagate;
mod rcmc;
mod resolvent;
mod routes;
mod sensitivity;
mod traffic;
mod vector;

pub use conditions::Conditions;
pub use error::Error;
pub use landscape::{Landscape, Method};
pub use pathways::Pathway;
pub use routes::Routes;
pub use sensitivity::RateControl;
pub use traffic::Traffic;
