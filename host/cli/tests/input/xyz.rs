use afirhost::input::TextFile;
use afirhost::input::xyz::{Frame, frames};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::Folder;

/// 0.529177210903 Å is one bohr (CODATA 2018).
const CLEAN: &str = "2\ncharge=1 multiplicity=2\nCl 0 0 0\nH 0 0.529177210903 -1.5\n";

fn read(text: &str) -> Option<Vec<Frame>> {
    let (name, text) = ("test.xyz".to_owned(), text.to_owned());
    frames(&TextFile { name, text }).ok()
}

#[test]
fn a_clean_frame_is_read_in_bohr() {
    let frame = read(CLEAN).unwrap().remove(0);
    assert_eq!(frame.atomic_numbers, [17, 1]);
    assert_eq!(frame.positions[..5], [0.0, 0.0, 0.0, 0.0, 1.0]);
    assert_eq!((frame.charge, frame.multiplicity), (Some(1), Some(2)));
}

#[test]
fn files_as_people_save_them_give_the_same_frame() {
    let folder = Folder::new();
    let with_comment = |comment| CLEAN.replace("charge=1 multiplicity=2", comment);
    for text in [
        CLEAN.replace('\n', "\r\n"),
        format!("\u{feff}{CLEAN}"),
        CLEAN.replace(' ', "\t"),
        format!("{CLEAN}\n  \n\n"),
        CLEAN.trim_end().to_owned(),
        CLEAN.replace("Cl", "CL").replace('H', "h"),
        CLEAN.replace("Cl", "17").replace('H', "1"),
        CLEAN.replace("-1.5", "-0.15D+01"),
        CLEAN.replace("-1.5", "-1.5 0.3 label"),
        with_comment("HCl cation (Charge = +1, Multiplicity = 2)"),
        with_comment(
            "charge=\"1.0\" multiplicity=2 note=\"was charge=0\" net_charge=3 pbc=\"F F F\"",
        ),
        "2\nProperties=forces:R:3:pos:R:3:species:S:1 charge=1 multiplicity=2\n\
         7 8 9 0 0 0 Cl\n7 8 9 0 0.529177210903 -1.5 H\n"
            .to_owned(),
    ] {
        folder.write("saved.xyz", &text);
        let file = TextFile::read(&folder.path("saved.xyz")).unwrap();
        assert_eq!(Some(frames(&file).unwrap()), read(CLEAN), "{text}");
    }
}

#[test]
fn frames_may_have_empty_comments_and_blank_lines_between_them() {
    let frames = read(&format!("1\n\nHe 0 0 0\n\n{CLEAN}")).unwrap();
    let found = frames.iter().map(|it| (it.charge, it.atom_line(0)));
    assert!(found.eq([(None, 3), (Some(1), 7)]));
}

#[test]
fn a_file_cut_before_its_last_number_is_refused() {
    for end in 0..=CLEAN.rfind("1.5").unwrap() {
        assert_eq!(read(&CLEAN[..end]), None, "{end}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 4000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_damaged_file_is_refused_or_gives_whole_finite_frames(
        damage in prop::collection::vec(
            (0..CLEAN.len(), prop::sample::select(&[
                "", "\n", " ", "=", "\"", "'", "0", "-", "é", "e999", "inf", "99999999999999999999",
                " Properties=", " Properties=pos:R:3:Z:I:1 ",
            ][..])),
            1..5,
        )
    ) {
        let mut pieces: Vec<String> = CLEAN.chars().map(String::from).collect();
        for (index, piece) in damage {
            pieces[index] = piece.to_owned();
        }
        for frame in read(&pieces.concat()).unwrap_or_default() {
            prop_assert_eq!(frame.positions.len(), 3 * frame.atomic_numbers.len());
            prop_assert!(frame.positions.iter().all(|x| x.is_finite()));
        }
    }
}
