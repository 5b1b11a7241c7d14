//! The commands that call a server, and the Rust client under them.

mod archives;
mod client;
mod failures;
pub(crate) mod mock;
mod reading;

use annals_tests::Ran;

/// It ended with status 1, printed nothing, and said each of `words` in one line.
#[track_caller]
fn assert_one_line(ran: Ran, words: &[&str]) {
    let ran = ran.assert_failure(words);
    let outcome = (ran.code, ran.stdout.as_str(), ran.stderr.lines().count());
    assert_eq!(outcome, (Some(1), "", 1), "{ran:#?}");
}
