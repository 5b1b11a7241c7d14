//! A Yjs document as the JSON that its editor loads.

mod blocknote;
mod lexical;

use super::{
    bindings::Binding,
    history::History,
    tree::{Tree, Type},
    view::{Child, Present, View},
    wire::Shape,
};
use crate::{
    content::Attributes,
    format::quill,
    render::{Editor, EditorJson},
    value::Value,
};

fn read<T>(history: &History, answer: impl FnOnce(View) -> T) -> T {
    let layout = history.layout();
    let tree = &Tree::new(&layout, 0);
    answer(View::whole(tree, &Present::at(tree, 0), 0))
}

pub fn roots(history: &History) -> Vec<String> {
    read(history, |view| view.roots().map(|root| root.name.to_owned()).collect())
}

/// Of the root with that name, or else of the only root that an editor lays out. With no such root
/// it is an object of all roots, or null for an empty document.
pub fn of(history: &History, name: Option<&str>) -> EditorJson {
    read(history, |view| {
        let roots =
            Vec::from_iter(view.roots().filter(|it| name.is_none_or(|name| it.name == name)));
        let edited = Vec::from_iter(roots.iter().filter(|root| root.binding != Binding::Data));
        let value = match (&roots[..], &edited[..]) {
            ([root], _) | (_, &[root]) => return of_root(view, root),
            ([], _) => Value::Null,
            _ => Value::object(roots.iter().map(|root| (root.name, of_root(view, root).value))),
        };
        EditorJson { value, editor: Editor::Unknown }
    })
}

fn of_root<'a>(view: View<'a>, root: &'a Type<'a>) -> EditorJson {
    let doc = || {
        Value::object([
            ("type", "doc".into()),
            ("content", prosemirror(view, root).into_iter().collect()),
        ])
    };
    let (value, editor) = match root.binding {
        Binding::Data if view.is_empty(root) => (view.attributes(root).to_value(), Editor::Unknown),
        Binding::Data => (view.plain(root), Editor::Unknown),
        Binding::Text | Binding::Quill => (delta(view, root), Editor::Quill),
        Binding::ProseMirror => (doc(), Editor::ProseMirror),
        Binding::BlockNote => (blocknote::blocks(&doc()), Editor::BlockNote),
        Binding::Lexical => (lexical::state(view, root), Editor::Lexical),
        Binding::Slate => (slate(view, root), Editor::Slate),
    };
    EditorJson { value, editor }
}

/// The children of a type, where texts with the same marks are one.
fn joined<'a>(view: View<'a>, of: &'a Type<'a>) -> Vec<(Child<'a>, Attributes)> {
    let mut children = Vec::from_iter(view.children(of));
    children.dedup_by(|(next, next_marks), (last, marks)| match (last, next) {
        (Child::Text(text, _), Child::Text(more, _)) if marks == next_marks => {
            text.push_str(more);
            true
        }
        _ => false,
    });
    children
}

fn prosemirror<'a>(view: View<'a>, of: &'a Type<'a>) -> Vec<Value> {
    let mut nodes = Vec::new();
    for (child, marks) in joined(view, of) {
        let (name, attributes, content) = match child {
            Child::Text(text, _) => {
                ("text", Attributes::default(), Some(("text", text.as_str().into())))
            }
            Child::Type(own) if own.shape == Some(Shape::XmlElement) => {
                let content = Some(prosemirror(view, own)).filter(|it| !it.is_empty());
                (
                    own.name,
                    view.attributes(own),
                    content.map(|it| ("content", it.into_iter().collect())),
                )
            }
            Child::Type(own) => {
                nodes.extend(prosemirror(view, own));
                continue;
            }
            Child::Value(..) | Child::Skipped(_) => continue,
        };
        let mark = |(name, value): (&std::sync::Arc<str>, &Value)| {
            let name = name.split_once("--").map_or(&**name, |(name, _)| name);
            let attributes = value.as_object().map(|_| ("attrs", value.clone()));
            Value::object([("type", name.into())].into_iter().chain(attributes))
        };
        let attributes = (!attributes.is_empty()).then(|| ("attrs", attributes.to_value()));
        let marks = (!marks.is_empty()).then(|| ("marks", marks.iter().map(mark).collect()));
        nodes.push(Value::object(
            [("type", name.into())].into_iter().chain(attributes).chain(marks).chain(content),
        ));
    }
    nodes
}

fn delta<'a>(view: View<'a>, of: &'a Type<'a>) -> Value {
    let mut children = joined(view, of);
    // Quill always has a last line feed, but stores it only to format its line.
    match children.last_mut() {
        Some((Child::Text(text, _), marks))
            if text.ends_with('\n') && !quill::line_format(marks).is_empty() => {}
        Some((Child::Text(text, _), marks)) if marks.is_empty() => text.push('\n'),
        _ => children.push((Child::Text("\n".into(), 0), Attributes::default())),
    }
    let op = |(child, marks): (Child, Attributes)| {
        let insert = match child {
            Child::Text(text, _) => text.as_str().into(),
            Child::Value(value, _) => value,
            Child::Type(own) => view.plain(own),
            Child::Skipped(_) => Value::Null,
        };
        let attributes = (!marks.is_empty()).then(|| ("attributes", marks.to_value()));
        Value::object([("insert", insert)].into_iter().chain(attributes))
    };
    Value::object([("ops", children.into_iter().map(op).collect())])
}

/// With a leaf on each side of an inline element, as Slate keeps them.
fn slate<'a>(view: View<'a>, of: &'a Type<'a>) -> Value {
    let children = joined(view, of);
    let is_line =
        children.is_empty() || children.iter().any(|(it, _)| matches!(it, Child::Text(..)));
    let leaf = |text: &str, marks: &Attributes| marks.to_value().with("text", text.into());
    let blank = || leaf("", &Attributes::default());
    let (mut nodes, mut follows_text) = (Vec::new(), false);
    for (child, marks) in &children {
        match child {
            Child::Text(text, _) => nodes.push(leaf(text, marks)),
            Child::Type(own) => {
                nodes.extend((is_line && !follows_text).then(blank));
                nodes.push(view.attributes(own).to_value().with("children", slate(view, own)));
            }
            Child::Value(..) | Child::Skipped(_) => continue,
        }
        follows_text = matches!(child, Child::Text(..));
    }
    nodes.extend((is_line && !follows_text).then(blank));
    nodes.into_iter().collect()
}
