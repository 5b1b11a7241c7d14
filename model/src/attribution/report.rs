//! Listing what a diff changed besides text.

use std::{collections::HashMap, mem, ops::Range, sync::Arc};

use super::{
    Stamp,
    credits::flat_len,
    matching::Match,
    properties::{Difference, FormatComparer, FormatEdits, overlaps},
};
use crate::{
    Limit,
    content::{
        Credit, Edit, Kind, Node, Object, ObjectKind, Origin, PropertyChange, flat::Flat, leaves,
    },
    value::Value,
};

/// Text that both versions have, and who last formatted and moved it.
pub struct Segment {
    pub shared: Match,
    pub format_edits: FormatEdits,
    pub moved: Option<Stamp>,
}

pub struct Report<'a> {
    edits: &'a [Edit],
    formats: FormatComparer,
    /// Each change, with its offset in the later flat text.
    changes: Vec<(usize, PropertyChange)>,
    /// Roughly their size as JSON.
    bytes: usize,
    /// How far [`Report::objects`] has come.
    at: usize,
    /// The map and the key of each, by its offset in the earlier flat text.
    deleted_values: HashMap<usize, Option<(String, Arc<str>)>>,
}

/// A difference, the entry that made it, and the part of the later flat text that has it.
type Passage = (Difference, Option<Stamp>, Range<usize>);

impl<'e> Report<'e> {
    /// `size` is that of both flat texts.
    pub fn new(edits: &'e [Edit], size: usize) -> Self {
        Self {
            edits,
            formats: FormatComparer::for_size(size),
            changes: Vec::new(),
            bytes: 0,
            at: 0,
            deleted_values: HashMap::new(),
        }
    }

    /// Reports the marks and blocks that differ around text that both versions have. `later` must
    /// have its credits.
    pub fn formatting(
        &mut self,
        (old, new): (&Flat, &Flat),
        segments: &[Segment],
        later: &[Node],
    ) -> Result<(), Limit> {
        let later = Vec::from_iter(leaves(later));
        // The previous run's differences, which the next run may continue.
        let mut open: Vec<Passage> = Vec::new();
        for Segment { shared, format_edits, moved } in segments {
            let author = |name: &str| {
                format_edits.stamp_of(name).or(format_edits.stamp_of("type")).or(*moved)
            };
            for (range, was, is) in overlaps(old, shared.old, new, shared.new_range()) {
                let mut earlier = mem::take(&mut open);
                for difference in self.formats.differences((old, was), (new, is))? {
                    let by = author(&difference.name);
                    // A line that is empty now may have had text when its format changed. No author
                    // was then recorded for its line feed.
                    let is_stale = by.is_none() && new.breaks.binary_search(&range.start).is_ok();
                    if is_stale || difference.is_of_type && by == author("type") {
                        continue;
                    }
                    // In a very long line, an author is recorded only near the edit. The rest
                    // continues that change.
                    let goes_on =
                        |it: &Passage| it.0 == difference && (it.1 == by || it.1.and(by).is_none());
                    // Searching only the last few keeps this linear.
                    let same = earlier.iter().rev().take(64).position(goes_on);
                    open.push(match same.map(|back| earlier.remove(earlier.len() - 1 - back)) {
                        Some((_, author, first)) => {
                            (difference, by.or(author), first.start..range.end)
                        }
                        None => (difference, by, range.clone()),
                    });
                }
                earlier.into_iter().try_for_each(|passage| self.close(passage, &later))?;
            }
        }
        open.into_iter().try_for_each(|passage| self.close(passage, &later))
    }

    fn close(&mut self, (difference, by, range): Passage, later: &[&Node]) -> Result<(), Limit> {
        let edit = by.map(|stamp| self.edits[stamp as usize - 1].clone());
        let text = plain_text(later, range.clone()).trim_start_matches('\n').to_owned();
        self.add(range.start, edit, text, difference)
    }

