//! The atoms, shells and electrons of a molecule: all that does not depend on its geometry.

use std::ops::Range;

use afirhost_sdk::{Error, Result, elements};

use crate::linalg::Matrix;
use crate::parameters::{Element, PARAMETERS, ShellParameters};

pub struct Shell {
    pub atom: usize,
    pub parameters: &'static ShellParameters,
}

/// The shells of one angular momentum.
///
/// Orbitals are ordered by l, then m, then atom, so that neighbouring columns of a matrix share
/// one formula and fill the lanes of a register.
#[derive(Clone)]
pub struct ShellGroup {
    pub shells: Range<usize>,
    first_orbital: usize,
}

impl ShellGroup {
    /// The orbital of component m (from 0 to 2l) of a shell in this group.
    #[inline(always)]
    pub fn orbital(&self, shell: usize, m: usize) -> usize {
        self.first_orbital + m * self.shells.len() + shell - self.shells.start
    }
}

pub struct System {
    pub elements: Vec<&'static Element>,
    /// Ordered by l, then atom.
    pub shells: Vec<Shell>,
    /// s, p and d.
    pub groups: [ShellGroup; 3],
    pub orbitals: usize,
}

impl System {
    pub fn new(atomic_numbers: &[u8]) -> Result<Self> {
        if atomic_numbers.is_empty() {
            return Err(Error::refuse_system("GFN2-xTB needs at least one atom"));
        }
        let elements = (atomic_numbers.iter())
            .map(|&number| {
                PARAMETERS
                    .element(number)
                    .ok_or_else(|| unknown_element(number))
            })
            .collect::<Result<Vec<_>>>()?;
        let mut shells = Vec::new();
        let mut orbitals = 0;
        let groups = [0, 1, 2].map(|l| {
            let (first_shell, first_orbital) = (shells.len(), orbitals);
            for (atom, element) in elements.iter().enumerate() {
                for parameters in element.shells.iter().filter(|shell| shell.l == l) {
                    shells.push(Shell { atom, parameters });
                    orbitals += 2 * l + 1;
                }
            }
            ShellGroup {
                shells: first_shell..shells.len(),
                first_orbital,
            }
        });
        Ok(Self {
            elements,
            shells,
            groups,
            orbitals,
        })
    }

    #[inline(always)]
    pub fn atoms(&self) -> usize {
        self.elements.len()
    }

    pub fn has_atoms(&self, atomic_numbers: &[u8]) -> bool {
        self.elements
            .iter()
            .map(|element| &element.z)
            .eq(atomic_numbers)
    }

    #[inline(always)]
    pub fn orbitals_of(&self, shell: usize) -> impl Iterator<Item = usize> {
        let l = self.shells[shell].parameters.l;
        (0..2 * l + 1).map(move |m| self.groups[l].orbital(shell, m))
    }

    /// A constant for each pair of atoms.
    pub fn pair_table(&self, entry: impl Fn(&Element, &Element) -> f64) -> Matrix {
        Matrix::from_fn(self.atoms(), self.atoms(), |a, b| {
            entry(self.elements[a], self.elements[b])
        })
    }

    /// The numbers of α and β valence electrons.
    pub fn electrons(&self, charge: i32, multiplicity: u32) -> Result<[usize; 2]> {
        let neutral: f64 = self
            .shells
            .iter()
            .map(|shell| shell.parameters.occupation)
            .sum();
        let total = neutral.round() as i64 - i64::from(charge);
        let unpaired = i64::from(multiplicity) - 1;
        let alpha = (total + unpaired) / 2;
        let problem = if total < 0 || total > 2 * self.orbitals as i64 {
            "change the charge"
        } else if (total + unpaired) % 2 != 0 || unpaired < 0 {
            [
                "the multiplicity must be 1, 3, 5, ...",
                "the multiplicity must be 2, 4, 6, ...",
            ][total as usize % 2]
        } else if unpaired > total || alpha > self.orbitals as i64 {
            "lower the multiplicity"
        } else {
            return Ok([alpha as usize, (total - alpha) as usize]);
        };
        Err(Error::refuse_system(format!(
            "charge {charge} and multiplicity {multiplicity} are impossible: GFN2-xTB has {total} \
             valence electrons in {} orbitals here; {problem}",
            self.orbitals
        )))
    }
}

fn unknown_element(number: u8) -> Error {
    let name = match number {
        1..=elements::LAST => elements::symbol(number).to_owned(),
        _ => format!("atomic number {number}"),
    };
    Error::refuse_system(format!(
        "GFN2-xTB covers H to Rn and has no parameters for {name}"
    ))
}
