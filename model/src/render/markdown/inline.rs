//! One paragraph or heading as CommonMark.

use std::fmt::Write;

use crate::{
    Limit,
    content::{Attributes, Node, ObjectKind, Style},
    render::{safe_image, safe_link, styles, tag_of},
};

/// Text or an image, with what is drawn of its marks.
#[derive(PartialEq)]
struct Run<'a> {
    styles: Vec<Style>,
    link: Option<&'a str>,
    image: Option<&'a str>,
    text: String,
}

/// `has_lines` says that a hard break may end a line, which in a heading it may not.
pub fn line<'a>(leaves: impl Iterator<Item = &'a Node>, has_lines: bool) -> Result<String, Limit> {
    let (runs, mut out) = (runs(leaves), String::new());
    for (index, run) in runs.iter().enumerate() {
        let next = runs.get(index + 1).map(|next| {
            next.text
                .chars()
                .next()
                .filter(|_| next.link.is_none() && next.image.is_none())
                .unwrap_or('[')
        });
        if let Some(source) = run.image {
            linked(run.link, &mut out, |out| {
                out.push_str("![");
                escape(&run.text.replace('\n', " "), out);
                destination(source, out);
            });
            continue;
        }
        let mut lines = run.text.split('\n').enumerate().peekable();
        while let Some((number, text)) = lines.next() {
            let is_last = lines.peek().is_none();
            if number > 0 {
                let ends_block = is_last && text.is_empty() && next.is_none();
                out.push_str(if has_lines && !ends_block { "\\\n" } else { "<br>" });
            }
            styled(run, text, next.filter(|next| is_last && *next != '\n'), &mut out);
            Limit::StateBytes.check(out.len())?;
        }
    }
    Ok(out)
}

fn runs<'a>(leaves: impl Iterator<Item = &'a Node>) -> Vec<Run<'a>> {
    let mut runs = Vec::<Run>::new();
    for leaf in leaves {
        let (text, marks, image): (&str, Option<&Attributes>, _) = match leaf {
            Node::Text(run) => (&run.text, Some(&run.marks), None),
            Node::Object(object) => match &object.kind {
                ObjectKind::Image { source, alt } => {
                    (alt, Some(&object.marks), Some(safe_image(source).unwrap_or("")))
                }
                _ => (&object.text, Some(&object.marks), None),
            },
            Node::Break(_) | Node::Block(_) => ("\n", None, None),
        };
        let mut styles = marks.map(styles).unwrap_or_default();
        styles.retain(|style| tag_of(*style).is_some());
        let link = marks.and_then(Attributes::link).and_then(safe_link);
        match runs.last_mut() {
            _ if text.is_empty() && image.is_none() => {}
            Some(last)
                if (&last.styles, last.link, last.image.or(image)) == (&styles, link, None) =>
            {
                last.text.push_str(text)
            }
            _ => runs.push(Run { styles, link, image, text: text.into() }),
        }
    }
    runs
}

/// `next` is the character that follows in the line, if any.
fn styled(run: &Run, text: &str, next: Option<char>, out: &mut String) {
    let inner = if run.styles.contains(&Style::Code) { text } else { text.trim() };
    let start = if inner.is_empty() { text.len() } else { text.find(inner).unwrap_or(0) };
    let (before, after) = (&text[..start], &text[start + inner.len()..]);
    spaces(before, inner.is_empty() && next.is_none(), out);
    if inner.is_empty() {
        return;
    }
    let follows = after.chars().next().or(next);
    linked(run.link, out, |out| {
        // CommonMark takes `*` as emphasis only where it clings to a word, or has a space outside.
        let is_code = run.styles.contains(&Style::Code);
        let is_bare = run.styles.iter().all(|style| matches!(style, Style::Bold | Style::Italic));
        let opens = is_bare && inner.starts_with(char::is_alphanumeric)
            || out.is_empty()
            || out.ends_with([' ', '\n', '[']);
        let closes = is_bare && inner.ends_with(char::is_alphanumeric)
            || run.link.is_some()
            || follows.is_none_or(|it| it == ' ' && after.starts_with(' '));
        let has_stars = opens && closes && !out.ends_with('*');
        let is_span = is_code && !out.ends_with('`') && !inner.contains(char::is_control);
        let marks = Vec::from_iter(
            run.styles.iter().filter(|it| **it != Style::Code || !is_span).map(
                |style| match style {
                    Style::Bold if has_stars => ["**".to_owned(), "**".to_owned()],
                    Style::Italic if has_stars => ["*".to_owned(), "*".to_owned()],
                    style => ["<", "</"]
                        .map(|open| format!("{open}{}>", tag_of(*style).unwrap_or_default())),
                },
            ),
        );
        out.extend(marks.iter().map(|[open, _]| open.as_str()));
        if is_span {
            code_span(inner, out)
        } else {
            escape(inner, out)
        }
        out.extend(marks.iter().rev().map(|[_, close]| close.as_str()));
    });
    spaces(after, next.is_none(), out);
}

fn linked(link: Option<&str>, out: &mut String, inner: impl FnOnce(&mut String)) {
    let Some(address) = link else { return inner(out) };
    if out.ends_with('!') {
        out.insert(out.len() - 1, '\\');
    }
    out.push('[');
    inner(out);
    destination(address, out);
}

fn destination(address: &str, out: &mut String) {
    let is_plain = !address.is_empty() && !address.contains([' ', '(', ')', '<', '>']);
    out.push_str(if is_plain { "](" } else { "](<" });
    for character in address.chars() {
        out.extend(
            matches!(character, '\\' | '<' | '>' | '&')
                .then_some('\\')
                .into_iter()
                .chain([character]),
        );
    }
    out.push_str(if is_plain { ")" } else { ">)" });
}

/// A parser drops white space at the ends of a line.
fn spaces(text: &str, ends_line: bool, out: &mut String) {
    let is_at_edge = ends_line || out.is_empty() || out.ends_with('\n');
    for space in text.chars() {
        if space == ' ' && !is_at_edge { out.push(space) } else { entity(space, out) }
    }
}

fn entity(character: char, out: &mut String) {
    _ = write!(out, "&#{};", u32::from(character));
}

fn escape(text: &str, out: &mut String) {
    for character in text.chars() {
        let is_first = out.is_empty() || out.ends_with('\n');
        let follows_number = || {
            let before = out.trim_end_matches(|it: char| it.is_ascii_digit());
            before.len() < out.len() && (before.is_empty() || before.ends_with('\n'))
        };
        let is_syntax = match character {
            '\\' | '*' | '_' | '`' | '[' | ']' | '<' | '>' | '&' | '~' | '|' | '#' => true,
            '-' | '+' | '=' => is_first,
            '.' | ')' => follows_number(),
            _ => false,
        };
        match character {
            '\r' | '\u{feff}' => entity(character, out),
            _ => out.extend(is_syntax.then_some('\\').into_iter().chain([character])),
        }
    }
}

pub fn most_backticks(text: &str) -> usize {
    text.split(|it| it != '`').map(str::len).max().unwrap_or(0)
}

fn code_span(text: &str, out: &mut String) {
    let fence = "`".repeat(most_backticks(text) + 1);
    let has_edge = text.starts_with(['`', ' ']) || text.ends_with(['`', ' ']);
    let padding = if has_edge && text.contains(|it| it != ' ') { " " } else { "" };
    out.extend([&*fence, padding, text, padding, &fence]);
}
