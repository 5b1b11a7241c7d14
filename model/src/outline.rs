//! A document as people read it: one tree of blocks and marked text, whatever its format.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{Entry, Seq, Timestamp, UserId};

/// A state, ready to draw. Its runs, less the deleted ones, join up to the document's plain text.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Outline(pub Vec<Node>);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Node {
    Block(Kind, Vec<Node>),
    Text(Run),
    /// The line feed that the plain text has between two blocks. It is not drawn.
    Break(Origin),
}

/// What a block is.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Kind {
    /// Text whose own line feeds and spaces are its layout.
    Plain,
    Paragraph,
    /// Of level 1 to 6.
    Heading(u8),
    Quote,
    Code,
    BulletList,
    NumberedList,
    Item,
    Table,
    Row,
    Cell,
    Rule,
    /// The value under a key or an index.
    Field(String),
    /// Something that is named rather than drawn, such as an image.
    Embed(String),
    /// A block of a type that Annals does not know.
    Other(String),
}

impl Kind {
    /// Reads the block types of the common editors and of HTML. `level` is a heading's attribute.
    pub fn named(name: &str, level: Option<u8>) -> Self {
        const LEVELS: [&str; 6] = ["one", "two", "three", "four", "five", "six"];
        let plain = plain_name(name);
        let suffix = plain.strip_prefix("heading").or(plain.strip_prefix('h'));
        let named_level = suffix.and_then(|suffix| {
            (1..=6).find(|level: &u8| {
                suffix == level.to_string() || suffix == LEVELS[usize::from(*level) - 1]
            })
        });
        if let Some(level) = named_level {
            return Self::Heading(level);
        }
        match plain.as_str() {
            "paragraph" | "p" => Self::Paragraph,
            "heading" | "title" => Self::Heading(level.unwrap_or(1).clamp(1, 6)),
            "blockquote" | "quote" => Self::Quote,
            "codeblock" | "code" | "pre" => Self::Code,
            "bulletlist" | "bulletedlist" | "unorderedlist" | "tasklist" | "ul" => Self::BulletList,
            "orderedlist" | "numberedlist" | "ol" => Self::NumberedList,
            "listitem" | "taskitem" | "li" => Self::Item,
            "table" => Self::Table,
            "tablerow" | "tr" => Self::Row,
            "tablecell" | "tableheader" | "td" | "th" => Self::Cell,
            "horizontalrule" | "hr" => Self::Rule,
            "image" | "img" | "video" | "iframe" => Self::Embed(plain),
            _ => Self::Other(name.to_owned()),
        }
    }
}

/// Text with one set of marks and one origin.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Run {
    pub text: String,
    pub marks: Marks,
    pub origin: Origin,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Marks {
    pub bold: bool,
    pub italic: bool,
    pub underline: bool,
    pub strike: bool,
    pub code: bool,
    /// The target as its author wrote it, so not safe to follow.
    pub link: Option<Arc<str>>,
}

impl Marks {
    /// Sets the mark that an editor or HTML calls `name`. An unknown one changes nothing.
    pub fn set(&mut self, name: &str) {
        match plain_name(name).as_str() {
            "bold" | "strong" | "b" => self.bold = true,
            "italic" | "em" | "i" => self.italic = true,
            "underline" | "u" => self.underline = true,
            "strike" | "strikethrough" | "s" | "del" => self.strike = true,
            "code" => self.code = true,
            _ => {}
        }
    }
}

/// `list-item`, `list_item` and `listItem` alike.
fn plain_name(name: &str) -> String {
    name.to_ascii_lowercase().replace(['-', '_'], "")
}

/// Where text stands in relation to the snapshot that a [`Tracker`](crate::Tracker) started from.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Origin {
    /// It was in the snapshot, or nothing is tracked.
    #[default]
    Base,
    Inserted(Edit),
    /// It was in the snapshot and is gone. Only a diff has these.
    Deleted(Edit),
}

/// Who made an entry, and when.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Edit {
    pub seq: Seq,
    pub user_id: Option<UserId>,
    pub at: Timestamp,
}

impl From<&Entry> for Edit {
    fn from(entry: &Entry) -> Self {
        Self { seq: entry.seq, user_id: entry.user_id.clone(), at: entry.created_at }
    }
}

impl Outline {
    /// All text in reading order, deleted text included.
    pub fn pieces(&self) -> impl Iterator<Item = (&str, &Origin)> {
        let mut path = vec![self.0.iter()];
        std::iter::from_fn(move || {
            loop {
                match path.last_mut()?.next() {
                    Some(Node::Block(_, children)) => path.push(children.iter()),
                    Some(Node::Text(run)) => return Some((run.text.as_str(), &run.origin)),
                    Some(Node::Break(origin)) => return Some(("\n", origin)),
                    None => drop(path.pop()),
                }
            }
        })
        .filter(|(text, _)| !text.is_empty())
    }

    pub fn plain_text(&self) -> String {
        let present = self.pieces().filter(|(_, origin)| !matches!(origin, Origin::Deleted(_)));
        present.map(|(text, _)| text).collect()
    }
}
