//! Short ways to write what the tests of the submit path send and expect.

use annals_model::{DocId, Json, Patches, Seq, Snapshot, Submission};

use crate::Policy;

/// Asserts that a result is the error that matches the pattern.
macro_rules! assert_fails {
    ($result:expr, $error:pat $(if $guard:expr)?) => {
        match $result {
            Err($error) $(if $guard)? => {}
            Err(other) => panic!("expected {}, got {other:?}", stringify!($error)),
            Ok(_) => panic!("expected {}, got a success", stringify!($error)),
        }
    };
}
pub(crate) use assert_fails;

pub fn id() -> DocId {
    "doc".parse().unwrap()
}

pub fn seq(seq: u32) -> Seq {
    seq.into()
}

pub fn json(text: &str) -> Json {
    Json::parse(text).unwrap()
}

pub fn snapshot(at: u32, state: &str) -> Snapshot {
    Snapshot { seq: seq(at), state: json(state) }
}

/// A `keep` of 0 keeps everything.
pub fn policy(every: u64, keep: u64) -> Policy {
    Policy { snapshot_every: every.try_into().unwrap(), keep_snapshots: keep.try_into().ok() }
}

pub fn edit(at: impl Into<Option<u32>>, patches: &str) -> Submission {
    Submission {
        seq: at.into().map(seq),
        client_id: "c".parse().unwrap(),
        user_id: Some("ann".parse().unwrap()),
        patches: Patches::parse(patches).unwrap(),
    }
}
