//! The operations that turn the present document into the snapshot.
//!
//! Text that both have is never typed again, so it keeps its author. A first pass, from the end,
//! removes what is new and moves displaced text to a shelf: an element put first in the document
//! for the length of the entry. A second pass fills in what is missing, from the shelf if it can.

mod script;

use std::{collections::BTreeMap, ops::Range};

use self::script::{Script, at};
use super::{node::Node, operation::is_settable};
use crate::{
    InputError, Limit, Patches,
    value::{Object, Value},
};

pub fn patches(then: &Node, now: &Node) -> Result<Patches, InputError> {
    let too_large = |outcome: &Result<_, _>| matches!(outcome, Err(InputError::TooLarge(_)));
    let mut outcome = plan(then, now, false).finish();
    if too_large(&outcome) {
        outcome = plan(then, now, true).finish();
    }
    if too_large(&outcome) {
        outcome = replace_all(then, now).finish();
    }
    outcome
}

fn plan(then: &Node, now: &Node, terse: bool) -> Script {
    let pass = |first| {
        let mut undo = Undo { script: Script::new(terse), ..Undo::default() };
        undo.strip_children(Some(then), now, &[], first);
        undo
    };
    let mut undo = pass(0);
    let first = usize::from(!undo.shelf.is_empty());
    let shelf = Node::new(Object::default(), None);
    if first == 1 {
        undo = pass(1);
        undo.script.insert_first(&shelf);
    }
    undo.fill_children(then, &[], first);
    if first == 1 {
        undo.script.remove_shell(&[0], &shelf);
    }
    undo.script
}

/// The last resort, when the changes are too many for one entry. The restorer becomes the author.
fn replace_all(then: &Node, now: &Node) -> Script {
    let mut undo = Undo { script: Script::new(true), ..Undo::default() };
    for (index, node) in now.children.iter().enumerate().rev() {
        undo.script.remove_node(&[index], node);
    }
    undo.fill_children(then, &[], 0);
    undo.script
}

#[derive(Default)]
struct Undo {
    script: Script,
    /// The nodes of the snapshot that stay, by place, each with the width that is left in it.
    staying: BTreeMap<usize, usize>,
    /// The text of the snapshot that is still there, by place.
    saved: BTreeMap<usize, Saved>,
    /// The places of the texts on the shelf, in its order: the first is the last to be needed.
    shelf: Vec<usize>,
}

struct Saved {
    bytes: usize,
    width: usize,
    shelved: bool,
}

/// Neighbouring pieces of a present leaf that are all new, or were neighbours in the snapshot.
struct Part {
    text: String,
    place: Option<usize>,
}

impl Undo {
    /// The index of the first child is `first`.
    fn strip_children(&mut self, then: Option<&Node>, now: &Node, path: &[usize], first: usize) {
        let mut earlier = then.map_or(&[][..], |then| &then.children);
        for (index, node) in now.children.iter().enumerate().rev() {
            let path = at(path, first + index);
            let found = earlier.binary_search_by_key(&node.place, |was| was.place).ok();
            let found = found.filter(|&index| can_become(&node.shell, &earlier[index].shell));
            let was = found.map(|index| &*earlier[index]);
            earlier = &earlier[..found.unwrap_or(earlier.len())];
            if was.is_none() && node.walk().flat_map(Node::pieces).all(|it| it.2.is_none()) {
                self.script.remove_node(&path, node);
                continue;
            }
            let width = self.strip_text(was, node, &path);
            self.strip_children(was, node, &path, 0);
            match was {
                Some(was) => {
                    self.staying.extend(was.place.map(|place| (place, width)));
                    self.script.set(&path, &node.shell, &was.shell);
                }
                None => self.script.remove_shell(&path, node),
            }
        }
    }

    /// Leaves in a leaf only what `then` has, in order, and gives the width of that.
    fn strip_text(&mut self, then: Option<&Node>, now: &Node, path: &[usize]) -> usize {
        let mut home = then.map_or(0..0, text_places);
        let (mut end, mut left) = (now.text.as_ref().map_or(0, |text| text.width()), 0);
        for Part { text, place } in parts(now).into_iter().rev() {
            let width = text.encode_utf16().count();
            let span = end - width..end;
            end = span.start;
            let Some(place) = place else {
                self.script.remove_text(path, span, text, left > 0);
                continue;
            };
            let shelved = !home.contains(&place);
            self.saved.insert(place, Saved { bytes: text.len(), width, shelved });
            if shelved {
                let index = self.shelf.partition_point(|&other| other > place);
                self.shelf.insert(index, place);
                self.script.move_text_out(path, span, left > 0, &[0, index]);
            } else {
                (home.end, left) = (place, left + width);
            }
        }
        left
    }

    fn fill_children(&mut self, then: &Node, path: &[usize], first: usize) {
        for (index, node) in then.children.iter().enumerate() {
            let path = at(path, first + index);
            let left = node.place.and_then(|place| self.staying.get(&place).copied());
            if left.is_none() {
                let saved = |node| self.saved.range(text_places(node)).next().is_some();
                // An entry's array and the operation are two levels more than the node has.
                if Limit::Depth.check(node.height + 2).is_ok() && !node.walk().any(saved) {
                    self.script.insert_node(&path, node.value());
                    continue;
                }
                self.script.insert_node(&path, node.shell.clone().into());
            }
            self.fill_text(node, &path, left.unwrap_or(0));
            self.fill_children(node, &path, 0);
        }
    }

    /// `left` is the width of what the leaf has already.
    fn fill_text(&mut self, then: &Node, path: &[usize], mut left: usize) {
        let (text, places) = (then.string(), text_places(then));
        let (mut done, mut offset) = (0, 0);
        for (place, saved) in self.saved.range(places.clone()) {
            let start = place - places.start;
            offset += self.script.insert_text(path, offset, &text[done..start]);
            if saved.shelved {
                self.shelf.pop();
                let span = offset..offset + saved.width;
                self.script.move_text_in(path, span, left > 0, &[0, self.shelf.len()]);
            } else {
                left -= saved.width;
            }
            (done, offset) = (start + saved.bytes, offset + saved.width);
        }
        self.script.insert_text(path, offset, &text[done..]);
    }
}

/// The places of the text of a node of the snapshot.
fn text_places(node: &Node) -> Range<usize> {
    let start = node.place.map_or(0, |place| place + 1);
    start..start + node.pieces().map(|(text, ..)| text.len()).sum::<usize>()
}

fn parts(leaf: &Node) -> Vec<Part> {
    let mut parts: Vec<Part> = Vec::new();
    for (text, _, place) in leaf.pieces() {
        match parts.last_mut() {
            Some(last) if last.place.map(|start| start + last.text.len()) == place => {
                last.text.push_str(text);
            }
            _ => parts.push(Part { text: text.to_owned(), place }),
        }
    }
    parts
}

/// Whether `set_node` can do it. Only an inserted node can have a null or a reserved property.
fn can_become(now: &Object, then: &Object) -> bool {
    then.iter().all(|(key, value)| {
        now.get(key) == Some(value) || is_settable(key) && !matches!(value, Value::Null)
    })
}
