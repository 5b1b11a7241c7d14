//! How a case states what it expects.

use std::{fmt::Debug, panic::Location};

use annals_model::{Entry, Slice, Submission};
use tokio::task::JoinError;

use super::sample::{entries, snapshot};
use crate::Error;

pub(super) type Verdict<T = ()> = Result<T, Broken>;

/// How a rule was broken.
pub(super) struct Broken(pub String);

impl Broken {
    #[track_caller]
    pub fn new(detail: String) -> Self {
        Self(format!("{detail} ({})", Location::caller()))
    }
}

impl From<Error> for Broken {
    #[track_caller]
    fn from(error: Error) -> Self {
        Self::new(format!("a call failed with {}", brief(&error)))
    }
}

impl From<JoinError> for Broken {
    fn from(error: JoinError) -> Self {
        Self(error.to_string())
    }
}

pub(super) fn brief(value: &impl Debug) -> String {
    let mut text = format!("{value:?}");
    if let Some((end, _)) = text.char_indices().nth(600) {
        text.replace_range(end.., "…");
    }
    text
}

#[track_caller]
pub(super) fn same<T: PartialEq + Debug>(what: &str, got: T, expected: T) -> Verdict {
    if got == expected {
        return Ok(());
    }
    Err(Broken::new(format!("{what}: expected {}, got {}", brief(&expected), brief(&got))))
}

/// The document that a read should have found.
#[track_caller]
pub(super) fn found<T>(read: crate::Result<Option<T>>) -> Verdict<T> {
    match read? {
        Some(value) => Ok(value),
        None => Err(Broken::new("a document that exists was read as unknown".to_owned())),
    }
}

/// Compares entries but for their times, which only cases with `Need::GivenTimes` may rely on.
#[track_caller]
pub(super) fn same_edits(what: &str, got: &[Entry], expected: &[Entry]) -> Verdict {
    let seqs = |entries: &[Entry]| Vec::from_iter(entries.iter().map(|entry| entry.seq.get()));
    same(&format!("{what}: the entries' seqs"), seqs(got), seqs(expected))?;
    for (got, expected) in got.iter().zip(expected) {
        same(what, Submission::from(got.clone()), Submission::from(expected.clone()))?;
    }
    Ok(())
}

/// `slice` is the sample snapshot `from` and the sample entries up to `to`, with none left out.
#[track_caller]
pub(super) fn spans(what: &str, slice: &Slice, from: u64, to: u64) -> Verdict {
    same(what, &slice.snapshot, &snapshot(from))?;
    same_edits(what, &slice.entries, &entries(from + 1, to))?;
    same(&format!("{what}: `more`"), slice.more, false)
}

/// Expects a call's result to be an error that matches the pattern.
macro_rules! refused {
    ($what:expr, $result:expr, $($error:tt)+) => {
        match $result {
            Err(error) if matches!(error, $($error)+) => Ok(()),
            other => Err($crate::contract::verdict::Broken::new(format!(
                "{}: expected {}, got {}",
                $what,
                stringify!($($error)+),
                $crate::contract::verdict::brief(&other),
            ))),
        }
    };
}

/// The value of an optional method. Ends the case as passed if the storage leaves it out.
macro_rules! supported {
    ($result:expr) => {
        match $result {
            Err($crate::Error::Unsupported(_)) => return Ok(()),
            other => other,
        }
    };
}

pub(super) use {refused, supported};
