//! Why a kinetics solve was refused or failed.

use crate::conditions::{Conditions, LARGEST_KELVIN_SECONDS};

/// Bad input, or a solve that could not reach its accuracy.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Error {
    #[error(
        "the start state {start} does not exist: the network has {states} states, numbered from 0"
    )]
    StartOutOfRange { start: usize, states: usize },
    #[error(
        "the product state {product} does not exist: the network has {states} states, numbered from 0"
    )]
    ProductOutOfRange { product: usize, states: usize },
    #[error(
        "edge {edge} ends on state {state}, but the network has {states} states, numbered from 0"
    )]
    EdgeOutOfRange {
        edge: usize,
        state: usize,
        states: usize,
    },
    #[error("the free energy of state {state} is {value}; it must be a finite number")]
    FreeEnergyNotFinite { state: usize, value: f64 },
    #[error("the top of edge {edge} is {value}; it must be a finite number")]
    TopNotFinite { edge: usize, value: f64 },
    #[error(
        "the initial populations must be {states} finite numbers, none negative and not all zero"
    )]
    InitialPopulations { states: usize },
    #[error("the temperature is {0} K; it must be finite and above zero")]
    Temperature(f64),
    #[error("the time is {0} s; it must be finite and not negative")]
    Time(f64),
    #[error(
        "the time of {:e} s is too long: at {} K it can be at most {:.0e} s",
        .0.time_s, .0.temperature_k, LARGEST_KELVIN_SECONDS / .0.temperature_k
    )]
    TimeTooLong(Conditions),
    #[error("the yield is too small to tell from zero, so it has no sensitivity to any barrier")]
    YieldUnresolved,
    #[error("the kinetics did not converge: the error left in the populations is {error:.1e}")]
    NotConverged { error: f64 },
}
