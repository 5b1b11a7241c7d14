//! A document's own row: its head, its floor, and the MAC over both.

use annals_model::{
    DocInfo, Seq, TenantId, Timestamp,
    chain::{Hash, Hasher},
};
use serde::{Deserialize, Serialize};
use sqlx::{FromRow, Row, postgres::PgRow};

use super::{
    cipher::{self, Cipher, Part},
    tail::Tail,
};
use crate::{
    Error, Result,
    postgres::db::{
        data_keys::{DataKeys, KeyNumber},
        keyring::{Keyring, Mac},
        meters::Growth,
    },
    storage::linked::LinkedInfo,
};

/// Names a document in the other tables. A re-created id has a new one.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, sqlx::Type,
)]
#[sqlx(transparent)]
pub(crate) struct DocKey(pub i64);

/// As a query gives it, it may be forged, and has no links and no cipher. [`DocRow::open`] adds those.
#[derive(Clone, Debug)]
pub(crate) struct DocRow {
    pub key: DocKey,
    pub doc: DocInfo,
    pub epoch: i64,
    pub floor_at: Option<Timestamp>,
    pub floor_link: Hash,
    pub head_link: Hash,
    pub next_actor: i32,
    pub tallied_seq: Seq,
    pub sealed_seq: Seq,
    pub tail: Tail,
    pub stored_bytes: i64,
    pub comment_revision: i64,
    pub mac: Mac,
    /// Nothing of the document is under an older key. `None` if some of it may be plain.
    pub data_key: Option<KeyNumber>,
    pub cipher: Cipher,
    /// The MAC covers the links as they are stored, so checking it takes no data key.
    pub(super) stored_floor_link: Vec<u8>,
    pub(super) stored_head_link: Vec<u8>,
    metered: Metered,
}

const NO_LINK: Hash = Hash([0; 32]);

/// What the tenant's usage, the queue for sealing and the cached replays know of a document.
#[derive(Clone, Copy, Debug, FromRow)]
struct Metered {
    epoch: i64,
    earliest_seq: Seq,
    head_seq: Seq,
    sealed_seq: Seq,
    stored_bytes: i64,
}

impl FromRow<'_, PgRow> for DocRow {
    fn from_row(row: &PgRow) -> sqlx::Result<Self> {
        Ok(Self {
            key: row.try_get("doc_key")?,
            doc: DocInfo {
                id: row.try_get("id")?,
                uid: row.try_get("uid")?,
                format: row.try_get("format")?,
                head_seq: row.try_get("head_seq")?,
                earliest_seq: row.try_get("earliest_seq")?,
                created_at: row.try_get("created_at")?,
                updated_at: row.try_get("updated_at")?,
            },
            epoch: row.try_get("epoch")?,
            floor_at: row.try_get("floor_at")?,
            floor_link: NO_LINK,
            head_link: NO_LINK,
            next_actor: row.try_get("next_actor")?,
            tallied_seq: row.try_get("tallied_seq")?,
            sealed_seq: row.try_get("sealed_seq")?,
            tail: Tail::from_row(row)?,
            stored_bytes: row.try_get("stored_bytes")?,
            comment_revision: row.try_get("comment_revision")?,
            mac: row.try_get("mac")?,
            data_key: row.try_get("data_key")?,
            cipher: Cipher::default(),
            stored_floor_link: row.try_get("floor_link")?,
            stored_head_link: row.try_get("head_link")?,
            metered: Metered::from_row(row)?,
        })
    }
}

impl DocRow {
    /// The row of a new document, as it is to be stored. It has no [`DocKey`] yet.
    pub(super) fn unstored(
        doc: DocInfo,
        link: Hash,
        tenant: TenantId,
        keyring: &Keyring,
        keys: DataKeys,
    ) -> Result<Self> {
        let (seq, cipher) = (doc.head_seq, Cipher::new(keys, tenant, (&doc.id, doc.uid), false));
        let stored_link = cipher.encrypt(Part::Link(seq), &link.0)?;
        let mut row = Self {
            key: DocKey::default(),
            doc,
            epoch: 0,
            floor_at: None,
            floor_link: link,
            head_link: link,
            next_actor: 0,
            tallied_seq: seq,
            sealed_seq: seq,
            tail: Tail::default(),
            stored_bytes: 0,
            comment_revision: 0,
            mac: Mac::default(),
            data_key: Some(cipher.newest()?),
            cipher,
            stored_floor_link: stored_link.clone(),
            stored_head_link: stored_link,
            metered: Metered {
                epoch: 0,
                earliest_seq: seq,
                head_seq: seq,
                sealed_seq: seq,
                stored_bytes: 0,
            },
        };
        row.mac = keyring.mac(row.facts(tenant));
        Ok(row)
    }

    pub fn linked(&self) -> LinkedInfo {
        let (link, epoch) = (Some(self.head_link), Some(self.epoch as u64));
        LinkedInfo { doc: self.doc.clone(), link, epoch }
    }

    /// What has been added since the row was read or saved.
    pub fn unsaved_bytes(&self) -> i64 {
        self.stored_bytes - self.metered.stored_bytes
    }

