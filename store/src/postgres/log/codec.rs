//! The bytes of a segment and of a snapshot pack.
//!
//! A blob is a codec byte, then a value in postcard's encoding: as it is (0), or as one zstd
//! frame (1).

use std::borrow::Cow;

use annals_model::{Json, Limit, Patches, Seq, Timestamp};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::actors::ActorNo;
use crate::{Error, Result};

const PLAIN: u8 = 0;
const ZSTD: u8 = 1;
/// Below this, a frame's header outweighs what it saves.
const COMPRESS_FROM: usize = 200;
/// No blob that Annals writes expands to more, so a corrupt one cannot exhaust the memory.
const MAX_EXPANDED: u64 = 2 * Limit::StateBytes.max();
/// Roughly how much larger a blob of states is once expanded.
pub(super) const EXPANSION: usize = 16;

/// An entry as the log stores it, with a number in place of its author.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(in crate::postgres) struct Record {
    pub seq: Seq,
    pub at: Timestamp,
    pub actor: ActorNo,
    pub patches: Patches,
}

/// Records by column, which compresses better than by row.
#[derive(Default, Serialize, Deserialize)]
struct Columns {
    /// Milliseconds from each record to the next; the last one's time is in the segment's row.
    pauses: Vec<u64>,
    actors: Vec<ActorNo>,
    /// Each record's patches, with a line feed between two. Stored JSON has none of its own.
    patches: String,
}

pub(super) fn encode_records(records: &[Record]) -> Result<Vec<u8>> {
    let pause = |pair: &[Record]| pair[1].at.millis().abs_diff(pair[0].at.millis());
    let patches: Vec<_> = records.iter().map(|record| record.patches.as_str()).collect();
    encode(&Columns {
        pauses: records.windows(2).map(pause).collect(),
        actors: records.iter().map(|record| record.actor).collect(),
        patches: patches.join("\n"),
    })
}

/// The records of `first..=last` for which `wanted` holds. `None` if the blob is not those records.
pub(super) fn decode_records(
    blob: &[u8],
    (first, last): (Seq, Seq),
    last_at: Timestamp,
    wanted: impl Fn(Seq) -> bool,
) -> Option<Vec<Record>> {
    let Columns { pauses, actors, patches } = decode(blob)?;
    let patches: Vec<_> = patches.split('\n').collect();
    let count = usize::try_from(last.get().checked_sub(first.get())? + 1).ok()?;
    if [pauses.len() + 1, actors.len(), patches.len()] != [count; 3] {
        return None;
    }
    let mut millis = (pauses.iter())
        .try_fold(last_at.millis(), |millis, pause| millis.checked_sub_unsigned(*pause))?;
    let mut records = Vec::new();
    for (index, (actor, patches)) in actors.into_iter().zip(patches).enumerate() {
        let seq = first.plus(index as u64);
        if wanted(seq) {
            let (at, patches) =
                (Timestamp::from_millis(millis).ok()?, Patches::parse(patches).ok()?);
            records.push(Record { seq, at, actor, patches });
        }
        millis = millis.checked_add_unsigned(pauses.get(index).copied().unwrap_or(0))?;
    }
    Some(records)
}

pub(super) fn encode_states<'a>(states: impl Iterator<Item = &'a Json>) -> Result<Vec<u8>> {
    encode(&states.map(Json::as_str).collect::<Vec<_>>())
}

pub(super) fn decode_states(blob: &[u8]) -> Option<Vec<String>> {
    decode(blob)
}

fn encode(value: &impl Serialize) -> Result<Vec<u8>> {
    let plain = postcard::to_extend(value, vec![PLAIN]).map_err(Error::backend)?;
    if plain.len() < COMPRESS_FROM {
        return Ok(plain);
    }
    let frame = zstd::bulk::compress(&plain[1..], zstd::DEFAULT_COMPRESSION_LEVEL);
    Ok([&[ZSTD], &frame.map_err(Error::backend)?[..]].concat())
}

fn decode<T: DeserializeOwned>(blob: &[u8]) -> Option<T> {
    let plain = match blob.split_first()? {
        (&PLAIN, plain) => Cow::Borrowed(plain),
        (&ZSTD, frame) => {
            let size = zstd::zstd_safe::get_frame_content_size(frame).ok()??;
            (size <= MAX_EXPANDED).then_some(())?;
            Cow::Owned(zstd::bulk::decompress(frame, size as usize).ok()?)
        }
        _ => return None,
    };
    postcard::from_bytes(&plain).ok()
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases: 64, ..Default::default() })]

        #[test]
        fn records_come_back_and_damage_does_not_panic(
            edits in prop::collection::vec((0..100_000i64, 0..5i32, any::<String>()), 1..40),
            damage: (prop::sample::Index, u8),
        ) {
            let (mut seq, mut at) = (Seq::from(u32::MAX), Timestamp::from_millis(-50_000).unwrap());
            let records: Vec<_> = edits.into_iter().map(|(pause, actor, text)| {
                (seq, at) = (seq.plus(1), at.plus_millis(pause));
                Record { seq, at, actor, patches: Patches::of(&[text + "\n"]).unwrap() }
            }).collect();
            let mut blob = encode_records(&records).unwrap();
            let read = |blob: &[u8], last| decode_records(blob, (records[0].seq, last), at, |_| true);
            prop_assert_eq!(read(&blob, seq), Some(records.clone()));
            prop_assert_eq!(read(&blob, seq.plus(1)), None);
            *damage.0.get_mut(&mut blob) = damage.1;
            prop_assert!(read(&blob, seq).is_none_or(|read| read.len() == records.len()));
        }
    }
}
