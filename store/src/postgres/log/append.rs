//! The append: one round trip from a cached head, as a compare-and-set.

use std::{sync::Arc, time::Duration};

use annals_model::{DocId, Entry, TenantId, Uid};
use moka::sync::Cache;

use super::{
    actors::{Cast, column},
    row::DocRow,
    segments::Extension,
};
use crate::{
    Error, Result,
    postgres::{PostgresStorage, hints, keyring::Keyring, tenants::admitted, transaction::Mode},
    storage::check_append,
};

const CACHE_BYTES: u64 = 32 << 20;
const CACHE_IDLE: Duration = Duration::from_secs(600);
/// An attempt is lost only to a prune or an erasure, since another append ends in a conflict.
const ATTEMPTS: usize = 16;

/// All that extending a log takes.
#[derive(Clone)]
struct Head {
    row: DocRow,
    cast: Arc<Cast>,
    /// As of reading the row. A rotation renews the row's MAC, and so makes the head stale.
    keyring: Keyring,
}

/// The heads that this node saw last. Each is a hint: a stale one fails the compare-and-set.
pub(in crate::postgres) struct Heads(Cache<(TenantId, DocId), Head>);

impl Heads {
    pub fn new() -> Self {
        let weigh = |(_, id): &(TenantId, DocId), head: &Head| {
            (512 + id.as_str().len() + head.cast.weight()) as u32
        };
        Self(
            Cache::builder()
                .max_capacity(CACHE_BYTES)
                .weigher(weigh)
                .time_to_idle(CACHE_IDLE)
                .build(),
        )
    }

    pub fn forget(&self, tenant: TenantId, id: &DocId) {
        self.0.invalidate(&(tenant, id.clone()));
    }
}

impl PostgresStorage {
    pub(in crate::postgres) async fn append_entries(
        &self,
        id: &DocId,
        uid: Option<Uid>,
        entries: &[Entry],
    ) -> Result<()> {
        let (heads, key) = (&self.database.heads().0, (self.tenant, id.clone()));
        // Only a fresh head may refuse, or answer an append that writes nothing.
        let mut cached = (heads.get(&key)).filter(|head| {
            !entries.is_empty() && check_append(&head.row.doc, uid, entries).is_ok()
        });
        for _ in 0..ATTEMPTS {
            let head = match cached.take() {
                Some(head) => head,
                None => self.read_head(id).await?,
            };
            check_append(&head.row.doc, uid, entries)?;
            if entries.is_empty() {
                return Ok(());
            }
            if let Some(head) = self.extend(head, entries).await? {
                heads.insert(key, head);
                self.database.hints().announce(hints::topic(self.tenant, id));
                return Ok(());
            }
            heads.invalidate(&key);
        }
        Err(Error::unavailable("the document kept changing during an append"))
    }

    async fn read_head(&self, id: &DocId) -> Result<Head> {
        let mut tx = self.begin(Mode::Read).await?;
        let row = tx.find_doc(id).await?.ok_or(Error::DocNotFound)?;
        let row = row.authentic(tx.tenant, &tx.keyring)?;
        let cast = Arc::new(tx.cast(&row).await?);
        let keyring = tx.keyring.clone();
        tx.commit().await?;
        Ok(Head { row, cast, keyring })
    }

    /// The new head once it is committed, or `None` if `head` was stale.
    async fn extend(&self, mut head: Head, entries: &[Entry]) -> Result<Option<Head>> {
        let prepared = self.database.prepared()?;
        let seen = head.row.mac.clone();
        let Extension { segments, new_actors } =
            Extension::chain(&mut head.row, &mut head.cast, entries).await?;
        head.row.authenticate(self.tenant, &head.keyring);
        // `fetch_all`, because the row arrives before the statement commits and `fetch_one` need
        // not wait for more.
        let verdict: Vec<String> = sqlx::query_scalar(
            "SELECT annals.append($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15)",
        )
        .bind(self.tenant)
        .bind(prepared.session.role)
        .bind(head.row.key)
        .bind(seen)
        .bind(&head.row.mac)
        .bind(head.row.next_actor)
        .bind(column(&segments, |segment| segment.first_seq))
        .bind(column(&segments, |segment| segment.last_seq))
        .bind(column(&segments, |segment| segment.last_at))
        .bind(column(&segments, |segment| segment.size))
        .bind(column(&segments, |segment| segment.link))
        .bind(column(&segments, |segment| &segment.data[..]))
        .bind(column(&new_actors, |actor| &actor.client_id))
        .bind(column(&new_actors, |actor| &actor.user_id))
        .bind(column(&new_actors, |actor| actor.salt))
        .fetch_all(self.database.pool())
        .await?;
        match verdict.concat().as_str() {
            "stale" => Ok(None),
            verdict => admitted(verdict).map(|()| Some(head)),
        }
    }
}
