//! From an [`Outline`] to HTML, block by block. All of a document's content is escaped here.

mod credit;
mod tags;

use std::{
    hash::{DefaultHasher, Hasher},
    mem,
};

use annals_model::{
    Seq, UserId,
    outline::{Kind, Marks, Node, Origin, Outline, Run},
};
use html_escape::encode_text_to_string as escape;
use serde::{Deserialize, Serialize};

use self::credit::Credit;
use super::Cast;

/// Deeper blocks are drawn flat: they would have no width left, and browsers stop at 512 elements.
const DEEPEST: usize = 16;
/// More HTML than this would stall a browser.
const MOST_BYTES: usize = 8 << 20;
const CUT_SHORT: &str = "<p class=\"notice warning\">This version is too long to show in full. \
                         Export the document to read the rest.</p>";

static UNMARKED: Marks =
    Marks { bold: false, italic: false, underline: false, strike: false, code: false, link: None };

/// What the colours in the text mean.
#[derive(Clone, Copy)]
pub enum Ink<'a> {
    /// Who wrote it. With a user, only their text is coloured.
    Blame(Option<&'a UserId>),
    /// As `Blame`, for what came after the version `since`.
    Recent { since: Seq, only: Option<&'a UserId> },
    /// Who added or removed it.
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

pub fn write(outline: &Outline, cast: &Cast, ink: Ink<'_>) -> Vec<Block> {
    let mut writer = Writer {
        cast,
        ink,
        blocks: Vec::new(),
        bytes: 0,
        block: Block::default(),
        key: DefaultHasher::new(),
        marks: &UNMARKED,
        keyed: &UNMARKED,
        credit: None,
    };
    // The nodes left at each level, what closes it, and whether its children may have a role.
    let mut path = vec![(outline.0.iter(), "", false)];
    let mut is_in_lines = false;
    while let Some((nodes, _, is_regular)) = path.last_mut() {
        let (next, is_regular, depth) = (nodes.next(), *is_regular, path.len());
        if depth == 1 && !matches!(next, Some(Node::Text(_))) {
            writer.end_block();
            is_in_lines = matches!(next, Some(Node::Block(Kind::Plain, _)));
        }
        match next {
            _ if writer.is_full() => {
                path.iter().rev().for_each(|(_, close, _)| writer.tag(close));
                writer.end_block();
                writer.tag(CUT_SHORT);
                break;
            }
            Some(Node::Block(_, children)) if is_in_lines && depth == 1 => {
                path.push((children.iter(), "", false));
            }
            Some(Node::Block(kind, children)) => {
                let tag = match depth > DEEPEST {
                    true => tags::flat(kind, children),
                    false => tags::block(kind, children, is_regular, depth + 2 <= DEEPEST),
                };
                writer.tag(&tag.open);
                path.push((children.iter(), tag.close, tag.is_regular));
            }
            Some(Node::Text(run)) if is_in_lines && depth == 2 => writer.lines(run),
            Some(Node::Text(run)) => writer.text(&run.text, run),
            Some(Node::Break(_)) => {}
            None => writer.tag(path.pop().map_or("", |(_, close, _)| close)),
        }
    }
    writer.end_block();
    writer.blocks
}

struct Writer<'a> {
    cast: &'a Cast,
    ink: Ink<'a>,
    blocks: Vec<Block>,
    bytes: usize,
    block: Block,
    key: DefaultHasher,
    /// Those whose tags are open.
    marks: &'a Marks,
    /// Those of the last text. A change of colour closes their tags, but must not change the key.
    keyed: &'a Marks,
    /// The coloured stretch that is being written, and where it starts in the block's HTML.
    credit: Option<(Credit<'a>, usize)>,
}

impl<'a> Writer<'a> {
    fn room(&self) -> usize {
        MOST_BYTES.saturating_sub(self.bytes + self.block.html.len())
    }

    fn is_full(&self) -> bool {
        self.room() < char::MAX.len_utf8()
    }

    fn tag(&mut self, html: &str) {
        if !html.is_empty() {
            self.end_credit();
            self.block.html.push_str(html);
            self.key.write(html.as_bytes());
        }
    }

    fn lines(&mut self, run: &'a Run) {
        for line in run.text.split_inclusive('\n') {
            if self.is_full() {
                return;
            }
            self.text(line, run);
            if line.ends_with('\n') {
                self.end_block();
            }
        }
    }

    fn text(&mut self, text: &str, run: &'a Run) {
        let text = &text[..text.floor_char_boundary(self.room())];
        if text.is_empty() {
            return;
        }
        let credit = self.credit_for(&run.origin, text);
        let goes_on = match (&mut self.credit, &credit) {
            (Some((open, _)), Some(next)) => open.absorb(next),
            (open, next) => open.is_none() && next.is_none(),
        };
        if !goes_on {
            self.end_credit();
            self.credit = credit.map(|credit| (credit, self.block.html.len()));
        }
        self.set_marks(&run.marks);
        if *mem::replace(&mut self.keyed, &run.marks) != run.marks {
            self.key.write(tags::open_marks(&run.marks).as_bytes());
            self.key.write_u8(0);
        }
        escape(text, &mut self.block.html);
        self.key.write(text.as_bytes());
    }

    fn credit_for(&self, origin: &'a Origin, text: &str) -> Option<Credit<'a>> {
        let (Origin::Inserted(edit) | Origin::Deleted(edit)) = origin else { return None };
        let is_by = |only: Option<&UserId>| only.is_none() || only == edit.user_id.as_ref();
        let is_coloured = match self.ink {
            Ink::Blame(only) => is_by(only),
            Ink::Recent { since, only } => edit.seq > since && is_by(only),
            Ink::Changes => true,
        };
        is_coloured.then(|| Credit::new(edit, matches!(origin, Origin::Deleted(_)), text))
    }

    fn set_marks(&mut self, marks: &'a Marks) {
        if self.marks != marks {
            self.block.html.push_str(&tags::close_marks(self.marks));
            self.block.html.push_str(&tags::open_marks(marks));
            self.marks = marks;
        }
    }

    /// Only now are the stretch's first and last edits known, which its opening tag names.
    fn end_credit(&mut self) {
        self.set_marks(&UNMARKED);
        if let Some((credit, start)) = self.credit.take() {
            let (open, close) = credit.tags(self.cast, self.ink);
            self.block.html.insert_str(start, &open);
            self.block.html.push_str(close);
            self.block.latest = self.block.latest.max(Some(credit.latest()));
        }
    }

    fn end_block(&mut self) {
        /// About what the element around a block takes.
        const WRAPPER: usize = 64;
        self.end_credit();
        if !self.block.html.is_empty() {
            self.keyed = &UNMARKED;
            self.block.key = mem::take(&mut self.key).finish();
            self.bytes += self.block.html.len() + WRAPPER;
            self.blocks.push(mem::take(&mut self.block));
        }
    }
}
