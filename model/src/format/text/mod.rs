//! The `text` format: a string, edited at offsets in UTF-16 code units as JavaScript counts them.

mod restore;
mod revert;
#[cfg(test)]
mod tests;
mod tracer;
mod tracker;

use std::borrow::Cow;

use ropey::Rope;
use serde::{Deserialize, Serialize};

use self::tracker::TextTracker;
use super::{
    Attributable, Format, Purpose, Restoring, Tracker,
    memory::{Rate, Rates},
    runs::{inside_a_pair, past_the_end},
};
use crate::{
    InputError, Json, Limit, Patches,
    content::{Content, Kind, Node, Run},
    format::revert::{Reverter, Weave},
    input,
    search::Tracer,
};

/// Plain text.
#[derive(Clone, Debug)]
pub struct Text {
    rope: Rope,
    /// The exact length of the snapshot, so that no accepted edit makes one too large to store.
    size: usize,
}

/// Deletes `delete` units at `at`, then inserts there.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a text patch: {at, delete?, insert?}")]
pub struct TextPatch {
    #[serde(deserialize_with = "input::whole")]
    pub at: usize,
    #[serde(default, deserialize_with = "input::optional_whole")]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub delete: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub insert: Option<String>,
}

impl Text {
    pub fn content(&self) -> String {
        self.rope.to_string()
    }

    fn char_index(&self, offset: usize) -> Result<usize, InputError> {
        let length = self.rope.len_utf16_cu();
        if offset > length {
            return Err(past_the_end(offset, length));
        }
        if length == self.rope.len_chars() {
            return Ok(offset);
        }
        let index = self.rope.utf16_cu_to_char(offset);
        if self.rope.char_to_utf16_cu(index) != offset {
            return Err(inside_a_pair(offset));
        }
        Ok(index)
    }
}

impl Format for Text {
    const NAME: &'static str = "text";
    type Patch = TextPatch;

    fn open(snapshot: &Json) -> Result<Self, InputError> {
        let text = read(snapshot)?;
        Ok(Self { size: escaped_len(&text) + 2, rope: Rope::from_str(&text) })
    }

    fn apply(&mut self, patch: TextPatch) -> Result<(), InputError> {
        let start = self.char_index(patch.at)?;
        if let Some(count @ 1..) = patch.delete {
            let range = start..self.char_index(patch.at.saturating_add(count))?;
            self.size -= self.rope.slice(range.clone()).chunks().map(escaped_len).sum::<usize>();
            self.rope.remove(range);
        }
        if let Some(insert) = patch.insert {
            self.size += escaped_len(&insert);
            Limit::StateBytes.check(self.size)?;
            self.rope.insert(start, &insert);
        }
        Ok(())
    }

    fn snapshot(&self) -> Result<Json, InputError> {
        Json::of(&format_args!("{}", self.rope))
    }

    fn size(&self) -> usize {
        self.size
    }

    fn same_content(&self, other: &Self) -> bool {
        self.rope == other.rope
    }
}

impl Attributable for Text {
    const LABEL: &str = "Plain text";
    const IS_PLAIN_TEXT: bool = true;
    const MEMORY: Rates = Rates {
        opening: Rate { byte: 7, patch: 40, ..Rate::NONE },
        writing: Rate { byte: 3, ..Rate::NONE },
        tracker: Rate { byte: 2, patch: 140, ..Rate::NONE },
        answer: Rate { byte: 4, patch: 380, ..Rate::NONE },
        restoring: Rate { byte: 5, ..Rate::NONE },
        ..Rates::JSON
    };

    fn inserted(patch: &str) -> usize {
        let patch = serde_json::from_str::<Self::Patch>(patch).ok();
        patch.and_then(|it| Some(it.insert?.chars().count())).unwrap_or(0)
    }

    fn content(&self) -> Content {
        plain(self.rope.to_string()).into()
    }

    fn reverter(snapshot: &Json) -> Result<Box<dyn Reverter>, InputError> {
        let tracker = TextTracker::new(&read(snapshot)?, Purpose::Blame);
        Ok(Box::new(revert::TextReverter(tracker, Weave::default())))
    }

    fn tracer() -> Box<dyn Tracer> {
        Box::<tracer::TextTracer>::default()
    }

    fn track(snapshot: &Json, purpose: Purpose) -> Result<Box<dyn Tracker>, InputError> {
        Ok(Box::new(TextTracker::new(&read(snapshot)?, purpose)))
    }

    fn restore(
        present: &Json,
        wanted: &Json,
        restoring: &Restoring,
    ) -> Result<Patches, InputError> {
        restore::patches(&read(present)?, &read(wanted)?, restoring)
    }
}

fn read(snapshot: &Json) -> Result<Cow<'_, str>, InputError> {
    #[derive(Deserialize)]
    struct Borrowed<'a>(#[serde(borrow)] Cow<'a, str>);
    snapshot.to().map(|Borrowed(text)| text).map_err(|_| {
        InputError::invalid("a text snapshot must be a JSON string with no lone surrogate")
    })
}

fn plain(text: String) -> Vec<Node> {
    vec![Node::block(Kind::Plain, vec![Node::Text(Run { text, ..Run::default() })])]
}

/// The length of `text` between the quotes of a JSON string.
pub(crate) fn escaped_len(text: &str) -> usize {
    // No branches, and sums that fit a byte, so that it is done many bytes at a time.
    let added = |byte: &u8| {
        let is_short =
            (*byte == b'"') | (*byte == b'\\') | (matches!(*byte, 0x08..=0x0d) & (*byte != 0x0b));
        u8::from(is_short) + 5 * u8::from((*byte < 0x20) & !is_short)
    };
    let chunks = text.as_bytes().chunks(32);
    text.len() + chunks.map(|chunk| usize::from(chunk.iter().map(added).sum::<u8>())).sum::<usize>()
}
