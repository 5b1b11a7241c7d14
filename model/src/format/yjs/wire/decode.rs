//! Reading an update, and refusing whatever Yjs would not have written.

use std::collections::BTreeSet;

use serde::de::IgnoredAny;

use super::{
    Address, Anchor, Block, Content, Dialect, Id, IdRange, Parent, Shape, Update,
    bytes::{Reader, malformed},
    tag, value,
};
use crate::InputError;

impl Update {
    /// Also returns the number of its nodes.
    pub fn decode(bytes: &[u8], dialect: Dialect) -> Result<(Self, usize), InputError> {
        let (reader, mut blocks, mut deletes) = (&mut Reader::new(bytes), Vec::new(), Vec::new());
        read(reader, dialect, |block| blocks.push(block), |id_range| deletes.push(id_range))?;
        Ok((Self { blocks, deletes }, reader.nodes))
    }

    /// How many nodes [`Update::decode`] reads before it ends or fails, and how many of them are a
    /// shared type or the first of a list. It keeps none of them.
    pub fn count_nodes(bytes: &[u8]) -> (usize, usize) {
        let (reader, mut lists) = (&mut Reader::new(bytes), 0);
        let count = |Block { anchor, content, .. }| {
            lists += usize::from(
                matches!(anchor, Anchor::Into(_)) || matches!(content, Content::Type(..)),
            );
        };
        _ = read(reader, Dialect::Yjs, count, drop);
        (reader.nodes, lists)
    }
}

fn read(
    reader: &mut Reader,
    dialect: Dialect,
    mut on_block: impl FnMut(Block),
    mut on_delete: impl FnMut(IdRange),
) -> Result<(), InputError> {
    let mut clients = BTreeSet::new();
    for _ in 0..reader.number()? {
        let (blocks, mut next) = (reader.number()?, id(reader)?);
        if blocks == 0 || !clients.insert(next.client) {
            return Err(malformed("a client is listed twice, or with nothing"));
        }
        for _ in 0..blocks {
            // The limit is on the tidied state, of which yrs may keep a few times the blocks.
            if dialect == Dialect::Yjs {
                reader.count_node()?;
            }
            let info = reader.byte()?;
            let units = if info == tag::SKIP {
                clock(reader.number()?)?
            } else {
                let block = block(reader, info, next, dialect)?;
                let units = block.units();
                on_block(block);
                units
            };
            if units == 0 {
                return Err(malformed("a block is empty"));
            }
            next.clock = clock(u64::from(next.clock) + u64::from(units))?;
        }
    }
    for _ in 0..reader.number()? {
        let client = reader.number()?;
        for _ in 0..reader.number()? {
            reader.count_node()?;
            let start = reader.number()?;
            let clocks = clock(start)?..clock(start + reader.number()?)?;
            if !clocks.is_empty() {
                on_delete(IdRange::new(client, clocks));
            }
        }
    }
    // A v2 update reads as an empty v1 update and a remainder, so Yjs would drop it unseen.
    if !reader.rest.is_empty() {
        return Err(malformed("bytes follow its end; is it a v2 update, or a sync message?"));
    }
    Ok(())
}

/// yrs subtracts clocks as `i32`.
fn clock(number: u64) -> Result<u32, InputError> {
    i32::try_from(number).map(i32::unsigned_abs).map_err(|_| malformed("a clock is past 2^31"))
}

fn id(reader: &mut Reader) -> Result<Id, InputError> {
    Ok(Id { client: reader.number()?, clock: clock(reader.number()?)? })
}

