//! Inserting the nodes that a diff deleted among those of the later version, where they stood.

use std::{
    collections::{HashSet, VecDeque},
    mem,
};

use super::credits::{Assigner, flat_len};
use crate::content::{Block, Credit, Kind, Node, Origin, Run, flat::hash_of, leaves};

/// The earlier version, for [`interleave`].
pub struct Earlier<'a> {
    pub text: &'a str,
    /// Each with the offset in `text` at which it ends.
    pub credits: &'a [(usize, Credit)],
    /// For each kept range: where it ends in this version's flat text, and in the later one's.
    pub kept_ends: &'a [(usize, usize)],
}

/// The nodes of `later`, which must have their credits, with the deleted ones of `nodes` among them.
pub fn interleave(earlier: Earlier, nodes: &[Node], later: Vec<Node>) -> Vec<Node> {
    let mut credits = earlier.credits.iter().cloned();
    let mut assigner = Assigner::new(&mut credits);
    let mut later_fields = HashSet::new();
    list_fields(&later, Place::default(), &mut 0, &mut later_fields);
    let mut collector = Collector {
        earlier,
        later_fields,
        kept: 0,
        all: VecDeque::new(),
        run: Vec::new(),
        after_break: None,
        has_line: false,
    };
    // One at a time, so that there is never a second copy of the whole version.
    for node in nodes {
        collector.collect(assigner.nodes(vec![node.clone()]), Place::default());
    }
    collector.end_run();
    Interleaver { due: collector.all, at: 0 }.nodes(later, Place::default())
}

/// Where in a tree some nodes are.
#[derive(Clone, Copy, Default)]
struct Place {
    /// How many blocks are around them.
    depth: usize,
    /// A hash of the keys of the fields among those blocks.
    fields: u64,
}

impl Place {
    fn within(self, block: &Block) -> Self {
        let key = if let Kind::Field(key) = &block.kind { Some(key) } else { None };
        let fields = key.map_or(self.fields, |key| hash_of((self.fields, key)));
        Self { depth: self.depth + 1, fields }
    }
}

/// Each field, with how much is `kept` before it. That tells it from its namesakes in other maps of a list.
fn list_fields(nodes: &[Node], place: Place, kept: &mut usize, all: &mut HashSet<(u64, usize)>) {
    for node in nodes {
        *kept += kept_len(node);
        if let Node::Block(block) = node {
            let inside = place.within(block);
            all.extend(is_field(node).then_some((inside.fields, *kept)));
            list_fields(&block.children, inside, kept, all);
        }
    }
}

fn is_kept(leaf: &Node) -> bool {
    leaf.piece().is_some_and(|(_, credit)| credit.origin == Origin::Base)
}

/// Breaks do not count, since those of different fields may have been paired.
fn kept_len(node: &Node) -> usize {
    if is_kept(node) && !matches!(node, Node::Break(_)) { flat_len(node) } else { 0 }
}

fn is_field(node: &Node) -> bool {
    matches!(node, Node::Block(block) if matches!(block.kind, Kind::Field(_)))
}

struct Deleted {
    node: Node,
    place: Place,
    /// Where it goes in the later flat text.
    at: usize,
}

struct Collector<'a> {
    earlier: Earlier<'a>,
    later_fields: HashSet<(u64, usize)>,
    /// The bytes so far, as [`kept_len`] counts them.
    kept: usize,
    all: VecDeque<Deleted>,
    /// The deleted nodes since the last leaf that was kept.
    run: Vec<Deleted>,
    /// The place of that leaf, if it is a break.
    after_break: Option<Place>,
    /// Whether the first break has been seen. That one is not part of the plain text.
    has_line: bool,
}

