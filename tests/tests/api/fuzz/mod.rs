//! Seeded mutations of real input, fed to each parser that Annals has of its own.

mod archives;
mod blobs;
mod corpus;
mod formats;
mod mutate;

use std::panic::{AssertUnwindSafe, catch_unwind};

use annals_tests::{seed, setting};
use fastrand::Rng;

/// Runs `cases` times `ANNALS_TEST_FUZZ` cases. Each has a generator of its own, so a longer run
/// starts with the shorter one.
///
/// `check` says whether the input was accepted, and panics at a fault. Both answers must occur, or
/// the mutations are too mild or too wild to show anything.
fn fuzz<T>(
    name: &str,
    cases: u64,
    make: impl Fn(&mut Rng) -> T,
    show: impl Fn(&T) -> String,
    check: impl Fn(&T) -> bool,
) {
    let (cases, mut seeds) = (cases * setting("ANNALS_TEST_FUZZ", 1), Rng::with_seed(seed()));
    let (mut accepted, mut faults) = (0, 0);
    for case in 0..cases {
        let input = make(&mut seeds.fork());
        match catch_unwind(AssertUnwindSafe(|| check(&input))) {
            Ok(is_accepted) => accepted += u64::from(is_accepted),
            Err(_) => {
                eprintln!("That was case {case} of {name}, seed {}: {}", seed(), show(&input));
                faults += 1;
                assert!(faults < 5, "{name} gives up after {faults} faults");
            }
        }
    }
    println!("{name}: seed {}, {cases} cases, {accepted} accepted", seed());
    assert_eq!(faults, 0, "faults in {name}");
    assert!(0 < accepted && accepted < cases, "{name} accepted {accepted} of {cases}");
}

fn as_text(bytes: &impl AsRef<[u8]>) -> String {
    String::from_utf8_lossy(bytes.as_ref()).into_owned()
}
