//! A JSON document as a content tree: a field for each key or index, and a line for each scalar.

use super::{
    compare::{Aligned, align},
    provenance::Traced,
};
use crate::{
    content::{Attributes, Edit, Kind, Node, Object, ObjectKind, Origin, Run},
    value::{Step, Value},
};

pub(super) fn present(now: Traced<'_>) -> Vec<Node> {
    draw(now, &|edit| edit.cloned().map_or(Origin::Base, Origin::Inserted))
}

pub(super) fn deleted(before: &Value, by: &Edit) -> Vec<Node> {
    draw(Traced::untouched(before), &|_| Origin::Deleted(by.clone()))
}

/// A value that both versions have, with what it lost in its old places.
pub(super) fn compared(before: &Value, now: Traced<'_>) -> Vec<Node> {
    if !now.is_touched() {
        return present(now);
    }
    let mut nodes = Vec::new();
    for aligned in align(before, now) {
        nodes.push(match aligned {
            Aligned::Kept(before, child) => field(&child.step, compared(before, child.traced)),
            Aligned::Lost(step, before, by) => field(&step, deleted(before, by)),
            Aligned::Gained(child) => field(&child.step, present(child.traced)),
        });
    }
    if nodes.is_empty() { present(now) } else { nodes }
}

fn draw(traced: Traced<'_>, origin: &dyn Fn(Option<&Edit>) -> Origin) -> Vec<Node> {
    let mut nodes = Vec::new();
    for child in traced.children() {
        nodes.push(field(&child.step, draw(child.traced, origin)));
    }
    if nodes.is_empty() { leaf(traced.value, origin(traced.edit)) } else { nodes }
}

fn field(step: &Step, content: Vec<Node>) -> Node {
    let name = match step {
        Step::Index(index) => index.to_string(),
        Step::Key(key) => key.to_string(),
    };
    Node::block(Kind::Field(name), content)
}

/// Scalars other than strings are marked as code, which tells `1` from `"1"`.
fn leaf(value: &Value, origin: Origin) -> Vec<Node> {
    let (text, marks) = match value {
        Value::Array(_) | Value::Object(_) => {
            let (kind, credit) = (ObjectKind::Value(value.clone()), origin.into());
            let (name, text, attributes, marks) = Default::default();
            let empty = Object { kind, name, text, attributes, marks, is_inline: false, credit };
            return vec![Node::Object(Box::new(empty))];
        }
        Value::String(text) => (text.to_string(), Attributes::default()),
        scalar => (scalar.to_string(), Attributes::from_iter([("code", Value::Bool(true))])),
    };
    vec![Node::Text(Run { text, marks, credit: origin.clone().into() }), Node::Break(origin.into())]
}
