//! Records one after another, newest first, so that SQL can add to them without reading them.

use super::{MAX_RECORDS, ROWS, Stored, put, put_bytes, take};

pub(super) fn encode(records: &[Stored]) -> Vec<u8> {
    let mut blob = Vec::with_capacity(records.iter().map(|it| it.patches.len() + 8).sum());
    blob.push(ROWS);
    for record in records.iter().rev() {
        put(&mut blob, (record.pause, record.actor));
        put_bytes(&mut blob, &record.patches);
    }
    blob
}

/// Oldest first.
pub(super) fn decode(mut plain: &[u8]) -> Option<Vec<Stored<'_>>> {
    let mut records = Vec::new();
    while !plain.is_empty() && records.len() < MAX_RECORDS {
        let (pause, actor, patches) = take(&mut plain)?;
        records.push(Stored { pause, actor, patches: std::borrow::Cow::Borrowed(patches) });
    }
    records.reverse();
    plain.is_empty().then_some(records)
}
