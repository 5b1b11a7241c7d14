//! From the tree to an outline.

mod past;

use self::past::Past;
use super::{ledger::Stretch, node::Node};
use crate::{
    outline::{self, Kind, Marks, Origin, Outline, Run},
    value::Value,
};

pub fn plain(root: &Node) -> Outline {
    draw(root, Past::default())
}

/// `now`, with what it has lost of `then` where that stood.
pub fn compared(then: &Node, now: &Node, removed: &[Stretch]) -> Outline {
    draw(now, Past::new(then, now, removed))
}

fn draw(root: &Node, mut past: Past) -> Outline {
    let mut nodes = Vec::new();
    draw_children(root, &Marks::default(), &mut past, &mut nodes);
    past.lines(&mut nodes);
    Outline(nodes)
}

fn draw_children(parent: &Node, marks: &Marks, past: &mut Past, out: &mut Vec<outline::Node>) {
    let inline = holds_text(parent);
    for node in &parent.children {
        if !inline {
            past.lines(out);
        }
        if let Some(gap) = &node.gap {
            let origin = past.meet(gap.place, &gap.origin, out);
            out.push(outline::Node::Break(origin));
        }
        let marks = marks_of(node, marks);
        if node.is_element() {
            match block_kind(node, inline) {
                Some(kind) => {
                    let mut inside = Vec::with_capacity(node.children.len());
                    draw_children(node, &marks, past, &mut inside);
                    out.push(outline::Node::Block(kind, inside));
                }
                None => draw_children(node, &marks, past, out),
            }
        } else {
            draw_leaf(node, &marks, past, out);
        }
    }
}

fn draw_leaf(leaf: &Node, marks: &Marks, past: &mut Past, out: &mut Vec<outline::Node>) {
    past.rest_of_line(out);
    for (text, origin, place) in leaf.pieces() {
        let origin = past.meet(place, origin, out);
        write(out, text, marks, origin);
        past.rest_of_line(out);
    }
}

fn write(out: &mut Vec<outline::Node>, text: &str, marks: &Marks, origin: Origin) {
    match out.last_mut() {
        Some(outline::Node::Text(last)) if last.origin == origin && last.marks == *marks => {
            last.text.push_str(text);
        }
        _ => {
            out.push(outline::Node::Text(Run { text: text.into(), marks: marks.clone(), origin }));
        }
    }
}

/// A document does not say which elements are inline, but Slate keeps a text beside each.
fn holds_text(parent: &Node) -> bool {
    parent.children.iter().any(|child| !child.is_element())
}

fn property<'a>(node: &'a Node, names: &[&str]) -> Option<&'a str> {
    names.iter().find_map(|name| node.shell.get(name)?.as_str())
}

/// `None` for an element that only wraps text within a line, such as a link.
fn block_kind(element: &Node, inline: bool) -> Option<Kind> {
    let name = property(element, &["type"]).unwrap_or("paragraph");
    let level = match element.shell.get("level") {
        Some(Value::Number(level)) => level.as_str().parse().ok(),
        _ => None,
    };
    match Kind::named(name, level) {
        kind @ Kind::Embed(_) => Some(kind),
        _ if is_link(element) => None,
        Kind::Other(name) if inline && is_void(element) => Some(Kind::Embed(name)),
        kind => (!inline).then_some(kind),
    }
}

fn is_link(node: &Node) -> bool {
    matches!(property(node, &["type"]), Some("link" | "a"))
}

/// A mention and the like have one empty text.
fn is_void(element: &Node) -> bool {
    matches!(&element.children[..], [only] if !only.is_element() && only.width() == 0)
}

fn marks_of(node: &Node, around: &Marks) -> Marks {
    let mut marks = around.clone();
    if is_link(node) {
        marks.link = property(node, &["url", "href"]).map(Into::into);
    }
    if !node.is_element() {
        let set = node.shell.iter().filter(|(_, value)| matches!(value, Value::Bool(true)));
        set.for_each(|(name, _)| marks.set(name));
    }
    marks
}
