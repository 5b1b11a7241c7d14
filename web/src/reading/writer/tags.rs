//! The tags of blocks and marks.
//!
//! A block is a `div` with a role. An editor may nest blocks in any way, and an HTML parser would
//! repair a misplaced `li` or `td` by closing elements of the page around it.

use annals_model::outline::{Kind, Marks, Node};
use html_escape::{encode_double_quoted_attribute as attribute, encode_text as escape};

pub(super) struct Tag {
    pub open: String,
    pub close: &'static str,
    /// It is a list, a table or a row to a screen reader, and its children are its parts.
    pub is_regular: bool,
}

/// `is_part`: its parent is regular. `has_room`: two more levels will be drawn as blocks.
pub(super) fn block(kind: &Kind, children: &[Node], is_part: bool, has_room: bool) -> Tag {
    let is_row = |kind: &Kind, cells: &[Node]| {
        *kind == Kind::Row && consists_of(cells, |kind, _| *kind == Kind::Cell)
    };
    let is_regular = match kind {
        Kind::BulletList | Kind::NumberedList => {
            has_room && consists_of(children, |kind, _| *kind == Kind::Item)
        }
        Kind::Table => has_room && consists_of(children, is_row),
        Kind::Row => is_part,
        _ => false,
    };
    let (class, role) = match kind {
        Kind::Field(name) => {
            let open = format!(r#"<div class="pair">{}<div>"#, key(name));
            return Tag { open, close: "</div></div>", is_regular };
        }
        Kind::Embed(_) => return flat(kind, &[]),
        Kind::Heading(level) => {
            // The page's own title is the first level.
            let rank = level + 1;
            let open = format!(r#"<div class="h{level}" role="heading" aria-level="{rank}">"#);
            return Tag { open, close: "</div>", is_regular };
        }
        Kind::Plain => ("plain", None),
        Kind::Paragraph => ("p", None),
        Kind::Quote => ("quote", Some("blockquote")),
        Kind::Code => ("pre", Some("code")),
        Kind::BulletList => ("ul", is_regular.then_some("list")),
        Kind::NumberedList => ("ol", is_regular.then_some("list")),
        Kind::Item => ("li", is_part.then_some("listitem")),
        Kind::Table => ("rows", is_regular.then_some("table")),
        Kind::Row => ("tr", is_part.then_some("row")),
        Kind::Cell => ("td", is_part.then_some("cell")),
        Kind::Rule => ("hr", None),
        Kind::Other(_) => ("other", None),
    };
    let role = role.map(|role| format!(r#" role="{role}""#)).unwrap_or_default();
    Tag { open: format!(r#"<div class="{class}"{role}>"#), close: "</div>", is_regular }
}

/// With no element around it.
pub(super) fn flat(kind: &Kind, children: &[Node]) -> Tag {
    let open = match kind {
        Kind::Field(name) => key(name),
        Kind::Embed(name) => format!(r#"<bdi class="embed">{}</bdi>"#, escape(name)),
        _ => String::new(),
    };
    let has_text = children.iter().any(|child| matches!(child, Node::Text(_)));
    Tag { open, close: if has_text { "<br>" } else { "" }, is_regular: false }
}

fn key(name: &str) -> String {
    format!(r#"<bdi class="key">{}</bdi>"#, escape(name))
}

fn consists_of(nodes: &[Node], is_part: impl Fn(&Kind, &[Node]) -> bool) -> bool {
    let mut drawn = nodes.iter().filter(|node| !matches!(node, Node::Break(_))).peekable();
    drawn.peek().is_some()
        && drawn.all(|node| matches!(node, Node::Block(kind, children) if is_part(kind, children)))
}

fn styles(marks: &Marks) -> impl DoubleEndedIterator<Item = &'static str> {
    let Marks { bold, italic, underline, strike, code, .. } = *marks;
    [(bold, "strong"), (italic, "em"), (underline, "u"), (strike, "s"), (code, "code")]
        .into_iter()
        .filter_map(|(is_set, name)| is_set.then_some(name))
}

fn is_followable(target: &str) -> bool {
    let scheme = target.split_once("://").map_or("", |(scheme, _)| scheme);
    scheme.eq_ignore_ascii_case("http") || scheme.eq_ignore_ascii_case("https")
}

pub(super) fn open_marks(marks: &Marks) -> String {
    let link =
        marks.link.as_deref().map(|target| match (is_followable(target), attribute(target)) {
            (true, target) => format!(r#"<a href="{target}" title="{target}" rel="noreferrer">"#),
            (false, target) => format!(r#"<a title="{target}">"#),
        });
    link.into_iter().chain(styles(marks).map(|name| format!("<{name}>"))).collect()
}

pub(super) fn close_marks(marks: &Marks) -> String {
    let link = marks.link.is_some().then_some("a");
    styles(marks).rev().chain(link).map(|name| format!("</{name}>")).collect()
}
