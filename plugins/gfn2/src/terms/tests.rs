//! Each term's derivatives against central differences of its energy.

use super::*;

const STEP: f64 = 1e-5;

/// Atoms on the axes and in the planes, and a pair inside the fade of the three-body term.
const NUMBERS: [u8; 10] = [45, 15, 17, 6, 1, 1, 8, 7, 1, 55];
const POSITIONS: [[f64; 3]; 10] = [
    [0.0, 0.0, 0.0],
    [4.2, 0.0, 0.0],
    [0.0, -4.4, 0.0],
    [0.0, 0.0, 3.9],
    [1.7, 0.0, 5.1],
    [0.0, 2.9, 0.0],
    [-1.6, 1.3, 5.2],
    [-3.6, 0.7, -0.9],
    [5.5, 2.2, 0.0],
    [-24.98, 0.0, 0.0],
];

struct Case {
    system: System,
    geometry: Geometry,
    terms: Terms,
    moments: Moments,
    derivatives: Derivatives,
}

impl Case {
    fn at(positions: &[f64]) -> Self {
        let system = System::new(&NUMBERS).unwrap();
        let (mut geometry, mut terms) = (Geometry::new(&system), Terms::new(&system));
        geometry.update(&system, positions).unwrap();
        terms.update(&system, &geometry);
        let mut moments = Moments::zeros(&system);
        for shell in 0..system.shells.len() {
            moments.shells_mut()[shell] = 0.3 * (1.7 * shell as f64).sin();
        }
        for k in 0..crate::moments::MULTIPOLES {
            for atom in 0..system.atoms() {
                moments.multipole_mut(k)[atom] = 0.4 * ((11 * k + 3 * atom) as f64).cos();
            }
        }
        let derivatives = Derivatives::new(&system);
        Self {
            system,
            geometry,
            terms,
            moments,
            derivatives,
        }
    }

    fn charges(&self) -> Matrix {
        let mut charges = Matrix::zeros(2, self.system.atoms());
        self.moments.atomic_charges(&self.system, &mut charges[0]);
        charges
    }
}

/// `term` returns its energy and adds its derivatives.
fn check_gradient(term: impl Fn(&mut Case) -> f64) {
    let centre = POSITIONS.as_flattened();
    let mut case = Case::at(centre);
    term(&mut case);
    case.terms.coordination.propagate(&mut case.derivatives);
    let gradient = case.derivatives.gradient(&case.geometry);
    let scale = gradient
        .iter()
        .map(|component| component.abs())
        .fold(0.0, f64::max);
    assert!(scale > 0.0);
    for (index, analytic) in gradient.into_iter().enumerate() {
        let [forward, backward] = [STEP, -STEP].map(|step| {
            let mut positions = centre.to_vec();
            positions[index] += step;
            term(&mut Case::at(&positions))
        });
        let numerical = (forward - backward) / (2.0 * STEP);
        assert!(
            (analytic - numerical).abs() < 1e-6 * scale,
            "{index}: {analytic} {numerical}"
        );
    }
}

#[test]
fn repulsion_gradient() {
    check_gradient(|case| {
        case.terms
            .repulsion
            .evaluate(&case.geometry, &mut case.derivatives)
    });
}

#[test]
fn isotropic_gradient() {
    check_gradient(|case| {
        let (term, charges) = (&case.terms.isotropic, case.moments.shells());
        term.differentiate(&case.system, &case.geometry, charges, &mut case.derivatives);
        term.evaluate(charges, &mut charges.to_vec())
    });
}

#[test]
fn multipole_gradient() {
    check_gradient(|case| {
        let (mut atomic, mut potentials) = (case.charges(), Moments::zeros(&case.system));
        let ([charges, by_charge], term) = (atomic.pair_mut([0, 1]), &case.terms.multipole);
        term.differentiate(
            &case.geometry,
            charges,
            &case.moments,
            &mut case.derivatives,
        );
        term.evaluate(
            &case.geometry,
            (charges, &case.moments),
            (by_charge, &mut potentials),
        )
    });
}

#[test]
fn two_body_gradient() {
    check_gradient(|case| {
        let mut atomic = case.charges();
        let ([charges, by_charge], terms) = (atomic.pair_mut([0, 1]), &mut case.terms);
        let energy = terms
            .two_body
            .evaluate(&mut terms.polarizability, charges, by_charge);
        terms
            .two_body
            .differentiate(&terms.polarizability, &mut case.derivatives);
        energy
    });
}

#[test]
fn three_body_gradient() {
    check_gradient(|case| {
        let terms = &mut case.terms;
        terms.three_body.evaluate(
            &case.geometry,
            &mut terms.polarizability,
            &mut case.derivatives,
        )
    });
}

/// Σ [P (H0 − S v_s − Σ_k O_k v_k) − W S] for made-up symmetric P and W.
#[test]
fn band_and_pulay_gradient() {
    use crate::integrals::Integrals;
    use crate::moments::MULTIPOLES;

    check_gradient(|case| {
        let (system, size, potentials) = (&case.system, case.system.orbitals, &case.moments);
        let mut densities = crate::scf::Densities::new(size);
        densities.density = Matrix::from_fn(size, size, |i, j| ((i * j + i + j) as f64).sin());
        densities.energy_weighted = Matrix::from_fn(size, size, |i, j| ((i * j) as f64).cos());
        let mut integrals = Integrals::new(system);
        let mut multipoles = Matrix::<f64>::zeros(MULTIPOLES * size, size);
        integrals.update(
            system,
            &case.geometry,
            &case.terms.coordination.numbers[GFN2],
        );
        integrals.assemble(system, &case.geometry, &mut multipoles);
        integrals.differentiate(
            system,
            &case.geometry,
            &densities,
            potentials,
            &mut case.derivatives,
        );
        let mut energy = 0.0;
        for (index, shell) in system.shells.iter().enumerate() {
            for (row, column) in system
                .orbitals_of(index)
                .flat_map(|row| (0..size).map(move |column| (row, column)))
            {
                let overlap = integrals.overlap[row][column];
                let fields = (0..MULTIPOLES).map(|k| {
                    multipoles[MULTIPOLES * row + k][column] * potentials.multipole(k)[shell.atom]
                });
                let fock = integrals.core[row][column]
                    - overlap * potentials.shells()[index]
                    - fields.sum::<f64>();
                energy += densities.density[row][column] * fock
                    - densities.energy_weighted[row][column] * overlap;
            }
        }
        energy
    });
}

#[test]
fn potentials_are_derivatives_by_the_moments() {
    let Case {
        system,
        geometry,
        mut terms,
        mut moments,
        ..
    } = Case::at(POSITIONS.as_flattened());
    let [mut potentials, mut unused] = [(); 2].map(|()| Moments::zeros(&system));
    terms.interact(&system, &geometry, &moments, &mut potentials);
    for index in 0..moments.all().len() {
        let value = moments.all()[index];
        if value != 0.0 {
            let [forward, backward, _] = [STEP, -STEP, 0.0].map(|step| {
                moments.all_mut()[index] = value + step;
                terms.interact(&system, &geometry, &moments, &mut unused)
            });
            let numerical = (forward - backward) / (2.0 * STEP);
            assert!(
                (potentials.all()[index] - numerical).abs() < 1e-8,
                "moment {index}"
            );
        }
    }
}
