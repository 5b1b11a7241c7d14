//! Attributes and their values in words. The results are text, still to be escaped.

use std::{
    hash::{DefaultHasher, Hasher},
    sync::Arc,
};

use annals_model::{content::Edit, value::Value};

use crate::words;

/// The characters of one value that a page shows.
const LONGEST: usize = 2000;

/// Cut to `most` characters, with a sign if it had more.
pub fn shortened(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

pub fn string(text: &str) -> String {
    data_url(text).unwrap_or_else(|| shortened(text, LONGEST))
}

/// If `text` is a data URL: its type, its size and a hash that tells it from another.
pub fn data_url(text: &str) -> Option<String> {
    let (scheme, rest) = text.split_at_checked("data:".len())?;
    let (header, data) = scheme.eq_ignore_ascii_case("data:").then(|| rest.split_once(','))??;
    // Prose may start with the same word.
    let media_type = header.split(';').next().filter(|it| it.contains('/') && !it.contains(' '))?;
    let size = if header.ends_with(";base64") { data.len() / 4 * 3 } else { data.len() };
    let mut hash = DefaultHasher::new();
    hash.write(data.as_bytes());
    let (media_type, size) = (shortened(media_type, 60), words::bytes(size as u64));
    Some(format!("embedded {media_type}, {size}, #{:06x}", hash.finish() >> 40))
}

pub fn value(value: &Value) -> String {
    let mut text = String::new();
    match value {
        Value::Object(members) if !members.is_empty() => write_members(members.iter(), &mut text),
        _ => write_value(value, &mut text),
    }
    shortened(&text, LONGEST)
}

/// As `name: value, other: value`.
pub fn members<'a>(members: impl Iterator<Item = (&'a Arc<str>, &'a Value)>) -> String {
    let mut text = String::new();
    write_members(members, &mut text);
    shortened(&text, LONGEST)
}

/// Enough for `LONGEST` characters. Each level of nesting writes some, so this bounds the depth too.
fn is_full(text: &str) -> bool {
    text.len() > LONGEST * char::MAX.len_utf8()
}

fn write_members<'a>(members: impl Iterator<Item = (&'a Arc<str>, &'a Value)>, out: &mut String) {
    for (index, (name, value)) in members.enumerate() {
        if is_full(out) {
            return;
        }
        out.extend([if index > 0 { ", " } else { "" }, &shortened(name, LONGEST), ": "]);
        write_value(value, out);
    }
}

fn write_value(value: &Value, out: &mut String) {
    match value {
        Value::String(text) => out.push_str(&string(text)),
        Value::Object(members) => {
            out.push('{');
            write_members(members.iter(), out);
            out.push('}');
        }
        Value::Array(items) => {
            out.push('[');
            for (index, item) in items.iter().enumerate() {
                if is_full(out) {
                    break;
                }
                out.push_str(if index > 0 { ", " } else { "" });
                write_value(item, out);
            }
            out.push(']');
        }
        plain => out.push_str(&plain.to_string()),
    }
}

/// Who made an edit, or who may have.
pub fn author(edit: &Edit) -> String {
    const MOST: usize = 8;
    match edit.candidates.as_deref() {
        Some([]) => "Someone unknown".to_owned(),
        Some(users) if edit.user_id.is_none() => {
            let mut names = Vec::from_iter(users.iter().take(MOST).map(ToString::to_string));
            // With one name, the other entries were anonymous.
            let rest = match users.len() {
                1 => "someone anonymous".to_owned(),
                ..=MOST => names.pop().unwrap_or_default(),
                all => words::count((all - MOST) as u64, "other", "others"),
            };
            format!("{} or {rest}", names.join(", "))
        }
        _ => words::author_or_agent(edit.user_id.as_ref(), edit.agent.as_ref()),
    }
}
