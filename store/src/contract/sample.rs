//! The suite's data. Each piece follows from its seq, so a case can tell what any read should give.

use annals_model::{
    CommentId, DocId, Entry, FormatName, Json, Patches, Seq, Snapshot, Thread, Timestamp,
};

use crate::storage::{NewDoc, Range};

const VALID: &str = "the suite's own data is valid";

pub(super) fn parse<T: std::str::FromStr<Err: std::fmt::Debug>>(text: &str) -> T {
    text.parse().expect(VALID)
}

pub(super) fn seq(seq: u64) -> Seq {
    Seq::new(seq).expect(VALID)
}

pub(super) fn range(from: u64, to: u64) -> Range {
    Range::new(seq(from), seq(to))
}

pub(super) fn json(text: &str) -> Json {
    Json::parse(text).expect(VALID)
}

pub(super) fn patches(text: &str) -> Patches {
    Patches::parse(text).expect(VALID)
}

/// Later for each of the first thousand seqs, and never a whole second.
pub(super) fn time(at: u64) -> Timestamp {
    Timestamp::from_millis(1_700_000_000_123 + 1000 * at.min(1000) as i64).expect(VALID)
}

/// Authors take turns, and every third is anonymous.
pub(super) fn entry(at: u64) -> Entry {
    Entry {
        seq: seq(at),
        client_id: parse(&format!("client-{}", at % 2)),
        user_id: [None, Some("ann"), Some("bo")][(at % 3) as usize].map(parse),
        created_at: time(at),
        patches: patches(&format!(r#"[{{"edit":{at}}}]"#)),
    }
}

/// The entries `first` to `last`, both included.
pub(super) fn entries(first: u64, last: u64) -> Vec<Entry> {
    (first..=last).map(entry).collect()
}

/// Another edit for the seq of `entry(at)`.
pub(super) fn rival_entry(at: u64, rival: u64) -> Entry {
    Entry { patches: patches(&format!(r#"[{{"rival":{rival}}}]"#)), ..entry(at) }
}

pub(super) fn snapshot(at: u64) -> Snapshot {
    Snapshot { seq: seq(at), state: json(&format!(r#"{{"state":{at}}}"#)) }
}

/// Another state for the seq of `snapshot(at)`.
pub(super) fn rival_snapshot(at: u64, rival: u64) -> Snapshot {
    Snapshot { seq: seq(at), state: json(&format!(r#"{{"rival":{rival}}}"#)) }
}

pub(super) fn new_doc(id: &DocId, snapshot: Snapshot) -> NewDoc {
    NewDoc { id: id.clone(), format: FormatName::OPAQUE, snapshot, created_at: time(0) }
}

/// `created_at` and `text` are JSON. The body names its id, which is all that a list over HTTP has.
pub(super) fn thread_of(id: &str, created_at: &str, text: &str) -> Thread {
    let named = Json::of(id).expect(VALID);
    let body = json(&format!(r#"{{"text":{text},"id":{named:?},"createdAt":{created_at}}}"#));
    Thread::new(parse::<CommentId>(id), body).expect(VALID)
}

pub(super) fn thread(id: &str, revision: u64) -> Thread {
    thread_of(id, "1000", &format!(r#""revision {revision}""#))
}

/// Names that a careless storage confuses, by decoding, trimming, folding or pattern matching.
pub(super) const SIMILAR_NAMES: [&str; 14] = [
    "a", "A", "a ", "a/b", "a%2Fb", "a%", "a_", "ab", "a'\"\\", "a?b#c", "\u{e9}", "e\u{301}",
    "\u{ffff}", "😀",
];
