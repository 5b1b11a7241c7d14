//! What a source document has at one moment: which entries and snapshots, and its threads.

use std::{collections::BTreeMap, ops::RangeInclusive};

use annals_model::{InputError, Json, Seq, Thread, Timestamp};

use super::{READ_BYTES, Result, Source, time};

pub type Seqs = RangeInclusive<Seq>;

/// Everything of a document but the content of its log.
#[derive(Debug)]
pub struct Outline {
    /// As the source has it, which Annals may refuse.
    pub id: String,
    pub created_at: Timestamp,
    /// The time of the last entry, or of creation.
    pub updated_at: Timestamp,
    /// The greatest seq of an entry or a snapshot.
    pub head: Seq,
    /// In order.
    pub snapshots: Vec<Seq>,
    /// The seqs from 1 to the head that have no entry, in order.
    pub missing: Vec<Seqs>,
    /// By id: each thread, or why Annals cannot take it.
    pub threads: BTreeMap<String, Result<Thread, InputError>>,
}

impl Outline {
    pub fn has_snapshot(&self, seq: Seq) -> bool {
        self.snapshots.binary_search(&seq).is_ok()
    }

    pub fn has_entry(&self, seq: Seq) -> bool {
        let next = self.missing.get(self.missing.partition_point(|gap| *gap.end() < seq));
        Seq::ZERO < seq && seq <= self.head && !next.is_some_and(|gap| gap.contains(&seq))
    }
}

#[derive(sqlx::FromRow)]
struct Row {
    doc_id: String,
    created_at: f64,
    updated_at: Option<f64>,
    last_entry: Seq,
    snapshots: Vec<Seq>,
    /// The first and the last seq of each stretch without entries, up to `last_entry`.
    missing: Vec<Seq>,
    thread_bytes: i64,
}

const OUTLINES: &str = "
    SELECT d.doc_id, log.last_entry,
           floor(extract(epoch FROM d.created_at) * 1000)::float8 AS created_at,
           (SELECT floor(extract(epoch FROM created_at) * 1000)::float8 FROM collab_entries
            WHERE doc_id = d.doc_id AND seq = log.last_entry) AS updated_at,
           ARRAY(SELECT seq::int8 FROM collab_snapshots
                 WHERE doc_id = d.doc_id AND seq >= 0 ORDER BY 1) AS snapshots,
           CASE WHEN log.entries = log.last_entry THEN '{}' ELSE ARRAY(
               SELECT edge
               FROM (SELECT seq::int8, lag(seq::int8, 1, 0::int8) OVER (ORDER BY seq) AS before
                     FROM collab_entries WHERE doc_id = d.doc_id AND seq > 0) pair,
                    LATERAL (VALUES (before + 1), (seq - 1)) edges (edge)
               WHERE seq > before + 1 ORDER BY edge) END AS missing,
           (SELECT coalesce(sum(octet_length(data::text)), 0)::int8 FROM collab_comments
            WHERE doc_id = d.doc_id) AS thread_bytes
    FROM collab_documents d,
         LATERAL (SELECT count(*) AS entries, coalesce(max(seq), 0)::int8 AS last_entry
                  FROM collab_entries WHERE doc_id = d.doc_id AND seq > 0) log
    WHERE d.doc_id = ANY($1)
    ORDER BY convert_to(d.doc_id, 'UTF8')";

impl Source {
    /// The first of `ids` that still exist, in byte order: as many as fit one read, and at least
    /// one if there is any.
    pub async fn outlines(&self, ids: &[String]) -> Result<Vec<Outline>> {
        let mut tx = self.begin().await?;
        let rows: Vec<Row> = sqlx::query_as(OUTLINES).bind(ids).fetch_all(&mut *tx).await?;
        let (mut outlines, mut bytes) = (BTreeMap::new(), 0);
        for row in rows {
            bytes += row.thread_bytes as usize;
            outlines.insert(row.doc_id.clone(), Outline::from(row));
            if bytes > READ_BYTES {
                break;
            }
        }
        let threads: Vec<(String, String, String)> = sqlx::query_as(
            "SELECT doc_id, comment_id, data::text FROM collab_comments WHERE doc_id = ANY($1)",
        )
        .bind(Vec::from_iter(outlines.keys().map(String::as_str)))
        .fetch_all(&mut *tx)
        .await?;
        tx.commit().await?;
        for (doc, id, data) in threads {
            let thread = id.parse().and_then(|id| Thread::new(id, Json::parse(&data)?));
            outlines.get_mut(&doc).expect("it was asked for").threads.insert(id, thread);
        }
        Ok(outlines.into_values().collect())
    }
}

impl From<Row> for Outline {
    fn from(row: Row) -> Self {
        let head = row.snapshots.last().map_or(row.last_entry, |seq| row.last_entry.max(*seq));
        let mut missing: Vec<_> =
            row.missing.as_chunks().0.iter().map(|&[first, last]| first..=last).collect();
        missing.extend((head > row.last_entry).then(|| row.last_entry.plus(1)..=head));
        Self {
            id: row.doc_id,
            created_at: time(row.created_at),
            updated_at: time(row.updated_at.unwrap_or(row.created_at)),
            head,
            snapshots: row.snapshots,
            missing,
            threads: BTreeMap::new(),
        }
    }
}
