//! What differs between two sequences of marked text and objects.

use std::collections::HashMap;

use super::{Restoring, compare::Comparer, restore::width};
use crate::value::Value;

/// Objects are compared as characters from here on, where Unicode has no letters.
const FIRST_SYMBOL: u32 = 0x40000;

#[derive(Clone, PartialEq)]
pub struct Span {
    /// A string is text, and anything else an object.
    pub content: Value,
    pub marks: Value,
    /// In the format's own positions.
    pub width: usize,
}

/// In order, these turn one sequence into the other.
pub enum Edit {
    /// It stays, with the marks of the second.
    Keep(Span, Value),
    Delete(usize),
    Insert(Span),
}

pub fn between(
    now: &[Span],
    then: &[Span],
    comparer: &mut Comparer,
    restoring: &Restoring,
) -> Vec<Edit> {
    let symbols = &mut HashMap::new();
    let (mut now, mut then) = (Cursor::new(now, symbols), Cursor::new(then, symbols));
    let hunks = restoring.hunks(comparer, &now.text, &then.text);
    let ends = hunks.iter().map(|hunk| (hunk.old.start, hunk.old.end, hunk.new.end));
    let (mut edits, last) = (Vec::new(), (now.text.len(), now.text.len(), then.text.len()));
    for (kept_to, deleted_to, inserted_to) in ends.chain([last]) {
        while now.at < kept_to {
            let bytes = (kept_to - now.at).min(now.left()).min(then.left());
            match (now.take(bytes), then.take(bytes)) {
                (is, was) if is.content == was.content => edits.push(Edit::Keep(is, was.marks)),
                (is, was) => edits.extend([Edit::Insert(was), Edit::Delete(is.width)]),
            }
        }
        while then.at < inserted_to {
            edits.push(Edit::Insert(then.take(inserted_to - then.at)));
        }
        while now.at < deleted_to {
            edits.push(Edit::Delete(now.take(deleted_to - now.at).width));
        }
    }
    edits
}

struct Cursor<'a> {
    text: String,
    /// Those that are left, the last first, each with its end in `text`.
    spans: Vec<(&'a Span, usize)>,
    at: usize,
}

impl<'a> Cursor<'a> {
    fn new(all: &'a [Span], symbols: &mut HashMap<String, char>) -> Self {
        let (mut text, mut spans) = (String::new(), Vec::new());
        for span in all {
            let next = char::from_u32(FIRST_SYMBOL + symbols.len() as u32).unwrap_or(char::MAX);
            match span.content.as_str() {
                Some(own) => text.push_str(own),
                None => text.push(*symbols.entry(span.content.to_string()).or_insert(next)),
            }
            spans.push((span, text.len()));
        }
        spans.reverse();
        Self { text, spans, at: 0 }
    }

    /// Of the next span.
    fn left(&self) -> usize {
        self.spans.last().map_or(0, |(_, end)| end - self.at)
    }

    fn take(&mut self, most: usize) -> Span {
        let (span, end) = *self.spans.last().expect("a hunk lies within the text");
        let text = &self.text[self.at..end.min(self.at + most)];
        self.at += text.len();
        self.spans.pop_if(|_| self.at == end);
        match span.content {
            Value::String(_) => {
                Span { content: text.into(), marks: span.marks.clone(), width: width(text) }
            }
            _ => span.clone(),
        }
    }
}
