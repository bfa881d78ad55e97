//! The potential role as it crosses the boundary, in either direction.

use abi_stable::sabi_trait::TD_Opaque;
use abi_stable::std_types::{RBox, ROption, RSlice, RVec};
use abi_stable::{StableAbi, sabi_trait};

use super::guard::Guarded;
use super::result::{RawResult, from_raw, to_raw};
use crate::{Evaluation, Potential, Precision, Request, Result};

const NORMAL: u32 = 0;
const FINITE_DIFFERENCE: u32 = 1;

#[repr(C)]
#[derive(StableAbi)]
pub struct RawRequest<'a> {
    atomic_numbers: RSlice<'a, u8>,
    positions: RSlice<'a, f64>,
    charge: i32,
    multiplicity: u32,
    precision: u32,
}

#[repr(C)]
#[derive(StableAbi)]
pub struct RawEvaluation {
    energy: f64,
    gradient: RVec<f64>,
    charges: ROption<RVec<f64>>,
    dipole: ROption<[f64; 3]>,
}

/// Called by one thread at a time. The request is borrowed for the call; the caller owns the
/// result, whose memory goes back to the side that allocated it.
#[sabi_trait]
pub trait RawPotential: Send {
    fn evaluate(&mut self, request: RawRequest<'_>) -> RawResult<RawEvaluation>;

    #[sabi(last_prefix_field)]
    fn reset(&mut self);
}

pub type RawPotentialBox = RawPotential_TO<'static, RBox<()>>;

/// Makes a potential for the other side to call.
pub fn export_potential(
    create: impl Fn() -> Result<Box<dyn Potential>> + Send + 'static,
) -> Result<RawPotentialBox> {
    Ok(RawPotentialBox::from_value(
        Guarded::new(create)?,
        TD_Opaque,
    ))
}

/// Takes over a potential that the other side made.
pub fn import_potential(created: RawResult<RawPotentialBox>) -> Result<Box<dyn Potential>> {
    Ok(Box::new(Imported(from_raw(created)?)))
}

impl RawPotential for Guarded<Box<dyn Potential>> {
    fn evaluate(&mut self, request: RawRequest<'_>) -> RawResult<RawEvaluation> {
        let request = Request {
            atomic_numbers: request.atomic_numbers.as_slice(),
            positions: request.positions.as_slice(),
            charge: request.charge,
            multiplicity: request.multiplicity,
            precision: match request.precision {
                FINITE_DIFFERENCE => Precision::FiniteDifference,
                _ => Precision::Normal,
            },
        };
        let result = self.call(|potential| potential.evaluate(&request));
        to_raw(result.flatten().map(|evaluation| RawEvaluation {
            energy: evaluation.energy,
            gradient: evaluation.gradient.into(),
            charges: evaluation.charges.map(RVec::from).into(),
            dipole: evaluation.dipole.into(),
        }))
    }

    fn reset(&mut self) {
        // After a failure the next call gets a new instance, which is as good as a reset.
        let _ = self.call(|potential| potential.reset());
    }
}

struct Imported(RawPotentialBox);

impl Potential for Imported {
    fn evaluate(&mut self, request: &Request<'_>) -> Result<Evaluation> {
        let evaluation = from_raw(self.0.evaluate(RawRequest {
            atomic_numbers: request.atomic_numbers.into(),
            positions: request.positions.into(),
            charge: request.charge,
            multiplicity: request.multiplicity,
            precision: match request.precision {
                Precision::Normal => NORMAL,
                Precision::FiniteDifference => FINITE_DIFFERENCE,
            },
        }))?;
        Ok(Evaluation {
            energy: evaluation.energy,
            gradient: evaluation.gradient.into(),
            charges: evaluation.charges.into_option().map(Vec::from),
            dipole: evaluation.dipole.into(),
        })
    }

    fn reset(&mut self) {
        self.0.reset();
    }
}
