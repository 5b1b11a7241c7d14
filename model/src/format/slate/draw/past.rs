//! What a diff keeps of the snapshot, and what it shows as deleted, both in reading order.

use std::collections::VecDeque;

use super::{block_kind, holds_text, marks_of, write};
use crate::{
    format::slate::{ledger::Stretch, node::Node},
    outline::{self, Kind, Marks, Origin},
};

/// Consumed as the present document is drawn. The default one has nothing to add.
#[derive(Default)]
pub struct Past {
    leaves: Vec<Leaf>,
    kept: VecDeque<usize>,
    deleted: VecDeque<Stretch>,
}

/// A leaf of the snapshot, and the kind of block that it was in.
struct Leaf {
    start: usize,
    text: String,
    marks: Marks,
    kind: Kind,
}

impl Past {
    /// Moved content is kept if it still stands between the same neighbours, as after a paragraph
    /// is wrapped in a list. Otherwise its mover has deleted it there and inserted it here.
    pub fn new(then: &Node, now: &Node, removed: &[Stretch]) -> Self {
        let survivors = Vec::from_iter(now.walk().flat_map(|node| {
            let gap = node.gap.iter().map(|gap| ("\n", &gap.origin, gap.place));
            gap.chain(node.pieces()).filter_map(|(text, origin, place)| {
                Some(Stretch { place: place?, length: text.len(), origin: origin.clone() })
            })
        }));
        let mut unmoved = survivors.iter().filter(|it| it.origin == Origin::Base).peekable();
        let (mut past, mut deleted) = (Self::default(), removed.to_vec());
        for stretch in &survivors {
            let in_order = past.kept.back().is_none_or(|&last| last < stretch.place)
                && unmoved.peek().is_none_or(|next| stretch.place <= next.place);
            if in_order {
                past.kept.push_back(stretch.place);
            } else {
                deleted.push(stretch.clone());
            }
            unmoved.next_if(|next| next.place == stretch.place);
        }
        deleted.sort_by_key(|stretch| stretch.place);
        past.deleted = deleted.into();
        past.list_leaves(then, &Kind::Paragraph, &Marks::default());
        past
    }

    fn list_leaves(&mut self, parent: &Node, kind: &Kind, marks: &Marks) {
        let inline = holds_text(parent);
        for node in &parent.children {
            let marks = marks_of(node, marks);
            if node.is_element() {
                self.list_leaves(node, block_kind(node, inline).as_ref().unwrap_or(kind), &marks);
            } else if let Some(place) = node.place {
                let (start, text, kind) = (place + 1, node.string(), kind.clone());
                self.leaves.push(Leaf { start, text, marks, kind });
            }
        }
    }

    /// The origin to show for present content. Draws whatever has to come before it.
    pub fn meet(
        &mut self,
        place: Option<usize>,
        origin: &Origin,
        out: &mut Vec<outline::Node>,
    ) -> Origin {
        if place.is_none() || self.kept.front() != place.as_ref() {
            return origin.clone();
        }
        (0..self.due()).for_each(|_| self.draw_next(out));
        self.kept.pop_front();
        Origin::Base
    }

    /// Draws the deleted text that comes next, as far as the end of its line.
    pub fn rest_of_line(&mut self, out: &mut Vec<outline::Node>) {
        while self.due() > 0 && self.leaf_at(self.deleted[0].place).is_some() {
            self.draw_next(out);
        }
    }

    /// Between two blocks: draws the deleted lines that come next, each as a block of its own.
    pub fn lines(&mut self, out: &mut Vec<outline::Node>) {
        let mut count = self.due();
        if self.kept.front().is_some_and(|&next| self.leaf_at(next).is_some()) {
            let mut due = self.deleted.range(..count);
            count = due.rposition(|it| self.leaf_at(it.place).is_none()).map_or(0, |gap| gap + 1);
        }
        let start = out.len();
        for _ in 0..count {
            let Some(leaf) = self.leaf_at(self.deleted[0].place) else {
                self.draw_next(out);
                continue;
            };
            if !matches!(out[start..].last(), Some(outline::Node::Block(..))) {
                // An item or a cell cannot stand without its list or its table.
                let kind = match leaf.kind {
                    Kind::Heading(_) | Kind::Quote | Kind::Code => leaf.kind.clone(),
                    _ => Kind::Paragraph,
                };
                out.push(outline::Node::Block(kind, Vec::new()));
            }
            if let Some(outline::Node::Block(_, line)) = out.last_mut() {
                self.draw_next(line);
            }
        }
    }

    /// How many deleted stretches come before the next kept one.
    fn due(&self) -> usize {
        self.deleted.partition_point(|it| self.kept.front().is_none_or(|&next| it.place < next))
    }

    /// `None` at the place of a gap.
    fn leaf_at(&self, place: usize) -> Option<&Leaf> {
        let leaf = self.leaves[..self.leaves.partition_point(|leaf| leaf.start <= place)].last()?;
        (place < leaf.start + leaf.text.len()).then_some(leaf)
    }

    fn draw_next(&mut self, out: &mut Vec<outline::Node>) {
        let Some(Stretch { place, length, origin: Origin::Inserted(edit) }) =
            self.deleted.pop_front()
        else {
            unreachable!("whatever is deleted or displaced names the edit that did it");
        };
        match self.leaf_at(place) {
            Some(leaf) => {
                let text = &leaf.text[place - leaf.start..][..length];
                write(out, text, &leaf.marks, Origin::Deleted(edit));
            }
            None => out.push(outline::Node::Break(Origin::Deleted(edit))),
        }
    }
}
