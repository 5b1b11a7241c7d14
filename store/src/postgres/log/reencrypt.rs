//! Encrypting all of a document under its tenant's newest data key, in short transactions.
//!
//! The first transaction saves the document's links under that key. From then on no writer uses an
//! older one, so each table needs only one pass. The last transaction raises the row's `data_key`.
//! Nothing is decoded, and no MAC is made for a row whose old one fails.

use std::time::Duration;

use annals_model::{CommentId, Seq, VersionName};

use super::{
    cipher::Part,
    documents::{self, DocKey, DocRow},
    large_rows,
    packs::Pack,
    replay_cache,
    segments::{self, Segment, StoredSegment},
    tail,
    versions::StoredVersion,
};
use crate::{
    Error, Result,
    fair::memory,
    postgres::db::{Mode, TenantDb, Tx, data_keys::KeyNumber, locks},
};

/// Appends wait for a transaction, which ends with the row that passes this.
const STEP_BYTES: usize = 2 << 20;
/// What a row's round trips cost, as bytes.
const ROW_BYTES: usize = 16 << 10;
/// How long it waits for a document that an import holds.
const PATIENCE: Duration = Duration::from_millis(500);

/// The table that is under way, and the last row of it that is done.
#[derive(Clone)]
enum Cursor {
    Segments(Seq),
    Packs(Option<Seq>),
    Versions(Option<VersionName>),
    Threads(Option<CommentId>),
    KeptThreads(i64),
    Done,
}

/// After a crash it starts over, and passes over the rows that are done.
pub(crate) async fn document(db: &TenantDb, doc: DocKey) -> Result<()> {
    let mut progress = None;
    loop {
        progress = memory::patiently(|| step(db, doc, progress.clone())).await?;
        if progress.is_none() {
            return Ok(());
        }
    }
}

/// Where to go on, and under which key. `None` once the document is done, or gone.
async fn step(
    db: &TenantDb,
    doc: DocKey,
    progress: Option<(KeyNumber, Cursor)>,
) -> Result<Option<(KeyNumber, Cursor)>> {
    let mut tx = db.begin(Mode::Write).await?;
    tx.wait_for_locks(PATIENCE).await?;
    // The release of a hold deletes kept threads under this lock alone.
    locks::for_deletion(&mut tx).await?;
    let Some(mut row) = documents::lock_by_key(&mut tx, doc).await? else { return Ok(None) };
    let (newest, mut spent) = (row.cipher.newest()?, 0);
    let mut cursor = match progress {
        Some((key, cursor)) if key == newest => cursor,
        _ => {
            tail::spill(&mut tx, &mut row).await?;
            replay_cache::clear_from(&mut tx, row.key, Seq::ZERO).await?;
            Cursor::Segments(Seq::ZERO)
        }
    };
    while spent < STEP_BYTES && !matches!(cursor, Cursor::Done) {
        let (tx, row) = (&mut tx, &mut row);
        let (next, bytes) = match cursor {
            Cursor::Segments(after) => segment(tx, row, after).await?,
            Cursor::Packs(after) => pack(tx, row, after).await?,
            Cursor::Versions(after) => version(tx, row, after).await?,
            Cursor::Threads(after) => thread(tx, row, after).await?,
            Cursor::KeptThreads(after) => kept_thread(tx, row, after).await?,
            Cursor::Done => (Cursor::Done, 0),
        };
        (cursor, spent) = (next, spent + bytes + ROW_BYTES);
    }
    let is_done = matches!(cursor, Cursor::Done);
    if is_done {
        row.data_key = Some(newest);
    }
    documents::save(&mut tx, &mut row).await?;
    tx.commit().await.map(|()| (!is_done).then_some((newest, cursor)))
}

/// The older key must stay for as long as it might open such a blob.
fn damaged() -> Error {
    Error::Corrupt("a part of the document does not decrypt".into())
}

fn again(row: &mut DocRow, part: Part, old: Vec<u8>) -> Result<Vec<u8>> {
    row.stored_bytes -= old.len() as i64;
    let new = row.cipher.encrypt(part, &row.cipher.decrypt(part, old)?.ok_or_else(damaged)?)?;
    row.stored_bytes += new.len() as i64;
    Ok(new)
}

async fn segment(tx: &mut Tx, row: &mut DocRow, after: Seq) -> Result<(Cursor, usize)> {
    let (tenant, doc, header) = (tx.tenant, row.key, row.cipher.header()?);
    let query = |most| {
        sqlx::query_as(
            "SELECT first_seq, last_seq, last_at, size, link, summary, length(data)::bigint AS total,
                    CASE WHEN length(data) <= $5 THEN data ELSE '' END AS data
             FROM annals.segments
             WHERE tenant_id = $1 AND doc_key = $2 AND last_seq > $3 AND substr(data, 1, length($4::bytea)) <> $4
             ORDER BY last_seq
             LIMIT 1",
        )
        .bind(tenant)
        .bind(doc)
        .bind(after)
        .bind(header.clone())
        .bind(most)
    };
    let Some::<StoredSegment>(mut old) = large_rows::fetch(tx, query).await?.pop() else {
        return Ok((Cursor::Packs(None), 0));
    };
    let (last, bytes) = (old.last_seq, old.data.len());
    let summary =
        old.summary.take().map(|it| row.cipher.decrypt(Part::Summary(last), it)).transpose()?;
    let new = Segment { summary: summary.flatten(), ..old.decrypt(&row.cipher)? };
    if new.data.is_empty() {
        return Err(damaged());
    }
    segments::delete_rows(tx, row, (last.minus(1), last)).await?;
    segments::insert(tx, row, &[new]).await?;
    Ok((Cursor::Segments(last), bytes))
}

