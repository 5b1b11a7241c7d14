//! Records by column. An editor's patches have a few shapes, in which only the values differ, and
//! each value differs little from the last one in its place. So shapes are stored once, and values
//! by their [slot](super::slots).

use std::{collections::HashMap, ops::Range};

use super::{
    MAX_EXPANDED, MAX_RECORDS, Stored, put, put_bytes,
    slots::{self, SlotReader, Slots},
    take,
};

/// The sections of the frame: counts and shapes, then each column.
pub(super) fn encode(records: &[Stored]) -> Vec<Vec<u8>> {
    let (mut known, mut shapes, mut slots) = (HashMap::new(), Vec::new(), Slots::default());
    let [mut pauses, mut actors, mut uses, mut shape] = Default::default();
    for record in records {
        take_apart(&record.patches, &mut shape, &mut slots);
        let number = known.get(&shape).copied().unwrap_or_else(|| {
            put_bytes(&mut shapes, &shape);
            known.insert(shape.clone(), known.len());
            known.len() - 1
        });
        put(&mut pauses, record.pause);
        put(&mut actors, record.actor);
        put(&mut uses, number);
    }
    let mut counts = Vec::new();
    put(&mut counts, (records.len(), known.len(), slots.kinds()));
    let columns = [pauses, actors, uses].into_iter().chain(slots.into_columns()).map(|column| {
        let mut section = Vec::with_capacity(column.len() + 4);
        put_bytes(&mut section, &column);
        section
    });
    [counts, shapes].into_iter().chain(columns).collect()
}

/// Puts the values of `json` into `slots`, and leaves in `shape` the rest, with each value's slot in
/// its place. A slot's number is a control character, of which stored JSON has none.
fn take_apart<'a>(json: &'a [u8], shape: &mut Vec<u8>, slots: &mut Slots<'a>) {
    let (mut rest, mut site) = (json, slots::Site::default());
    shape.clear();
    while !rest.is_empty() {
        let token;
        (token, rest) = rest.split_at(token_length(rest));
        match token {
            [b'"', ..] if rest.starts_with(b":") => {
                site = slots::Site::after_key(token);
                shape.extend_from_slice(token);
            }
            [b'"', text @ .., b'"'] => {
                shape.extend([b'"', slots.put_text(site.step(), text), b'"'])
            }
            [b'0'..=b'9' | b'-', ..] => shape.push(slots.put_number(site.step(), token)),
            _ => shape.extend_from_slice(token),
        }
    }
}

/// Of a string, a number or a single character, in valid JSON.
fn token_length(json: &[u8]) -> usize {
    match json[0] {
        b'"' => {
            let mut end = 1;
            while json[end] != b'"' {
                end += if json[end] == b'\\' { 2 } else { 1 };
            }
            end + 1
        }
        b'0'..=b'9' | b'-' => json.iter().take_while(|byte| !b",]}".contains(byte)).count(),
        _ => 1,
    }
}

pub(super) fn decode(
    mut plain: &[u8],
    wanted: Range<usize>,
    mut visit: impl FnMut(Stored) -> Option<()>,
) -> Option<()> {
    let plain = &mut plain;
    let (count, shape_count, kinds): (usize, usize, &[u8]) = take(plain)?;
    (count <= MAX_RECORDS && shape_count <= count && kinds.len() <= slots::MAX).then_some(())?;
    let shapes: Vec<&[u8]> = (0..shape_count).map(|_| take(plain)).collect::<Option<_>>()?;
    let (mut pauses, mut actors, mut uses): (&[u8], &[u8], &[u8]) = take(plain)?;
    let mut slots: Vec<_> =
        kinds.iter().map(|kind| SlotReader::new(*kind, plain)).collect::<Option<_>>()?;

    let (mut patches, mut room) = (Vec::new(), MAX_EXPANDED);
    for place in 0..count {
        patches.clear();
        let shape = if place < wanted.end { *shapes.get(take::<usize>(&mut uses)?)? } else { &[] };
        for &byte in shape {
            match byte {
                b' '.. if place < wanted.start => {}
                slot if place < wanted.start => _ = slots.get_mut(usize::from(slot))?.advance()?,
                b' '.. => patches.push(byte),
                _ if patches.len() > room => return None,
                slot => slots.get_mut(usize::from(slot))?.write_next(&mut patches)?,
            }
        }
        room = room.checked_sub(patches.len().max(shape.len()))?;
        visit(Stored {
            pause: take(&mut pauses)?,
            actor: take(&mut actors)?,
            patches: patches[..].into(),
        })?;
    }
    Some(())
}
