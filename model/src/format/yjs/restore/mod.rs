//! The update that brings an earlier state's content back. Yjs cannot undelete, so it writes copies.

mod shared;

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::Range,
};

use self::shared::{Position, Shared};
use super::{
    YjsPatch,
    history::History,
    layout::{Layout, Members, Piece},
    threads,
    wire::{Address, Anchor, Block, Content, Id, IdRange, Parent, Update},
};
use crate::{
    InputError, Json, Patches, Purpose,
    format::{Restoring, restore::record::Record},
};

pub fn patches(
    present: &Json,
    wanted: &Json,
    restoring: &Restoring,
) -> Result<Patches, InputError> {
    let decode = |snapshot| Ok::<_, InputError>(YjsPatch::of_snapshot(snapshot)?.decode()?.0);
    let (now, then) = (
        History::new(decode(present)?, Purpose::Blame),
        History::new(decode(wanted)?, Purpose::Blame),
    );
    between(&now.layout(), &then.layout(), now.unused_client(restoring.entropy), restoring)
}

/// `next` is the first id of a client that the document has never met.
pub fn between<'a>(
    now: &'a Layout<'a>,
    then: &'a Layout<'a>,
    next: Id,
    restoring: &Restoring,
) -> Result<Patches, InputError> {
    let mut writer = Writer { now, then, next, update: Update::default() };
    let (empty, mut roots) = (Members::default(), BTreeMap::new());
    for (side, layout) in [now, then].into_iter().enumerate() {
        for (name, members) in layout.roots() {
            roots.entry(name).or_insert([&empty; 2])[side] = members;
        }
    }
    let mut afterwards = Update::default();
    let asked =
        restoring.roots.as_ref().map(|roots| BTreeSet::from_iter(roots.iter().map(String::as_str)));
    for (name, [is, was]) in roots {
        let is_wanted = match &asked {
            Some(asked) => asked.contains(name),
            None => !threads::are_in(now, name, is) && !threads::are_in(then, name, was),
        };
        if is_wanted {
            let first = writer.update.deletes.len();
            writer.revert(&Parent::Root(name.to_owned()), is, was);
            afterwards
                .deletes
                .extend(defer_last_line_feed(is, &mut writer.update.deletes[first..]));
        }
    }
    writer.update.deletes.retain(|id_range| id_range.start.clock < id_range.end);
    writer.update.normalize();
    afterwards.normalize();
    let mut patches = vec![YjsPatch::of(&writer.update)];
    patches.extend((!afterwards.deletes.is_empty()).then(|| YjsPatch::of(&afterwards)));
    patches.extend(Record::of(restoring).map(Record::as_update));
    Patches::of(&patches)
}

/// Takes the line feed that ends a formatted text out of `deletes`, for an update of its own.
///
/// Quill keeps a line's format on its line feed, and always has a last one. An open editor that
/// is told to delete it goes on showing that format, unless the format was taken off first.
fn defer_last_line_feed(root: &Members, deletes: &mut [IdRange]) -> Option<IdRange> {
    root.present().find(|piece| piece.mark().is_some())?;
    let last = &root.present().filter(|piece| piece.mark().is_none()).last()?.block;
    if !matches!(&last.content, Content::Text(text) if text.ends_with(&[b'\n'.into()])) {
        return None;
    }
    let Id { client, clock } = last.last();
    let id_range =
        deletes.iter_mut().find(|it| (it.start.client, it.end) == (client, clock + 1))?;
    id_range.end = clock;
    Some(IdRange::new(client, clock..clock + 1))
}

struct Writer<'a> {
    now: &'a Layout<'a>,
    then: &'a Layout<'a>,
    next: Id,
    update: Update,
}

