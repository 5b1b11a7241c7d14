//! The lines of an export that let it be verified with no server.

use serde::{Deserialize, Serialize};

use crate::{
    Seq, TenantId, Uid,
    chain::Hash,
    signature::{Signed, Statement},
};

/// Both ends of the hash chain of the document that the line before opened.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ChainLine {
    pub uid: Uid,
    /// The link at the seq where the kept history starts.
    pub start_hash: Hash,
    pub head_seq: Seq,
    pub head_hash: Hash,
}

/// What the `end` line of a signed export states.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "type", rename = "end", rename_all = "camelCase")]
pub struct Seal {
    /// Of every byte of the export before this line.
    pub sha256: Hash,
    /// All tenants share the key, and each can have any history signed by importing it.
    pub tenant_id: TenantId,
}

impl Statement for Seal {
    const LABEL: &'static str = "annals.export.1";
}

impl Signed<Seal> {
    /// The one spelling of the line. The digest cannot cover its own line, so no other verifies.
    pub(crate) fn to_line(&self) -> Vec<u8> {
        let mut line = serde_json::to_vec(self).expect("a seal has only string keys");
        line.push(b'\n');
        line
    }
}
