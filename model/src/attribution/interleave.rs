//! Inserting the nodes that a diff deleted among those of the later version, where they stood.

use std::{collections::VecDeque, mem};

use super::credits::{Assigner, flat_len};
use crate::content::{Block, Credit, Node, Origin, Run, leaves};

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
    let mut collector = Collector {
        earlier,
        all: VecDeque::new(),
        run: Vec::new(),
        after_break: None,
        has_line: false,
    };
    // One at a time, so that there is never a second copy of the whole version.
    for node in nodes {
        collector.collect(assigner.nodes(vec![node.clone()]), 0);
    }
    collector.end_run();
    Interleaver { due: collector.all, at: 0 }.nodes(later, 0)
}

struct Deleted {
    node: Node,
    /// How many blocks were around it.
    depth: usize,
    /// Where it goes in the later flat text.
    at: usize,
}

struct Collector<'a> {
    earlier: Earlier<'a>,
    all: VecDeque<Deleted>,
    /// The deleted nodes since the last leaf that was kept.
    run: Vec<Deleted>,
    /// The depth of that leaf, if it is a break.
    after_break: Option<usize>,
    /// Whether the first break has been seen. That one is not part of the plain text.
    has_line: bool,
}

impl Collector<'_> {
    fn collect(&mut self, nodes: Vec<Node>, depth: usize) {
        for node in nodes {
            match node {
                Node::Block(block) if !self.is_gone(&block) => {
                    self.collect(block.children, depth + 1)
                }
                kept if kept.piece().is_some() && !is_deleted(&kept) => {
                    self.end_run();
                    let is_break = matches!(kept, Node::Break(_));
                    self.after_break = (is_break && self.has_line).then_some(depth);
                    self.has_line |= is_break;
                }
                node => {
                    let from = leaves(std::slice::from_ref(&node)).next().map_or(0, start);
                    let ends = self.earlier.kept_ends;
                    let before = &ends[..ends.partition_point(|(end, _)| *end <= from)];
                    let at = before.last().map_or(0, |(_, end)| *end);
                    self.run.push(Deleted { node, depth, at });
                }
            }
        }
    }

    /// Whether the whole block was deleted. If it lost its text but neither line feed beside it,
    /// the block is still there with other text.
    fn is_gone(&self, block: &Block) -> bool {
        let Earlier { text, credits, .. } = self.earlier;
        let is_lost_line_feed = |at: usize| {
            let credit = || &credits[credits.partition_point(|(end, _)| *end <= at)].1;
            text.as_bytes().get(at) == Some(&b'\n') && matches!(credit().origin, Origin::Deleted(_))
        };
        let all = || leaves(&block.children);
        all().all(is_deleted)
            && all().next().zip(all().last()).is_some_and(|(first, last)| {
                start(first).checked_sub(1).is_some_and(is_lost_line_feed)
                    || is_lost_line_feed(start(last) + flat_len(last))
            })
    }

    /// A table's deleted last row comes with the break after the table. This gives it the break
    /// before the row instead, so that it is drawn inside its table.
    fn end_run(&mut self) {
        if let Some(depth) = self.after_break
            && let Some(last) = self.run.last_mut()
            && matches!(last.node, Node::Break(_))
            && last.depth < depth
        {
            last.depth = depth;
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
    fn nodes(&mut self, nodes: Vec<Node>, depth: usize) -> Vec<Node> {
        let mut merged = Vec::with_capacity(nodes.len());
        for mut node in nodes {
            if let Node::Block(block) = &mut node {
                self.put(&mut merged, false, |it| it.depth <= depth && !it.node.is_inline());
                block.children = self.nodes(mem::take(&mut block.children), depth + 1);
            } else {
                self.put(&mut merged, node.is_inline(), |_| true);
                self.at += flat_len(&node);
            }
            merged.push(node);
        }
        let is_in_line = merged.last().is_some_and(Node::is_inline);
        self.put(&mut merged, is_in_line && depth > 0, |it| it.depth >= depth);
        merged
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
