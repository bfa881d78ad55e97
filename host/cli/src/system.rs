//! A geometry with its charge and multiplicity, checked for what no calculation could survive.

use afirhost_runtime::{Calculator, Unsupported};
use afirhost_sdk::units::{ANGSTROM_PER_BOHR, angstrom};
use afirhost_sdk::{Precision, Request, elements};

use crate::failure::{Failure, Located, Place, Result};
use crate::input::TextFile;
use crate::input::xyz::Frame;

/// Atoms closer than this, in bohr, overlap. The shortest bond, that of H2, is 0.74 Å.
const OVERLAP: f64 = angstrom(0.4);

#[derive(Clone, Debug, PartialEq)]
pub struct System {
    pub atomic_numbers: Vec<u8>,
    /// x, y and z of each atom in turn, in bohr.
    pub positions: Vec<f64>,
    pub charge: i32,
    pub multiplicity: u32,
}

/// A charge and a multiplicity from outside the geometry's file, which override its own.
#[derive(Clone, Debug, Default)]
pub struct Electrons {
    pub charge: Option<Located<i32>>,
    pub multiplicity: Option<Located<u32>>,
}

impl System {
    /// A frame of `file`, checked in itself and against the calculator.
    pub fn new(
        file: &TextFile,
        frame: &Frame,
        electrons: &Electrons,
        calculator: &Calculator,
    ) -> Result<Self> {
        let (charge, multiplicity) = (electrons.charge.as_ref(), electrons.multiplicity.as_ref());
        let system = Self {
            atomic_numbers: frame.atomic_numbers.clone(),
            positions: frame.positions.clone(),
            charge: charge.map(|it| it.value).or(frame.charge).unwrap_or(0),
            multiplicity: multiplicity
                .map(|it| it.value)
                .or(frame.multiplicity)
                .unwrap_or(1),
        };
        let atom_place = |atom| file.line(frame.atom_line(atom));
        let or_comment = |place: Option<&Place>| match place {
            Some(place) => place.clone(),
            None => file.line(frame.comment_line),
        };
        let charge = charge.map(|it| &it.place);
        let multiplicity = multiplicity.map(|it| &it.place);

        if let Some((atom, failure)) = system.overlap() {
            return Err(failure.at(atom_place(atom)));
        }
        let count = system
            .electron_count()
            .map_err(|it| it.at(or_comment(charge)))?;
        system
            .check_multiplicity(count)
            .map_err(|it| it.at(or_comment(multiplicity.or(charge))))?;
        let supported =
            calculator.supports(&system.atomic_numbers, system.charge, system.multiplicity);
        supported.map_err(|unsupported| {
            let place = match unsupported {
                Unsupported::Element { atom, .. } => atom_place(atom),
                Unsupported::Charge { .. } => or_comment(charge),
                Unsupported::Spin { .. } => or_comment(multiplicity),
            };
            Failure::new(unsupported)
                .fix("choose another calculator; `afirhost plugin info NAME` says what one handles")
                .at(place)
        })?;
        Ok(system)
    }

    pub fn request(&self) -> Request<'_> {
        Request {
            atomic_numbers: &self.atomic_numbers,
            positions: &self.positions,
            charge: self.charge,
            multiplicity: self.multiplicity,
            precision: Precision::Normal,
        }
    }

    /// The first atom that overlaps an earlier one.
    fn overlap(&self) -> Option<(usize, Failure)> {
        let (points, _) = self.positions.as_chunks::<3>();
        let mut pairs = (1..points.len()).flat_map(|b| (0..b).map(move |a| (a, b)));
        let distance = |a: usize, b: usize| {
            let squares = points[a]
                .iter()
                .zip(points[b])
                .map(|(p, q)| (p - q).powi(2));
            squares.sum::<f64>().sqrt()
        };
        let (a, b) = pairs.find(|&(a, b)| distance(a, b) < OVERLAP)?;
        let name = |atom: usize| {
            format!(
                "{} ({})",
                atom + 1,
                elements::symbol(self.atomic_numbers[atom])
            )
        };
        let length = distance(a, b) * ANGSTROM_PER_BOHR;
        let problem = format!(
            "atoms {} and {} overlap: they are {length:.2} Å apart",
            name(a),
            name(b)
        );
        let fix = "move or remove one of them; coordinates are read as Å";
        Some((b, Failure::new(problem).fix(fix)))
    }

    fn electron_count(&self) -> Result<u32> {
        let protons: u32 = self.atomic_numbers.iter().map(|&it| u32::from(it)).sum();
        protons.checked_sub_signed(self.charge).ok_or_else(|| {
            let charge = self.charge;
            Failure::new(format!(
                "charge {charge} is impossible: the neutral atoms have {protons} electrons"
            ))
            .fix("lower the charge")
        })
    }

    fn check_multiplicity(&self, electrons: u32) -> Result<()> {
        let Self {
            charge,
            multiplicity,
            ..
        } = *self;
        let lowest = 1 + electrons % 2;
        if (lowest..=electrons + 1).contains(&multiplicity) && multiplicity % 2 == lowest % 2 {
            return Ok(());
        }
        let parity = if lowest == 1 { "odd" } else { "even" };
        Err(Failure::new(format!(
            "multiplicity {multiplicity} is impossible with {electrons} electrons (charge {charge})"
        ))
        .fix(format!(
            "set the multiplicity to {lowest} (or another {parity} number up to {}), or change the charge",
            electrons + 1
        )))
    }
}
