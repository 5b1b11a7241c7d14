//! Reading a stored state with no log behind it, whatever its format.

use annals_model::{
    Format, FormatName, Json, Legible,
    format::json_patch::JsonPatch,
    outline::{Kind, Marks, Node, Outline, Run},
    value::Value,
};

/// Where editors keep a node's children, its name and its text.
const CHILDREN: [&str; 4] = ["children", "content", "childNodes", "nodes"];
const NAMES: [&str; 5] = ["tag", "tagName", "nodeName", "name", "type"];
const TEXTS: [&str; 4] = ["text", "value", "data", "nodeValue"];

/// An `opaque` state is read as a tree of nodes if it is one, and else shown field by field.
pub fn sketch(format: &FormatName, state: &Json) -> Outline {
    let replayed = || {
        let replayer = format.replayer().ok()??;
        Some((replayer.lens()?.outline)(&replayer.open(state).ok()?))
    };
    let guessed = || match Value::read(state).ok()? {
        Value::String(text) => Some(plain(&text)),
        value => tree(&value).or_else(|| Some(JsonPatch::open(state).ok()?.outline())),
    };
    replayed().or_else(guessed).unwrap_or_else(|| plain(state.as_str()))
}

fn plain(text: &str) -> Outline {
    Outline(vec![Node::Block(Kind::Plain, vec![run(text, Marks::default())])])
}

fn tree(value: &Value) -> Option<Outline> {
    let root = field(value, "root").unwrap_or(value);
    let is_element = |node| children(node).is_some();
    let top = match root.as_array() {
        Some(nodes) if nodes.iter().any(is_element) => nodes.iter().collect(),
        Some(_) => return None,
        None => children(root)?,
    };
    let mut nodes = Vec::new();
    top.into_iter().try_for_each(|node| read(node, &Marks::default(), &mut nodes))?;
    Some(Outline(nodes))
}

/// `None` for what is no node, so that nothing is left out unseen.
fn read(node: &Value, around: &Marks, out: &mut Vec<Node>) -> Option<()> {
    let (name, marks) = (string(node, &NAMES), marks_of(node, around));
    let Some(children) = children(node) else {
        out.push(match (node.as_str().or(string(node, &TEXTS)), name) {
            (Some(text), _) => run(text, marks),
            (None, Some("br" | "BR" | "hardBreak" | "linebreak")) => run("\n", marks),
            (None, name) => Node::Block(kind_of(node, name?), Vec::new()),
        });
        return Some(());
    };
    let name = name.unwrap_or("paragraph");
    if name.eq_ignore_ascii_case("br") {
        out.push(run("\n", Marks::default()));
    }
    let mut inside = Vec::new();
    children.into_iter().try_for_each(|child| read(child, &marks, &mut inside))?;
    match is_transparent(name) {
        true => out.append(&mut inside),
        false => out.push(Node::Block(kind_of(node, name), inside)),
    }
    Some(())
}

/// Whether an element of this name makes no block of its own.
fn is_transparent(name: &str) -> bool {
    const NAMES: [&str; 10] =
        ["a", "link", "span", "br", "sub", "sup", "mark", "font", "thead", "tbody"];
    let mut marks = Marks::default();
    marks.set(name);
    marks != Marks::default() || NAMES.iter().any(|it| name.eq_ignore_ascii_case(it))
}

fn kind_of(node: &Value, name: &str) -> Kind {
    let level = attribute(node, "level").and_then(|level| level.to_string().parse().ok());
    Kind::named(name, level)
}

fn marks_of(node: &Value, around: &Marks) -> Marks {
    let mut marks = around.clone();
    let listed = field(node, "marks").and_then(Value::as_array);
    for part in listed.into_iter().flat_map(|marks| marks.iter()).chain([node]) {
        marks.set(part.as_str().or(string(part, &NAMES)).unwrap_or_default());
        let target = attribute(part, "href").or(attribute(part, "url")).and_then(Value::as_str);
        marks.link = target.map(Into::into).or(marks.link);
    }
    let flags = node.as_object().into_iter().flat_map(|object| object.iter());
    flags.filter(|(_, flag)| **flag == Value::Bool(true)).for_each(|(name, _)| marks.set(name));
    marks
}

fn field<'a>(node: &'a Value, name: &str) -> Option<&'a Value> {
    node.as_object()?.get(name)
}

fn attribute<'a>(node: &'a Value, name: &str) -> Option<&'a Value> {
    let nested = ["attrs", "attributes"].iter().find_map(|group| field(field(node, group)?, name));
    nested.or(field(node, name))
}

fn string<'a>(node: &'a Value, names: &[&str]) -> Option<&'a str> {
    names.iter().find_map(|name| field(node, name)?.as_str())
}

fn children(node: &Value) -> Option<Vec<&Value>> {
    CHILDREN.iter().find_map(|name| Some(field(node, name)?.as_array()?.iter().collect()))
}

fn run(text: &str, marks: Marks) -> Node {
    Node::Text(Run { text: text.to_owned(), marks, ..Run::default() })
}
