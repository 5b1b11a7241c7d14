//! Content as CommonMark. What CommonMark has no syntax for, such as a table, is written as HTML.

mod inline;

use self::inline::line;
use super::html::{cell, checkbox};
use crate::{
    Limit,
    content::{Block, Content, Kind, Node, ObjectKind, leaves},
};

/// CommonMark allows a list's number nine digits.
const LAST_NUMBER: u32 = 999_999_999;

pub fn markdown(content: &Content) -> Result<String, Limit> {
    let text = blocks(&content.nodes)?;
    Ok(if text.is_empty() { text } else { text + "\n" })
}

fn blocks(nodes: &[Node]) -> Result<String, Limit> {
    let mut out = String::new();
    for group in nodes.chunk_by(|one, next| one.is_inline() && next.is_inline()) {
        let text = match &group[0] {
            Node::Block(own) => block(own)?,
            Node::Break(_) => continue,
            Node::Object(object) if object.kind == ObjectKind::Rule => "***".into(),
            _ => line(group.iter(), true)?,
        };
        join(&mut out, &text, "\n\n")?;
    }
    Ok(out)
}

fn join(out: &mut String, text: &str, separator: &str) -> Result<(), Limit> {
    out.extend([if out.is_empty() || text.is_empty() { "" } else { separator }, text]);
    Limit::StateBytes.check(out.len())
}

fn block(block: &Block) -> Result<String, Limit> {
    let inner = || blocks(&block.children);
    // The blank lines let Markdown stand between the tags.
    let within = |start: &str, tag: &str| Ok(format!("{start}\n\n{}\n\n</{tag}>", inner()?));
    match block.kind {
        Kind::Heading(level) => {
            Ok(format!("{} {}", "#".repeat(level.into()), line(leaves(&block.children), false)?))
        }
        Kind::Quote => prefixed(&inner()?, "> ", "> "),
        Kind::Code => Ok(code(block)),
        Kind::BulletList => list(block, None),
        Kind::NumberedList { start } => list(block, Some(start)),
        Kind::Item { checked: Some(is_checked) } => {
            let text = inner()?;
            let begins_with_text = text.starts_with(char::is_alphanumeric)
                && !text.starts_with(|it: char| it.is_ascii_digit());
            Ok(format!(
                "{}{}{text}",
                checkbox(is_checked),
                if begins_with_text { "" } else { "\n\n" }
            ))
        }
        Kind::Table => within("<table>", "table"),
        Kind::Row => within("<tr>", "tr"),
        Kind::Cell { is_header, columns, rows } => {
            let (tag, start) = cell(is_header, columns, rows);
            within(&start, tag)
        }
        _ => inner(),
    }
}

fn list(list: &Block, start: Option<u32>) -> Result<String, Limit> {
    let mut out = String::new();
    let items = list.children.iter().filter(|node| !matches!(node, Node::Break(_)));
    for (index, item) in (0..).zip(items) {
        let number = start.map(|start| start.saturating_add(index).min(LAST_NUMBER));
        let marker = number.map_or("- ".into(), |number| format!("{number}. "));
        let text = blocks(std::slice::from_ref(item))?;
        join(&mut out, &prefixed(&text, &marker, &" ".repeat(marker.len()))?, "\n")?;
    }
    Ok(out)
}

fn prefixed(text: &str, first: &str, others: &str) -> Result<String, Limit> {
    let mut out = String::new();
    for (index, line) in text.split('\n').enumerate() {
        let prefix = if index == 0 { first } else { others };
        out.extend([
            if index == 0 { "" } else { "\n" },
            if line.is_empty() { prefix.trim_end() } else { prefix },
            line,
        ]);
        Limit::StateBytes.check(out.len())?;
    }
    Ok(out)
}

fn code(block: &Block) -> String {
    let text =
        String::from_iter(leaves(&block.children).filter_map(Node::piece).map(|(text, _)| text));
    // A carriage return would end a line too, and the next would lack its list's indentation.
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let fence = "`".repeat(3.max(inline::most_backticks(&text) + 1));
    let is_name =
        |name: &&str| name.chars().all(|it| it.is_ascii_alphanumeric() || "+#-".contains(it));
    let language = block.attributes.string(&["language"]).filter(is_name).unwrap_or_default();
    format!("{fence}{language}\n{text}\n{fence}")
}
