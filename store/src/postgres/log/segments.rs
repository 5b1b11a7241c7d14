//! Segments: the rows that hold a log, each a run of entries.

use annals_model::{Budget, Entry, Limit, Seq, Timestamp, chain::Hash};

use super::{
    actors::{self, Actors, column},
    cipher::{Cipher, Part},
    codec::{self, Record},
    documents::DocRow,
    large_rows,
};
use crate::{
    Error, Result,
    fair::memory::{self, cost},
    postgres::db::Tx,
    room::work,
};

pub(super) async fn containing(tx: &mut Tx, row: &DocRow, seq: Seq) -> Result<Segment> {
    let segment = covering(tx, row, (seq.minus(1), seq), 1).await?.pop();
    segment
        .filter(|segment| segment.first_seq <= seq)
        .ok_or_else(|| Error::Corrupt(format!("entry {seq} is missing")))
}

/// A segment ends at either bound. Reading one entry costs decoding its whole segment.
pub(crate) const MAX_ENTRIES: usize = codec::MAX_RECORDS;

pub(crate) const MAX_BYTES: usize = 512 << 10;

/// A segment as it is stored.
#[derive(sqlx::FromRow)]
pub(super) struct StoredSegment {
    pub first_seq: Seq,
    pub last_seq: Seq,
    pub last_at: Timestamp,
    pub size: i32,
    pub link: Vec<u8>,
    pub data: Vec<u8>,
    #[sqlx(default)]
    pub summary: Option<Vec<u8>>,
}

impl StoredSegment {
    /// One that is forged comes with no data, so that it fails where its entries are read.
    pub fn decrypt(self, cipher: &Cipher) -> Result<Segment> {
        let Self { first_seq, last_seq, last_at, size, link, data, .. } = self;
        let data = cipher.decrypt(Part::Segment(last_seq, last_at), data)?;
        let (link, data) =
            cipher.decrypt_link(last_seq, &link)?.zip(data).unwrap_or((Hash([0; 32]), Vec::new()));
        Ok(Segment { first_seq, last_seq, last_at, size, link, data, summary: None })
    }
}

#[derive(Debug)]
pub(crate) struct Segment {
    pub first_seq: Seq,
    pub last_seq: Seq,
    pub last_at: Timestamp,
    /// About the length of its patches, uncompressed.
    pub size: i32,
    /// The chain at `last_seq`.
    pub link: Hash,
    pub data: Vec<u8>,
    /// Only a segment that is about to be stored has it.
    pub summary: Option<Vec<u8>>,
}

impl Segment {
    /// `records` must not be empty, and `link` is the chain after them.
    pub fn of(records: &[Record], link: Hash) -> Result<Self> {
        let last = &records[records.len() - 1];
        Ok(Self {
            first_seq: records[0].seq,
            last_seq: last.seq,
            last_at: last.at,
            size: records.iter().map(|record| record.patches.size() as i32).sum(),
            link,
            data: codec::encode_records(records)?,
            summary: Some(codec::summary::encode(records)),
        })
    }

    pub(super) fn encrypt(&self, cipher: &Cipher) -> Result<StoredSegment> {
        let &Self { first_seq, last_seq, last_at, size, .. } = self;
        let summary = self.summary.as_ref().map(|it| cipher.encrypt(Part::Summary(last_seq), it));
        Ok(StoredSegment {
            first_seq,
            last_seq,
            last_at,
            size,
            link: cipher.encrypt(Part::Link(last_seq), &self.link.0)?,
            data: cipher.encrypt(Part::Segment(last_seq, last_at), &self.data)?,
            summary: summary.transpose()?,
        })
    }

    /// Its records within `(after, to]`.
    pub fn records(&self, after: Seq, to: Seq) -> Result<Vec<Record>> {
        let (first, last) = (self.first_seq, self.last_seq);
        codec::decode_records(&self.data, (first, last), self.last_at, (after, to))
            .ok_or_else(|| Error::Corrupt(format!("entries {first} to {last} are unreadable")))
    }
}

/// Comes before the records of `segments` within `(after, to]` are decoded.
pub(super) async fn make_room(segments: &[Segment], (after, to): (Seq, Seq)) -> Result<()> {
    // Nothing vouches for a size, and a forged one must not keep a verification from naming it.
    let largest = 2 * Limit::EntryBytes.max() as usize;
    let size = |segment: &Segment| usize::try_from(segment.size).unwrap_or(0).min(largest);
    let count = segments.last().map_or(0, |last| last.last_seq.min(to).since(after));
    let count = count.min((segments.len() * MAX_ENTRIES) as u64) as usize;
    memory::need(cost::entries(segments.iter().map(size).sum(), count)).await
}