    /// Comes before [`Report::objects`], with the earlier version and its credits. A diff cannot always
    /// draw a deleted value in its own field.
    pub fn note_deleted_values<'n>(
        &mut self,
        nodes: &'n [Node],
        credits: &[(usize, Credit)],
        (at, path): (&mut usize, &mut Vec<&'n str>),
    ) {
        for node in nodes {
            match node {
                Node::Block(block) => {
                    let depth = path.len();
                    if let Kind::Field(key) = &block.kind {
                        path.push(key);
                    }
                    self.note_deleted_values(&block.children, credits, (at, path));
                    path.truncate(depth);
                }
                Node::Object(object) if matches!(object.kind, ObjectKind::Value(_)) => {
                    let (_, credit) = &credits[credits.partition_point(|(end, _)| end <= at)];
                    if credit.origin != Origin::Base {
                        self.deleted_values.insert(*at, map_and_key(path));
                    }
                }
                _ => {}
            }
            *at += flat_len(node);
        }
    }

    /// The objects that came or went, in a diff's nodes. `path` has the keys of the fields around.
    pub fn objects<'a>(&mut self, nodes: &'a [Node], path: &mut Vec<&'a str>) -> Result<(), Limit> {
        for node in nodes {
            if let Node::Block(block) = node {
                let depth = path.len();
                if let Kind::Field(key) = &block.kind {
                    path.push(key);
                }
                self.objects(&block.children, path)?;
                path.truncate(depth);
            }
            let Some((_, credit)) = node.piece() else { continue };
            if let Node::Object(object) = node
                && !credit.moved
            {
                self.object(object, path)?;
            }
            if !matches!(credit.origin, Origin::Deleted(_)) {
                self.at += flat_len(node);
            }
        }
        Ok(())
    }

    fn object(&mut self, object: &Object, path: &[&str]) -> Result<(), Limit> {
        let (Origin::Inserted(edit) | Origin::Deleted(edit)) = &object.credit.origin else {
            return Ok(());
        };
        let field = match object.credit.origin {
            Origin::Deleted(_) => self.deleted_values.remove(&object.credit.offset).flatten(),
            _ => map_and_key(path),
        };
        let (text, name, value) = match (&object.kind, field) {
            (ObjectKind::Value(value), Some((map, key))) => (map, key, value.clone()),
            _ => (object.text.clone(), object.name.clone(), object.attributes.to_value()),
        };
        let (mut before, mut after) = (Value::Null, value);
        if matches!(object.credit.origin, Origin::Deleted(_)) {
            mem::swap(&mut before, &mut after);
        } else {
            // An object that replaces another is reported as one change.
            let is_replaced = |(at, last): &mut (usize, PropertyChange)| {
                (*at, &last.name, &last.after) == (self.at, &name, &Value::Null)
            };
            if let Some((_, replaced)) = self.changes.pop_if(is_replaced) {
                before = replaced.before;
            }
        }
        self.add(
            self.at,
            Some(edit.clone()),
            text,
            Difference { name, before, after, is_of_type: false },
        )
    }

    fn add(
        &mut self,
        at: usize,
        edit: Option<Edit>,
        text: String,
        Difference { name, before, after, .. }: Difference,
    ) -> Result<(), Limit> {
        let candidates = edit.iter().flat_map(|edit| edit.candidates.as_deref()).flatten();
        self.bytes += 64 + text.len() + name.len() + before.size() + after.size();
        self.bytes += candidates.map(|user| user.as_str().len() + 3).sum::<usize>();
        self.changes.push((at, PropertyChange { edit, text, name, before, after }));
        Limit::StateBytes.check(self.bytes)
    }

    /// In reading order.
    pub fn finish(mut self) -> Vec<PropertyChange> {
        self.changes.sort_by_key(|(at, _)| *at);
        self.changes.into_iter().map(|(_, change)| change).collect()
    }
}

fn map_and_key(path: &[&str]) -> Option<(String, Arc<str>)> {
    path.split_last().map(|(key, map)| (map.join("/"), (*key).into()))
}

/// The plain text of a range of the flat text. The leaves must have their credits, which hold their
/// offsets.
fn plain_text(leaves: &[&Node], range: Range<usize>) -> String {
    let start = |leaf: &Node| leaf.piece().map_or(0, |(_, credit)| credit.offset);
    let first = leaves.partition_point(|leaf| start(leaf) + flat_len(leaf) <= range.start);
    let within = leaves[first..].iter().take_while(|leaf| start(leaf) < range.end);
    let text = within.map(|leaf| match leaf {
        Node::Text(run) => {
            let (from, to) = (range.start.saturating_sub(start(leaf)), range.end - start(leaf));
            &run.text[from..to.min(run.text.len())]
        }
        other => other.piece().map_or("", |(text, _)| text),
    });
    text.collect()
}