    /// Adds to `growth` what has changed since the row was read or saved.
    pub(super) fn meter(&mut self, growth: &mut Growth) {
        let DocInfo { earliest_seq, head_seq, .. } = self.doc;
        growth.bytes += self.unsaved_bytes();
        growth.entries_written += head_seq.since(self.metered.head_seq) as i64;
        growth.entries_dropped += earliest_seq.since(self.metered.earliest_seq) as i64;
        self.metered = Metered {
            epoch: self.epoch,
            earliest_seq,
            head_seq,
            sealed_seq: self.sealed_seq,
            stored_bytes: self.stored_bytes,
        };
    }

    /// Whether it was sealed when it was read or saved.
    pub(super) fn was_sealed(&self) -> bool {
        self.metered.sealed_seq >= self.metered.head_seq
    }

    /// Whether its epoch has risen since it was read or saved.
    pub(super) fn has_another_past(&self) -> bool {
        self.epoch != self.metered.epoch
    }

    pub fn facts(&self, tenant: TenantId) -> Hash {
        let (floor, head) = (&self.stored_floor_link[..], &self.stored_head_link[..]);
        let start = |label| {
            Hasher::new(label)
                .fixed(tenant.0.as_bytes())
                .text(self.doc.id.as_str())
                .fixed(self.doc.uid.0.as_bytes())
                .text(self.doc.format.as_str())
                .time(self.doc.created_at)
                .time(self.doc.updated_at)
                .integer(self.epoch as u64)
                .integer(self.doc.earliest_seq.get())
                .time(self.floor_at.unwrap_or(Timestamp::MIN))
        };
        let head_seq = self.doc.head_seq.get();
        let hasher =
            match (self.data_key, <&[u8; 32]>::try_from(floor), <&[u8; 32]>::try_from(head)) {
                (None, Ok(floor), Ok(head)) => {
                    start("annals.head.1").fixed(floor).integer(head_seq).fixed(head)
                }
                (key, ..) => start("annals.head.2")
                    .bytes(floor)
                    .integer(head_seq)
                    .bytes(head)
                    .integer(key.unwrap_or(0) as u64),
            };
        hasher.finish()
    }

    /// Refuses a row that Annals did not write, so that a forgery is never read, extended or signed.
    pub fn open(mut self, tenant: TenantId, keyring: &Keyring, keys: &DataKeys) -> Result<Self> {
        let forged = || Error::Corrupt("the document's head was changed outside Annals".into());
        self.cipher = self.authentic_cipher(tenant, keyring, keys)?.ok_or_else(forged)?;
        let link = |seq, stored| self.cipher.decrypt_link(seq, stored)?.ok_or_else(forged);
        (self.floor_link, self.head_link) = (
            link(self.doc.earliest_seq, &self.stored_floor_link)?,
            link(self.doc.head_seq, &self.stored_head_link)?,
        );
        Ok(self)
    }

    /// `None` for a forged row, which could otherwise have plain blobs pass for those of 0.1.0.
    pub(super) fn authentic_cipher(
        &self,
        tenant: TenantId,
        keyring: &Keyring,
        keys: &DataKeys,
    ) -> Result<Option<Cipher>> {
        if !keyring.verifies(self.facts(tenant), &self.mac) {
            return Ok(None);
        }
        // Whoever writes under a new key saves the links under it too.
        if cipher::key_of_link(&self.stored_head_link) > Some(keys.newest()?.number) {
            return Err(Error::unavailable("the tenant's data key has just changed"));
        }
        let doc = (&self.doc.id, self.doc.uid);
        Ok(Some(Cipher::new(keys.clone(), tenant, doc, self.data_key.is_none())))
    }

    /// Whether a call may write by this row. Its MAC then shows that the stored tail is encrypted, and
    /// that the database has the key, even after a failover.
    pub(super) fn is_under_newest_key(&self) -> bool {
        let key = cipher::key_of_link(&self.stored_head_link);
        key.is_some()
            && key == self.cipher.newest().ok()
            && (self.tail.entries == 0
                || self.tail.blob.starts_with(&[super::codec::ENCRYPTED_ROWS]))
    }

    /// Encrypts the head's link and renews the MAC, after an append.
    pub(super) fn authenticate_head(&mut self, tenant: TenantId, keyring: &Keyring) -> Result<()> {
        self.stored_head_link =
            self.cipher.encrypt(Part::Link(self.doc.head_seq), &self.head_link.0)?;
        self.mac = keyring.mac(self.facts(tenant));
        Ok(())
    }

    /// The same after any change. A link that is as it was keeps its ciphertext, so a row that has
    /// not changed keeps its MAC, and writers their cached heads.
    pub(super) fn authenticate(&mut self, tenant: TenantId, keyring: &Keyring) -> Result<()> {
        for (seq, link, stored) in [
            (self.doc.earliest_seq, self.floor_link, &mut self.stored_floor_link),
            (self.doc.head_seq, self.head_link, &mut self.stored_head_link),
        ] {
            let is_current = cipher::key_of_link(stored) == Some(self.cipher.newest()?);
            if !is_current || self.cipher.decrypt_link(seq, stored)? != Some(link) {
                *stored = self.cipher.encrypt(Part::Link(seq), &link.0)?;
            }
        }
        self.mac = keyring.mac(self.facts(tenant));
        Ok(())
    }
}