async fn pack(tx: &mut Tx, row: &mut DocRow, after: Option<Seq>) -> Result<(Cursor, usize)> {
    let (tenant, doc, header) = (tx.tenant, row.key, row.cipher.header()?);
    let query = |most| {
        sqlx::query_as(
            "SELECT first_seq, seqs, mac, length(data)::bigint AS total,
                    CASE WHEN length(data) <= $5 THEN data ELSE '' END AS data
             FROM annals.snapshots
             WHERE tenant_id = $1 AND doc_key = $2 AND first_seq > (SELECT coalesce($3::bigint, -1))
               AND substr(data, 1, length($4::bytea)) <> $4
             ORDER BY first_seq
             LIMIT 1",
        )
        .bind(tenant)
        .bind(doc)
        .bind(after)
        .bind(header.clone())
        .bind(most)
    };
    let Some::<Pack>(mut pack) = large_rows::fetch(tx, query).await?.pop() else {
        return Ok((Cursor::Versions(None), 0));
    };
    let is_authentic = tx.keyring.verifies(pack.facts(tenant, row), &pack.mac);
    pack.data = again(row, Part::Pack(&pack.seqs), pack.data)?;
    if is_authentic {
        pack.mac = tx.keyring.mac(pack.facts(tenant, row));
    }
    let update = "UPDATE annals.snapshots SET mac = $4, data = $5 WHERE tenant_id = $1 AND doc_key = $2 AND first_seq = $3";
    let update = sqlx::query(update).bind(tenant).bind(doc).bind(pack.first_seq);
    update.bind(&pack.mac).bind(&pack.data).execute(tx.sql()).await?;
    Ok((Cursor::Packs(Some(pack.first_seq)), pack.data.len()))
}

async fn version(
    tx: &mut Tx,
    row: &mut DocRow,
    after: Option<VersionName>,
) -> Result<(Cursor, usize)> {
    let (tenant, doc, header) = (tx.tenant, row.key, row.cipher.header()?);
    let query = |most| {
        sqlx::query_as(
            "SELECT name, seq, created_at, actor, mac, length(data)::bigint AS total,
                    CASE WHEN length(data) <= $5 THEN data ELSE '' END AS data
             FROM annals.versions
             WHERE tenant_id = $1 AND doc_key = $2 AND name > (SELECT coalesce($3, ''))
               AND substr(data, 1, length($4::bytea)) <> $4
             ORDER BY name
             LIMIT 1",
        )
        .bind(tenant)
        .bind(doc)
        .bind(after.clone())
        .bind(header.clone())
        .bind(most)
    };
    let Some::<StoredVersion>(mut version) = large_rows::fetch(tx, query).await?.pop() else {
        return Ok((Cursor::Threads(None), 0));
    };
    let is_authentic = tx.keyring.verifies(version.facts(tenant, row), &version.mac);
    version.data = again(row, Part::Version(&version.name, version.seq), version.data)?;
    if is_authentic {
        version.mac = tx.keyring.mac(version.facts(tenant, row));
    }
    let update = "UPDATE annals.versions SET mac = $4, data = $5 WHERE tenant_id = $1 AND doc_key = $2 AND name = $3";
    let update = sqlx::query(update).bind(tenant).bind(doc).bind(&version.name);
    update.bind(&version.mac).bind(&version.data).execute(tx.sql()).await?;
    Ok((Cursor::Versions(Some(version.name)), version.data.len()))
}

async fn thread(
    tx: &mut Tx,
    row: &mut DocRow,
    after: Option<CommentId>,
) -> Result<(Cursor, usize)> {
    let next = sqlx::query_as(
        "SELECT id, thread FROM annals.comments
         WHERE tenant_id = $1 AND doc_key = $2 AND id > (SELECT coalesce($3, ''))
           AND substr(thread, 1, length($4::bytea)) <> $4
         ORDER BY id
         LIMIT 1",
    );
    let next = next.bind(tx.tenant).bind(row.key).bind(after).bind(row.cipher.header()?);
    let Some::<(CommentId, _)>((id, old)) = next.fetch_optional(tx.sql()).await? else {
        return Ok((Cursor::KeptThreads(-1), 0));
    };
    let new = again(row, Part::Thread(&id), old)?;
    let update =
        "UPDATE annals.comments SET thread = $4 WHERE tenant_id = $1 AND doc_key = $2 AND id = $3";
    sqlx::query(update)
        .bind(tx.tenant)
        .bind(row.key)
        .bind(&id)
        .bind(&new)
        .execute(tx.sql())
        .await?;
    Ok((Cursor::Threads(Some(id)), new.len()))
}

async fn kept_thread(tx: &mut Tx, row: &mut DocRow, after: i64) -> Result<(Cursor, usize)> {
    let next = sqlx::query_as(
        "SELECT revision, comment_id, thread FROM annals.kept_threads
         WHERE tenant_id = $1 AND doc_key = $2 AND revision > $3
           AND substr(thread, 1, length($4::bytea)) <> $4
         ORDER BY revision
         LIMIT 1",
    );
    let next = next.bind(tx.tenant).bind(row.key).bind(after).bind(row.cipher.header()?);
    let Some((revision, id, old)) = next.fetch_optional(tx.sql()).await? else {
        return Ok((Cursor::Done, 0));
    };
    let new = again(row, Part::KeptThread(&id, revision), old)?;
    let update = "UPDATE annals.kept_threads SET thread = $4 WHERE tenant_id = $1 AND doc_key = $2 AND revision = $3";
    sqlx::query(update)
        .bind(tx.tenant)
        .bind(row.key)
        .bind(revision)
        .bind(&new)
        .execute(tx.sql())
        .await?;
    Ok((Cursor::KeptThreads(revision), new.len()))
}
