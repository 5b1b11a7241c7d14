//! Blocks, and how they split and join.

use std::{collections::BTreeSet, ops::Range};

use super::{Anchor, Content, Id, IdRange};

/// Consecutive units from one client, in one place.
#[derive(Clone, Debug)]
pub struct Block {
    pub id: Id,
    pub anchor: Anchor,
    pub content: Content,
    /// How deep its values nest.
    pub nesting: usize,
    /// The number of the update that brought it. Not on the wire.
    pub stamp: usize,
}

impl Block {
    pub fn new(id: Id, anchor: Anchor, content: Content) -> Self {
        Self { id, anchor, content, nesting: 0, stamp: 0 }
    }

    pub fn units(&self) -> u32 {
        match &self.content {
            Content::Deleted(units) => *units,
            Content::Text(text) => text.len() as u32,
            Content::Values(values) => values.len() as u32,
            Content::Type(..) | Content::Atom(..) => 1,
        }
    }

    pub fn end(&self) -> u32 {
        self.id.clock + self.units()
    }

    pub fn last(&self) -> Id {
        self.id.at(self.end() - 1)
    }

    pub fn id_range(&self) -> IdRange {
        IdRange { start: self.id, end: self.end() }
    }

    /// The ids at which it can be cut.
    pub fn inside(&self) -> Range<Id> {
        self.id.at(self.id.clock + 1)..self.id.at(self.end())
    }

    pub fn forget_content(&mut self) {
        self.content = Content::Deleted(self.units());
    }

    /// The anchor of the part of this block that starts at `clock`.
    fn anchor_from(&self, clock: u32) -> Anchor {
        let left = Some(self.id.at(clock - 1));
        match self.anchor {
            Anchor::Between(_, right) => Anchor::Between(left, right),
            Anchor::Into(_) => Anchor::Between(left, None),
            Anchor::Nowhere => Anchor::Nowhere,
        }
    }

    /// Takes the units from `clock`, which lies strictly inside. As in Yjs, each half of a
    /// surrogate pair becomes U+FFFD.
    pub fn split_off(&mut self, clock: u32) -> Self {
        let at = (clock - self.id.clock) as usize;
        let content = match &mut self.content {
            Content::Deleted(units) => {
                Content::Deleted(std::mem::replace(units, at as u32) - at as u32)
            }
            Content::Text(text) => {
                if (0xd800..0xdc00).contains(&text[at - 1]) {
                    text[at - 1..=at].fill(0xfffd);
                }
                Content::Text(text.split_off(at))
            }
            Content::Values(values) => Content::Values(values.split_off(at)),
            Content::Type(..) | Content::Atom(..) => unreachable!("one unit has no inside"),
        };
        Self { id: self.id.at(clock), anchor: self.anchor_from(clock), content, ..*self }
    }

    /// The parts between the ids in `cuts`, in order.
    pub fn cut(mut self, cuts: &BTreeSet<Id>) -> Vec<Self> {
        let inside = cuts.range(self.inside());
        let mut parts: Vec<Self> = inside.rev().map(|id| self.split_off(id.clock)).collect();
        parts.push(self);
        parts.reverse();
        parts
    }

    /// Undoes a split, if `next` could have come from one.
    pub(super) fn absorb(&mut self, next: &mut Self) -> bool {
        if next.id != self.id.at(self.end()) || next.anchor != self.anchor_from(self.end()) {
            return false;
        }
        match (&mut self.content, &mut next.content) {
            (Content::Deleted(units), Content::Deleted(more)) => *units += *more,
            (Content::Text(text), Content::Text(more)) => text.append(more),
            (Content::Values(values), Content::Values(more)) => values.append(more),
            _ => return false,
        }
        true
    }
}
