//! The SHA-256 chain over a document's log. It does not depend on how entries are grouped.
//!
//! Every hash starts with a label of its own. Integers are 8 bytes, big-endian, and text is
//! preceded by its length in bytes.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::{ClientId, Entry, FormatName, InputError, Seq, Snapshot, Timestamp, Uid, UserId};

/// A SHA-256 digest, written in hex.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Hash(#[serde(with = "hex")] pub [u8; 32]);

impl FromStr for Hash {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Self, InputError> {
        let unreadable =
            |_| InputError::invalid("must be 64 digits and letters a to f; copy all of it");
        hex::FromHex::from_hex(text).map(Self).map_err(unreadable)
    }
}

/// Keeps an actor's hash from being guessed once the name is erased.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Salt(#[serde(with = "hex")] pub [u8; 16]);

/// The link before a document's first entry.
pub fn genesis(uid: Uid, format: &FormatName, first: &Snapshot) -> Hash {
    Hasher::new("annals.genesis.1")
        .fixed(uid.0.as_bytes())
        .text(format.as_str())
        .integer(first.seq.get())
        .text(first.state.as_str())
        .finish()
}

/// Stands for an author in the chain. An anonymous author has the empty `userId`.
pub fn actor(salt: Salt, client: &ClientId, user: Option<&UserId>) -> Hash {
    let named = |label| {
        let hasher = Hasher::new(label).fixed(&salt.0).text(client.as_str());
        hasher.text(user.map_or("", UserId::as_str))
    };
    match client.agent() {
        None => named("annals.actor.1").finish(),
        Some(agent) => named("annals.agent.1").text(agent.as_str()).finish(),
    }
}

/// The link of `entry`, whose author is `actor`, after the link `previous`.
pub fn link(previous: Hash, entry: &Entry, actor: Hash) -> Hash {
    let patched = |label| {
        Hasher::new(label)
            .fixed(&previous.0)
            .integer(entry.seq.get())
            .time(entry.created_at)
            .fixed(&actor.0)
            .text(entry.patches.as_str())
    };
    match entry.patches.meta() {
        None => patched("annals.entry.1").finish(),
        Some(meta) => patched("annals.entry-with-meta.1").text(meta.as_str()).finish(),
    }
}

/// What it takes, beside an entry, to compute the hash of its author.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum ActorProof {
    #[serde(rename = "salt")]
    Salted(Salt),
    /// The names and the salt are gone, and their hash stays.
    #[serde(rename = "hash")]
    Erased(Hash),
}

/// Follows a chain from a known link, entry by entry.
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub struct Walk {
    pub seq: Seq,
    pub link: Hash,
    mark: Option<Seq>,
    at_mark: Option<Hash>,
}

impl Walk {
    /// It will remember the link at `mark`.
    pub fn new(seq: Seq, link: Hash, mark: Option<Seq>) -> Self {
        Self { seq, link, mark, at_mark: (mark == Some(seq)).then_some(link) }
    }

    pub fn step(&mut self, entry: &Entry, proof: ActorProof) {
        let author = match proof {
            ActorProof::Salted(salt) => actor(salt, &entry.client_id, entry.user_id.as_ref()),
            ActorProof::Erased(hash) if entry.client_id.is_erased() && entry.user_id.is_none() => {
                hash
            }
            // Nothing vouches for a name beside a bare hash, so the chain must break.
            ActorProof::Erased(_) => Hash([0; 32]),
        };
        (self.seq, self.link) = (entry.seq, link(self.link, entry, author));
        if self.mark == Some(self.seq) {
            self.at_mark = Some(self.link);
        }
    }

    /// `None` unless the walk has been at its mark.
    pub fn link_at_mark(&self) -> Option<Hash> {
        self.at_mark
    }
}

/// Hashes a sequence of fields so that no two sequences give the same input.
#[must_use]
#[doc(hidden)]
pub struct Hasher(Sha256);

impl Hasher {
    pub fn new(label: &str) -> Self {
        Self(Sha256::new()).text(label)
    }

    pub fn fixed<const N: usize>(self, bytes: &[u8; N]) -> Self {
        Self(self.0.chain_update(bytes))
    }

    pub fn integer(self, value: u64) -> Self {
        self.fixed(&value.to_be_bytes())
    }

    /// Milliseconds since 1970, in two's complement.
    pub fn time(self, time: Timestamp) -> Self {
        self.fixed(&time.millis().to_be_bytes())
    }

    pub fn bytes(self, bytes: &[u8]) -> Self {
        Self(self.integer(bytes.len() as u64).0.chain_update(bytes))
    }

    pub fn text(self, text: &str) -> Self {
        self.bytes(text.as_bytes())
    }

    pub fn finish(self) -> Hash {
        Hash(self.0.finalize().into())
    }
}

impl fmt::Display for Hash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&hex::encode(self.0))
    }
}

impl fmt::Debug for Hash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
