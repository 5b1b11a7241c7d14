//! The heads that this node saw last. Each is a hint: a stale one fails the compare-and-set.

use std::{
    sync::{Arc, Mutex, PoisonError},
    time::Duration,
};

use annals_model::{DocId, TenantId};
use moka::{policy::EvictionPolicy, sync::Cache};

use crate::{
    Error, Result,
    postgres::{
        PostgresStorage,
        keyring::Keyring,
        log::{
            actors::{Cast, REMEMBERED},
            glance::Wanted,
            row::DocRow,
        },
    },
};

const CACHE_BYTES: u64 = 32 << 20;
const CACHE_IDLE: Duration = Duration::from_secs(600);
/// What a head takes beside its id and its actors.
const HEAD_BYTES: usize = 512;

/// All that extending a log takes.
#[derive(Clone)]
pub(in crate::postgres) struct Head {
    /// Without its tail: a head holds no content.
    pub row: DocRow,
    pub(in crate::postgres::log) cast: Arc<Cast>,
    /// As of reading the row. A rotation renews the row's MAC, and so makes the head stale.
    pub keyring: Keyring,
}

impl Head {
    pub(in crate::postgres::log) fn new(
        mut row: DocRow,
        cast: Arc<Cast>,
        keyring: Keyring,
    ) -> Self {
        row.tail = Default::default();
        Self { row, cast, keyring }
    }
}

type Key = (TenantId, DocId);

/// A head changes with each append and its weight seldom, so it changes in place.
#[derive(Clone, Default)]
struct Cell {
    head: Arc<Mutex<Option<Head>>>,
    cast_bytes: usize,
}

pub(in crate::postgres) struct Heads(Cache<Key, Cell>);

/// Where one document's head is kept.
pub(in crate::postgres) struct Place<'a> {
    heads: &'a Heads,
    key: Key,
    cell: Option<Cell>,
}

impl Heads {
    pub fn new() -> Self {
        let weigh =
            |(_, id): &Key, cell: &Cell| (HEAD_BYTES + id.as_str().len() + cell.cast_bytes) as u32;
        let cache = Cache::builder().max_capacity(CACHE_BYTES).weigher(weigh);
        Self(cache.eviction_policy(EvictionPolicy::lru()).time_to_idle(CACHE_IDLE).build())
    }

    pub fn place(&self, tenant: TenantId, id: &DocId) -> Place<'_> {
        let key = (tenant, id.clone());
        Place { heads: self, cell: self.0.get(&key), key }
    }

    /// After evicting what is due.
    pub fn bytes(&self) -> u64 {
        self.0.run_pending_tasks();
        self.0.weighted_size()
    }

    pub fn forget(&self, tenant: TenantId, id: &DocId) {
        self.0.invalidate(&(tenant, id.clone()));
    }
}

impl Place<'_> {
    pub fn get(&self) -> Option<Head> {
        self.cell.as_ref()?.head.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    pub fn set(self, head: Head) {
        let cast_bytes = head.cast.weight();
        match self.cell.filter(|cell| cell.cast_bytes == cast_bytes) {
            Some(cell) => *cell.head.lock().unwrap_or_else(PoisonError::into_inner) = Some(head),
            None => {
                self.heads
                    .0
                    .insert(self.key, Cell { head: Arc::new(Some(head).into()), cast_bytes });
            }
        }
    }
}

impl PostgresStorage {
    pub(super) async fn read_head(&self, id: &DocId) -> Result<Head> {
        let wanted = Wanted { actors: REMEMBERED, ..Wanted::ROW };
        let glance = self.glance(id, wanted).await?.ok_or(Error::DocNotFound)?;
        let row = glance.row.authentic(self.tenant, &glance.keyring)?;
        Ok(Head::new(row, Arc::new(Cast::of(&glance.actors)), glance.keyring))
    }
}
