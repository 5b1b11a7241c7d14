//! Reading Slate's nodes as content.

use super::node::Node;
use crate::{
    content::{Attributes, Builder, Kind, ObjectKind, Reading},
    value::Value,
};

/// A Slate element, however it is stored.
pub struct Element {
    /// With its `type`.
    pub properties: Attributes,
    pub id: u64,
    /// A document does not say which elements are inline, but Slate keeps a text beside each.
    pub is_beside_text: bool,
    /// It holds no text and no element, as a void one does not.
    pub is_empty: bool,
}

impl Element {
    /// `children` reads what it holds, with the marks of the inline elements around that.
    pub fn read(
        self,
        marks: &Attributes,
        out: &mut Builder,
        children: impl FnOnce(&Attributes, &mut Builder),
    ) {
        let name = self.properties.string(&["type"]).unwrap_or("paragraph");
        let attributes = self.properties.without(&["type"]);
        let kind = Kind::named(name, &attributes);
        let is_link = matches!(name, "link" | "a");
        let is_void = self.is_empty && !is_link && kind == Kind::Other && {
            let is_known = ObjectKind::named(name, &attributes).0 != ObjectKind::Other;
            is_known || self.is_beside_text || attributes.string(&["url", "src"]).is_some()
        };
        if is_void {
            out.within(&[]);
            return out.object(name, attributes, marks, self.is_beside_text, self.id);
        }
        if is_link || self.is_beside_text && kind == Kind::Other {
            out.line();
            return children(&marks.wrapped(name, &attributes.without(&["id"])), out);
        }
        // Plate keeps a list as paragraphs that name their style.
        let start = attributes.number(&["listStart"]).unwrap_or(1);
        let list = attributes.string(&["listStyleType"]).map(|style| match style {
            "disc" | "circle" | "square" | "todo" => Kind::BulletList,
            _ => Kind::NumberedList { start },
        });
        let kind =
            if list.is_some() { Kind::Item { checked: attributes.flag("checked") } } else { kind };
        out.within(list.map(|list| (list, "")).as_slice());
        out.open(kind, name, attributes.without(&["id"]), self.id);
        if self.is_empty {
            out.line();
        }
        children(marks, out);
        out.close();
    }
}

/// Some children of the element at `path`: all but so many at the start and at the end.
#[derive(Default)]
pub struct Window {
    pub path: Vec<usize>,
    pub skipped: [usize; 2],
}

/// The window, within the elements around it.
pub fn read(root: &Node, window: &Window) -> Reading {
    let mut out = Builder::default();
    children(root, &window.path, window.skipped, &Attributes::default(), &mut out);
    out.finish()
}

fn children(
    parent: &Node,
    path: &[usize],
    skipped: [usize; 2],
    marks: &Attributes,
    out: &mut Builder,
) {
    let all = &parent.children;
    let (shown, path, skipped) = match path.split_first() {
        Some((index, rest)) => (all.get(*index..=*index), rest, skipped),
        None => (all.get(skipped[0]..all.len().saturating_sub(skipped[1])), path, [0; 2]),
    };
    for node in shown.unwrap_or_default() {
        let properties =
            node.shell.iter().filter(|(name, _)| !["text", "children"].contains(&&***name));
        let properties = properties.map(|(name, value)| (name.clone(), value.clone()));
        if node.is_element() {
            let is_empty =
                node.children.iter().all(|child| !child.is_element() && child.width() == 0);
            let element = Element {
                properties: properties.collect(),
                id: node.id,
                is_beside_text: parent.holds_text(),
                is_empty,
            };
            element.read(marks, out, |marks, out| children(node, path, skipped, marks, out));
        } else {
            let marks = marks.with(properties.filter(|(_, value)| *value != Value::Bool(false)));
            out.line();
            node.pieces().for_each(|(text, id)| out.text(text, &marks, id));
        }
    }
}
