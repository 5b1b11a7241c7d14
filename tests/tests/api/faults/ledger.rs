//! What the callers sent, were promised and saw. It only records; the checker judges.

use std::{
    collections::HashMap,
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher},
    ops::{Deref, DerefMut},
    sync::{Arc, Mutex, MutexGuard},
    time::Instant,
};

use annals_tests::Value;

/// One document from its creation on. A later one may have its id, and never its uid.
pub struct Doc {
    pub id: String,
    pub uid: String,
    pub is_text: bool,
    pub ledger: Mutex<Arc<Ledger>>,
}

impl Doc {
    pub fn ledger(&self) -> LedgerGuard<'_> {
        LedgerGuard(self.ledger.lock().unwrap())
    }

    pub fn path(&self, rest: &str) -> String {
        format!("/v1/docs/{}{rest}", self.id)
    }
}

/// Copies on write, so that a failover costs nothing for the documents that are no longer used.
pub struct LedgerGuard<'a>(pub MutexGuard<'a, Arc<Ledger>>);

impl Deref for LedgerGuard<'_> {
    type Target = Ledger;

    fn deref(&self) -> &Ledger {
        &self.0
    }
}

impl DerefMut for LedgerGuard<'_> {
    fn deref_mut(&mut self) -> &mut Ledger {
        Arc::make_mut(&mut self.0)
    }
}

#[derive(Clone, Default)]
pub struct Ledger {
    /// Where writers take the head to be.
    pub head: u64,
    /// Every entry that may be stored, by its token.
    pub sent: HashMap<String, Sent>,
    pub acks: Vec<Ack>,
    pub sights: Vec<Sight>,
    pub streams: Vec<Stream>,
    /// By the token of the entry whose password was redacted.
    pub redactions: HashMap<String, Erasure>,
    /// When a caller was told that there is no such document.
    pub absences: Vec<Instant>,
    /// When a prune or an erasure of history answered, and the earliest seq that it left.
    pub floors: Vec<(Instant, u64)>,
    /// One of those lost its answer, so the floor may be higher than any that is known.
    pub is_floor_unsure: bool,
    pub erasure: Option<Erasure>,
    pub checkpoint: Value,
}

#[derive(Clone)]
pub struct Sent {
    pub mark: Mark,
    /// A head can only stand at the last entry of an append.
    pub is_last: bool,
}

/// An append that answered 200.
#[derive(Clone)]
pub struct Ack {
    pub asked: Instant,
    pub answered: Instant,
    pub marks: Vec<Mark>,
}

/// A read that answered 200.
#[derive(Clone)]
pub struct Sight {
    pub asked: Instant,
    pub answered: Instant,
    pub floor: u64,
    pub head: u64,
    /// The seq that the entries follow, and that of the snapshot if there is one.
    pub start: u64,
    pub snapshot: Value,
    pub marks: Vec<Mark>,
}

/// The entries that one stream of events brought.
#[derive(Clone)]
pub struct Stream {
    pub asked: Instant,
    pub answered: Instant,
    pub after: u64,
    pub marks: Vec<Mark>,
}

#[derive(Clone, Copy)]
pub struct Erasure {
    pub asked: Instant,
    pub answered: Instant,
}

/// An entry in short.
#[derive(Clone, Debug)]
pub struct Mark {
    pub seq: u64,
    /// What its patches start with, and no other entry's do.
    pub token: String,
    pub user: Option<String>,
    /// Of the patches as they were before any redaction.
    pub patches_hash: u64,
    pub has_password: bool,
    pub is_masked: bool,
}

/// What the entry with `token` may type and delete again. It is part of no other entry.
pub fn password(token: &str) -> String {
    format!("pw{token}z")
}

impl Mark {
    pub fn of(entry: &Value) -> Self {
        let typed = entry["patches"][0]["insert"].as_str().unwrap_or_default();
        let (token, rest) = typed.split_once(';').unwrap_or_default();
        let password = password(token);
        let mask = "█".repeat(password.len());
        let patches = entry["patches"].to_string().replace(&mask, &password);
        Self {
            seq: entry["seq"].as_u64().expect("a seq"),
            token: token.to_owned(),
            user: entry["userId"].as_str().map(str::to_owned),
            patches_hash: BuildHasherDefault::<DefaultHasher>::new().hash_one(patches),
            has_password: rest == password,
            is_masked: rest == mask,
        }
    }
}
