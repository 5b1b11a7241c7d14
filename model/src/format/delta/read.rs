//! Reading some of a document's lines as content.

use super::{Delta, Inserted};
use crate::{
    content::{Attributes, Builder, Reading},
    format::{
        quill::{self, Lines, Piece},
        restore::width,
    },
    value::Value,
};

/// How far before a change the start of its line is looked for: first near, then far.
const REACHES: [usize; 2] = [256, 4096];

type Embed<'a> = (&'a Value, u64);

/// The lines that have all but the first `head` and the last `tail` positions. Of a very long line,
/// only the part near those.
pub fn lines(delta: &Delta, head: usize, tail: usize) -> Reading {
    let end = delta.width.saturating_sub(tail);
    let [near, far] = REACHES.map(|reach| head.saturating_sub(reach));
    let mut found = pieces(delta, near, head, end);
    if found.0.is_none() && near > 0 {
        found = pieces(delta, far, head, end);
    }
    let read_embed = |(embed, id): Embed, marks: &Attributes, out: &mut Builder| {
        quill::embed(embed, marks, id, out)
    };
    let (mut lines, mut out) = (Lines::new(found.0.unwrap_or(0), &read_embed), Builder::default());
    found.1.into_iter().for_each(|(piece, marks)| lines.push(piece, marks, &mut out));
    let is_ended = lines.last_feed.is_some() || delta.width == 0;
    lines.finish(is_ended, &mut out);
    out.finish()
}

/// The id of the last line feed between `from` and `start`, and what follows it up to the first from
/// `end` on.
fn pieces(
    delta: &Delta,
    from: usize,
    start: usize,
    end: usize,
) -> (Option<u64>, Vec<(Piece<Embed<'_>>, Attributes)>) {
    let (mut feed, mut found, mut next) = (None, Vec::new(), 0);
    for insert in &delta.inserts {
        let first = next;
        next += insert.width();
        if next <= from {
            continue;
        }
        if first > end + REACHES[1] {
            break;
        }
        let marks = insert.attributes.members().filter(|(_, it)| *it != Value::Bool(false));
        let marks: Attributes = marks.take(Attributes::MOST_MARKS).collect();
        let runs = match &insert.content {
            Inserted::Text(runs) => runs,
            Inserted::Embed(embed, id) => {
                found.push((Piece::Embed((embed, *id)), marks));
                continue;
            }
        };
        let (offset, texts) = runs.pieces_from(from.saturating_sub(first));
        let mut at = first + offset;
        for (text, mut id) in texts {
            for part in text.split_inclusive('\n') {
                found.push((Piece::Text(part.to_owned(), id), marks.clone()));
                (at, id) = (at + width(part), id + part.len() as u64);
                if part.ends_with('\n') && at <= start {
                    feed = Some(id - 1);
                    found.clear();
                } else if part.ends_with('\n') && at > end || at > end + REACHES[1] {
                    return (feed, found);
                }
            }
        }
    }
    (feed, found)
}
