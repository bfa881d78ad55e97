//! Recent solutions, from which the next SCF starts. Keeping several serves callers that return
//! to a geometry: the nodes of a path in turn, or the centre of a finite difference.

use super::State;
use crate::geometry::Geometry;
use crate::linalg::{GrowingCholesky, Matrix, add_scaled, dispatch, dot};

const MOST_SOLUTIONS: usize = 32;
/// Large molecules keep fewer solutions, so that their orbitals take about this many bytes.
const BUDGET: usize = 32 << 20;
/// If an atom has moved further than this along an axis, in bohr, a fresh start is no slower.
const REACH: f64 = 1.2;
/// How many other solutions take part in the extrapolation.
const NEIGHBOURS: usize = 6;
/// The squared relative error of a linear extrapolation over one bohr.
const CURVATURE: f64 = 0.3;

struct Solution {
    positions: Matrix,
    moments: Matrix,
    coefficients: Matrix,
    is_smeared: bool,
}

/// The step from the nearest solution to another one, as a term of the fit.
#[derive(Clone, Copy, Default)]
struct Neighbour {
    index: usize,
    /// Its scalar product with the step to the new geometry.
    overlap: f64,
    /// Its squared length plus its squared error.
    diagonal: f64,
    /// How much of that step it explains alone.
    gain: f64,
}

pub struct Memory {
    /// The one used last comes first. Those from `count` on are spare buffers.
    solutions: Vec<Solution>,
    count: usize,
    capacity: usize,
    /// Each solution's positions less those of the nearest, and last the same for the new geometry.
    offsets: Matrix,
}

impl Memory {
    pub fn new(orbitals: usize, geometry: &Geometry) -> Self {
        let capacity = (BUDGET / (size_of::<f64>() * orbitals * orbitals)).clamp(4, MOST_SOLUTIONS);
        let offsets = Matrix::zeros(capacity + 1, geometry.atoms.flat().len());
        Self {
            solutions: Vec::new(),
            count: 0,
            capacity,
            offsets,
        }
    }

    pub fn clear(&mut self) {
        self.count = 0;
    }

    /// Takes over the orbitals of `state`.
    pub fn remember(&mut self, geometry: &Geometry, state: &mut State) {
        self.count = (self.count + 1).min(self.capacity);
        if self.solutions.len() < self.count {
            let orbitals = state.coefficients.rows();
            self.solutions.push(Solution {
                positions: Matrix::zeros(1, self.offsets.stride()),
                moments: Matrix::zeros(1, state.input.all().len()),
                coefficients: Matrix::zeros(orbitals, orbitals),
                is_smeared: false,
            });
        }
        self.solutions[..self.count].rotate_right(1);
        let solution = &mut self.solutions[0];
        solution.positions[0].copy_from_slice(geometry.atoms.flat());
        solution.moments[0].copy_from_slice(state.input.all());
        std::mem::swap(&mut solution.coefficients, &mut state.coefficients);
        solution.is_smeared = state.is_smeared;
    }

    /// Puts the best guess into `state`. Returns how far the geometry is from the one solved last,
    /// in bohr, or nothing if no solution is within reach.
    pub fn recall(&mut self, geometry: &Geometry, state: &mut State) -> Option<f64> {
        let here = geometry.atoms.flat();
        let mut squares = [0.0; MOST_SOLUTIONS];
        dispatch!(
            |simd| for (index, solution) in self.solutions[..self.count].iter().enumerate() {
                let offset = &mut self.offsets[self.capacity];
                offset.copy_from_slice(here);
                add_scaled(simd, offset, -1.0, &solution.positions[0]);
                squares[index] = dot(simd, offset, offset);
            }
        );
        let nearest = (0..self.count).min_by(|&i, &j| squares[i].total_cmp(&squares[j]))?;
        self.solutions[..=nearest].rotate_right(1);
        let base = &self.solutions[0];
        if here
            .iter()
            .zip(&base.positions[0])
            .any(|(new, old)| (new - old).abs() > REACH)
        {
            return None;
        }
        state
            .coefficients
            .flat_mut()
            .copy_from_slice(base.coefficients.flat());
        state.is_smeared = base.is_smeared;
        self.extrapolate(here, state.input.all_mut());
        Some(squares[0].sqrt())
    }

    /// Fits the step from the nearest solution with the steps from it to some others, and changes
    /// its moments in the same way. The moments are not quite linear in the positions, so a step of
    /// length d is given an error in proportion to d².
    fn extrapolate(&mut self, here: &[f64], moments: &mut [f64]) {
        let (solutions, offsets, target) = (
            &self.solutions[..self.count],
            &mut self.offsets,
            self.capacity,
        );
        dispatch!(|simd| {
            let mut candidates = [Neighbour::default(); MOST_SOLUTIONS];
            offsets[target].copy_from_slice(here);
            add_scaled(simd, &mut offsets[target], -1.0, &solutions[0].positions[0]);
            for (index, solution) in solutions.iter().enumerate().skip(1) {
                offsets[index].copy_from_slice(&solution.positions[0]);
                add_scaled(simd, &mut offsets[index], -1.0, &solutions[0].positions[0]);
                let square = dot(simd, &offsets[index], &offsets[index]);
                // The constant stands for the noise in the converged moments.
                let diagonal = square + CURVATURE * square * square + 1e-8;
                let overlap = dot(simd, &offsets[index], &offsets[target]);
                candidates[index - 1] = Neighbour {
                    index,
                    overlap,
                    diagonal,
                    gain: overlap * overlap / diagonal,
                };
            }
            let candidates = &mut candidates[..solutions.len() - 1];
            candidates.sort_by(|first, second| second.gain.total_cmp(&first.gain));
            let chosen = &candidates[..candidates.len().min(NEIGHBOURS)];

            let mut equations = GrowingCholesky::<NEIGHBOURS>::new();
            let mut weights = [0.0; NEIGHBOURS];
            for (
                rank,
                &Neighbour {
                    index,
                    overlap,
                    diagonal,
                    ..
                },
            ) in chosen.iter().enumerate()
            {
                let mut couplings = [0.0; NEIGHBOURS];
                for (coupling, earlier) in couplings.iter_mut().zip(&chosen[..rank]) {
                    *coupling = dot(simd, &offsets[index], &offsets[earlier.index]);
                }
                equations.push(&couplings, diagonal);
                weights[rank] = overlap;
            }
            let weights = equations.solve(&weights);
            moments.fill(0.0);
            add_scaled(
                simd,
                moments,
                1.0 - weights.iter().sum::<f64>(),
                &solutions[0].moments[0],
            );
            for (&weight, candidate) in weights.iter().zip(chosen) {
                add_scaled(
                    simd,
                    moments,
                    weight,
                    &solutions[candidate.index].moments[0],
                );
            }
        });
    }
}
