//! A geometry with its charge and multiplicity, checked for what no calculation could survive.

use afirhost_runtime::{Calculator, Unsupported};
use afirhost_sdk::units::{ANGSTROM_PER_BOHR, angstrom};
use afirhost_sdk::{Precision, Request, elements};

use crate::failure::{Failure, Located, Place, Result};
use crate::input::xyz::Frame;
use crate::input::{Reactants, TextFile};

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

/// What to blame for the charge, for the multiplicity, and for the two not fitting each other.
struct ElectronPlaces<'a> {
    charge: &'a Place,
    multiplicity: &'a Place,
    mismatch: &'a Place,
}

impl Electrons {
    /// `comments` are the lines that give the charge and the multiplicity otherwise.
    fn places<'a>(&'a self, comments: [&'a Place; 2]) -> ElectronPlaces<'a> {
        let charge = self.charge.as_ref().map(|it| &it.place);
        let multiplicity = self.multiplicity.as_ref().map(|it| &it.place);
        ElectronPlaces {
            charge: charge.unwrap_or(comments[0]),
            multiplicity: multiplicity.unwrap_or(comments[1]),
            mismatch: multiplicity.or(charge).unwrap_or(comments[1]),
        }
    }
}

impl System {
    /// A frame of `file`, checked in itself and against the calculator.
    pub fn new(
        file: &TextFile,
        frame: &Frame,
        electrons: &Electrons,
        calculator: &Calculator,
    ) -> Result<Self> {
        let system = Self::of_frame(frame, electrons);
        let comment = file.line(frame.comment_line);
        let atom_place = |atom| file.line(frame.atom_line(atom));
        system.check(&atom_place, electrons.places([&comment; 2]), calculator)?;
        Ok(system)
    }

    /// The frames of several files, moved to `positions`. Their charges add, and so does their spin
    /// if at most one has any.
    pub fn of_reactants(
        reactants: &Reactants,
        positions: Vec<f64>,
        electrons: &Electrons,
        calculator: &Calculator,
    ) -> Result<Self> {
        let is_charged = |frame: &Frame| frame.charge.is_some_and(|it| it != 0);
        let has_spin = |frame: &Frame| frame.multiplicity.is_some_and(|it| it != 1);
        let comments = [
            reactants.comment_place(is_charged),
            reactants.comment_place(has_spin),
        ];
        let (mut charge, mut spins) = (0i32, Vec::new());
        for (file, frame) in reactants.parts() {
            let part = Self::of_frame(frame, &Electrons::default());
            // A total from elsewhere leaves open how the files share it.
            if electrons.charge.is_none() && electrons.multiplicity.is_none() {
                let comment = file.line(frame.comment_line);
                part.check_electrons([&comment; 2])?;
            }
            charge = charge.saturating_add(part.charge);
            spins.extend(has_spin(frame).then_some(part.multiplicity));
        }
        let multiplicity = match (&electrons.multiplicity, spins.as_slice()) {
            (Some(stated), _) => stated.value,
            (None, []) => 1,
            (None, &[only]) => only,
            (None, several) => {
                let highest = 1 + several.iter().map(|&it| i64::from(it) - 1).sum::<i64>();
                let problem = "the unpaired electrons of several files can couple in several ways";
                let fix = format!(
                    "set the total `multiplicity` under [system]; parallel spins give {highest}"
                );
                return Err(Failure::new(problem).fix(fix).at(comments[1].clone()));
            }
        };
        let system = Self {
            atomic_numbers: reactants.atomic_numbers(),
            positions,
            charge: electrons.charge.as_ref().map_or(charge, |it| it.value),
            multiplicity,
        };
        let places = electrons.places(comments.each_ref());
        system.check(&|atom| reactants.atom_place(atom), places, calculator)?;
        Ok(system)
    }

    fn of_frame(frame: &Frame, electrons: &Electrons) -> Self {
        let (charge, multiplicity) = (electrons.charge.as_ref(), electrons.multiplicity.as_ref());
        Self {
            atomic_numbers: frame.atomic_numbers.clone(),
            positions: frame.positions.clone(),
            charge: charge.map(|it| it.value).or(frame.charge).unwrap_or(0),
            multiplicity: multiplicity
                .map(|it| it.value)
                .or(frame.multiplicity)
                .unwrap_or(1),
        }
    }

    fn check(
        &self,
        atom_place: &dyn Fn(usize) -> Place,
        places: ElectronPlaces<'_>,
        calculator: &Calculator,
    ) -> Result<()> {
        if let Some((atom, failure)) = self.overlap() {
            return Err(failure.at(atom_place(atom)));
        }
        self.check_electrons([places.charge, places.mismatch])?;
        let supported = calculator.supports(&self.atomic_numbers, self.charge, self.multiplicity);
        supported.map_err(|unsupported| {
            let place = match unsupported {
                Unsupported::Element { atom, .. } => atom_place(atom),
                Unsupported::Charge { .. } => places.charge.clone(),
                Unsupported::Spin { .. } => places.multiplicity.clone(),
            };
            Failure::new(unsupported)
                .fix("choose another calculator; `afirhost plugin info NAME` says what one handles")
                .at(place)
        })
    }

    /// Blames an impossible charge on the first place, and a multiplicity on the second.
    fn check_electrons(&self, [charge, multiplicity]: [&Place; 2]) -> Result<()> {
        let count = self.electron_count().map_err(|it| it.at(charge.clone()))?;
        self.check_multiplicity(count)
            .map_err(|it| it.at(multiplicity.clone()))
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
