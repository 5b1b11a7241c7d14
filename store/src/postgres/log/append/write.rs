//! One document's new entries as the SQL function `append` takes them, and the call of it.

use annals_model::{Entry, Seq, TenantId, Timestamp, chain::Hash};
use sqlx::FromRow;
use tracing::Span;

use super::heads::CachedHead;
use crate::{
    Error, Result,
    postgres::{
        db::{
            TenantDb, calls,
            keyring::Mac,
            meters::admitted,
            spans::{self, Traced},
        },
        log::{
            actors::{Actor, column},
            codec,
            documents::DocKey,
            pending::chain,
        },
    },
};

/// A document's row must fit a page with a full tail and this much more.
const MAX_BYTES: usize = 4096;

/// The most that a record takes beside its patches.
const RECORD_BYTES: usize = 16;

pub(super) struct Write {
    doc: DocKey,
    /// The MAC of the head that the entries follow.
    seen: Mac,
    mac: Mac,
    count: i32,
    head_seq: Seq,
    head_link: Hash,
    updated_at: Timestamp,
    received: Timestamp,
    next_actor: i32,
    records: Vec<u8>,
    new_actors: Vec<Actor>,
    /// The request that it is part of. Another task sends it.
    origin: Span,
}

impl Write {
    pub fn can_hold(entries: &[Entry]) -> bool {
        let size = |entry: &Entry| entry.patches.as_str().len() + RECORD_BYTES;
        entries.iter().map(size).sum::<usize>() <= MAX_BYTES
    }

    /// Moves `head` past `entries`, which must have passed `check_append`.
    pub fn extending(
        tenant: TenantId,
        head: &mut CachedHead,
        entries: &[Entry],
        received: Timestamp,
    ) -> Self {
        let CachedHead { row, known, keyring } = head;
        let (seen, before, mut new_actors) =
            (std::mem::take(&mut row.mac), row.doc.updated_at, Vec::new());
        let chained = entries.iter().map(|entry| chain(row, known, entry.clone(), &mut new_actors));
        let records = Vec::from_iter(chained);
        row.authenticate(tenant, keyring);
        Self {
            doc: row.key,
            seen,
            mac: row.mac.clone(),
            count: records.len() as i32,
            head_seq: row.doc.head_seq,
            head_link: row.head_link,
            updated_at: row.doc.updated_at,
            received,
            next_actor: row.next_actor,
            records: codec::encode_tail(&records, before),
            new_actors,
            origin: Span::current(),
        }
    }

    /// About how many bytes it sends.
    pub fn size(&self) -> usize {
        128 + self.records.len() + self.new_actors.iter().map(Actor::weight).sum::<usize>()
    }
}

/// How a call treats a document that another transaction has locked.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Locked {
    Skip,
    Wait,
}

/// One round trip, which is a whole transaction. False if the write was stale or skipped.
pub(super) async fn send_one(db: &TenantDb, write: &Write, locked: Locked) -> Result<bool> {
    let call = calls::prepare(
        db,
        "SELECT annals.append_one(
                 $1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17
             )",
    )?
    .bind(locked == Locked::Wait)
    .bind(write.doc)
    .bind(&write.seen)
    .bind(&write.mac)
    .bind(write.count)
    .bind(write.head_seq)
    .bind(write.head_link)
    .bind(write.updated_at)
    .bind(write.next_actor)
    .bind(&write.records)
    .bind(column(&write.new_actors, |actor| &actor.client_id))
    .bind(column(&write.new_actors, |actor| &actor.user_id))
    .bind(column(&write.new_actors, |actor| actor.salt))
    .bind(write.received);
    calls::run_write(db, call).traced(write.origin.in_scope(|| spans::call("append_one"))).await
}

/// As [`send_one`] for each, in one round trip. It skips locked documents.
pub(super) async fn send(db: &TenantDb, writes: &[Write]) -> Result<Vec<bool>> {
    if let [write] = writes {
        return Ok(vec![send_one(db, write, Locked::Skip).await?]);
    }
    let actors = Vec::from_iter(
        (1_i32..)
            .zip(writes)
            .flat_map(|(number, write)| write.new_actors.iter().map(move |actor| (number, actor))),
    );
    let call = calls::prepare(
        db,
        "SELECT verdict, appended FROM annals.append(
                 $1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17, $18,
                 $19
             )",
    )?
    .bind(writes.iter().map(|write| write.records.len() as i64).sum::<i64>())
    .bind(column(writes, |write| write.doc))
    .bind(column(writes, |write| write.seen.as_bytes()))
    .bind(column(writes, |write| write.mac.as_bytes()))
    .bind(column(writes, |write| write.count))
    .bind(column(writes, |write| write.head_seq))
    .bind(column(writes, |write| write.head_link))
    .bind(column(writes, |write| write.updated_at))
    .bind(column(writes, |write| write.next_actor))
    .bind(column(writes, |write| &write.records[..]))
    .bind(column(&actors, |(write, _)| *write))
    .bind(column(&actors, |(_, actor)| actor.number))
    .bind(column(&actors, |(_, actor)| &actor.client_id))
    .bind(column(&actors, |(_, actor)| &actor.user_id))
    .bind(column(&actors, |(_, actor)| actor.salt))
    .bind(column(writes, |write| write.received));
    let span = spans::group(writes.iter().map(|write| &write.origin));
    let outcome = calls::run(db, call).traced(span).await?;
    let outcome = outcome.ok_or_else(|| Error::unavailable("no verdict"))?;
    let (verdict, appended): (String, Option<Vec<i32>>) = FromRow::from_row(&outcome)?;
    admitted(&verdict)?;
    let mut is_committed = vec![false; writes.len()];
    for number in appended.into_iter().flatten() {
        is_committed[number as usize - 1] = true;
    }
    Ok(is_committed)
}
