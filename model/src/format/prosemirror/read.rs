//! Reading ProseMirror's nodes as content.

use super::{ProseMirror, node::Node, schema::Schema};
use crate::{
    content::{Attributes, Builder, Kind, Reading, plain_name},
    value::Value,
};

/// The lines and objects that have all but the first `head` and the last `tail` positions, within
/// the nodes around them.
pub fn read(document: &ProseMirror, head: usize, tail: usize) -> Reading {
    let (root, mut out) = (&document.root, Builder::default());
    let window = (head, root.content_size().saturating_sub(tail));
    children(&document.schema, root, window, &Attributes::default(), &mut out);
    out.finish()
}

fn children(
    schema: &Schema,
    parent: &Node,
    (from, to): (usize, usize),
    around: &Attributes,
    out: &mut Builder,
) {
    let is_line = schema.nodes[parent.kind].has_inline_content;
    let mut end = 0;
    for child in &parent.children {
        let start = end;
        end += child.size;
        if is_line {
            node(schema, child, (0, usize::MAX), around, out);
        } else if start > to {
            break;
        } else if end >= from {
            // A neighbour that only touches the window is read from its near end.
            let from = from.saturating_sub(start + 1).min(child.content_size());
            node(schema, child, (from, to.saturating_sub(start + 1)), around, out);
        }
    }
}

fn node(
    schema: &Schema,
    node: &Node,
    window: (usize, usize),
    around: &Attributes,
    out: &mut Builder,
) {
    let own = node.marks.iter().map(|mark| {
        let attributes = Attributes::from_iter(mark.attributes.members());
        let value = if attributes.is_empty() { Value::Bool(true) } else { attributes.to_value() };
        (schema.marks[mark.kind].name.clone(), value)
    });
    let marks = &if node.marks.is_empty() {
        around.clone()
    } else {
        around.with(own.take(Attributes::MOST_MARKS))
    };
    if let Some(text) = &node.text {
        return text.pieces().for_each(|(text, id)| out.text(text, marks, id));
    }
    let (kind, attributes) =
        (&schema.nodes[node.kind], Attributes::from_iter(node.attributes.members()));
    if kind.is_leaf && matches!(&*plain_name(&kind.name), "hardbreak" | "br" | "linebreak") {
        out.hard_break(marks, node.id + 2);
    } else if kind.is_leaf {
        out.object(&kind.name, attributes, marks, kind.is_inline, node.id);
    } else if kind.is_inline {
        children(schema, node, window, &marks.wrapped(&kind.name, &attributes), out);
    } else {
        // Editors give a block a new id whenever they split or paste it.
        out.open(
            Kind::named(&kind.name, &attributes),
            &kind.name,
            attributes.without(&["id"]),
            node.id,
        );
        if kind.has_inline_content {
            out.line();
        }
        children(schema, node, window, &Attributes::default(), out);
        out.close();
    }
}