fn block(reader: &mut Reader, info: u8, own: Id, dialect: Dialect) -> Result<Block, InputError> {
    if info == tag::COLLECTED {
        return Ok(Block::new(own, Anchor::Nowhere, Content::Deleted(clock(reader.number()?)?)));
    }
    let earlier = |reader: &mut Reader| match id(reader)? {
        other if other.client == own.client && other.clock >= own.clock => {
            Err(malformed("a block refers to one that its client wrote later"))
        }
        other => Ok(other),
    };
    let left = (info & tag::LEFT != 0).then(|| earlier(reader)).transpose()?;
    let right = (info & tag::RIGHT != 0).then(|| earlier(reader)).transpose()?;
    let anchor = if left.or(right).is_some() {
        Anchor::Between(left, right)
    } else {
        let parent = match reader.number()? {
            1 => Parent::Root(reader.string()?.to_owned()),
            _ => Parent::Type(earlier(reader)?),
        };
        let key = (info & tag::KEYED != 0).then(|| reader.string()).transpose()?;
        Anchor::Into(Address { parent, key: key.map(str::to_owned) })
    };
    let mut nesting = 0;
    let content = match dialect {
        Dialect::Yjs => content(reader, info & tag::KIND, &mut nesting)?,
        Dialect::Wrapped => unseal(reader, info & tag::KIND)?,
    };
    Ok(Block { nesting, ..Block::new(own, anchor, content) })
}

fn content(reader: &mut Reader, kind: u8, nesting: &mut usize) -> Result<Content, InputError> {
    let start = reader.rest;
    match kind {
        tag::DELETED => return Ok(Content::Deleted(clock(reader.number()?)?)),
        tag::TEXT => return Ok(Content::Text(reader.string()?.encode_utf16().collect())),
        tag::TYPE => {
            let shape = shape(reader.byte()?)?;
            let named = matches!(shape, Shape::XmlElement | Shape::XmlHook);
            *nesting = 1;
            return Ok(Content::Type(shape, if named { reader.string()? } else { "" }.to_owned()));
        }
        tag::VALUES => {
            let mut values = Vec::new();
            for _ in 0..reader.number()? {
                let start = reader.rest;
                *nesting = value::check(reader, 0)?.max(*nesting);
                values.push(reader.since(start).to_vec());
            }
            return Ok(Content::Values(values));
        }
        tag::BINARY => _ = reader.buffer()?,
        tag::EMBED => json(reader)?,
        tag::MARK => reader.string().and_then(|_| json(reader))?,
        tag::SUBDOCUMENT => _ = reader.string().and_then(|_| value::check(reader, 0))?,
        _ => return Err(malformed("a block is of a kind that Yjs 13 does not write")),
    }
    Ok(Content::Atom(kind, reader.since(start).to_vec()))
}

fn unseal(reader: &mut Reader, kind: u8) -> Result<Content, InputError> {
    let broken = || malformed("a seal is broken");
    Ok(match kind {
        tag::BINARY => {
            let (kind, body) = reader.buffer()?.split_first().ok_or_else(broken)?;
            Content::Atom(*kind, body.to_vec())
        }
        tag::TYPE => {
            let name = reader.byte().and_then(|_| reader.string())?;
            let (number, name) = name.split_at_checked(1).ok_or_else(broken)?;
            Content::Type(shape(number.as_bytes()[0])?, name.to_owned())
        }
        tag::VALUES => {
            let values = (0..reader.number()?)
                .map(|_| reader.byte().and_then(|_| reader.buffer()).map(<[u8]>::to_vec));
            Content::Values(values.collect::<Result<_, _>>()?)
        }
        _ => content(reader, kind, &mut 0)?,
    })
}

fn shape(number: u8) -> Result<Shape, InputError> {
    use Shape::*;
    let shapes = [Array, Map, Text, XmlElement, XmlFragment, XmlHook, XmlText];
    shapes.get(usize::from(number)).copied().ok_or_else(|| malformed("a shared type is unknown"))
}

fn json(reader: &mut Reader) -> Result<(), InputError> {
    let parsed = serde_json::from_str::<IgnoredAny>(reader.string()?);
    parsed.map(drop).map_err(|_| malformed("a mark or an embed is not JSON"))
}