impl Writer<'_> {
    /// For a type that both versions have. Marks are pieces too, so they come back with the rest.
    fn revert(&mut self, parent: &Parent, now: &Members, then: &Members) {
        self.revert_children(parent, &now.children, &then.children);
        for (_, is) in now.fields().filter(|(key, _)| field(then, key).is_none()) {
            self.update.deletes.push(is.block.id_range());
        }
        for (key, was) in then.fields() {
            match field(now, key).filter(|is| is.block.content == was.block.content) {
                Some(is) if is.shape().is_none() || is.block.id == was.block.id => {
                    self.enter(is, was)
                }
                _ => {
                    self.update.deletes.extend(field(now, key).map(|is| is.block.id_range()));
                    let last = now.keys.get(key).and_then(|values| values.last());
                    let anchor = anchor(parent, Some(key), last.map(|it| it.block.last()), None);
                    self.copy(was, 0..was.block.units(), anchor);
                }
            }
        }
    }

    /// Copies go after what is deleted beside them. Lexical loses text if they come before it.
    fn revert_children(&mut self, parent: &Parent, now: &[Piece], then: &[Piece]) {
        let end = |pieces: &[Piece]| Position { piece: pieces.len(), unit: 0 };
        let last = Shared { now: end(now), then: end(then), units: 0 };
        let (mut now_done, mut then_done) = (Position::default(), Position::default());
        for shared in shared::in_common(now, then).into_iter().chain([last]) {
            for (piece, units) in present_between(now, now_done, shared.now) {
                let Id { client, clock } = piece.block.id;
                self.update
                    .deletes
                    .push(IdRange::new(client, clock + units.start..clock + units.end));
            }
            let Position { piece, unit } = shared.now;
            let right = now.get(piece).map(|it| it.block.id.at(it.block.id.clock + unit));
            let mut left = match right {
                Some(right) if unit > 0 => Some(right.at(right.clock - 1)),
                // A pair that was split is laid out before its own halves, and has no place of its own.
                _ => (now[..piece].iter().rfind(|it| it.block.anchor != Anchor::Nowhere))
                    .map(|it| it.block.last()),
            };
            for (piece, units) in present_between(then, then_done, shared.then) {
                left = Some(self.copy(piece, units, anchor(parent, None, left, right)));
            }
            if let Some((is, was)) = now.get(piece).zip(then.get(shared.then.piece)) {
                self.enter(is, was);
            }
            (now_done, then_done) = (shared.now.plus(shared.units), shared.then.plus(shared.units));
        }
    }

    /// Reverts what is inside a piece that stays.
    fn enter(&mut self, is: &Piece, was: &Piece) {
        if is.shape().is_some() {
            self.revert(&Parent::Type(is.block.id), self.now.members(is), self.then.members(was));
        }
    }

    /// Writes some units of an old piece again, with all that was in it. Returns the copy's last id.
    fn copy(&mut self, piece: &Piece, units: Range<u32>, anchored_at: Anchor) -> Id {
        let units = units.start as usize..units.end as usize;
        let content = match &piece.block.content {
            Content::Text(text) => Content::Text(text[units].to_vec()),
            Content::Values(values) => Content::Values(values[units].to_vec()),
            whole => whole.clone(),
        };
        let block = Block::new(self.next, anchored_at, content);
        let (parent, last) = (Parent::Type(block.id), block.last());
        self.next.clock = block.end();
        self.update.blocks.push(block);

        let (members, mut left) = (self.then.members(piece), None);
        for child in members.present() {
            left =
                Some(self.copy(child, 0..child.block.units(), anchor(&parent, None, left, None)));
        }
        for (key, value) in members.fields() {
            self.copy(value, 0..value.block.units(), anchor(&parent, Some(key), None, None));
        }
        last
    }
}

fn anchor(parent: &Parent, key: Option<&str>, left: Option<Id>, right: Option<Id>) -> Anchor {
    match left.or(right) {
        Some(_) => Anchor::Between(left, right),
        None => Anchor::Into(Address { parent: parent.clone(), key: key.map(str::to_owned) }),
    }
}

fn field<'a>(members: &'a Members, key: &str) -> Option<&'a Piece> {
    members.keys.get(key)?.last().filter(|piece| piece.is_present())
}

/// The units from `start` up to `end` that are not deleted.
fn present_between(
    pieces: &[Piece],
    start: Position,
    end: Position,
) -> impl Iterator<Item = (&Piece, Range<u32>)> {
    (start.piece..=end.piece).filter_map(move |index| {
        let piece = pieces.get(index).filter(|piece| piece.is_present())?;
        let from = if index == start.piece { start.unit } else { 0 };
        let to = if index == end.piece { end.unit } else { piece.block.units() };
        (from < to).then_some((piece, from..to))
    })
}
