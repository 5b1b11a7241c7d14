//! A version as text, Markdown, HTML or its editor's own JSON. Users' text stays text in each.

mod editor_json;
mod html;
mod markdown;
#[cfg(test)]
mod tests;

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

#[doc(hidden)]
pub use self::{
    editor_json::{Editor, EditorJson},
    html::html,
    markdown::markdown,
};
use crate::{
    InputError, Json, Seq, Timestamp, VersionName,
    content::{Attributes, Content, Kind, Node, Style},
};

/// The forms that a version's content is given in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "lowercase")]
pub enum ContentType {
    #[default]
    Text,
    Markdown,
    Html,
    Json,
}

impl ContentType {
    pub fn media_type(self) -> &'static str {
        match self {
            Self::Text => "text/plain; charset=utf-8",
            Self::Markdown => "text/markdown; charset=utf-8",
            Self::Html => "text/html; charset=utf-8",
            Self::Json => "application/json",
        }
    }
}

impl fmt::Display for ContentType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl FromStr for ContentType {
    type Err = InputError;

    fn from_str(name: &str) -> Result<Self, InputError> {
        Json::of(name)?
            .to()
            .map_err(|_| InputError::invalid("must be text, markdown, html or json"))
    }
}

/// The part of `content` that lies in `root`. `roots` names those that its version has.
#[doc(hidden)]
pub fn root_of(content: Content, roots: &[String], root: &str) -> Content {
    // A document with one root is shown without that root's name.
    if roots == [root] {
        return content;
    }
    let is_named = |kind: &Kind| matches!(kind, Kind::Field(name) if name == root);
    let found = content.nodes.into_iter().filter(|_| roots.len() > 1).find_map(|node| match node {
        Node::Block(block) if is_named(&block.kind) => Some(block.children),
        _ => None,
    });
    let mut nodes = found.unwrap_or_default();
    if roots.first().is_none_or(|first| first != root) {
        crate::content::drop_first_break(&mut nodes, &|_| true);
    }
    nodes.into()
}

/// The styles of some marks, in one order.
fn styles(marks: &Attributes) -> Vec<Style> {
    let set = marks.iter().filter(|(_, value)| **value != crate::value::Value::Bool(false));
    let mut styles = Vec::from_iter(set.filter_map(|(name, value)| Style::of(name, value)));
    styles.sort();
    styles.dedup();
    styles
}

/// The HTML element for a style that needs no attribute.
#[doc(hidden)]
pub fn tag_of(style: Style) -> Option<&'static str> {
    Some(match style {
        Style::Bold => "strong",
        Style::Italic => "em",
        Style::Underline => "u",
        Style::Strike => "s",
        Style::Code => "code",
        Style::Superscript => "sup",
        Style::Subscript => "sub",
        Style::Highlight => "mark",
        Style::Link | Style::Mention => return None,
    })
}

/// An address that runs nothing when it is followed: of the web, of mail, or with no scheme.
fn safe_link(address: &str) -> Option<&str> {
    let start = address.split(['/', '?', '#']).next().unwrap_or_default();
    let is_safe = start.split_once(':').is_none_or(|(scheme, _)| {
        ["http", "https", "mailto", "tel"].iter().any(|safe| scheme.eq_ignore_ascii_case(safe))
    });
    (is_safe && !address.contains(char::is_control)).then_some(address)
}

fn safe_image(address: &str) -> Option<&str> {
    let is_picture = ["png", "jpeg", "gif", "webp"].iter().any(|kind| {
        address
            .strip_prefix("data:image/")
            .and_then(|rest| rest.strip_prefix(kind))
            .is_some_and(|rest| rest.starts_with(';'))
    });
    if is_picture && !address.contains(char::is_control) {
        Some(address)
    } else {
        safe_link(address)
    }
}

/// Which content of a document is wanted. End a literal with `..Default::default()`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ContentRequest {
    pub r#as: ContentType,
    /// The version, by at most one of these three. The default is the head.
    pub seq: Option<Seq>,
    pub time: Option<Timestamp>,
    pub version: Option<VersionName>,
    /// In `html` and `json`: mark what changed after this seq, and by whom.
    pub since: Option<Seq>,
    /// On `yjs`: only this root.
    pub root: Option<String>,
}
