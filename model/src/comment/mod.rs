//! Comment threads: JSON objects of the editor's own shape.

mod amend;
mod body;
mod message;
mod people;
mod redact;
mod shape;
#[cfg(test)]
mod tests;
mod tree;

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize, Serializer};
use sha2::{Digest, Sha256};

pub use self::{
    amend::{Amender, Amendment},
    message::Message,
};
use crate::{CommentId, InputError, Json, Limit, Timestamp, json::Members};

/// A thread, byte for byte, with the two facts that order it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Thread {
    key: ThreadKey,
    json: Json,
}

/// The order of a document's threads: by `createdAt`, then id.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct ThreadKey {
    pub created_at: Timestamp,
    pub id: CommentId,
}

impl Thread {
    /// `json` must be an object with a `createdAt`, and with no `id` other than `id`.
    pub fn new(id: CommentId, json: Json) -> Result<Self, InputError> {
        Limit::ThreadBytes.check(json.size())?;
        let members = Members::of(json.as_str())
            .ok_or_else(|| InputError::invalid("a thread must be a JSON object"))?;
        let created_at = members.get("createdAt").ok_or_else(|| {
            InputError::invalid("a thread must have a `createdAt`, which orders the list")
        })?;
        let created_at = serde_json::from_str(created_at)
            .map_err(|error| InputError::at("createdAt", &error.to_string()))?;
        if let Some(named) = members.get("id") {
            let text = serde_json::from_str(named).unwrap_or_else(|_| named.to_owned());
            if text != id.as_str() {
                return Err(InputError::Invalid(format!(
                    "id: the thread is saved as {:?} but names another id; make them the same",
                    id.as_str()
                )));
            }
        }
        Ok(Self { key: ThreadKey { created_at, id }, json })
    }

    pub fn id(&self) -> &CommentId {
        &self.key.id
    }

    pub fn key(&self) -> &ThreadKey {
        &self.key
    }

    pub fn json(&self) -> &Json {
        &self.json
    }

    /// A pass over its messages takes about as long as reading so many bytes.
    #[doc(hidden)]
    pub fn effort(&self) -> usize {
        16 * self.json.size()
    }

    pub fn etag(&self) -> Etag {
        let digest = Sha256::digest(self.json.as_str());
        Etag(std::array::from_fn(|index| digest[index]))
    }
}

impl Serialize for Thread {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.json.serialize(serializer)
    }
}

/// Names one content of a thread: the first 16 bytes of its SHA-256, written in hex.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Etag([u8; 16]);

impl fmt::Display for Etag {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&hex::encode(self.0))
    }
}

impl FromStr for Etag {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Self, InputError> {
        hex::FromHex::from_hex(text)
            .map(Self)
            .map_err(|_| InputError::invalid("not an ETag that Annals gave"))
    }
}
