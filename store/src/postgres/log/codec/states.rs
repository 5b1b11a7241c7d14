//! Neighbouring states of a document, each as what stands between the start and the end that it
//! shares with the one before. After edits in several places that is most of it, and so it is stored
//! as a delta from what stood there.

use std::{borrow::Cow, ops::Range};

use annals_model::Json;
use base64::{Engine, prelude::BASE64_STANDARD};

use super::{
    COMPRESS_FROM, COMPRESSED_STATES, DELTAS, MAX_EXPANDED, STATES, compress, delta, expand,
    expanded_size, put, put_bytes, take,
};
use crate::Result;

/// A pack ends at any of these. Reading one state costs expanding the first and all the changes.
const MAX_STATES: usize = 128;
const MAX_CHANGE_BYTES: usize = 256 << 10;
const MAX_STATE_BYTES: usize = 16 << 20;

/// A shorter middle is left to the pack's own compression, which is quicker to read.
const DELTA_FROM: usize = 8 << 10;
/// No state is longer than this many times its pack's values, so a reader can tell beforehand how
/// much memory it needs.
const DELTA_GROWTH: usize = 4;

/// The bits of a state's first byte.
const IS_BASE64: u8 = 1;
const IS_DELTA: u8 = 2;

/// A pack that is being filled.
#[derive(Default)]
pub(crate) struct Packer {
    plain: Vec<u8>,
    /// The last state, unless the pack is too full for another.
    last: Vec<u8>,
    count: usize,
    /// How much of `plain` the first state takes.
    first_bytes: usize,
    state_bytes: usize,
    has_deltas: bool,
}

/// One state as a pack holds it.
struct State<'a> {
    /// The state is a JSON string that spells `bytes` in base64.
    is_base64: bool,
    bytes: &'a [u8],
}

impl Packer {
    pub fn of(state: &Json) -> Self {
        let mut packer = Self::default();
        packer.push(state);
        packer
    }

    /// Goes on from a stored pack.
    pub fn resume(blob: &[u8]) -> Option<Self> {
        let (plain, has_deltas) = (open(blob)?.into_owned(), blob[0] == DELTAS);
        let mut packer = Self { plain, has_deltas, ..Self::default() };
        let last = each_state(&packer.plain, usize::MAX, |state| {
            if packer.count == 0 {
                packer.first_bytes = state.bytes.len();
            }
            packer.count += 1;
            packer.state_bytes += state.bytes.len();
            Some(())
        })?;
        if packer.state_bytes <= MAX_STATE_BYTES {
            packer.last = last.into_owned();
        }
        Some(packer)
    }

    /// Whether a state of `size` bytes still belongs in this pack.
    pub fn has_room(&self, size: usize) -> bool {
        self.count == 0 || self.has_room_for(1, 0, size)
    }

    fn has_room_for(&self, count: usize, change_bytes: usize, state_bytes: usize) -> bool {
        self.count + count <= MAX_STATES
            && self.change_bytes() + change_bytes < MAX_CHANGE_BYTES
            && self.state_bytes + state_bytes <= MAX_STATE_BYTES
    }

    fn change_bytes(&self) -> usize {
        self.plain.len().saturating_sub(self.first_bytes)
    }

    pub fn push(&mut self, state: &Json) {
        let json = state.as_str().as_bytes();
        let spelt = json.strip_prefix(b"\"").and_then(|rest| rest.strip_suffix(b"\""));
        match spelt.and_then(|text| BASE64_STANDARD.decode(text).ok()) {
            Some(bytes) => self.push_state(State { is_base64: true, bytes: &bytes }),
            None => self.push_state(State { is_base64: false, bytes: json }),
        }
    }

    /// Takes over the states of the pack that follows, if all of them belong here.
    pub fn absorb(&mut self, next: &Self) -> bool {
        let fits = self.has_room_for(next.count, next.change_bytes(), next.state_bytes);
        let push = |state: State| {
            self.push_state(state);
            Some(())
        };
        fits && each_state(&next.plain, usize::MAX, push).is_some()
    }

    /// The same states with deltas, if it has none and they make it smaller.
    pub fn with_deltas(&self) -> Option<Self> {
        if self.has_deltas || self.change_bytes() < DELTA_FROM {
            return None;
        }
        let mut new = Self::default();
        let push = |state: State| {
            new.push_state(state);
            Some(())
        };
        each_state(&self.plain, usize::MAX, push)?;
        new.has_deltas.then_some(new)
    }

