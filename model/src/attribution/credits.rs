//! Copying credits from ranges of the flat text to the leaves of the content tree.

use std::mem;

use crate::content::{Credit, Node, Run, flat::SYMBOL_BYTES};

/// Each of `credits` has the offset in the flat text at which it ends, and together they cover that
/// text. A run is split where the credit changes. Each leaf's `offset` is set to its offset in the
/// flat text.
pub fn assign_credits(
    nodes: Vec<Node>,
    credits: impl IntoIterator<Item = (usize, Credit)>,
) -> Vec<Node> {
    Assigner::new(&mut credits.into_iter()).nodes(nodes)
}

/// The bytes that a leaf takes in the flat text.
pub fn flat_len(leaf: &Node) -> usize {
    match leaf {
        Node::Object(_) => SYMBOL_BYTES,
        other => other.piece().map_or(0, |(text, _)| text.len()),
    }
}

/// As [`assign_credits`], for nodes that come in several parts.
pub struct Assigner<'a> {
    credits: &'a mut dyn Iterator<Item = (usize, Credit)>,
    current: (usize, Credit),
    at: usize,
}

impl<'a> Assigner<'a> {
    pub fn new(credits: &'a mut dyn Iterator<Item = (usize, Credit)>) -> Self {
        Self { credits, current: Default::default(), at: 0 }
    }

    pub fn nodes(&mut self, nodes: Vec<Node>) -> Vec<Node> {
        let mut credited = Vec::with_capacity(nodes.len());
        for mut node in nodes {
            match &mut node {
                Node::Block(block) => block.children = self.nodes(mem::take(&mut block.children)),
                Node::Break(credit) => *credit = self.take(1).1,
                Node::Object(object) => object.credit = self.take(SYMBOL_BYTES).1,
                Node::Text(run) => {
                    let mut rest = run.text.as_str();
                    while !rest.is_empty() {
                        let (len, credit) = self.take(rest.len());
                        let (text, marks) = (rest[..len].to_owned(), run.marks.clone());
                        credited.push(Node::Text(Run { text, marks, credit }));
                        rest = &rest[len..];
                    }
                    continue;
                }
            }
            credited.push(node);
        }
        credited
    }

    /// Advances by up to `most` bytes that have the same credit.
    fn take(&mut self, most: usize) -> (usize, Credit) {
        while self.current.0 <= self.at {
            self.current = self.credits.next().expect("the credits cover the text");
        }
        let (end, credit) = &self.current;
        let (len, offset) = (most.min(end - self.at), self.at);
        self.at += len;
        (len, Credit { offset, ..credit.clone() })
    }
}
