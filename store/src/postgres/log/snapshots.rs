//! Snapshots, stored in packs of neighbours that compress together.

use annals_model::{
    Json, Seq, Snapshot, TenantId,
    chain::{Hash, Hasher},
};

use super::{codec, row::DocRow};
use crate::{
    Error, Result,
    postgres::{keyring::Mac, transaction::Tx},
    room::work,
    storage::OnExisting,
};

/// A pack ends at either bound. Reading one snapshot costs expanding its whole pack.
const MAX_SNAPSHOTS: usize = 32;
const MAX_BYTES: usize = 2 << 20;

#[derive(sqlx::FromRow)]
pub(in crate::postgres) struct Pack {
    first_seq: Seq,
    seqs: Vec<Seq>,
    mac: Mac,
    data: Vec<u8>,
}

impl Pack {
    pub fn facts(&self, tenant: TenantId, row: &DocRow) -> Hash {
        facts(tenant, row, &self.seqs, &self.data)
    }
}

fn facts(tenant: TenantId, row: &DocRow, seqs: &[Seq], data: &[u8]) -> Hash {
    let hasher = Hasher::new("annals.snapshots.1")
        .fixed(tenant.0.as_bytes())
        .fixed(row.doc.uid.0.as_bytes())
        .bytes(data);
    seqs.iter().fold(hasher, |hasher, seq| hasher.integer(seq.get())).finish()
}

impl Tx {
    /// The greatest snapshot at or before `seq`.
    pub(in crate::postgres) async fn snapshot_at(
        &mut self,
        row: &DocRow,
        seq: Seq,
    ) -> Result<Snapshot> {
        let pack = self.pack_at(row, seq).await?;
        let found = pack.seqs.iter().rfind(|stored| **stored <= seq).copied();
        let snapshots = self.unpack(row, pack, move |stored| Some(stored) == found).await?;
        snapshots.into_iter().next().ok_or_else(|| missing(seq))
    }

    /// The snapshots after `after` that share a pack with the first of them.
    pub(in crate::postgres) async fn snapshots_after(
        &mut self,
        row: &DocRow,
        after: Seq,
    ) -> Result<Vec<Snapshot>> {
        let pack = sqlx::query_as(
            "SELECT first_seq, seqs, mac, data FROM annals.snapshots
             WHERE tenant_id = $1 AND doc_key = $2 AND $3 < ANY(seqs) AND first_seq >= coalesce((
                 SELECT max(first_seq) FROM annals.snapshots
                 WHERE tenant_id = $1 AND doc_key = $2 AND first_seq <= $3
             ), 0)
             ORDER BY first_seq
             LIMIT 1",
        )
        .bind(self.tenant)
        .bind(row.key)
        .bind(after)
        .fetch_optional(self.sql())
        .await?;
        match pack {
            Some(pack) => self.unpack(row, pack, move |seq| seq > after).await,
            None => Ok(Vec::new()),
        }
    }

    /// Where the first pack after the one at `after` starts, or the first of all.
    pub(super) async fn pack_after(
        &mut self,
        row: &DocRow,
        after: Option<Seq>,
    ) -> Result<Option<Seq>> {
        Ok(sqlx::query_scalar(
            "SELECT min(first_seq) FROM annals.snapshots
             WHERE tenant_id = $1 AND doc_key = $2 AND first_seq > (SELECT coalesce($3, -1))",
        )
        .bind(self.tenant)
        .bind(row.key)
        .bind(after)
        .fetch_one(self.sql())
        .await?)
    }

    /// All of the pack that starts at `first`.
    pub(super) async fn packed_snapshots(
        &mut self,
        row: &DocRow,
        first: Seq,
    ) -> Result<Vec<Snapshot>> {
        let pack = self.pack_at(row, first).await?;
        self.unpack(row, pack, |_| true).await
    }

    /// Stores one snapshot anywhere in the history. Returns whether it replaced another.
    pub(in crate::postgres) async fn put_snapshot(
        &mut self,
        row: &mut DocRow,
        snapshot: Snapshot,
        existing: OnExisting,
    ) -> Result<bool> {
        if self.last_in_pack_at(row, snapshot.seq).await? < Some(snapshot.seq) {
            self.insert_snapshots(row, vec![snapshot]).await?;
            return Ok(false);
        }
        let pack = self.pack_at(row, snapshot.seq).await?;
        let first = pack.first_seq;
        let mut snapshots = self.unpack(row, pack, |_| true).await?;
        let place = snapshots.binary_search_by_key(&snapshot.seq, |stored| stored.seq);
        match place {
            Ok(index) if snapshots[index] == snapshot => return Ok(false),
            Ok(_) if existing == OnExisting::Refuse => return Err(Error::SnapshotExists),
            Ok(index) => snapshots[index] = snapshot,
            Err(index) => snapshots.insert(index, snapshot),
        }
        self.delete_packs(row, first, first).await?;
        self.insert_snapshots(row, snapshots).await?;
        Ok(place.is_ok())
    }

