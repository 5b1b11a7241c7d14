//! A tenant's blobs one by one, decrypted and nothing more, for tools that inspect a database.
//!
//! It goes by the rows that are there, and not by what a document says that it has.

use annals_model::{CommentId, Seq, Timestamp, VersionName};

use super::{
    cipher::Part,
    documents::{self, DocKey},
};
use crate::{
    Result,
    postgres::db::{Mode, TenantDb},
};

/// One column of one row.
pub struct Blob {
    pub table: String,
    pub column: String,
    /// As it is stored. No other blob has the same bytes.
    pub stored: Vec<u8>,
    /// `None` if it does not decrypt.
    pub plain: Option<Vec<u8>>,
    /// What `rewrite` made of it, encrypted for the same place.
    pub rewritten: Option<Vec<u8>>,
}

/// The table, the column, the document, then whichever of these give the blob's place.
type Found = (
    String,
    String,
    DocKey,
    Option<Seq>,
    Option<Timestamp>,
    Option<String>,
    Option<Vec<Seq>>,
    Vec<u8>,
);

/// All of them, in memory. It writes nothing: `rewrite` only says what a blob could be replaced by.
pub async fn blobs(db: &TenantDb, rewrite: impl Fn(&Blob) -> Option<Vec<u8>>) -> Result<Vec<Blob>> {
    let mut tx = db.begin(Mode::Read).await?;
    let found: Vec<Found> = sqlx::query_as(
        "SELECT 'documents', 'tail', doc_key, head_seq, updated_at, NULL::text, NULL::bigint[], tail
         FROM annals.documents WHERE tenant_id = $1 AND tail_entries > 0
         UNION ALL SELECT 'documents', 'head_link', doc_key, head_seq, NULL, NULL, NULL, head_link
         FROM annals.documents WHERE tenant_id = $1
         UNION ALL SELECT 'documents', 'floor_link', doc_key, earliest_seq, NULL, NULL, NULL, floor_link
         FROM annals.documents WHERE tenant_id = $1
         UNION ALL SELECT 'segments', 'data', doc_key, last_seq, last_at, NULL, NULL, data
         FROM annals.segments WHERE tenant_id = $1
         UNION ALL SELECT 'segments', 'link', doc_key, last_seq, NULL, NULL, NULL, link
         FROM annals.segments WHERE tenant_id = $1
         UNION ALL SELECT 'segments', 'summary', doc_key, last_seq, NULL, NULL, NULL, summary
         FROM annals.segments WHERE tenant_id = $1 AND summary IS NOT NULL
         UNION ALL SELECT 'snapshots', 'data', doc_key, NULL, NULL, NULL, seqs, data
         FROM annals.snapshots WHERE tenant_id = $1
         UNION ALL SELECT 'versions', 'data', doc_key, seq, NULL, name, NULL, data
         FROM annals.versions WHERE tenant_id = $1
         UNION ALL SELECT 'comments', 'thread', doc_key, NULL, NULL, id, NULL, thread
         FROM annals.comments WHERE tenant_id = $1
         UNION ALL SELECT 'kept_threads', 'thread', doc_key, revision, NULL, comment_id, NULL, thread
         FROM annals.kept_threads WHERE tenant_id = $1
         UNION ALL SELECT 'replay_cache', 'data', doc_key, seq, NULL, NULL, ARRAY[kind, epoch], data
         FROM annals.replay_cache JOIN annals.documents USING (tenant_id, doc_key) WHERE tenant_id = $1",
    )
    .bind(tx.tenant)
    .fetch_all(tx.sql())
    .await?;
    let ciphers = documents::ciphers(&mut tx, found.iter().map(|it| it.2)).await?;
    tx.commit().await?;
    let mut blobs = Vec::new();
    for (table, column, doc, seq, at, name, seqs, stored) in found {
        let (seq, at) = (seq.unwrap_or(Seq::ZERO), at.unwrap_or(Timestamp::MIN));
        let name = name.as_deref().unwrap_or("-");
        let (version, thread): (VersionName, CommentId) = (name.parse()?, name.parse()?);
        let part = match (&*table, &*column) {
            (_, "link" | "head_link" | "floor_link") => Part::Link(seq),
            (_, "summary") => Part::Summary(seq),
            ("snapshots", _) => Part::Pack(seqs.as_deref().unwrap_or_default()),
            ("versions", _) => Part::Version(&version, seq),
            ("comments", _) => Part::Thread(&thread),
            ("kept_threads", _) => Part::KeptThread(&thread, seq.get() as i64),
            ("replay_cache", _) => {
                let [kind, epoch] = [0, 1].map(|at| seqs.as_ref().map_or(0, |it| it[at].get()));
                Part::CachedReplay { kind: kind as i16, seq, epoch: epoch as i64 }
            }
            _ => Part::Segment(seq, at),
        };
        let cipher = ciphers.get(&doc);
        let plain = cipher.map(|it| it.decrypt(part, stored.clone())).transpose()?.flatten();
        let mut blob = Blob { table, column, stored, plain, rewritten: None };
        blob.rewritten =
            cipher.zip(rewrite(&blob)).map(|(it, plain)| it.encrypt(part, &plain)).transpose()?;
        blobs.push(blob);
    }
    Ok(blobs)
}
