use crate::*;

#[derive(Deserialize)]
struct Spectrum {
    /// The case of `reference.jsonl` that it belongs to.
    name: String,
    step: f64,
    is_central: bool,
    /// In cm⁻¹, rising, with imaginary ones negative.
    wavenumbers: Vec<f64>,
}

fn wavenumbers(case: &Case, step: f64, is_central: bool) -> Vec<f64> {
    let (mut gfn2, size) = (potential(Accuracy::Default), 3 * case.symbols.len());
    let mut gradient = |index: usize, shift: f64| {
        let mut positions = case.positions();
        positions[index] += shift;
        case.evaluate_at(&mut gfn2, &positions, Precision::FiniteDifference)
            .unwrap()
            .gradient
    };
    let centre = gradient(0, 0.0);
    let slopes: Vec<Vec<f64>> = (0..size)
        .map(|index| {
            let forward = gradient(index, step);
            let (backward, span) = if is_central {
                (gradient(index, -step), 2.0 * step)
            } else {
                (centre.clone(), step)
            };
            forward
                .iter()
                .zip(backward)
                .map(|(after, before)| (after - before) / span)
                .collect()
        })
        .collect();
    let numbers = case.numbers();
    let mass =
        |index: usize| elements::mass(numbers[index / 3]) * units::ELECTRON_MASSES_PER_DALTON;
    let hessian = faer::Mat::from_fn(size, size, |i, j| {
        0.5 * (slopes[i][j] + slopes[j][i]) / (mass(i) * mass(j)).sqrt()
    });
    let squares = hessian.self_adjoint_eigenvalues(faer::Side::Lower).unwrap();
    squares
        .into_iter()
        .map(|square| square.abs().sqrt().copysign(square) * units::WAVENUMBERS_PER_HARTREE)
        .collect()
}

#[test]
fn frequencies_from_forward_and_central_differences() {
    for line in include_str!("../data/frequencies.jsonl").lines() {
        let expected: Spectrum = serde_json::from_str(line).unwrap();
        let found = wavenumbers(
            &reference(&expected.name),
            expected.step,
            expected.is_central,
        );
        for (found, wanted) in found.iter().zip(&expected.wavenumbers) {
            assert!(
                wanted.abs() < 100.0 || (found - wanted).abs() < 5.0,
                "{}: {found} {wanted}",
                expected.name
            );
        }
    }
}
