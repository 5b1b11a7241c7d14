//! The bytes of segments and of snapshot packs, as `docs/internals/storage-format.md` gives them.
//!
//! A blob is a codec byte, then values in postcard's encoding, as they are or as one zstd frame.

mod binary;
mod columns;
mod delta;
mod rows;
mod slots;
mod states;
pub(super) mod summary;
#[cfg(test)]
mod tests;

use std::{borrow::Cow, cell::RefCell, io::Write, ops::Range};

use annals_model::{Json, Limit, Patches, Seq, Timestamp};
use serde::{Deserialize, Serialize};
use zstd::{bulk::Decompressor, stream::Encoder, zstd_safe};

pub(super) use self::states::{Packer, decode_states, states_size};
use super::actors::ActorNo;
use crate::{Error, Result};

pub(super) const ROWS: u8 = 0;
const COLUMNS: u8 = 1;
const STATES: u8 = 2;
const COMPRESSED_STATES: u8 = 3;
/// As [`COMPRESSED_STATES`], where a state may be a delta.
const DELTAS: u8 = 4;
/// Another blob, encrypted.
pub(super) const ENCRYPTED: u8 = 5;
/// Rows, encrypted one append at a time.
pub(super) const ENCRYPTED_ROWS: u8 = 6;
const COMPRESSED_JSON: u8 = 7;

/// Below this, a frame's header outweighs what it saves.
const COMPRESS_FROM: usize = 200;
/// No blob that Annals writes expands to more, so a corrupt one cannot exhaust the memory.
const MAX_EXPANDED: usize = 2 * Limit::StateBytes.max() as usize;
/// Roughly how much larger a blob of states is once expanded.
pub(super) const EXPANSION: usize = 8;
/// A segment ends here at the latest.
pub(super) const MAX_RECORDS: usize = 2048;

/// An entry as the log stores it, with a number in place of its author.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Record {
    pub seq: Seq,
    pub at: Timestamp,
    pub actor: ActorNo,
    pub patches: Patches,
}

/// A record as a blob gives it.
struct Stored<'a> {
    /// Milliseconds since the record before. The last one's time is stored beside the blob.
    pause: u64,
    actor: ActorNo,
    /// The array of patches or, with `meta`, the JSON of [`WithMeta`].
    patches: Cow<'a, [u8]>,
}

#[derive(Deserialize)]
struct WithMeta {
    meta: Json,
    patches: Patches,
}

fn encode_patches(patches: &Patches) -> Cow<'_, [u8]> {
    match patches.meta() {
        None => patches.as_str().as_bytes().into(),
        Some(meta) => format!(r#"{{"meta":{},"patches":{}}}"#, meta.as_str(), patches.as_str())
            .into_bytes()
            .into(),
    }
}

fn decode_patches(stored: &[u8]) -> Option<Patches> {
    let text = str::from_utf8(stored).ok()?;
    if !text.starts_with('{') {
        return Patches::parse(text).ok();
    }
    let WithMeta { meta, patches } = serde_json::from_str(text).ok()?;
    patches.with_meta(Some(meta)).ok()
}

/// Records in the form that grows by putting more in front. `before` is the time of the last one
/// that is there.
pub(super) fn encode_tail(records: &[Record], before: Timestamp) -> Vec<u8> {
    rows::encode(&stored(records, before))
}

/// How many records these rows are, and the milliseconds from the record before them to their last.
pub(super) fn span_of_rows(rows: &[u8]) -> Option<(u64, i64)> {
    let records = rows::decode(rows)?;
    let elapsed = records.iter().try_fold(0_i64, |sum, it| sum.checked_add_unsigned(it.pause))?;
    Some((records.len() as u64, elapsed))
}

/// Records in their smallest form. There must be at least one.
pub(super) fn encode_records(records: &[Record]) -> Result<Vec<u8>> {
    let stored = stored(records, records[0].at);
    if stored.iter().map(|record| record.patches.len()).sum::<usize>() < COMPRESS_FROM {
        return Ok(rows::encode(&stored));
    }
    compress(COLUMNS, &columns::encode(&stored), 7)
}

/// Whether [`encode_records`] could do no better.
pub(super) fn is_sealed(blob: &[u8]) -> bool {
    blob.first() != Some(&ROWS) || blob.len() < COMPRESS_FROM
}

fn stored(records: &[Record], mut before: Timestamp) -> Vec<Stored<'_>> {
    let mut pause =
        |at: Timestamp| at.millis().abs_diff(std::mem::replace(&mut before, at).millis());
    (records.iter())
        .map(|Record { at, actor, patches, .. }| Stored {
            pause: pause(*at),
            actor: *actor,
            patches: encode_patches(patches),
        })
        .collect()
}

