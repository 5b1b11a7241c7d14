//! The tags of blocks.
//!
//! An editor may nest blocks in any way, and an HTML parser would repair a misplaced `li` or `td` by
//! closing elements of the page around it. So only the parts of a regular list or table get those
//! elements, and any other block is a `div`.

use annals_model::{
    content::{Block, Kind, Node},
    value::Value,
};
use html_escape::{encode_double_quoted_attribute as attribute, encode_text as escape};

use super::objects::label;
use crate::reading::describe;

const ALIGNMENT: [&str; 3] = ["textAlign", "textAlignment", "align"];
/// The other attributes that the drawing shows, or that only the editor has a use for.
const UNDERSTOOD: [&str; 19] = [
    "checked",
    "colSpan",
    "colspan",
    "headerState",
    "id",
    "indent",
    "level",
    "list",
    "listType",
    "header",
    "order",
    "rowSpan",
    "rowspan",
    "start",
    "table",
    "tag",
    "type",
    "value",
    "blockquote",
];

pub(super) struct Tag {
    pub open: String,
    pub close: &'static str,
    /// It is a list, a table or a row, and all of its children are its parts.
    pub is_regular: bool,
}

/// `is_part`: its parent is regular. `has_room`: two more levels will be drawn as blocks.
pub(super) fn nested(block: &Block, is_part: bool, has_room: bool) -> Tag {
    let is_row = |row: &Block| {
        row.kind == Kind::Row
            && drawn(row).all(|it| is(it, |it| matches!(it.kind, Kind::Cell { .. })))
    };
    let consists_of = |part: &dyn Fn(&Block) -> bool| {
        has_room && drawn(block).next().is_some() && drawn(block).all(|it| is(it, part))
    };
    let is_regular = match block.kind {
        _ if is_list(block) => consists_of(&|it| matches!(it.kind, Kind::Item { .. })),
        Kind::Table => consists_of(&is_row),
        Kind::Row => is_part,
        _ => false,
    };
    let (list_role, div) = (if is_regular { "" } else { r#" role="none""# }, "</div>");
    let (close, class, more) = match &block.kind {
        Kind::Field(name) => {
            let open = format!(r#"<div class="pair">{}<div>"#, key(name));
            return Tag { open, close: "</div></div>", is_regular };
        }
        Kind::Heading(level) => {
            let class = ["h1", "h2", "h3", "h4", "h5", "h6"][usize::from(*level).clamp(1, 6) - 1];
            // The page's own title is the first level.
            (div, class, format!(r#" role="heading" aria-level="{}""#, u16::from(*level) + 1))
        }
        Kind::Plain => (div, "plain", String::new()),
        Kind::Paragraph => (div, "p", String::new()),
        Kind::Quote => (div, "quote", r#" role="blockquote""#.into()),
        Kind::Code => (div, "pre", r#" role="code""#.into()),
        Kind::BulletList => ("</ul>", "ul", list_role.into()),
        Kind::NumberedList { start } => ("</ol>", "ol", format!(r#" start="{start}"{list_role}"#)),
        Kind::Item { checked } => {
            let class = match checked {
                _ if only_nests(block) => "nest",
                Some(_) => "task",
                None => "li",
            };
            (if is_part { "</li>" } else { div }, class, String::new())
        }
        Kind::Table => (if is_regular { "</table>" } else { div }, "rows", String::new()),
        Kind::Row => (if is_part { "</tr>" } else { div }, "tr", String::new()),
        Kind::Cell { is_header, columns, rows } if is_part => {
            let span = |name, count: u32| (count > 1).then(|| format!(r#" {name}="{count}""#));
            let spans = [span("colspan", *columns), span("rowspan", *rows)];
            (
                if *is_header { "</th>" } else { "</td>" },
                "td",
                spans.into_iter().flatten().collect(),
            )
        }
        Kind::Cell { .. } => (div, "td", String::new()),
        Kind::Indent => (div, "indent", String::new()),
        Kind::Other => (div, "other", String::new()),
    };
    let (name, layout, title) = (&close[2..close.len() - 1], layout(block), title(block));
    let open = format!(r#"<{name} class="{class}{layout}"{more}{title}>{}"#, sign(block));
    Tag { open, close, is_regular }
}

/// With no element around it.
pub(super) fn flat(block: &Block) -> Tag {
    let has_line = drawn(block).any(|child| !matches!(child, Node::Block(_)));
    Tag { open: sign(block), close: if has_line { "<br>" } else { "" }, is_regular: false }
}

/// What stands before its content.
fn sign(block: &Block) -> String {
    match &block.kind {
        Kind::Field(name) => key(name),
        Kind::Other if !block.name.is_empty() => label(&block.name, &block.attributes),
        Kind::Item { checked: Some(is_ticked) } if !only_nests(block) => {
            let (class, name) =
                if *is_ticked { ("box ticked", "Done") } else { ("box", "Not done") };
            format!(r#"<span class="{class}" role="img" aria-label="{name}"></span>"#)
        }
        _ => String::new(),
    }
}

/// The classes for its alignment and indentation. The page's policy allows no `style`.
fn layout(Block { kind, attributes, .. }: &Block) -> String {
    let alignment = attributes.string(&ALIGNMENT);
    let alignment = alignment.filter(|it| matches!(*it, "center" | "right" | "end" | "justify"));
    let indent = attributes
        .number(&["indent"])
        .filter(|indent| *indent > 0 && !matches!(kind, Kind::Item { .. }));
    let alignment = alignment.map(|it| format!(" align-{it}"));
    alignment.into_iter().chain(indent.map(|it| format!(" indent-{}", it.min(4)))).collect()
}

/// The attributes of a known block that the drawing does not show.
fn title(block: &Block) -> String {
    let rest = block.attributes.iter().filter(|(name, value)| {
        let is_unset =
            **value == Value::Bool(false) || matches!(value.as_str(), Some("" | "default"));
        !is_unset && !UNDERSTOOD.iter().chain(&ALIGNMENT).any(|known| **known == ***name)
    });
    match describe::members(rest) {
        rest if rest.is_empty() || block.kind == Kind::Other => String::new(),
        rest => format!(r#" title="{}""#, attribute(&rest)),
    }
}

fn key(name: &str) -> String {
    format!(r#"<bdi class="key">{}</bdi>"#, escape(name))
}

fn drawn(block: &Block) -> impl Iterator<Item = &Node> {
    block.children.iter().filter(|node| !matches!(node, Node::Break(_)))
}

fn is(node: &Node, test: impl Fn(&Block) -> bool) -> bool {
    matches!(node, Node::Block(block) if test(block))
}

fn is_list(block: &Block) -> bool {
    matches!(block.kind, Kind::BulletList | Kind::NumberedList { .. })
}

/// Lexical nests a list in an item of its own, which has no bullet and no number.
fn only_nests(item: &Block) -> bool {
    drawn(item).next().is_some() && drawn(item).all(|child| is(child, is_list))
}
