//! What editors send when someone types. Scripts keep to characters of one UTF-16 unit.

use base64::{Engine, prelude::BASE64_STANDARD};
use serde_json::{Value, json};
use yrs::{ClientID, Doc, OffsetKind, Options, Text, Transact};

#[derive(Clone, Copy)]
pub struct Cursor {
    pub line: usize,
    pub offset: usize,
}

pub struct Line {
    /// The name of its element in HTML or, for an item, of its list.
    pub tag: &'static str,
    pub text: Vec<char>,
}

impl Line {
    /// An empty line of the kind that `markdown` is, and what to type into it.
    pub fn parse(markdown: &str, has_styles: bool) -> (Self, &str) {
        let starts =
            [("# ", "h1"), ("## ", "h2"), ("- ", "ul"), ("1. ", "ol"), ("> ", "blockquote")];
        let styled =
            starts.iter().find_map(|(start, tag)| Some((*tag, markdown.strip_prefix(start)?)));
        let (tag, text) = styled.filter(|_| has_styles).unwrap_or(("p", markdown));
        (Self { tag, text: Vec::new() }, text)
    }
}

/// Each method gives the patches of one edit.
pub trait Editor: Send {
    /// The format, and the first snapshot.
    fn start(&self) -> (&'static str, Value);

    /// Whether Markdown's signs become headings, lists and marks, rather than text.
    fn has_styles(&self) -> bool {
        false
    }

    /// `lines` has the new, empty line already.
    fn open_line(&mut self, lines: &[Line], line: usize) -> Vec<Value> {
        vec![self.splice(lines, Cursor { line, offset: 0 }, 0, "\n")]
    }

    /// Either deletes or inserts. `lines` are as before it.
    fn splice(&mut self, lines: &[Line], at: Cursor, delete: usize, insert: &str) -> Value;

    fn mark(&mut self, _lines: &[Line], _from: Cursor, _end: usize, _mark: &str) -> Vec<Value> {
        Vec::new()
    }

    /// Only for a format that the server cannot replay.
    fn snapshot(&self, _lines: &[Line]) -> Option<Value> {
        None
    }
}

/// In a text whose every line ends with a line feed.
fn offset(lines: &[Line], at: Cursor) -> usize {
    lines[..at.line].iter().map(|line| line.text.len() + 1).sum::<usize>() + at.offset
}

/// One whose patches are splices of a string, or are spelt out in the script.
struct Plain(&'static str, Value);

pub fn text() -> Box<dyn Editor> {
    Box::new(Plain("text", json!("")))
}

pub fn data() -> Box<dyn Editor> {
    Box::new(Plain("json-patch", json!({})))
}

impl Editor for Plain {
    fn start(&self) -> (&'static str, Value) {
        (self.0, self.1.clone())
    }

    fn splice(&mut self, lines: &[Line], at: Cursor, delete: usize, insert: &str) -> Value {
        match delete {
            0 => json!({"at": offset(lines, at), "insert": insert}),
            _ => json!({"at": offset(lines, at), "delete": delete}),
        }
    }
}

struct Yjs(Doc);

pub fn yjs() -> Box<dyn Editor> {
    let options = Options::with_guid_and_client_id("demo".into(), ClientID::new(7));
    Box::new(Yjs(Doc::with_options(Options { offset_kind: OffsetKind::Utf16, ..options })))
}

impl Editor for Yjs {
    fn start(&self) -> (&'static str, Value) {
        ("yjs", json!(""))
    }

    fn splice(&mut self, lines: &[Line], at: Cursor, delete: usize, insert: &str) -> Value {
        let (text, at) = (self.0.get_or_insert_text("notes"), offset(lines, at) as u32);
        let mut edit = self.0.transact_mut();
        match delete {
            0 => text.insert(&mut edit, at, insert),
            _ => text.remove_range(&mut edit, at, delete as u32),
        }
        BASE64_STANDARD.encode(edit.encode_update_v1()).into()
    }
}

/// An editor with patches of its own, which saves its tree of nodes now and then.
struct Opaque;

pub fn opaque() -> Box<dyn Editor> {
    Box::new(Opaque)
}

impl Editor for Opaque {
    fn start(&self) -> (&'static str, Value) {
        ("opaque", self.snapshot(&[]).into())
    }

    fn has_styles(&self) -> bool {
        true
    }

    fn open_line(&mut self, lines: &[Line], line: usize) -> Vec<Value> {
        vec![json!({"block": line, "create": lines[line].tag})]
    }

    fn splice(&mut self, _: &[Line], at: Cursor, delete: usize, insert: &str) -> Value {
        json!({"block": at.line, "splice": [at.offset, delete, insert]})
    }

    fn snapshot(&self, lines: &[Line]) -> Option<Value> {
        let node = |it: &Line| json!({"type": it.tag, "children": [{"text": String::from_iter(&it.text)}]});
        Some(json!({"type": "root", "children": Vec::from_iter(lines.iter().map(node))}))
    }
}