/// The records of `first..=last` within `(after, to]`. `None` if the blob is not those records.
pub(super) fn decode_records(
    blob: &[u8],
    (first, last): (Seq, Seq),
    last_at: Timestamp,
    (after, to): (Seq, Seq),
) -> Option<Vec<Record>> {
    let (mut count, mut elapsed, mut wanted) = (0, 0_i64, Vec::new());
    let place = |seq: Seq| {
        usize::try_from((seq.get() + 1).saturating_sub(first.get())).unwrap_or(usize::MAX)
    };
    each_record(blob, place(after)..place(to), |Stored { pause, actor, patches }| {
        let seq = first.plus(count);
        (count, elapsed) = (count + 1, elapsed.checked_add_unsigned(pause)?);
        if after < seq && seq <= to {
            wanted.push((seq, elapsed, actor, decode_patches(&patches)?));
        }
        Some(())
    })?;
    (count == last.get().checked_sub(first.get())? + 1).then_some(())?;
    let start = last_at.millis().checked_sub(elapsed)?;
    (wanted.into_iter())
        .map(|(seq, elapsed, actor, patches)| {
            Some(Record { seq, at: Timestamp::from_millis(start + elapsed).ok()?, actor, patches })
        })
        .collect()
}

/// Visits a blob's records, oldest first. Those at other places than `wanted` may lack their patches.
fn each_record(
    blob: &[u8],
    wanted: Range<usize>,
    visit: impl FnMut(Stored) -> Option<()>,
) -> Option<()> {
    match blob.split_first()? {
        (&ROWS, plain) => rows::decode(plain)?.into_iter().try_for_each(visit),
        (&COLUMNS, frame) => columns::decode(&expand(frame)?, wanted, visit),
        _ => None,
    }
}

/// `None` if it is too large to be read back.
pub(super) fn encode_json(json: &[u8]) -> Result<Option<Vec<u8>>> {
    (json.len() <= MAX_EXPANDED).then(|| compress(COMPRESSED_JSON, &[json], 3)).transpose()
}

pub(super) fn decode_json(blob: &[u8]) -> Option<Vec<u8>> {
    expand(blob.strip_prefix(&[COMPRESSED_JSON])?)
}

/// The patches or the states that a decrypted blob holds, for tools that inspect a database.
/// `None` if it is no such blob.
pub fn blob_contents(blob: &[u8]) -> Option<Vec<String>> {
    if matches!(blob.first(), Some(&(STATES | COMPRESSED_STATES | DELTAS))) {
        return decode_states(blob, 0..usize::MAX);
    }
    if let Some(json) = decode_json(blob) {
        return Some(vec![String::from_utf8(json).ok()?]);
    }
    let mut contents = Vec::new();
    each_record(blob, 0..usize::MAX, |record| {
        str::from_utf8(&record.patches).ok().map(|it| contents.push(it.into()))
    })?;
    Some(contents)
}

/// One frame, in which a large section starts a block so that it gets its own entropy tables.
fn compress(codec: u8, sections: &[impl AsRef<[u8]>], level: i32) -> Result<Vec<u8>> {
    let write = || {
        let mut frame = Encoder::new(vec![codec], level)?;
        frame
            .set_pledged_src_size(Some(sections.iter().map(|it| it.as_ref().len() as u64).sum()))?;
        for section in sections.iter().map(AsRef::as_ref) {
            if section.len() >= COMPRESS_FROM {
                frame.flush()?;
            }
            frame.write_all(section)?;
        }
        frame.finish()
    };
    write().map_err(Error::backend)
}

/// The length of a blob's values, without expanding them.
pub(super) fn expanded_size(blob: &[u8]) -> usize {
    let stated = || match blob.split_first()? {
        (&(COLUMNS | COMPRESSED_STATES | DELTAS | COMPRESSED_JSON), frame) => frame_size(frame),
        _ => None,
    };
    stated().unwrap_or(blob.len())
}

fn frame_size(frame: &[u8]) -> Option<usize> {
    let size = usize::try_from(zstd_safe::get_frame_content_size(frame).ok()??).ok()?;
    (size <= MAX_EXPANDED).then_some(size)
}

fn expand(frame: &[u8]) -> Option<Vec<u8>> {
    thread_local!(static CONTEXT: RefCell<Decompressor<'static>> = RefCell::default());
    let size = frame_size(frame)?;
    CONTEXT.with_borrow_mut(|context| context.decompress(frame, size).ok())
}

pub(super) fn put(out: &mut Vec<u8>, value: impl Serialize) {
    postcard::to_io(&value, out).expect("a vector takes any value");
}

/// As [`put`] would write them, but not byte by byte.
fn put_bytes(out: &mut Vec<u8>, bytes: &[u8]) {
    put(out, bytes.len());
    out.extend_from_slice(bytes);
}

pub(super) fn take<'a, T: Deserialize<'a>>(bytes: &mut &'a [u8]) -> Option<T> {
    let (value, rest) = postcard::take_from_bytes(bytes).ok()?;
    *bytes = rest;
    Some(value)
}
