//! Bytes as a zstd frame that refers to other bytes, which are much alike.

use zstd::zstd_safe::{CCtx, CParameter, DCtx};

use super::frame_size;

/// zstd's usual search finds matches only about this far back.
const NEAR_BYTES: usize = 256 << 10;

/// `None` unless it takes under `most` bytes.
pub(super) fn encode(old: &[u8], new: &[u8], most: usize) -> Option<Vec<u8>> {
    let (mut context, mut frame) = (CCtx::create(), vec![0; most]);
    let window = (old.len() + new.len()).next_power_of_two().ilog2().max(10);
    context.set_parameter(CParameter::WindowLog(window)).ok()?;
    context.set_parameter(CParameter::EnableLongDistanceMatching(old.len() > NEAR_BYTES)).ok()?;
    context.ref_prefix(old).ok()?;
    let length = context.compress2(&mut frame[..], new).ok()?;
    frame.truncate(length);
    Some(frame)
}

/// Puts into `new` what [`encode`] was given.
pub(super) fn decode(old: &[u8], frame: &[u8], new: &mut Vec<u8>) -> Option<()> {
    new.clear();
    new.reserve(frame_size(frame)?);
    let mut context = DCtx::create();
    context.ref_prefix(old).ok()?;
    context.decompress(new, frame).ok().map(drop)
}
