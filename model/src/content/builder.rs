//! Building a content tree in reading order, as a binding reads an editor's document.

use std::{mem, sync::Arc};

use super::{
    Attributes, Block, Content, Credit, Kind, Node, Object, ObjectKind, Run,
    flat::{Flat, SKIPPED, SYMBOL_BYTES, number},
};
use crate::value::Value;

/// The ids that a block or an object needs: for the line feeds before and after it, and a symbol.
pub const NODE_IDS: u64 = 8;

/// A version, or some parts of it, as a tree and as a flat text with ids.
#[derive(Clone, Default)]
pub struct Reading {
    pub nodes: Vec<Node>,
    pub flat: Flat,
}

impl Reading {
    /// With nobody credited.
    pub fn into_content(mut self) -> Content {
        drop_first_break(&mut self.nodes, &|_| true);
        self.nodes.into()
    }
}

/// A [`Builder`] puts a line feed before every line, where the plain text has none before the first.
pub fn drop_first_break(nodes: &mut Vec<Node>, counts: &impl Fn(&Credit) -> bool) -> bool {
    for index in 0..nodes.len() {
        let is_done = match &mut nodes[index] {
            Node::Break(credit) if counts(credit) => {
                nodes.remove(index);
                true
            }
            Node::Block(block) => drop_first_break(&mut block.children, counts),
            _ => false,
        };
        if is_done {
            return true;
        }
    }
    false
}

/// Each call gives the id of its content's first byte, or the first of its [`NODE_IDS`].
#[derive(Default)]
pub struct Builder {
    nodes: Vec<Node>,
    open: Vec<Open>,
    ids: Vec<(usize, u64)>,
    /// Of the flat text.
    length: usize,
    /// The id of the line feed that the next text comes after, unless it goes on in a line.
    next_break: Option<u64>,
    /// Whether the next text starts a run of its own.
    is_apart: bool,
}

struct Open {
    block: Block,
    id: u64,
    /// For a block that [`Builder::within`] opened: what tells it from another of its kind.
    group: Option<Arc<str>>,
}

impl Builder {
    pub fn open(&mut self, kind: Kind, name: &str, attributes: Attributes, id: u64) {
        let block = Block { kind, name: name.into(), attributes, children: Vec::new() };
        self.open.push(Open { block, id, group: None });
        self.next_break = Some(id);
    }

    /// Ends the innermost block that [`Builder::open`] began.
    pub fn close(&mut self) {
        self.within(&[]);
        self.next_break = self.pop().map(|id| id + 1);
    }

    fn pop(&mut self) -> Option<u64> {
        let Open { mut block, id, .. } = self.open.pop()?;
        block.children.shrink_to_fit();
        self.siblings().push(Node::Block(Box::new(block)));
        Some(id)
    }

    /// Has what follows lie in these blocks, which the editor does not store: the list around an
    /// item, say. Those that are open already go on, if they have the same kind and key.
    pub fn within(&mut self, groups: &[(Kind, &str)]) {
        let first = self.open.iter().rposition(|it| it.group.is_none()).map_or(0, |at| at + 1);
        let goes_on = |(open, (kind, key)): &(&Open, &(Kind, &str))| {
            // Only the first item of a list says where its numbers start.
            let is_same = mem::discriminant(&open.block.kind) == mem::discriminant(kind);
            is_same && open.group.as_deref() == Some(key)
        };
        let kept = self.open[first..].iter().zip(groups).take_while(goes_on).count();
        while self.open.len() > first + kept {
            self.pop();
        }
        for (kind, key) in &groups[kept..] {
            let (name, attributes, children) = Default::default();
            let block = Block { kind: kind.clone(), name, attributes, children };
            self.open.push(Open { block, id: 0, group: Some((*key).into()) });
        }
    }

    /// Starts a line, unless one has begun. Its line feed goes before the blocks that it opens.
    pub fn line(&mut self) {
        let Some(id) = self.next_break.take() else { return };
        self.count(1, id);
        let mut around = self.open.iter_mut().rev().map(|open| &mut open.block.children);
        let siblings = around.find(|children| !children.is_empty()).unwrap_or(&mut self.nodes);
        siblings.push(Node::Break(Credit::default()));
    }

    pub fn text(&mut self, text: &str, marks: &Attributes, id: u64) {
        self.line();
        self.write(text, marks, id);
    }

    fn write(&mut self, text: &str, marks: &Attributes, id: u64) {
        if text.is_empty() {
            return;
        }
        self.count(text.len(), id);
        let is_apart = mem::take(&mut self.is_apart);
        match self.siblings().last_mut() {
            Some(Node::Text(last)) if !is_apart && last.marks == *marks => last.text.push_str(text),
            _ => {
                let run =
                    Run { text: text.into(), marks: marks.clone(), credit: Credit::default() };
                self.siblings().push(Node::Text(run));
            }
        }
    }

    /// Ends a run of text, as the editor does here.
    pub fn seam(&mut self) {
        self.is_apart = true;
    }

    /// A line feed within a line.
    pub fn hard_break(&mut self, marks: &Attributes, id: u64) {
        self.seam();
        self.text("\n", marks, id);
        self.seam();
    }

    pub fn object(
        &mut self,
        name: &str,
        attributes: Attributes,
        marks: &Attributes,
        is_inline: bool,
        id: u64,
    ) {
        let (kind, text) = ObjectKind::named(name, &attributes);
        let is_inline = kind == ObjectKind::Mention || is_inline && kind != ObjectKind::Rule;
        let (name, marks, credit) = (name.into(), marks.clone(), Credit::default());
        self.add(Object { kind, name, text, attributes, marks, is_inline, credit }, id);
    }

    /// A plain value in a map or an array.
    pub fn value(&mut self, value: Value, id: u64) {
        let (name, text, attributes, marks, credit) = Default::default();
        let kind = ObjectKind::Value(value);
        self.add(Object { kind, name, text, attributes, marks, is_inline: false, credit }, id);
    }

    fn add(&mut self, object: Object, id: u64) {
        match object.is_inline {
            true => self.line(),
            false => self.next_break = Some(id + 1),
        }
        self.count(SYMBOL_BYTES, id + NODE_IDS - SYMBOL_BYTES as u64);
        self.siblings().push(Node::Object(Box::new(object)));
    }

    /// Stands in for content that is left out of a partial reading. It starts no line.
    pub fn skip(&mut self, id: u64) {
        self.seam();
        self.write(SKIPPED, &Attributes::default(), id);
        (self.is_apart, self.next_break) = (true, None);
    }

    pub fn finish(mut self) -> Reading {
        while self.pop().is_some() {}
        let mut flat = Flat::of(&self.nodes);
        flat.ids = self.ids;
        Reading { nodes: self.nodes, flat }
    }

    fn count(&mut self, bytes: usize, id: u64) {
        number(&mut self.ids, self.length, id);
        self.length += bytes;
    }

    fn siblings(&mut self) -> &mut Vec<Node> {
        self.open.last_mut().map_or(&mut self.nodes, |open| &mut open.block.children)
    }
}
