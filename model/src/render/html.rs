//! Content as a fragment of HTML that has no text, script or style of its own.

use std::fmt::Write;

use super::{safe_image, safe_link, styles, tag_of};
use crate::{
    Limit,
    content::{Attributes, Block, Content, Credit, Kind, Node, Object, ObjectKind, Origin, Style},
};

/// What some nodes lie in.
#[derive(Clone, Copy, PartialEq)]
enum Context {
    Flow,
    Preformatted,
    Table,
    Row,
}

/// In a diff, what changed lies in `<ins>` and `<del>`, with its author in their attributes.
pub fn html(content: &Content) -> Result<String, Limit> {
    let mut out = String::new();
    within(&content.nodes, Context::Flow, &mut out)?;
    Ok(out)
}

/// Also for the value of an attribute.
pub(super) fn escape(text: &str, out: &mut String) {
    for character in text.chars() {
        match character {
            '&' => out.push_str("&amp;"),
            '<' => out.push_str("&lt;"),
            '>' => out.push_str("&gt;"),
            '"' => out.push_str("&quot;"),
            '\r' => out.push_str("&#13;"),
            '\0' => out.push(char::REPLACEMENT_CHARACTER),
            other => out.push(other),
        }
    }
}

fn start(tag: &str, attributes: &[(&str, Option<&str>)], out: &mut String) {
    out.extend(["<", tag]);
    for (name, value) in attributes.iter().filter_map(|(name, value)| Some((*name, (*value)?))) {
        out.extend([" ", name, "=\""]);
        escape(value, out);
        out.push('"');
    }
    out.push('>');
}

fn end(tag: &str, out: &mut String) {
    out.extend(["</", tag, ">"]);
}

/// What decides the element around a change.
fn change(node: &Node) -> Option<(&'static str, [Option<&str>; 3])> {
    let credit: &Credit = node.piece().filter(|_| !matches!(node, Node::Break(_)))?.1;
    let edit = credit.origin.edit()?;
    let tag = if matches!(credit.origin, Origin::Deleted(_)) { "del" } else { "ins" };
    let user = edit.user_id.as_ref().map(|user| user.as_str());
    Some((tag, [user, edit.agent.as_ref().map(|agent| agent.as_str()), credit.moved.then_some("")]))
}

/// A parser moves what lies directly in a table or a row before the table, and ignores a row or a cell
/// outside of one. So such nodes get the elements that they lack.
fn within(all: &[Node], context: Context, out: &mut String) -> Result<(), Limit> {
    let fits = |node: &Node| match (node, context) {
        (Node::Break(_), _) | (_, Context::Preformatted) => true,
        (Node::Block(block), _) if block.kind == Kind::Row => context == Context::Table,
        (Node::Block(block), _) if matches!(block.kind, Kind::Cell { .. }) => {
            context == Context::Row
        }
        _ => context == Context::Flow,
    };
    for same in all.chunk_by(|one, next| fits(one) == fits(next)) {
        let (tag, inner) = match context {
            _ if fits(&same[0]) => {
                nodes(same, context == Context::Preformatted, out)?;
                continue;
            }
            Context::Table => ("tr", Context::Row),
            Context::Row => ("td", Context::Flow),
            _ => ("table", Context::Table),
        };
        start(tag, &[], out);
        within(same, inner, out)?;
        end(tag, out);
    }
    Ok(())
}

fn nodes(all: &[Node], is_preformatted: bool, out: &mut String) -> Result<(), Limit> {
    for same in all.chunk_by(|one, next| change(one) == change(next)) {
        let change = change(&same[0]);
        if let Some((tag, [user, agent, moved])) = change {
            start(tag, &[("data-user", user), ("data-agent", agent), ("data-moved", moved)], out);
        }
        let is_one_run = |one: &Node, next: &Node| matches!((one, next), (Node::Text(one), Node::Text(next)) if one.marks == next.marks);
        for run in same.chunk_by(is_one_run) {
            match &run[0] {
                Node::Block(own) => block(own, is_preformatted, out)?,
                Node::Break(_) if is_preformatted => out.push('\n'),
                Node::Break(_) => {}
                Node::Object(own) => marked(&own.marks, out, |out| object(own, out)),
                Node::Text(first) => marked(&first.marks, out, |out| {
                    for (text, _) in run.iter().filter_map(Node::piece) {
                        lines(text, if is_preformatted { "\n" } else { "<br>" }, out);
                    }
                }),
            }
            Limit::StateBytes.check(out.len())?;
        }
        change.inspect(|(tag, _)| end(tag, out));
    }
    Ok(())
}

