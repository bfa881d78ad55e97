use crate::*;

fn path(name: &str) -> Vec<Case> {
    let mut frames = parse(include_str!("../data/paths.jsonl"));
    frames.retain(|frame| frame.name.starts_with(name));
    assert!(frames.len() > 2);
    frames
}

/// Forwards, backwards, then hopping about, all with one instance.
fn follow(name: &str) {
    let frames = path(name);
    let hops = (0..frames.len()).map(|index| &frames[7 * index % frames.len()]);
    for accuracy in [Accuracy::Default, Accuracy::Tight] {
        let mut gfn2 = potential(accuracy);
        for frame in frames.iter().chain(frames.iter().rev()).chain(hops.clone()) {
            frame.check(&mut gfn2, accuracy);
        }
    }
}

#[test]
fn optimiser_steps() {
    follow("wilkinson");
}

#[test]
fn a_bond_broken_homolytically() {
    follow("ethane-stretch");
}

/// By symmetry the orbitals that cross are not coupled, so only their energies can tell.
#[test]
fn an_orbital_crossing() {
    follow("h4-rectangle");
}

#[test]
fn a_radical_anion() {
    follow("chloromethane-anion");
}

#[test]
fn atoms_that_pass_the_dispersion_cutoff() {
    follow("iodine-pair");
}

#[test]
fn jumps_between_isomers_and_molecules() {
    let mut gfn2 = potential(Accuracy::Default);
    for case in references() {
        case.check(&mut gfn2, Accuracy::Default);
    }
}

#[test]
fn a_change_of_charge_or_spin_starts_afresh() {
    let mut gfn2 = potential(Accuracy::Default);
    for (charge, multiplicity) in [(0, 1), (1, 2), (0, 3), (0, 1)] {
        let case = Case {
            charge,
            multiplicity,
            ..reference("water")
        };
        assert_eq!(
            case.evaluate(&mut gfn2),
            case.evaluate(&mut potential(Accuracy::Default))
        );
    }
}

#[test]
fn after_a_reset_every_bit_is_as_from_a_new_instance() {
    for name in ["wilkinson", "ethane-stretch"] {
        let frames = path(name);
        let run = |gfn2: &mut Gfn2| {
            frames
                .iter()
                .map(|frame| frame.evaluate(gfn2))
                .collect::<Vec<_>>()
        };
        let mut used = potential(Accuracy::Default);
        for frame in frames.iter().rev() {
            frame
                .evaluate_at(&mut used, &frame.positions(), Precision::FiniteDifference)
                .unwrap();
        }
        for shift in 0..4 {
            // Moves the new instance's buffers to other addresses.
            let _ballast = std::hint::black_box(vec![0u8; 5000 + 16 * shift]);
            used.reset();
            assert_eq!(run(&mut used), run(&mut potential(Accuracy::Default)));
        }
    }
}
