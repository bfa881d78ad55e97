//! Geometries for the tests, and ways to disguise them.

// Each test program uses its own part of this module.
#![allow(dead_code)]

use std::f64::consts::TAU;

use afirhost_molecule::{Bonds, Conformation, SpeciesName};
use afirhost_sdk::units::angstrom;
use nalgebra::{Rotation3, Vector3};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde::Deserialize;
use serde::de::DeserializeOwned;

pub type Vector = Vector3<f64>;

/// Positions are in Å.
#[derive(Clone, Debug, Default, Deserialize)]
pub struct Geometry {
    pub name: String,
    pub numbers: Vec<u8>,
    positions: Vec<f64>,
}

/// The records of a file in `tests/data`.
pub fn load<T: DeserializeOwned>(file: &str) -> Vec<T> {
    let path = format!("{}/tests/data/{file}.jsonl", env!("CARGO_MANIFEST_DIR"));
    let text = std::fs::read_to_string(path).unwrap();
    text.lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

/// Every stored geometry.
pub fn stored() -> &'static [Geometry] {
    static STORED: std::sync::OnceLock<Vec<Geometry>> = std::sync::OnceLock::new();
    STORED.get_or_init(|| {
        ["thermochemistry", "minima", "rhodium", "isomers"]
            .into_iter()
            .flat_map(load)
            .collect()
    })
}

pub fn named(name: &str) -> Geometry {
    stored()
        .iter()
        .find(|geometry| geometry.name == name)
        .expect(name)
        .clone()
}

/// Atoms at the given points.
pub fn atoms(atoms: &[(u8, [f64; 3])]) -> Geometry {
    atoms
        .iter()
        .map(|&(number, point)| (number, Vector::from(point)))
        .collect()
}

/// A regular polygon about the z axis, with its first corner `turn` of a step from the x axis.
pub fn ring(number: u8, count: usize, radius: f64, z: f64, turn: f64) -> Geometry {
    let angles = (0..count).map(|k| TAU * (k as f64 + turn) / count as f64);
    angles
        .map(|angle| {
            (
                number,
                Vector::new(radius * angle.cos(), radius * angle.sin(), z),
            )
        })
        .collect()
}

/// The corners of a solid with icosahedral symmetry: all signs and cyclic orders of `seeds`.
pub fn icosahedral(number: u8, seeds: &[[f64; 3]], scale: f64) -> Geometry {
    let mut corners: Vec<Vector> = Vec::new();
    for (seed, k) in seeds
        .iter()
        .flat_map(|seed| (0..24).map(move |k| (seed, k)))
    {
        let corner =
            Vector::from_fn(|axis, _| seed[(axis + k / 8) % 3] * [1.0, -1.0][(k >> axis) & 1]);
        if !corners.contains(&corner) {
            corners.push(corner);
        }
    }
    corners
        .into_iter()
        .map(|corner| (number, corner * scale))
        .collect()
}

pub const GOLDEN: f64 = 1.618_033_988_749_895;

pub fn buckminsterfullerene() -> Geometry {
    let seeds = [
        [0.0, 1.0, 3.0 * GOLDEN],
        [1.0, 2.0 + GOLDEN, 2.0 * GOLDEN],
        [GOLDEN, 2.0, 2.0 * GOLDEN + 1.0],
    ];
    icosahedral(6, &seeds, 0.71)
}

impl FromIterator<(u8, Vector)> for Geometry {
    fn from_iter<I: IntoIterator<Item = (u8, Vector)>>(atoms: I) -> Self {
        let mut geometry = Self::default();
        for (number, point) in atoms {
            geometry.numbers.push(number);
            geometry.positions.extend(&point);
        }
        geometry
    }
}

impl std::ops::Add for Geometry {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        self.atoms().chain(other.atoms()).collect()
    }
}

impl Geometry {
    pub fn point(&self, atom: usize) -> Vector {
        Vector::from_column_slice(&self.positions[3 * atom..3 * atom + 3])
    }

    pub fn atoms(&self) -> impl Iterator<Item = (u8, Vector)> + '_ {
        self.numbers
            .iter()
            .enumerate()
            .map(|(atom, &number)| (number, self.point(atom)))
    }

    /// A copy with each atom at `place(atom, point)`.
    pub fn moved(&self, place: impl Fn(usize, Vector) -> Vector) -> Self {
        self.atoms()
            .enumerate()
            .map(|(atom, (number, point))| (number, place(atom, point)))
            .collect()
    }

    pub fn shifted(&self, shift: [f64; 3]) -> Self {
        self.moved(|_, point| point + Vector::from(shift))
    }

    pub fn bohr(&self) -> Vec<f64> {
        self.positions
            .iter()
            .map(|&length| angstrom(length))
            .collect()
    }

    pub fn bonds(&self) -> Bonds {
        Bonds::perceive(&self.numbers, &self.bohr())
    }

    pub fn species(&self) -> SpeciesName {
        SpeciesName::of(&self.numbers, &self.bohr())
    }

    pub fn conformation(&self) -> Conformation {
        Conformation::new(&self.numbers, &self.bohr())
    }
}

/// A renumbering, rotation, shift and perhaps reflection, with a direction of noise for each atom.
#[derive(Clone, Debug)]
pub struct Disguise {
    shuffle: Vec<usize>,
    noise: Vec<[f64; 3]>,
    turn: [f64; 3],
    pub mirrored: bool,
}

const MOST_ATOMS: usize = 400;

pub fn disguise() -> impl Strategy<Value = Disguise> {
    let vector = || prop::array::uniform3(-3.0..3.0);
    let shuffle = Just(Vec::from_iter(0..MOST_ATOMS)).prop_shuffle();
    (
        shuffle,
        prop::collection::vec(vector(), MOST_ATOMS),
        vector(),
        any::<bool>(),
    )
        .prop_map(|(shuffle, noise, turn, mirrored)| Disguise {
            shuffle,
            noise,
            turn,
            mirrored,
        })
        .no_shrink()
}

impl Disguise {
    /// The original atom at each place of a disguised geometry.
    pub fn order(&self, count: usize) -> Vec<usize> {
        self.shuffle
            .iter()
            .copied()
            .filter(|&atom| atom < count)
            .collect()
    }

    /// A vector of the given length that is different for each `index`.
    pub fn noise(&self, index: usize, length: f64) -> Vector {
        Vector::from(self.noise[index]).normalize() * length
    }

    /// Also moves every atom by exactly `noise` Å.
    pub fn apply(&self, geometry: &Geometry, noise: f64) -> Geometry {
        let turn = Vector::from(self.turn);
        let hand = if self.mirrored { -1.0 } else { 1.0 };
        let place = |atom| {
            Rotation3::new(turn) * (geometry.point(atom) + self.noise(atom, noise)) * hand + turn
        };
        let order = self.order(geometry.numbers.len());
        order
            .into_iter()
            .map(|atom| (geometry.numbers[atom], place(atom)))
            .collect()
    }
}

pub fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}

/// Asserts that two lists of labels split their items into the same groups.
pub fn assert_same_partition<A: PartialEq + std::fmt::Debug, B: PartialEq + std::fmt::Debug>(
    ours: &[A],
    theirs: &[B],
) {
    assert_eq!(ours.len(), theirs.len());
    for (j, (a, b)) in ours.iter().zip(theirs).enumerate() {
        for (c, d) in ours[..j].iter().zip(theirs) {
            assert_eq!(a == c, b == d, "{a:?} and {c:?} against {b:?} and {d:?}");
        }
    }
}