impl Collector<'_> {
    fn collect(&mut self, nodes: Vec<Node>, place: Place) {
        for node in nodes {
            match node {
                Node::Block(block) if !self.is_gone(&block, place.within(&block)) => {
                    let inside = place.within(&block);
                    self.collect(block.children, inside)
                }
                kept if kept.piece().is_some() && !is_deleted(&kept) => {
                    self.end_run();
                    self.kept += kept_len(&kept);
                    let is_break = matches!(kept, Node::Break(_));
                    self.after_break = (is_break && self.has_line).then_some(place);
                    self.has_line |= is_break;
                }
                node => {
                    let from = leaves(std::slice::from_ref(&node)).next().map_or(0, start);
                    let ends = self.earlier.kept_ends;
                    let before = &ends[..ends.partition_point(|(end, _)| *end <= from)];
                    let at = before.last().map_or(0, |(_, end)| *end);
                    self.run.push(Deleted { node, place, at });
                }
            }
        }
    }

    /// Whether the whole block was deleted. If it lost its text but neither line feed beside it,
    /// the block is still there with other text. A map's values have no line feeds, so a field is gone
    /// with its key, and a map in a list with all its values.
    fn is_gone(&self, block: &Block, inside: Place) -> bool {
        let Earlier { text, credits, .. } = self.earlier;
        let is_lost_line_feed = |at: usize| {
            let credit = || &credits[credits.partition_point(|(end, _)| *end <= at)].1;
            text.as_bytes().get(at) == Some(&b'\n') && matches!(credit().origin, Origin::Deleted(_))
        };
        let all = || leaves(&block.children);
        all().all(is_deleted)
            && all().next().zip(all().last()).is_some_and(|(first, last)| {
                let has_lost_its_keys = match block.kind {
                    Kind::Field(_) => !self.later_fields.contains(&(inside.fields, self.kept)),
                    Kind::Item { .. } => block.children.iter().any(is_field),
                    _ => false,
                };
                has_lost_its_keys
                    || start(first).checked_sub(1).is_some_and(is_lost_line_feed)
                    || is_lost_line_feed(start(last) + flat_len(last))
            })
    }

    /// A table's deleted last row comes with the break after the table. This gives it the break
    /// before the row instead, so that it is drawn inside its table.
    fn end_run(&mut self) {
        if let Some(place) = self.after_break
            && let Some(last) = self.run.last_mut()
            && matches!(last.node, Node::Break(_))
            && last.place.depth < place.depth
        {
            last.place = place;
            self.run.rotate_right(1);
            self.run.iter_mut().for_each(|deleted| deleted.at -= 1);
        }
        self.all.extend(self.run.drain(..));
    }
}

struct Interleaver {
    due: VecDeque<Deleted>,
    at: usize,
}

impl Interleaver {
    fn nodes(&mut self, nodes: Vec<Node>, place: Place) -> Vec<Node> {
        let Place { depth, fields } = place;
        // A deleted value waits for its own field, but never stands after content that was kept.
        let is_here = |it: &Deleted| it.place.fields == fields;
        let mut merged = Vec::with_capacity(nodes.len());
        for mut node in nodes {
            if let Node::Block(block) = &mut node {
                self.put(&mut merged, false, |it| {
                    is_here(it) && it.place.depth <= depth && !it.node.is_inline()
                });
                let inside = place.within(block);
                block.children = self.nodes(mem::take(&mut block.children), inside);
            } else {
                let is_last_chance = is_kept(&node) && !self.may_pass(&node);
                self.put(&mut merged, node.is_inline(), |it| is_last_chance || is_here(it));
                self.at += flat_len(&node);
            }
            merged.push(node);
        }
        let is_in_line = merged.last().is_some_and(Node::is_inline);
        self.put(&mut merged, is_in_line && depth > 0, |it| {
            depth == 0 || is_here(it) && it.place.depth >= depth
        });
        merged
    }

    /// Whether what is due may stand after `kept`. It may pass a break if it has no text.
    fn may_pass(&self, kept: &Node) -> bool {
        // Looking at only a few keeps this linear.
        let due = self.due.iter().take_while(|it| it.at <= self.at);
        let leaves = due.flat_map(|it| leaves(std::slice::from_ref(&it.node)));
        let is_blank = |leaf: &Node| leaf.piece().is_some_and(|(text, _)| text.is_empty());
        matches!(kept, Node::Break(_))
            && leaves.enumerate().all(|(index, leaf)| index < 64 && is_blank(leaf))
    }

    /// Adds the deleted nodes that belong at the current offset, for as long as `fits` accepts
    /// them. Within a line, a deleted block becomes plain lines.
    fn put(&mut self, merged: &mut Vec<Node>, is_in_line: bool, fits: impl Fn(&Deleted) -> bool) {
        while self.due.front().is_some_and(|next| next.at <= self.at && fits(next)) {
            let node = self.due.pop_front().map(|next| next.node);
            if !is_in_line {
                merged.extend(node);
                continue;
            }
            merged.extend(leaves(node.as_slice()).cloned().map(|leaf| match leaf {
                Node::Break(credit) => {
                    Node::Text(Run { text: "\n".into(), credit, ..Run::default() })
                }
                other => other,
            }));
        }
    }
}

fn start(leaf: &Node) -> usize {
    leaf.piece().map_or(0, |(_, credit)| credit.offset)
}

fn is_deleted(leaf: &Node) -> bool {
    leaf.piece().is_some_and(|(_, credit)| matches!(credit.origin, Origin::Deleted(_)))
}
