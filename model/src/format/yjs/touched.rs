//! The part of a document to read, to see what one entry did.

use std::collections::BTreeSet;

use super::{
    bindings::Binding,
    tree::{Index, Item, Tree},
    view::Present,
    wire::{Content, Shape},
};
use crate::Purpose;

/// How many items are read on each side of an edit, where the editor keeps a common prefix and
/// suffix.
const BESIDE: usize = 128;
/// The most marks in a row that are read after a changed item.
const MARKS: usize = 32;
/// The most items that are read to find the text that a format applies to.
const FORMATTED: usize = 4096;

/// The `changed` items, the neighbours that are needed to interpret them, and their ancestors.
pub fn touched(
    tree: &Tree,
    present: &Present,
    changed: &[Index],
    stamp: usize,
    purpose: Purpose,
) -> BTreeSet<Index> {
    let shown = BTreeSet::from_iter(changed.iter().copied());
    let mut touched = Touched { tree, present, stamp, shown, within: Vec::new() };
    for &index in changed {
        let (item, parent) = (tree.item(index), tree.parent(tree.item(index)));
        if item.key.is_none() && item.text().is_some() && parent.binding.trims_edits() {
            touched.around(
                index,
                BESIDE,
                |item| item.text().is_none_or(|text| text.len() < 32),
                |_| false,
            );
        }
        touched.marks_after(index);
        if purpose == Purpose::Diff {
            touched.formatted(index, changed);
        }
    }
    touched.shown.extend(touched.within);
    for mut index in changed.iter().copied() {
        while let Some(outer) =
            tree.parent(tree.item(index)).item.filter(|it| touched.shown.insert(*it))
        {
            index = outer;
        }
    }
    touched.shown
}

struct Touched<'a> {
    tree: &'a Tree<'a>,
    present: &'a Present<'a>,
    /// Of the entry.
    stamp: usize,
    /// A walk from an item stops at these, so that no item is visited twice.
    shown: BTreeSet<Index>,
    /// Shown too: what lies between two marks, or in a type whose attribute changed.
    within: Vec<Index>,
}

impl Touched<'_> {
    /// Shows the marks that follow an item, so that text with only marks between reads as one.
    fn marks_after(&mut self, index: Index) {
        let end = self.tree.parent(self.tree.item(index)).children.end.max(index + 1);
        let later = self.present.items.range(index + 1..end).take(MARKS);
        let is_unchanged_mark =
            |it: &&Index| self.tree.item(**it).piece.mark().is_some() && !self.shown.contains(it);
        self.within.extend(later.take_while(is_unchanged_mark));
    }

    /// Shows the text whose format may change with the item at `index`.
    fn formatted(&mut self, index: Index, changed: &[Index]) {
        let (tree, mut item, mut index) = (self.tree, self.tree.item(index), index);
        let is_new_or_gone = |index: Index| changed.binary_search(&index).is_ok();
        if item.key.is_some() {
            // An attribute applies to all that its type holds.
            let owner = tree.parent(item);
            let Some(own) =
                owner.item.filter(|own| owner.binding != Binding::Data && !is_new_or_gone(*own))
            else {
                return;
            };
            self.inside(own);
            (item, index) = (tree.item(own), own);
        }
        let parent = tree.parent(item);
        if item.piece.mark().is_some() {
            let later = &changed[..changed.partition_point(|it| *it < parent.children.end)];
            let next = later[later.partition_point(|it| *it <= index)..].iter();
            let end = next.take(FORMATTED).find(|it| tree.item(**it).piece.mark().is_some());
            let end = match end {
                Some(end) => *end,
                // An undo can remove the end of a mark and leave its start.
                None if self.changes_marks_after(index) => parent.children.end.max(index),
                None => index,
            };
            self.within.extend(self.present.items.range(index..end).take(FORMATTED));
        }
        let has_line_feed =
            |item: &Item| item.text().is_some_and(|text| text.contains(&b'\n'.into()));
        match parent.binding {
            // A map gives its properties to the text after it.
            Binding::Lexical if item.own.is_none() || item.piece.shape() == Some(Shape::Map) => {
                let is_all = item.own.is_some() && self.may_hide_text(index, changed);
                self.around(index, FORMATTED, |_| true, |item| item.own.is_some() && !is_all);
            }
            // A line feed gives its marks to the line before it.
            Binding::Quill => self.around(index, FORMATTED, |_| true, has_line_feed),
            _ => {}
        }
    }

    /// Whether other marks are in force just after this item than before the entry.
    fn changes_marks_after(&self, index: Index) -> bool {
        let tree = self.tree;
        let in_force = |stamp| {
            let last = self.present.last_marks(tree, tree.item(index).parent, index + 1, stamp);
            let marks = last.filter_map(|(_, index)| tree.item(index).piece.mark());
            marks.filter(|(_, value)| !matches!(*value, "null" | "false"))
        };
        !in_force(self.stamp - 1).eq(in_force(self.stamp))
    }

    /// Whether the text after this map of Lexical's would belong to no run without it.
    fn may_hide_text(&self, index: Index, changed: &[Index]) -> bool {
        let list = &self.tree.parent(self.tree.item(index)).children;
        let stays_as_text = |it: &Index| {
            list.contains(it)
                && self.tree.item(*it).text().is_some()
                && changed.binary_search(it).is_err()
        };
        let items = &self.present.items;
        items.range(index + 1..).next().is_some_and(stays_as_text)
            && !items.range(..index).next_back().is_some_and(stays_as_text)
    }

    fn inside(&mut self, index: Index) {
        let (mut left, mut room) = (vec![index], FORMATTED);
        while let Some(index) = left.pop() {
            let Some(own) = self.tree.own(self.tree.item(index)) else { continue };
            for &child in self.present.items.range(own.children.clone()).take(room) {
                room -= 1;
                self.within.push(child);
                left.push(child);
            }
        }
    }

    /// Shows up to `most` neighbours on each side. A text that is not `short` counts for many.
    fn around(
        &mut self,
        index: Index,
        most: usize,
        short: impl Fn(&Item) -> bool,
        is_last: impl Fn(&Item) -> bool,
    ) {
        let list = self.tree.parent(self.tree.item(index)).children.clone();
        if !list.contains(&index) {
            return;
        }
        let mut before = self.present.items.range(list.start..index).rev();
        let mut after = self.present.items.range(index + 1..list.end);
        for side in [&mut before as &mut dyn Iterator<Item = &Index>, &mut after] {
            let mut room = most;
            for &next in side {
                let item = self.tree.item(next);
                let is_large = matches!(&item.piece.block.content, Content::Atom(_, body) if body.len() > 4096);
                if room == 0 || is_large || !self.shown.insert(next) || is_last(item) {
                    break;
                }
                room = room.saturating_sub(if short(item) { 1 } else { most / 2 });
            }
        }
    }
}
