//! A document's named versions, each with a compressed copy of its state.

use annals_model::{
    Json, NamedVersion, Page, PageRequest, Seq, TenantId, Timestamp, VersionInfo, VersionName,
    chain::{Hash, Hasher},
};

use super::{Unheld, codec, documents::DocRow, large_rows};
use crate::{
    Error, Result,
    fair::memory::{self, cost},
    postgres::db::{Tx, keyring::Mac},
    room::work,
};

type Label = (VersionName, Seq, Timestamp);

#[derive(sqlx::FromRow)]
pub(crate) struct StoredVersion {
    name: VersionName,
    seq: Seq,
    created_at: Timestamp,
    mac: Mac,
    data: Vec<u8>,
}

impl StoredVersion {
    pub fn facts(&self, tenant: TenantId, row: &DocRow) -> Hash {
        facts(tenant, row, &to_info((self.name.clone(), self.seq, self.created_at)), &self.data)
    }
}

fn facts(tenant: TenantId, row: &DocRow, version: &VersionInfo, data: &[u8]) -> Hash {
    Hasher::new("annals.version.1")
        .fixed(tenant.0.as_bytes())
        .fixed(row.doc.uid.0.as_bytes())
        .text(version.name.as_str())
        .integer(version.seq.get())
        .time(version.created_at)
        .bytes(data)
        .finish()
}

pub(super) fn to_info((name, seq, created_at): Label) -> VersionInfo {
    VersionInfo { name, seq, created_at }
}

/// Reads no state, and so checks no MAC.
pub(crate) async fn list(
    tx: &mut Tx,
    row: &DocRow,
    page: PageRequest<VersionName>,
) -> Result<Page<VersionInfo, VersionName>> {
    let labels = sqlx::query_as(
        "SELECT name, seq, created_at FROM annals.versions
         WHERE tenant_id = $1 AND doc_key = $2 AND name > (SELECT coalesce($3, ''))
         ORDER BY name
         LIMIT $4",
    )
    .bind(tx.tenant)
    .bind(row.key)
    .bind(page.after)
    .bind(page.limit as i64 + 1)
    .fetch_all(tx.sql())
    .await?;
    Ok(Page::cut(labels.into_iter().map(to_info), page.limit, |version| version.name.clone()))
}

pub(crate) async fn info(
    tx: &mut Tx,
    row: &DocRow,
    name: &VersionName,
) -> Result<Option<VersionInfo>> {
    let label = sqlx::query_as(
        "SELECT name, seq, created_at FROM annals.versions
         WHERE tenant_id = $1 AND doc_key = $2 AND name = $3",
    )
    .bind(tx.tenant)
    .bind(row.key)
    .bind(name)
    .fetch_optional(tx.sql())
    .await?;
    Ok(label.map(to_info))
}

/// Refuses one that Annals did not write: its history may be gone, so nothing else could tell.
pub(crate) async fn find(
    tx: &mut Tx,
    row: &DocRow,
    name: &VersionName,
) -> Result<Option<NamedVersion>> {
    let tenant = tx.tenant;
    let query = |most| {
        sqlx::query_as(
            "SELECT name, seq, created_at, mac, length(data)::bigint AS total,
             CASE WHEN length(data) <= $4 THEN data ELSE '' END AS data
         FROM annals.versions
         WHERE tenant_id = $1 AND doc_key = $2 AND name = $3",
        )
        .bind(tenant)
        .bind(row.key)
        .bind(name)
        .bind(most)
    };
    let stored = large_rows::fetch(tx, query).await?.pop();
    let Some(StoredVersion { name, seq, created_at, mac, data }) = stored else {
        return Ok(None);
    };
    let corrupt = move || {
        Error::Corrupt(format!("the named version at seq {seq} was changed outside Annals"))
    };
    let facts = facts(tx.tenant, row, &to_info((name.clone(), seq, created_at)), &data);
    if !tx.keyring.verifies(facts, &mac) {
        return Err(corrupt());
    }
    memory::need(cost::stored(codec::states_size(&data, 1))).await?;
    let decode =
        move |data: Vec<u8>| Json::from_string(codec::decode_states(&data, 0..1)?.pop()?).ok();
    let state = work::compute(data.len() * codec::EXPANSION, move || decode(data)).await?;
    Ok(Some(NamedVersion { name, seq, created_at, state: state.ok_or_else(corrupt)? }))
}

/// Stores a version unless one has its name. Returns whether it did.
pub(crate) async fn add(tx: &mut Tx, row: &mut DocRow, version: NamedVersion) -> Result<bool> {
    let (info, state) = (version.info(), version.state);
    memory::need(cost::storing(state.size())).await?;
    let data = work::compute(state.size(), move || codec::Packer::of(&state).finish());
    let data = data.await??;
    let inserted = sqlx::query(
        "INSERT INTO annals.versions (tenant_id, doc_key, name, seq, created_at, mac, data)
         VALUES ($1, $2, $3, $4, $5, $6, $7)
         ON CONFLICT DO NOTHING",
    )
    .bind(tx.tenant)
    .bind(row.key)
    .bind(&info.name)
    .bind(info.seq)
    .bind(info.created_at)
    .bind(tx.keyring.mac(facts(tx.tenant, row, &info, &data)))
    .bind(&data)
    .execute(tx.sql())
    .await?;
    let is_added = inserted.rows_affected() == 1;
    if is_added {
        row.stored_bytes += data.len() as i64;
    }
    Ok(is_added)
}

/// It does not read the state, so it works on a corrupt one.
pub(crate) async fn delete(
    tx: &mut Tx,
    row: &mut DocRow,
    name: &VersionName,
    _: Unheld,
) -> Result<()> {
    let freed: Option<i32> = sqlx::query_scalar(
        "DELETE FROM annals.versions
         WHERE tenant_id = $1 AND doc_key = $2 AND name = $3
         RETURNING length(data)",
    )
    .bind(tx.tenant)
    .bind(row.key)
    .bind(name)
    .fetch_optional(tx.sql())
    .await?;
    row.stored_bytes -= freed.map_or(0, i64::from);
    Ok(())
}

/// Deletes the versions before `seq`, and those at it that were named by `named_by`. Counts them.
pub(crate) async fn delete_through(
    tx: &mut Tx,
    row: &mut DocRow,
    seq: Seq,
    named_by: Timestamp,
    _: Unheld,
) -> Result<i64> {
    let (versions, freed): (i64, i64) = sqlx::query_as(
        "WITH deleted AS (
             DELETE FROM annals.versions
             WHERE tenant_id = $1 AND doc_key = $2 AND (seq, created_at) <= ($3, $4)
             RETURNING length(data) AS bytes
         )
         SELECT count(*), coalesce(sum(bytes), 0) FROM deleted",
    )
    .bind(tx.tenant)
    .bind(row.key)
    .bind(seq)
    .bind(named_by)
    .fetch_one(tx.sql())
    .await?;
    row.stored_bytes -= freed;
    Ok(versions)
}
