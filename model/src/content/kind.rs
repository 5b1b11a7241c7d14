//! What blocks and objects are, read from the names that the common editors and HTML give them.

use super::Attributes;
use crate::value::Value;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Text whose own line feeds and spaces are its layout.
    Plain,
    Paragraph,
    /// Of level 1 to 6.
    Heading(u8),
    Quote,
    Code,
    /// A list of tasks is one too: its items say whether they are ticked.
    BulletList,
    NumberedList {
        start: u32,
    },
    /// It holds text or blocks, and perhaps a list after them.
    Item {
        checked: Option<bool>,
    },
    Table,
    Row,
    /// It spans at least one column and one row.
    Cell {
        is_header: bool,
        columns: u32,
        rows: u32,
    },
    /// Blocks that are nested under the one before.
    Indent,
    /// The value under a key or an index.
    Field(String),
    /// A type that Annals does not know. It is shown by its name and attributes.
    Other,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ObjectKind {
    /// `source` is as its author wrote it, so not safe to fetch. It may be a large data URL.
    Image {
        source: String,
        alt: String,
    },
    Mention,
    Rule,
    /// A plain value in a map or an array.
    Value(Value),
    /// A type that Annals does not know. It is shown by its name and attributes.
    Other,
}

impl Kind {
    pub fn named(name: &str, attributes: &Attributes) -> Self {
        const LEVELS: [&str; 6] = ["one", "two", "three", "four", "five", "six"];
        let plain = plain_name(name);
        let suffix = plain.strip_prefix("heading").or(plain.strip_prefix('h')).unwrap_or("");
        let spelt = LEVELS.iter().zip(1..).find(|(word, _)| **word == suffix).map(|(_, it)| it);
        if let Some(level @ 1..=6) = spelt.or(suffix.parse().ok()) {
            return Self::Heading(level);
        }
        let span = |names| attributes.number(names).unwrap_or(1).max(1);
        let checked = attributes.flag("checked");
        match plain.as_str() {
            "paragraph" | "p" | "lic" | "codeline" | "tableparagraph" => Self::Paragraph,
            "heading" | "title" => Self::Heading(span(&["level"]).min(6) as u8),
            "blockquote" | "quote" => Self::Quote,
            "codeblock" | "code" | "pre" => Self::Code,
            "bulletlist" | "bulletedlist" | "unorderedlist" | "tasklist" | "ul" => Self::BulletList,
            "orderedlist" | "numberedlist" | "ol" => {
                Self::NumberedList { start: attributes.number(&["start", "order"]).unwrap_or(1) }
            }
            "listitem" | "li" => Self::Item { checked },
            "taskitem" | "checklistitem" | "actionitem" => {
                Self::Item { checked: checked.or(Some(false)) }
            }
            "table" => Self::Table,
            "tablerow" | "tableheaderrow" | "tr" => Self::Row,
            cell @ ("tablecell" | "tableheader" | "td" | "th") => Self::Cell {
                is_header: matches!(cell, "tableheader" | "th"),
                columns: span(&["colspan", "colSpan"]),
                rows: span(&["rowspan", "rowSpan"]),
            },
            _ => Self::Other,
        }
    }
}

impl ObjectKind {
    /// The kind, and what the object adds to the plain text.
    pub fn named(name: &str, attributes: &Attributes) -> (Self, String) {
        let string = |names| attributes.string(names).unwrap_or_default().to_owned();
        match plain_name(name).as_str() {
            "image" | "img" | "inlineimage" | "imageblock" => {
                let alt = string(&["alt", "altText", "caption", "name"]);
                (Self::Image { source: string(&["src", "url"]), alt }, String::new())
            }
            "mention" => {
                let label = string(&["label", "character", "value", "name", "user", "id"]);
                let sign = attributes.string(&["mentionSuggestionChar", "denotationChar"]);
                let sign = sign.unwrap_or("@");
                (Self::Mention, format!("{sign}{}", label.strip_prefix(sign).unwrap_or(&label)))
            }
            "horizontalrule" | "hr" | "divider" | "thematicbreak" => (Self::Rule, String::new()),
            _ => (Self::Other, String::new()),
        }
    }
}

/// `list-item`, `list_item` and `listItem` alike. It cuts a name that is longer than any known one.
pub(crate) fn plain_name(name: &str) -> String {
    name.chars()
        .take(64)
        .filter(|it| !matches!(it, '-' | '_'))
        .map(|it| it.to_ascii_lowercase())
        .collect()
}
