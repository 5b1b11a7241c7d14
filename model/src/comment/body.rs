//! A message's text, plain or rich: reading it as text, and writing text in the same shape.

use super::{people::PLACEHOLDER, tree::Node};

/// How an editor stores a message's text.
#[derive(Clone, Copy)]
pub(super) enum Style {
    Plain,
    /// Tiptap's `{type: "doc", content}`.
    ProseMirror,
    /// `{version, content}`, with Slate's paragraphs in it.
    Liveblocks,
    BlockNote,
    Slate,
}

impl Style {
    pub fn of(body: &Node) -> Option<Self> {
        let first = body.items().first();
        match body {
            Node::Scalar(_) => body.string().map(|_| Self::Plain),
            _ if body.is("doc") => Some(Self::ProseMirror),
            _ if body.has("version") && matches!(body.get("content"), Some(Node::Array(_))) => {
                Some(Self::Liveblocks)
            }
            _ if first?.has("content") || first?.has("props") => Some(Self::BlockNote),
            _ => first?.has("children").then_some(Self::Slate),
        }
    }

    /// A body with `text`. The blocks of `old` whose lines it still has stay as they are.
    pub fn write<'a>(self, text: &str, old: Option<&Node<'a>>, fresh_id: &str) -> Node<'a> {
        let mut unused = Vec::from_iter(
            old.map_or(&[][..], blocks).iter().map(|block| (read(block), block)).rev(),
        );
        let mut block = |(index, line): (usize, &str)| {
            // Searching only the next few keeps this linear.
            match unused.iter().rev().take(16).position(|(own, _)| own == line) {
                Some(back) => {
                    unused.drain(unused.len() - 1 - back..).next().expect("a block").1.clone()
                }
                None => self.paragraph(line, format!("{fresh_id}-{index}")),
            }
        };
        let blocks = Node::Array(text.split('\n').enumerate().map(&mut block).collect());
        match self {
            Self::Plain => Node::new(text),
            Self::ProseMirror => Node::object([("type", Node::new("doc")), ("content", blocks)]),
            Self::Liveblocks => Node::object([("version", Node::new(1)), ("content", blocks)]),
            Self::BlockNote | Self::Slate => blocks,
        }
    }

    fn paragraph<'a>(self, line: &str, id: String) -> Node<'a> {
        let (kind, text) = (("type", Node::new("paragraph")), ("text", Node::new(line)));
        let unless_empty = |node| Node::Array(Vec::from_iter((!line.is_empty()).then_some(node)));
        match self {
            Self::ProseMirror => Node::object([
                kind,
                ("content", unless_empty(Node::object([("type", Node::new("text")), text]))),
            ]),
            Self::BlockNote => {
                let text =
                    Node::object([("type", Node::new("text")), text, ("styles", Node::object([]))]);
                let (props, children) =
                    (("props", Node::object([])), ("children", Node::Array(Vec::new())));
                Node::object([
                    ("id", Node::new(id)),
                    kind,
                    props,
                    ("content", unless_empty(text)),
                    children,
                ])
            }
            _ => Node::object([kind, ("children", Node::Array(vec![Node::object([text])]))]),
        }
    }
}

fn blocks<'n, 'a>(body: &'n Node<'a>) -> &'n [Node<'a>] {
    body.get("content").unwrap_or(body).items()
}

/// `None` for a shape that Annals does not know.
pub(super) fn text(body: &Node) -> Option<String> {
    match Style::of(body)? {
        Style::Plain => body.string(),
        _ => Some(Vec::from_iter(blocks(body).iter().map(read)).join("\n")),
    }
}

fn read(node: &Node) -> String {
    let mut text = String::new();
    write(node, &mut text, &mut true);
    text
}

/// `is_fresh`: a block that starts here needs no line of its own.
fn write(node: &Node, out: &mut String, is_fresh: &mut bool) {
    let string =
        |from: &Node, names: &[&str]| names.iter().find_map(|name| from.get(name)?.string());
    let inside = || ["content", "children"].into_iter().filter_map(|name| node.get(name));
    let inline = if node.is("mention") {
        let holder = node.get("attrs").or(node.get("props")).unwrap_or(node);
        let name = string(holder, &["label", "name", "id", "userId", "user"])
            .filter(|name| name != PLACEHOLDER);
        Some(format!("@{}", name.as_deref().unwrap_or("someone")))
    } else if node.is("hardBreak") {
        Some("\n".into())
    } else {
        node.string()
            .or(string(node, &["text"]))
            .or(string(node, &["url"]).filter(|_| inside().next().is_none()))
    };
    if let Some(text) = inline {
        out.push_str(&text);
        *is_fresh = false;
        return;
    }
    if node.has("type") && !node.is("link") && !std::mem::replace(is_fresh, true) {
        out.push('\n');
    }
    node.items().iter().chain(inside()).for_each(|child| write(child, out, is_fresh));
}
