use crate::*;

#[test]
fn every_reference_case_at_default_accuracy() {
    for case in references() {
        let found = case.check(&mut potential(Accuracy::Default), Accuracy::Default);
        assert!(
            largest_difference(&found.charges.unwrap(), &case.charges) < 1e-3,
            "{}",
            case.name
        );
    }
}

#[test]
fn every_reference_case_at_tight_accuracy() {
    for case in references() {
        let found = case.check(&mut potential(Accuracy::Tight), Accuracy::Tight);
        assert!(
            largest_difference(&found.charges.unwrap(), &case.charges) < 1e-5,
            "{}",
            case.name
        );
        assert!(
            largest_difference(&found.dipole.unwrap(), &case.dipole) < 1e-4,
            "{}",
            case.name
        );
    }
}

#[test]
fn the_gradient_is_the_slope_of_the_energy() {
    const STEP: f64 = 1e-3;
    for name in [
        "hcn-on-axis",
        "sicl4",
        "methyl",
        "h2-stretched",
        "element-Fe",
        "element-Os",
    ] {
        let (case, mut gfn2) = (reference(name), potential(Accuracy::Tight));
        for (index, analytic) in case
            .evaluate(&mut gfn2)
            .unwrap()
            .gradient
            .into_iter()
            .enumerate()
        {
            let [forward, backward] = [STEP, -STEP].map(|step| {
                let mut positions = case.positions();
                positions[index] += step;
                case.evaluate_at(&mut gfn2, &positions, Precision::Normal)
                    .unwrap()
                    .energy
            });
            let numerical = (forward - backward) / (2.0 * STEP);
            assert!(
                (analytic - numerical).abs() < 1e-6,
                "{name} {index}: {analytic} {numerical}"
            );
        }
    }
}

/// Two far hydrogen atoms have four half-filled spin orbitals, whose entropy is 4 k ln 2.
#[test]
fn the_electronic_temperature_sets_the_entropy_term() {
    let energy = |electronic_temperature| {
        let mut gfn2 = Gfn2::new(Settings {
            electronic_temperature,
            ..Settings::default()
        });
        let apart = [0.0, 0.0, 0.0, 0.0, 0.0, 40.0];
        reference("hydrogen")
            .evaluate_at(&mut gfn2, &apart, Precision::Normal)
            .unwrap()
            .energy
    };
    let expected = -4.0 * 2.0_f64.ln() * units::BOLTZMANN * 700.0;
    assert!((energy(1000.0) - energy(300.0) - expected).abs() < 1e-7);
}