fn lines(text: &str, separator: &str, out: &mut String) {
    for (index, line) in text.split('\n').enumerate() {
        out.push_str(if index > 0 { separator } else { "" });
        escape(line, out);
    }
}

fn marked(marks: &Attributes, out: &mut String, inner: impl FnOnce(&mut String)) {
    let mut open = Vec::new();
    for style in styles(marks) {
        let tag = tag_of(style).unwrap_or(if style == Style::Link { "a" } else { "span" });
        let link = marks.link().and_then(safe_link).filter(|_| style == Style::Link);
        let mention = (style == Style::Mention).then_some("mention");
        let relation = link.map(|_| "noopener noreferrer nofollow");
        start(tag, &[("href", link), ("rel", relation), ("data-type", mention)], out);
        open.push(tag);
    }
    inner(out);
    open.into_iter().rev().for_each(|tag| end(tag, out));
}

fn object(object: &Object, out: &mut String) {
    match &object.kind {
        ObjectKind::Image { source, alt } => {
            start("img", &[("src", safe_image(source)), ("alt", Some(alt))], out)
        }
        ObjectKind::Rule => out.push_str("<hr>"),
        ObjectKind::Value(value) => {
            start("data", &[("value", Some(&value.to_string()))], out);
            end("data", out);
        }
        ObjectKind::Mention | ObjectKind::Other => {
            start("span", &[("data-type", Some(&object.name))], out);
            escape(&object.text, out);
            end("span", out);
        }
    }
}

/// The name of a table cell's element, and its start tag.
pub(super) fn cell(is_header: bool, columns: u32, rows: u32) -> (&'static str, String) {
    let tag = if is_header { "th" } else { "td" };
    let mut start = format!("<{tag}");
    for (name, count) in
        [("colspan", columns), ("rowspan", rows)].into_iter().filter(|(_, it)| *it > 1)
    {
        _ = write!(start, " {name}=\"{count}\"");
    }
    (tag, start + ">")
}

pub(super) fn checkbox(is_checked: bool) -> &'static str {
    if is_checked {
        "<input type=\"checkbox\" disabled checked>"
    } else {
        "<input type=\"checkbox\" disabled>"
    }
}

fn block(block: &Block, is_preformatted: bool, out: &mut String) -> Result<(), Limit> {
    let (opening, closing) = match &block.kind {
        _ if is_preformatted => return nodes(&block.children, true, out),
        // A parser drops a line feed that comes first in `<pre>`.
        Kind::Plain => ("<pre data-type=\"text\"><span>".into(), "</span></pre>".into()),
        Kind::Code => ("<pre><code>".into(), "</code></pre>".into()),
        Kind::Paragraph => element("p"),
        Kind::Heading(level) => element(&format!("h{level}")),
        Kind::Quote => element("blockquote"),
        Kind::BulletList => element("ul"),
        Kind::NumberedList { start: 1 } => element("ol"),
        Kind::NumberedList { start } => (format!("<ol start=\"{start}\">"), "</ol>".into()),
        Kind::Item { checked } => (format!("<li>{}", checked.map_or("", checkbox)), "</li>".into()),
        Kind::Table => ("<table><tbody>".into(), "</tbody></table>".into()),
        Kind::Row => element("tr"),
        &Kind::Cell { is_header, columns, rows } => {
            let (tag, start) = cell(is_header, columns, rows);
            (start, format!("</{tag}>"))
        }
        Kind::Indent | Kind::Field(_) | Kind::Other => {
            let (mut opening, key) = (
                String::new(),
                if let Kind::Field(key) = &block.kind { Some(&**key) } else { None },
            );
            let name = Some(&*block.name).filter(|name| !name.is_empty());
            start("div", &[("data-type", name), ("data-key", key)], &mut opening);
            (opening, "</div>".into())
        }
    };
    out.push_str(&opening);
    let context = match block.kind {
        Kind::Plain | Kind::Code => Context::Preformatted,
        Kind::Table => Context::Table,
        Kind::Row => Context::Row,
        _ => Context::Flow,
    };
    within(&block.children, context, out)?;
    out.push_str(&closing);
    Ok(())
}

fn element(tag: &str) -> (String, String) {
    (format!("<{tag}>"), format!("</{tag}>"))
}