    /// Deletes the snapshots before `floor`, which must have one itself.
    pub(super) async fn delete_snapshots_before(
        &mut self,
        row: &mut DocRow,
        floor: Seq,
    ) -> Result<()> {
        let pack = self.pack_at(row, floor).await?;
        if pack.first_seq == floor {
            return self.delete_packs(row, Seq::ZERO, floor.minus(1)).await;
        }
        let kept = self.unpack(row, pack, move |seq| seq >= floor).await?;
        self.delete_packs(row, Seq::ZERO, floor).await?;
        self.insert_snapshots(row, kept).await
    }

    /// Stores ordered snapshots among which no stored one lies.
    pub(super) async fn insert_snapshots(
        &mut self,
        row: &mut DocRow,
        snapshots: Vec<Snapshot>,
    ) -> Result<()> {
        let mut snapshots = snapshots.into_iter().peekable();
        while snapshots.peek().is_some() {
            let (mut seqs, mut states, mut bytes) = (Vec::new(), Vec::new(), 0);
            while let Some(Snapshot { seq, state }) = snapshots.next_if(|next| {
                seqs.is_empty()
                    || seqs.len() < MAX_SNAPSHOTS && bytes + next.state.size() <= MAX_BYTES
            }) {
                bytes += state.size();
                seqs.push(seq);
                states.push(state);
            }
            let data = work::compute(bytes, move || codec::encode_states(states.iter())).await??;
            sqlx::query(
                "INSERT INTO annals.snapshots (tenant_id, doc_key, first_seq, seqs, mac, data)
                 VALUES ($1, $2, $3[1], $3, $4, $5)",
            )
            .bind(self.tenant)
            .bind(row.key)
            .bind(&seqs)
            .bind(self.keyring.mac(facts(self.tenant, row, &seqs, &data)))
            .bind(&data)
            .execute(self.sql())
            .await?;
            row.stored_bytes += data.len() as i64;
        }
        Ok(())
    }

    /// The last snapshot of the last pack that starts at or before `seq`.
    pub(super) async fn last_in_pack_at(&mut self, row: &DocRow, seq: Seq) -> Result<Option<Seq>> {
        Ok(sqlx::query_scalar(
            "SELECT seqs[cardinality(seqs)] FROM annals.snapshots
             WHERE tenant_id = $1 AND doc_key = $2 AND first_seq <= $3
             ORDER BY first_seq DESC
             LIMIT 1",
        )
        .bind(self.tenant)
        .bind(row.key)
        .bind(seq)
        .fetch_optional(self.sql())
        .await?)
    }

    async fn pack_at(&mut self, row: &DocRow, seq: Seq) -> Result<Pack> {
        let pack = sqlx::query_as(
            "SELECT first_seq, seqs, mac, data FROM annals.snapshots
             WHERE tenant_id = $1 AND doc_key = $2 AND first_seq <= $3
             ORDER BY first_seq DESC
             LIMIT 1",
        )
        .bind(self.tenant)
        .bind(row.key)
        .bind(seq)
        .fetch_optional(self.sql())
        .await?;
        pack.ok_or_else(|| missing(seq))
    }

    /// The wanted snapshots of an authentic pack. A forged one would pass into all later snapshots.
    async fn unpack(
        &mut self,
        row: &DocRow,
        pack: Pack,
        wanted: impl Fn(Seq) -> bool + Send + 'static,
    ) -> Result<Vec<Snapshot>> {
        let Pack { first_seq, seqs, mac, data } = pack;
        let corrupt = move || {
            Error::Corrupt(format!("the snapshot at seq {first_seq} was changed outside Annals"))
        };
        let is_authentic = self.keyring.verifies(facts(self.tenant, row, &seqs, &data), &mac);
        if !is_authentic || seqs.first() != Some(&first_seq) {
            return Err(corrupt());
        }
        work::compute(data.len() * codec::EXPANSION, move || {
            let states = codec::decode_states(&data).ok_or_else(corrupt)?;
            (seqs.into_iter().zip(states).filter(|(seq, _)| wanted(*seq)))
                .map(|(seq, state)| {
                    Ok(Snapshot { seq, state: Json::parse(&state).map_err(|_| corrupt())? })
                })
                .collect()
        })
        .await?
    }

    /// Deletes the packs that start within `from..=to`.
    async fn delete_packs(&mut self, row: &mut DocRow, from: Seq, to: Seq) -> Result<()> {
        let freed: i64 = sqlx::query_scalar(
            "WITH deleted AS (
                 DELETE FROM annals.snapshots
                 WHERE tenant_id = $1 AND doc_key = $2 AND first_seq BETWEEN $3 AND $4
                 RETURNING length(data) AS bytes
             )
             SELECT coalesce(sum(bytes), 0) FROM deleted",
        )
        .bind(self.tenant)
        .bind(row.key)
        .bind(from)
        .bind(to)
        .fetch_one(self.sql())
        .await?;
        row.stored_bytes -= freed;
        Ok(())
    }
}

pub(super) fn missing(seq: Seq) -> Error {
    Error::Corrupt(format!("the snapshot for seq {seq} is missing"))
}
