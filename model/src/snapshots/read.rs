//! Reading a state in no known format: a string, or a tree of nodes such as
//! `{tag, children: [{text}]}`.

use std::sync::Arc;

use crate::{
    Attributable, Format, FormatName, Json,
    content::{Attributes, Block, Content, Credit, Kind, Node, Object, ObjectKind, Run, Style},
    format::json_patch::JsonPatch,
    value::{Array, Value},
};

/// Where editors keep a node's children, its name, its text and its attributes.
const CHILDREN: [&str; 4] = ["children", "content", "childNodes", "nodes"];
const NAMES: [&str; 5] = ["tag", "tagName", "nodeName", "name", "type"];
const TEXTS: [&str; 4] = ["text", "value", "data", "nodeValue"];
const ATTRIBUTES: [&str; 2] = ["attrs", "attributes"];

/// Elements that are marks on their text, besides those that have a [`Style`].
const INLINE: [&str; 13] = [
    "span", "font", "small", "big", "abbr", "cite", "ins", "kbd", "label", "q", "samp", "time",
    "var",
];
/// Elements that only group a table's rows.
const ROW_GROUPS: [&str; 3] = ["thead", "tbody", "tfoot"];

/// `None` unless the state is a string or a tree of nodes.
pub fn read(state: &Json) -> Option<Content> {
    let value = Value::read(state).ok()?;
    if let Some(text) = value.as_str() {
        return Some(plain(text));
    }
    let root = field(&value, "root").unwrap_or(&value);
    let top = match root.as_array() {
        Some(nodes) => nodes.iter().any(|node| children(node).is_some()).then_some(nodes)?,
        None => children(root)?,
    };
    Some(lines(top, &Attributes::default(), false)?.into())
}

/// Any stored state, for people to read. What [`read`] does not know is shown field by field.
pub fn sketch(format: &FormatName, state: &Json) -> Content {
    let replayed = || {
        let replayer = format.replayer().ok()??;
        Some((replayer.capabilities()?.content)(&replayer.open(state).ok()?))
    };
    let fields = || Some(Attributable::content(&JsonPatch::open(state).ok()?));
    replayed().or_else(|| read(state)).or_else(fields).unwrap_or_else(|| plain(state.as_str()))
}

fn plain(text: &str) -> Content {
    vec![Node::block(Kind::Plain, vec![run(text, Attributes::default())])].into()
}

/// The children of a block, with a break on each side of those that are blocks themselves.
fn lines(children: &Array, marks: &Attributes, is_line: bool) -> Option<Vec<Node>> {
    let mut nodes = Vec::new();
    children.iter().try_for_each(|child| read_node(child, marks, &mut nodes))?;
    // HTML ends an empty line with a `br`, which adds no line.
    let last_name = children.iter().last().and_then(|last| string(last, &NAMES));
    if last_name.is_some_and(|(_, name)| name.eq_ignore_ascii_case("br")) {
        nodes.pop_if(|last| matches!(last, Node::Text(run) if run.text == "\n"));
    }
    let is_block = |node: &Node| matches!(node, Node::Block(_));
    let is_space = |node: &Node| matches!(node, Node::Text(run) if run.text.trim().is_empty());
    let is_text = |node: &Node| matches!(node, Node::Text(_)) && !is_space(node);
    let has_text = nodes.iter().any(is_text);
    if !has_text && nodes.iter().any(is_block) {
        nodes.retain(|node| !is_space(node));
    }
    let (mut lines, mut follows_block) = (Vec::with_capacity(nodes.len()), None);
    for mut node in nodes {
        let mut stands_alone = is_block(&node);
        if let Node::Object(object) = &mut node {
            object.is_inline = (is_line || has_text) && object.kind != ObjectKind::Rule;
            stands_alone = !object.is_inline;
        }
        if follows_block.replace(stands_alone).is_some_and(|follows| follows || stands_alone) {
            lines.push(Node::Break(Credit::default()));
        }
        lines.push(node);
    }
    Some(lines)
}

