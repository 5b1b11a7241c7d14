//! Imports and exports of generated archives, on `MemoryStorage`.

mod again;
mod refusals;
mod round_trip;
mod versions;

use std::{num::NonZeroU64, sync::Arc};

use annals_model::{DocId, Seq, TenantId, archive::Imported};
use futures_util::TryStreamExt;
use serde_json::json;

use super::{ImportOptions, Selection, Snapshots, export, export_with, import};
use crate::{Documents, Error, MemoryStorage, Policy, Result, Sequencers, world};

struct Store(Documents);

impl Store {
    /// Takes a snapshot every ten entries.
    fn new() -> Self {
        Self::keeping(0)
    }

    fn keeping(snapshots: u64) -> Self {
        let policy = Policy {
            snapshot_every: NonZeroU64::new(10).unwrap(),
            keep_snapshots: NonZeroU64::new(snapshots),
        };
        let (storage, tenant) = (Arc::new(MemoryStorage::new()), TenantId(world::random_uuid()));
        Self(Documents::new(storage, tenant, policy, Sequencers::new(1 << 20)))
    }

    async fn with(archive: &str) -> Self {
        let store = Self::new();
        store.import(archive).await.unwrap();
        store
    }

    async fn import(&self, archive: &str) -> Result<Imported> {
        import(&self.0, archive.as_bytes(), ImportOptions::default()).await
    }

    /// The line and the cause of a refusal, which must leave the store as it was.
    async fn refusal(&self, archive: &str) -> (u64, Error) {
        let before = self.export().await;
        let outcome = self.import(archive).await;
        assert_eq!(self.export().await, before);
        match outcome {
            Err(Error::AtLine { line, source }) => (line, *source),
            other => panic!("expected an error with a line, got {other:?}"),
        }
    }

    async fn export(&self) -> String {
        let pieces = export_with(self.0.clone(), Selection::All, Snapshots::All).await.unwrap();
        String::from_utf8(pieces.try_collect::<Vec<_>>().await.unwrap().concat()).unwrap()
    }

    async fn text(&self, name: &str, seq: u32) -> String {
        self.0.state(&id(name), Some(Seq::from(seq))).await.unwrap().state.to().unwrap()
    }
}

fn id(name: &str) -> DocId {
    name.parse().unwrap()
}

fn counts(documents: u64, entries: u64, skipped: u64, skipped_documents: u64) -> Imported {
    Imported { documents, entries, skipped, skipped_documents, ..Imported::default() }
}

/// What [`typed`] has written after `seq` entries.
fn text_at(seq: u32) -> String {
    ('a'..='z').cycle().take(seq as usize).collect()
}

/// A document whose entry `n` types one letter, `n` seconds after the epoch, on line `n + 1`.
fn typed(name: &str, format: &str, entries: u32) -> String {
    let document = json!({"type": "document", "id": name, "format": format, "snapshot": ""});
    let entries = text_at(entries).into_bytes().into_iter().zip(1..).map(|(letter, seq): (u8, u64)| {
        json!({
            "type": "entry", "seq": seq, "clientId": "c", "userId": "ann", "createdAt": seq * 1000,
            "patches": [{"at": seq - 1, "insert": char::from(letter)}],
        })
    });
    std::iter::once(document).chain(entries).map(|line| format!("{line}\n")).collect()
}

fn snapshot(seq: u32, state: &str) -> String {
    format!("{}\n", json!({"type": "snapshot", "seq": seq, "snapshot": state}))
}

fn comment(id: &str, text: &str) -> String {
    format!("{}\n", json!({"type": "comment", "id": id, "thread": {"createdAt": 1, "text": text}}))
}

fn snapshot_seqs(export: &str) -> Vec<u64> {
    let lines = export.lines().map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap());
    lines
        .filter(|line| line["type"] == "snapshot")
        .map(|line| line["seq"].as_u64().unwrap())
        .collect()
}
