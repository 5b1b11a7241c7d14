//! `@lexical/yjs`: an element is an XML text, and a decorator an XML element. A map before each run
//! of text has that run's properties, and a line break is a map alone. Their names start with `__`.

use std::sync::Arc;

use super::{Binding, Child, Shape, Type, View, child, combined};
use crate::{
    content::{Attributes, Builder, Kind},
    value::Value,
};

/// By the bits of a text's `format`.
const MARKS: [&str; 11] = [
    "bold",
    "italic",
    "strikethrough",
    "underline",
    "code",
    "subscript",
    "superscript",
    "highlight",
    "lowercase",
    "uppercase",
    "capitalize",
];
/// By the number in an element's `format`.
pub const ALIGNMENTS: [&str; 7] = ["", "left", "center", "right", "justify", "start", "end"];
/// What Lexical works out by itself, or remembers for the next key.
const DERIVED: [&str; 9] = [
    "isSyntaxHighlightSupported",
    "type",
    "format",
    "dir",
    "textFormat",
    "textStyle",
    "mode",
    "detail",
    "highlightType",
];

/// `list` is the type of list that `of` is, if it is one.
pub fn children<'a>(
    view: View<'a>,
    of: &'a Type<'a>,
    list: Option<&str>,
    around: &Attributes,
    out: &mut Builder,
) {
    let is_line = view
        .begins_with(of, |item| item.text().is_some() || item.piece.shape() == Some(Shape::Map));
    let mut marks = around.clone();
    let (mut is_in_run, mut has_shown, mut has_hidden) = (false, false, false);
    for (item, own_marks) in view.children(of) {
        // An undo can remove a run's map and leave what others typed into the run. Unless another
        // run lies just before it, Lexical ignores that text, and all later text of the element.
        if matches!(item, Child::Text(..)) && (has_hidden || !is_in_run) && !view.has_hidden_text {
            has_hidden = true;
            continue;
        }
        is_in_run = matches!(item, Child::Text(..) | Child::Skipped(_));
        has_shown = true;
        let own = match item {
            Child::Type(own) if own.binding == Binding::Lexical => own,
            other => {
                if !matches!(other, Child::Text(..)) {
                    marks = around.clone();
                }
                child(view, other, &combined(&marks, own_marks), is_line, out);
                continue;
            }
        };
        let node = Node::of(view, own);
        marks = around.clone();
        match own.shape {
            Some(Shape::Map) if node.name() == "linebreak" => out.hard_break(around, own.id),
            Some(Shape::Map) => {
                (marks, is_in_run) = (node.marks(around), true);
                out.line();
                out.seam();
            }
            Some(Shape::XmlElement) => out.object(
                node.name(),
                node.attributes(),
                around,
                of.item.is_some() || node.0.flag("inline") == Some(true),
                own.id,
            ),
            _ => element(view, own, &node, (list, is_line), around, out),
        }
    }
    if has_hidden && !has_shown {
        out.line();
    }
}

fn element<'a>(
    view: View<'a>,
    of: &'a Type<'a>,
    node: &Node,
    (list, is_in_line): (Option<&str>, bool),
    marks: &Attributes,
    out: &mut Builder,
) {
    let (name, mut attributes) = (node.name(), node.attributes());
    let kind = match name {
        "heading" => Kind::named(attributes.string(&["tag"]).unwrap_or(name), &attributes),
        "list" if attributes.string(&["listType"]) == Some("number") => {
            Kind::named("ol", &attributes)
        }
        "list" => Kind::BulletList,
        "listitem" => {
            // Its number and its depth follow from where it stands.
            attributes = attributes.without(&["value", "indent"]);
            Kind::Item {
                checked: (list == Some("check")).then(|| attributes.flag("checked") == Some(true)),
            }
        }
        "tablecell" if attributes.get("headerState").is_some() => Kind::named("th", &attributes),
        _ => Kind::named(name, &attributes),
    };
    if kind == Kind::Other
        && (is_in_line || matches!(name, "link" | "autolink" | "mark" | "overflow"))
    {
        out.line();
        return children(view, of, None, &marks.wrapped(name, &attributes), out);
    }
    let own_list = node.0.string(&["listType"]);
    out.open(
        kind,
        name,
        if own_list.is_some() { attributes.without(&["tag"]) } else { attributes },
        of.id,
    );
    if view.is_empty(of) {
        out.line();
    }
    children(view, of, own_list, &Attributes::default(), out);
    out.close();
}

/// A node's properties, less their prefix and those that are not set.
struct Node(Attributes);

impl Node {
    fn of(view: View, of: &Type) -> Self {
        let is_set = |value: &Value| match value {
            Value::Number(number) => number.as_str() != "0",
            other => {
                other.as_str() != Some("") && other.as_object().is_none_or(|it| !it.is_empty())
            }
        };
        let all = view.attributes(of);
        let set = all.iter().filter(|(_, value)| is_set(value));
        Self(
            set.map(|(name, value)| (name.strip_prefix("__").unwrap_or(name), value.clone()))
                .collect(),
        )
    }

    fn name(&self) -> &str {
        self.0.string(&["type"]).unwrap_or("text")
    }

    fn attributes(&self) -> Attributes {
        let alignment =
            self.0.number(&["format"]).and_then(|format| ALIGNMENTS.get(format as usize));
        let alignment = alignment.copied().or(self.0.string(&["format"]));
        self.0.without(&DERIVED).with(alignment.map(|it| ("align".into(), it.into())))
    }

    /// Of the text that follows it.
    fn marks(&self, around: &Attributes) -> Attributes {
        let format = self.0.number(&["format"]).unwrap_or(0);
        let set = MARKS.iter().enumerate().filter(|(bit, _)| format >> bit & 1 == 1);
        let marks = around.with(set.map(|(_, name)| (Arc::from(*name), Value::Bool(true))));
        let rest = self.0.without(&DERIVED);
        match self.name() {
            "text" | "tab" | "code-highlight" => combined(&marks, rest),
            name => marks.wrapped(name, &rest),
        }
    }
}
