//! The service's documents, on one node or two.

mod appends;
mod nodes;
mod replays;
mod snapshots;
mod states;
mod versions;

use std::{ops::RangeInclusive, sync::Arc};

use annals_model::{Budget, FormatName, Json, Submission, TenantId, Uid};

use super::{Documents, Sequencers};
use crate::{
    Error, Policy, Result,
    room::tests::{faulty::Faulty, fixtures::*},
    storage::{OnExisting, Range},
    world,
};

/// A node with a cache of its own.
fn node(storage: &Arc<Faulty>, policy: Policy) -> Documents {
    Documents::new(
        storage.clone(),
        TenantId(world::random_uuid()),
        policy,
        Sequencers::new(1 << 28),
    )
}

/// A node and its storage, with one document that starts as the empty string.
async fn start(format: &str, policy: Policy) -> (Documents, Arc<Faulty>) {
    let storage = Faulty::new();
    let documents = node(&storage, policy);
    create(&documents, format, "").await;
    (documents, storage)
}

async fn create(documents: &Documents, format: &str, text: &str) -> Uid {
    let format: FormatName = format.parse().unwrap();
    documents.create(id(), Some(format), Json::of(text).unwrap()).await.unwrap().doc.uid
}

fn insert(seq: u32, at: u32, text: &str) -> Submission {
    edit(seq, &format!(r#"[{{"at":{at},"insert":"{text}"}}]"#))
}

/// Each entry types the last digit of its seq at the end of the text.
fn typing(seqs: RangeInclusive<u32>) -> Vec<Submission> {
    seqs.map(|seq| insert(seq, seq - 1, &(seq % 10).to_string())).collect()
}

/// What [`typing`] has made of the text by `seq`.
fn typed(seq: u32) -> String {
    (1..=seq).map(|seq| (seq % 10).to_string()).collect()
}

async fn append(documents: &Documents, entries: Vec<Submission>) -> Result<u64> {
    Ok(documents.append(&id(), None, entries).await?.get())
}

async fn text(documents: &Documents, at: impl Into<Option<u32>>) -> Result<String> {
    Ok(documents.state(&id(), at.into().map(seq)).await?.state.to().unwrap())
}

async fn log(documents: &Documents) -> Vec<Submission> {
    let log = documents.entries(&id(), Range::ALL, Budget::UNLIMITED).await.unwrap();
    log.entries.into_iter().map(Submission::from).collect()
}
