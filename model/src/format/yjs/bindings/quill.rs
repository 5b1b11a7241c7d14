//! y-quill: Quill's document as one shared text.

use super::child;
use crate::{
    content::{Attributes, Builder},
    format::{
        quill::{Lines, Piece},
        yjs::{
            tree::Type,
            view::{Child, View},
        },
    },
};

pub fn read<'a>(view: View<'a>, of: &'a Type<'a>, out: &mut Builder) {
    let read_embed =
        |embed, marks: &Attributes, out: &mut Builder| child(view, embed, marks, true, out);
    let (mut lines, mut is_blank) =
        (Lines::new(of.id, &read_embed), view.is_empty(of) && of.shape.is_none());
    for (item, marks) in view.children(of) {
        let piece = match item {
            Child::Text(text, id) => Piece::Text(text, id),
            Child::Skipped(id) => Piece::Skipped(id),
            embed => Piece::Embed(embed),
        };
        lines.push(piece, marks, out);
        is_blank = false;
    }
    // Quill always has a last line feed, but stores it only to format its line.
    let is_ended = is_blank || lines.last_feed == Some(true);
    lines.finish(is_ended, out);
}
