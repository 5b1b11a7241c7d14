//! Writing an archive, and keeping the digest that ends it.

use serde::Serialize;
use sha2::{Digest, Sha256};

use super::{ChainLine, DocumentLine, EntryLine, Line, Seal, VERSION, VersionLine};
use crate::{
    AgentId, ClientId, CommentId, DocId, FormatName, Json, Patches, Seq, Timestamp, UserId,
    VersionName,
    chain::{ActorProof, Hash},
    governance::{KeptThread, Receipt},
    signature::Signed,
};

/// Turns lines into the bytes of one export, which can be taken away piece by piece.
pub struct Writer {
    bytes: Vec<u8>,
    digest: Sha256,
}

impl Writer {
    /// Begins with the `archive` line.
    pub fn start() -> Self {
        let mut writer = Self { bytes: Vec::new(), digest: Sha256::new() };
        writer.write(&Line::Start);
        writer
    }

    pub fn write(&mut self, line: &Line) {
        serde_json::to_writer(&mut self.bytes, &Written::from(line))
            .expect("a line has only string keys, and a vector takes any bytes");
        self.bytes.push(b'\n');
    }

    /// What has been written since the last call.
    pub fn take(&mut self) -> Vec<u8> {
        self.digest.update(&self.bytes);
        std::mem::take(&mut self.bytes)
    }

    /// Of all that has been written.
    pub fn digest(&self) -> Hash {
        Hash(self.digest.clone().chain_update(&self.bytes).finalize().into())
    }

    /// The rest of the export, with its `end` line: `seal`, or else the bare digest.
    pub fn finish(mut self, seal: Option<&Signed<Seal>>) -> Vec<u8> {
        match seal {
            Some(seal) => self.bytes.extend(seal.to_line()),
            None => self.write(&Line::End { sha256: Some(self.digest().to_string()) }),
        }
        self.bytes
    }
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
enum Written<'a> {
    Archive {
        version: u64,
    },
    Document {
        id: &'a DocId,
        #[serde(skip_serializing_if = "Option::is_none")]
        format: &'a Option<FormatName>,
        #[serde(skip_serializing_if = "Option::is_none")]
        seq: Option<Seq>,
        #[serde(skip_serializing_if = "Option::is_none")]
        seq_at: &'a Option<Timestamp>,
        #[serde(skip_serializing_if = "Option::is_none")]
        created_at: &'a Option<Timestamp>,
        snapshot: &'a Json,
    },
    Chain(&'a ChainLine),
    Redaction {
        receipt: &'a Signed<Receipt>,
    },
    Actor {
        #[serde(flatten)]
        proof: &'a ActorProof,
    },
    Entry {
        seq: &'a Seq,
        client_id: &'a ClientId,
        #[serde(skip_serializing_if = "Option::is_none")]
        user_id: &'a Option<UserId>,
        #[serde(skip_serializing_if = "Option::is_none")]
        agent: Option<&'a AgentId>,
        #[serde(skip_serializing_if = "Option::is_none")]
        created_at: &'a Option<Timestamp>,
        patches: &'a Patches,
        #[serde(skip_serializing_if = "Option::is_none")]
        meta: Option<&'a Json>,
    },
    Snapshot {
        seq: Seq,
        snapshot: &'a Json,
    },
    Comment {
        id: &'a CommentId,
        thread: &'a Json,
    },
    KeptComment {
        id: &'a CommentId,
        kept_at: &'a Timestamp,
        deleted: &'a bool,
        thread: &'a Json,
    },
    Version {
        name: &'a VersionName,
        seq: &'a Seq,
        #[serde(skip_serializing_if = "Option::is_none")]
        user_id: &'a Option<UserId>,
        #[serde(skip_serializing_if = "Option::is_none")]
        created_at: &'a Option<Timestamp>,
        #[serde(skip_serializing_if = "Option::is_none")]
        state: &'a Option<Json>,
    },
    End {
        sha256: &'a Option<String>,
    },
}

impl<'a> From<&'a Line> for Written<'a> {
    fn from(line: &'a Line) -> Self {
        match line {
            Line::Start => Self::Archive { version: VERSION },
            Line::Document(DocumentLine { id, format, created_at, start, seq_at }) => {
                let seq = (start.seq > Seq::ZERO).then_some(start.seq);
                Self::Document { id, format, seq, seq_at, created_at, snapshot: &start.state }
            }
            Line::Chain(chain) => Self::Chain(chain),
            Line::Redaction(receipt) => Self::Redaction { receipt },
            Line::Actor(proof) => Self::Actor { proof },
            Line::Entry(EntryLine { seq, client_id, user_id, created_at, patches }) => {
                let (agent, meta) = (client_id.agent(), patches.meta());
                Self::Entry { seq, client_id, user_id, agent, created_at, patches, meta }
            }
            Line::Snapshot(saved) => Self::Snapshot { seq: saved.seq, snapshot: &saved.state },
            Line::Comment(thread) => Self::Comment { id: thread.id(), thread: thread.json() },
            Line::KeptComment(KeptThread { kept_at, deleted, thread }) => {
                Self::KeptComment { id: thread.id(), kept_at, deleted, thread: thread.json() }
            }
            Line::Version(VersionLine { name, seq, user_id, created_at, state }) => {
                Self::Version { name, seq, user_id, created_at, state }
            }
            Line::End { sha256 } => Self::End { sha256 },
        }
    }
}
