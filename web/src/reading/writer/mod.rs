//! From [`Content`] to HTML, block by block. All of a document's content is escaped here.

mod blocks;
mod credit;
mod marks;
mod objects;
mod output;

use annals_model::{
    Seq,
    content::{Content, Kind, Node},
};
use serde::{Deserialize, Serialize};

use self::output::Writer;
use super::{AuthorColours, AuthorFilter};

/// Deeper blocks are drawn flat: they would have no width left, and browsers stop at 512 elements.
const DEEPEST: usize = 16;
/// The id of the place where the text of the one author who is coloured first appears.
pub const FIRST_PASSAGE: &str = "theirs";
const CUT_SHORT: &str = "<p class=\"notice warning\">This version is too long to show in full. \
                         Export the document to read the rest.</p>";

/// What the colours in the text mean.
#[derive(Clone, Copy)]
pub enum Colouring<'a> {
    /// Who wrote it. With a filter, only that text is coloured.
    Blame(Option<&'a AuthorFilter>),
    /// As `Blame`, for what came after the version `since`.
    Recent { since: Seq, only: Option<&'a AuthorFilter> },
    /// Who added, removed or moved it.
    Changes,
}

/// A block at the top of a document, or a line of plain text.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Block {
    pub html: String,
    /// A hash of its content, whatever the colours.
    pub key: u64,
    /// The latest edit that is coloured in it.
    pub latest: Option<Seq>,
}

pub fn write(content: &Content, colours: &AuthorColours, ink: Colouring<'_>) -> Vec<Block> {
    let mut writer = Writer::new(colours, ink);
    // The nodes left at each level, what closes it, and whether it is a regular list, table or row.
    let mut path = vec![(content.nodes.iter(), "", false)];
    let mut is_in_lines = false;
    while let Some((nodes, _, is_regular)) = path.last_mut() {
        let (next, is_regular, depth) = (nodes.next(), *is_regular, path.len());
        if depth == 1 && !next.is_some_and(Node::is_inline) {
            writer.end_block();
            is_in_lines = matches!(next, Some(Node::Block(it)) if it.kind == Kind::Plain);
        }
        match next {
            _ if writer.is_full() => {
                path.iter().rev().for_each(|(_, close, _)| writer.tag(close));
                writer.end_block();
                writer.tag(CUT_SHORT);
                break;
            }
            Some(Node::Block(block)) if is_in_lines && depth == 1 => {
                path.push((block.children.iter(), "", false));
            }
            Some(Node::Block(block)) => {
                let tag = match depth > DEEPEST {
                    true => blocks::flat(block),
                    false => blocks::nested(block, is_regular, depth + 2 <= DEEPEST),
                };
                writer.tag(&tag.open);
                path.push((block.children.iter(), tag.close, tag.is_regular));
            }
            Some(Node::Object(object)) => writer.object(object),
            Some(Node::Text(run)) if is_in_lines && depth == 2 => writer.lines(run),
            Some(Node::Text(run)) => writer.text(&run.text, &run.marks, &run.credit),
            Some(Node::Break(_)) => {}
            None => writer.tag(path.pop().map_or("", |(_, close, _)| close)),
        }
    }
    writer.finish()
}