/// `None` for what is no node, so that nothing is left out unseen.
fn read_node(node: &Value, around: &Attributes, out: &mut Vec<Node>) -> Option<()> {
    let (children, named) = (children(node), string(node, &NAMES));
    let mut marks = around.clone();
    if let Some(listed) = field(node, "marks").and_then(Value::as_array) {
        marks = with_marks(&marks, listed.iter().filter_map(listed_mark))?;
    }
    let text = node.as_str().map(|text| ("", text)).or(string(node, &TEXTS));
    if let Some((key, text)) = text.filter(|_| children.is_none()) {
        let own = attributes(node, &[key, named.map_or("", |(key, _)| key)]);
        let own = own.iter().filter(|(name, value)| is_mark(name, value));
        let marks = with_marks(&marks, own.map(|(name, value)| (name.clone(), value.clone())))?;
        out.extend((!text.is_empty()).then(|| run(text, marks)));
        return Some(());
    }

    let (key, name) = named.or(children.map(|_| ("", "paragraph")))?;
    let (attributes, tag) = (attributes(node, &[key]), name.to_ascii_lowercase());
    let (empty, is_in) = (Array::default(), |names: &[&str]| names.contains(&tag.as_str()));
    let children = children.unwrap_or(&empty);
    let is_inline = is_in(&INLINE)
        || Style::of(name, &Value::Null).is_some_and(|it| it != Style::Mention)
            && attributes.get("language").is_none();
    if is_in(&["br", "hardbreak", "hard_break", "linebreak"]) {
        out.push(run("\n", marks));
    } else if is_inline || is_in(&ROW_GROUPS) {
        if is_inline && (tag != "span" || !attributes.is_empty()) {
            marks = with_marks(&marks, [(name.into(), mark_value(&attributes))])?;
        }
        children.iter().try_for_each(|child| read_node(child, &marks, out))?;
    } else {
        let kind = if tag == "div" { Kind::Paragraph } else { Kind::named(name, &attributes) };
        let is_line = !matches!(kind, Kind::Table | Kind::Row | Kind::Other);
        let (children, name) = (lines(children, &marks, is_line)?, Arc::from(name));
        out.push(if kind == Kind::Other && children.is_empty() {
            let ((kind, text), credit) = (ObjectKind::named(&name, &attributes), Credit::default());
            let object = Object { kind, name, text, attributes, marks, is_inline: true, credit };
            Node::Object(Box::new(object))
        } else {
            Node::Block(Box::new(Block { kind, name, attributes, children }))
        });
    }
    Some(())
}

/// A node's fields, less its children, its marks and those that were `read` already.
fn attributes(node: &Value, read: &[&str]) -> Attributes {
    fn members(value: &Value) -> impl Iterator<Item = (&Arc<str>, &Value)> {
        value.as_object().into_iter().flat_map(|object| object.iter())
    }
    let own = members(node).filter(|(name, value)| match value {
        Value::Array(_) => !CHILDREN.contains(&&***name) && &***name != "marks",
        Value::Object(_) => !ATTRIBUTES.contains(&&***name),
        _ => !read.contains(&&***name),
    });
    let nested = ATTRIBUTES.iter().filter_map(|group| field(node, group)).flat_map(members);
    own.chain(nested).map(|(name, value)| (name.clone(), value.clone())).collect()
}

/// One item of a node's `marks`: a name, or an object with one.
fn listed_mark(mark: &Value) -> Option<(Arc<str>, Value)> {
    let (key, name) = mark.as_str().map(|name| ("", name)).or(string(mark, &NAMES))?;
    Some((name.into(), mark_value(&attributes(mark, &[key]))))
}

fn mark_value(attributes: &Attributes) -> Value {
    if attributes.is_empty() { Value::Bool(true) } else { attributes.to_value() }
}

/// Whether a text's field says something of it. Lexical writes its defaults out.
fn is_mark(name: &str, value: &Value) -> bool {
    let is_unset = match value {
        Value::Bool(flag) => !flag,
        Value::Number(number) => number.as_str() == "0",
        other => other.as_str() == Some(""),
    };
    !is_unset && !["mode", "version"].contains(&name)
}

fn with_marks(
    marks: &Attributes,
    more: impl IntoIterator<Item = (Arc<str>, Value)>,
) -> Option<Attributes> {
    let mut more = more.into_iter().peekable();
    let marks = if more.peek().is_some() { marks.with(more) } else { marks.clone() };
    let is_within_bounds = marks.iter().nth(Attributes::MOST_MARKS).is_none();
    is_within_bounds.then_some(marks)
}

fn field<'a>(node: &'a Value, name: &str) -> Option<&'a Value> {
    node.as_object()?.get(name)
}

/// The first of `keys` whose value is a string, and that string.
fn string<'a>(node: &'a Value, keys: &[&'static str]) -> Option<(&'static str, &'a str)> {
    keys.iter().find_map(|key| Some((*key, field(node, key)?.as_str()?)))
}

fn children(node: &Value) -> Option<&Array> {
    CHILDREN.iter().find_map(|name| field(node, name)?.as_array())
}

fn run(text: &str, marks: Attributes) -> Node {
    Node::Text(Run { text: text.to_owned(), marks, ..Run::default() })
}