/// The records of `segments` within `(after, to]`, with no gap, and at least one.
pub(super) async fn records_within(
    segments: Vec<Segment>,
    (after, to): (Seq, Seq),
) -> Result<Vec<Record>> {
    make_room(&segments, (after, to)).await?;
    // The records that are passed over cost a small part of those that are read.
    let wanted = |segment: &Segment| {
        let count = segment.last_seq.since(segment.first_seq) + 1;
        (segment.size as u64).saturating_mul(to.since(after).clamp(count / 8, count)) / count
    };
    work::compute(segments.iter().map(wanted).sum::<u64>() as usize, move || {
        let mut records = Vec::new();
        for segment in segments {
            records.extend(segment.records(after, to)?);
        }
        let expected = (1..).map(|count| after.plus(count));
        let in_order = records.iter().zip(expected).take_while(|(got, seq)| got.seq == *seq);
        match in_order.count() {
            count if count > 0 && count == records.len() => Ok(records),
            count => {
                Err(Error::Corrupt(format!("entry {} is missing", after.plus(count as u64 + 1))))
            }
        }
    })
    .await?
}

/// Adds to `entries` the leading records that `budget` pays for.
pub(super) fn admit(
    records: Vec<Record>,
    actors: &Actors,
    budget: &mut Budget,
    entries: &mut Vec<Entry>,
) -> Result<()> {
    for record in records {
        let (entry, _) = actors.entry(record)?;
        if !budget.admit(&entry) {
            break;
        }
        entries.push(entry);
    }
    Ok(())
}

/// The leading segments that hold `(after, to]`, up to about `bytes` and at least one.
pub(super) async fn covering(
    tx: &mut Tx,
    row: &DocRow,
    (after, to): (Seq, Seq),
    bytes: usize,
) -> Result<Vec<Segment>> {
    if row.tail.entries > 0 && row.spilled_seq() <= after {
        return Ok(Vec::from_iter(row.tail_segment()?.filter(|tail| after < tail.last_seq)));
    }
    let tenant = tx.tenant;
    let query = |most| {
        sqlx::query_as(
            "SELECT first_seq, last_seq, last_at, size, link, sum(length(data)) OVER () AS total,
             CASE WHEN sum(length(data)) OVER () <= $6 THEN data ELSE '' END AS data
         FROM (
             SELECT first_seq, last_seq, last_at, size, link, data,
                    sum(size) OVER (ORDER BY last_seq) - size AS bytes_before
             FROM annals.segments
             WHERE tenant_id = $1 AND doc_key = $2 AND last_seq > $3 AND last_seq <= coalesce((
                 SELECT min(last_seq) FROM annals.segments
                 WHERE tenant_id = $1 AND doc_key = $2 AND last_seq >= $4
             ), $4)
         ) AS covering
         WHERE bytes_before < $5
         ORDER BY last_seq",
        )
        .bind(tenant)
        .bind(row.key)
        .bind(after)
        .bind(to)
        .bind(bytes as i64)
        .bind(most)
    };
    let mut segments: Vec<StoredSegment> = large_rows::fetch(tx, query).await?;
    let is_cut_short = segments.iter().map(|it| i64::from(it.size)).sum::<i64>() >= bytes as i64;
    if !is_cut_short && to > row.spilled_seq() {
        segments.extend(row.stored_tail());
    }
    segments.into_iter().map(|segment| segment.decrypt(&row.cipher)).collect()
}

/// One step of reading `(after, to]`: its leading records, with no gap, and at least one.
pub(crate) async fn records(
    tx: &mut Tx,
    row: &DocRow,
    (after, to): (Seq, Seq),
    budget: Budget,
) -> Result<Vec<Record>> {
    let to = to.min(after.plus(budget.entries.min(Budget::REPLY.entries) as u64));
    let segments = covering(tx, row, (after, to), budget.bytes.min(Budget::REPLY.bytes)).await?;
    records_within(segments, (after, to)).await
}

