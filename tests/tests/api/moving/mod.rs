//! `annals import --from-postgres`, against real `collab_*` tables.

mod again;
mod faults;
mod source;
pub mod tables;
mod traces;

use annals_tests::Ran;

/// It went through all documents, ended with `code`, and printed each of `words`.
#[track_caller]
fn assert_report(ran: Ran, code: i32, words: &[&str]) -> Ran {
    assert_eq!(ran.code, Some(code), "{ran:#?}");
    for word in words {
        assert!(ran.stdout.contains(word), "expected {word:?} in {ran:#?}");
    }
    ran
}