    fn push_state(&mut self, State { is_base64, bytes }: State) {
        let start = shared(self.last.chunks(64), bytes.chunks(64), |old, new| {
            old.iter().zip(new).take_while(|(old, new)| old == new).count()
        });
        let end = shared(self.last[start..].rchunks(64), bytes[start..].rchunks(64), |old, new| {
            old.iter().rev().zip(new.iter().rev()).take_while(|(old, new)| old == new).count()
        });
        let (old, new) =
            (&self.last[start..self.last.len() - end], &bytes[start..bytes.len() - end]);
        let may_be_delta = old.len().min(new.len()) >= DELTA_FROM
            && bytes.len() <= DELTA_GROWTH * self.plain.len();
        let delta = may_be_delta.then(|| delta::encode(old, new, new.len() / 2)).flatten();
        let kind =
            if is_base64 { IS_BASE64 } else { 0 } | if delta.is_some() { IS_DELTA } else { 0 };
        put(&mut self.plain, (kind, start, end));
        put_bytes(&mut self.plain, delta.as_deref().unwrap_or(new));
        self.has_deltas |= delta.is_some();
        if self.count == 0 {
            self.first_bytes = bytes.len();
        }
        self.count += 1;
        self.state_bytes += bytes.len();
        match self.state_bytes <= MAX_STATE_BYTES {
            true => bytes.clone_into(&mut self.last),
            false => self.last = Vec::new(),
        }
    }

    /// About how many bytes [`Packer::finish`] handles.
    pub fn size(&self) -> usize {
        self.plain.len()
    }

    pub fn finish(&self) -> Result<Vec<u8>> {
        if self.plain.len() < COMPRESS_FROM {
            return Ok([&[STATES], &self.plain[..]].concat());
        }
        let codec = if self.has_deltas { DELTAS } else { COMPRESSED_STATES };
        compress(codec, &[&self.plain], zstd::DEFAULT_COMPRESSION_LEVEL)
    }
}

/// How many bytes two values share: whole chunks, then what `within` finds in the first that differs.
fn shared<'a>(
    old: impl Iterator<Item = &'a [u8]>,
    new: impl Iterator<Item = &'a [u8]>,
    within: impl Fn(&[u8], &[u8]) -> usize,
) -> usize {
    let mut length = 0;
    for (old, new) in old.zip(new) {
        if old != new {
            return length + within(old, new);
        }
        length += old.len();
    }
    length
}

/// At most how long `count` of a pack's states are together, as JSON.
pub(crate) fn states_size(blob: &[u8], count: usize) -> usize {
    let plain = expanded_size(blob);
    let longest = if blob.first() == Some(&DELTAS) { plain * DELTA_GROWTH } else { plain };
    // Base64 takes a third more.
    longest.saturating_mul(count).min(plain.max(MAX_STATE_BYTES)).div_ceil(3) * 4
}

/// The states of a pack whose places in it are `wanted`.
pub(crate) fn decode_states(blob: &[u8], wanted: Range<usize>) -> Option<Vec<String>> {
    let (mut states, mut places) = (Vec::new(), 0..);
    each_state(&open(blob)?, wanted.end, |State { is_base64, bytes }| {
        if wanted.contains(&places.next()?) {
            states.push(match is_base64 {
                true => spell(bytes),
                false => str::from_utf8(bytes).ok()?.to_owned(),
            });
        }
        Some(())
    })?;
    Some(states)
}

/// As a JSON string in base64.
fn spell(bytes: &[u8]) -> String {
    let mut json = String::with_capacity(bytes.len().div_ceil(3) * 4 + 2);
    json.push('"');
    BASE64_STANDARD.encode_string(bytes, &mut json);
    json + "\""
}

fn open(blob: &[u8]) -> Option<Cow<'_, [u8]>> {
    match blob.split_first()? {
        (&STATES, plain) => Some(Cow::Borrowed(plain)),
        (&(COMPRESSED_STATES | DELTAS), frame) => expand(frame).map(Cow::Owned),
        _ => None,
    }
}

/// Visits each state, but at most `count`, and returns the bytes of the last.
fn each_state(
    mut plain: &[u8],
    count: usize,
    mut visit: impl FnMut(State) -> Option<()>,
) -> Option<Cow<'_, [u8]>> {
    let (mut bytes, mut room) = (Cow::<[u8]>::default(), MAX_EXPANDED);
    let mut decoded = Vec::new();
    for visited in 1..=MAX_STATES {
        let (kind, start, end, stored): (u8, usize, usize, &[u8]) = take(&mut plain)?;
        let kept = bytes.len().checked_sub(end).filter(|kept| start <= *kept)?;
        let middle = match kind & !IS_BASE64 {
            0 => stored,
            IS_DELTA if visited > 1 => {
                delta::decode(&bytes[start..kept], stored, &mut decoded)?;
                &decoded
            }
            _ => return None,
        };
        let length = start + middle.len() + end;
        room = room.checked_sub(length)?;
        if visited == 1 {
            bytes = Cow::Borrowed(stored);
        } else {
            let bytes = bytes.to_mut();
            bytes.resize(length.max(bytes.len()), 0);
            bytes.copy_within(kept..kept + end, length - end);
            bytes[start..length - end].copy_from_slice(middle);
            bytes.truncate(length);
        }
        visit(State { is_base64: kind & IS_BASE64 != 0, bytes: &bytes })?;
        if plain.is_empty() || visited >= count {
            return Some(bytes);
        }
    }
    None
}