/// The leading entries of `(after, to]` that fit the budget.
pub(crate) async fn entries(
    tx: &mut Tx,
    row: &DocRow,
    mut after: Seq,
    to: Seq,
    mut budget: Budget,
) -> Result<Vec<Entry>> {
    let mut entries = Vec::new();
    while after < to && !budget.is_spent() {
        let records = records(tx, row, (after, to), budget).await?;
        let actors = actors::of_records(tx, row, &records).await?;
        admit(records, &actors, &mut budget, &mut entries)?;
        after = entries.last().map_or(after, |last| last.seq);
    }
    Ok(entries)
}

pub(super) async fn insert(tx: &mut Tx, row: &mut DocRow, segments: &[Segment]) -> Result<()> {
    let stored = segments.iter().map(|segment| segment.encrypt(&row.cipher));
    let stored = stored.collect::<Result<Vec<_>>>()?;
    insert_stored(tx, row, &stored).await
}

pub(super) async fn insert_stored(
    tx: &mut Tx,
    row: &mut DocRow,
    segments: &[StoredSegment],
) -> Result<()> {
    sqlx::query(
        "INSERT INTO annals.segments
             (tenant_id, doc_key, first_seq, last_seq, last_at, size, link, data, summary)
         SELECT tenant_id, $2, new.* FROM annals.tenants, unnest(
             $3::bigint[], $4::bigint[], $5::timestamptz[], $6::integer[], $7::bytea[], $8::bytea[],
             $9::bytea[]
         ) AS new
         WHERE tenant_id = $1",
    )
    .bind(tx.tenant)
    .bind(row.key)
    .bind(column(segments, |segment| segment.first_seq))
    .bind(column(segments, |segment| segment.last_seq))
    .bind(column(segments, |segment| segment.last_at))
    .bind(column(segments, |segment| segment.size))
    .bind(column(segments, |segment| &segment.link[..]))
    .bind(column(segments, |segment| &segment.data[..]))
    .bind(column(segments, |segment| segment.summary.as_deref()))
    .execute(tx.sql())
    .await?;
    row.stored_bytes += segments.iter().map(|segment| segment.data.len() as i64).sum::<i64>();
    Ok(())
}

/// Deletes the segments that end within `(after, to]`, and the tail if it does.
pub(super) async fn delete(tx: &mut Tx, row: &mut DocRow, (after, to): (Seq, Seq)) -> Result<()> {
    if after < row.doc.head_seq && row.doc.head_seq <= to {
        row.drop_tail();
    }
    delete_rows(tx, row, (after, to)).await
}

/// As [`delete`], but the tail stays.
pub(super) async fn delete_rows(
    tx: &mut Tx,
    row: &mut DocRow,
    (after, to): (Seq, Seq),
) -> Result<()> {
    let freed: i64 = sqlx::query_scalar(
        "WITH deleted AS (
             DELETE FROM annals.segments
             WHERE tenant_id = $1 AND doc_key = $2 AND last_seq > $3 AND last_seq <= $4
             RETURNING length(data) AS bytes
         )
         SELECT coalesce(sum(bytes), 0) FROM deleted",
    )
    .bind(tx.tenant)
    .bind(row.key)
    .bind(after)
    .bind(to)
    .fetch_one(tx.sql())
    .await?;
    row.stored_bytes -= freed;
    Ok(())
}

/// The last entry written at or before `time`, or the floor if no kept one was.
pub(crate) async fn last_written_by(tx: &mut Tx, row: &DocRow, time: Timestamp) -> Result<Seq> {
    if row.doc.updated_at <= time {
        return Ok(row.doc.head_seq);
    }
    // Times never run backwards, so this reads only the segments that are old enough, and one.
    let straddling: Option<(Seq, Seq)> = sqlx::query_as(
        "SELECT first_seq, last_seq FROM annals.segments
         WHERE tenant_id = $1 AND doc_key = $2 AND last_at > $3
         ORDER BY last_seq
         LIMIT 1",
    )
    .bind(tx.tenant)
    .bind(row.key)
    .bind(time)
    .fetch_optional(tx.sql())
    .await?;
    let tail = || row.stored_tail().map(|tail| (tail.first_seq, tail.last_seq));
    let Some((first, last)) = straddling.or_else(tail) else { return Ok(row.doc.earliest_seq) };
    let records = records(tx, row, (first.minus(1), last), Budget::REPLY).await?;
    Ok(first.minus(1).plus(records.partition_point(|record| record.at <= time) as u64))
}
