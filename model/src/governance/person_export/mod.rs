//! One person's export, written part by part: as JSON for programs, or as a page for the person.

mod html;
mod json;
mod sitting;

use serde::{Deserialize, Serialize};

pub use self::sitting::{Passage, Sitting};
use super::{Contribution, Person};
use crate::{CommentId, Entry, Message, Timestamp};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "lowercase")]
pub enum ExportFormat {
    Json,
    Html,
}

/// A export is `Start`, each document with every one of its sections, and `End`.
#[derive(Clone, Copy)]
pub enum Part<'a> {
    Start(&'a Person, Timestamp),
    Document(&'a Contribution),
    Section(Section),
    Sitting(&'a Sitting),
    Message(&'a CommentId, &'a Message),
    Entry(&'a Entry),
    SectionEnd,
    DocumentEnd,
    End,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Section {
    Sittings,
    Messages,
    Entries,
}

/// Turns parts into text.
pub trait Layout: Send {
    fn write(&mut self, part: Part, out: &mut String);
}

impl ExportFormat {
    pub fn layout(self) -> Box<dyn Layout> {
        match self {
            Self::Json => Box::new(json::JsonLayout::default()),
            Self::Html => Box::new(html::HtmlLayout::default()),
        }
    }
}
