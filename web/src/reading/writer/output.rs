//! Joins tags, text and objects into blocks of HTML, and opens and closes their marks and colours.

use std::{
    hash::{DefaultHasher, Hasher},
    mem,
};

use annals_model::{
    content::{Attributes, Credit, Object, ObjectKind, Origin, Run},
    value::Value,
};
use html_escape::encode_text_to_string as escape;

use super::{AuthorColours, Block, Colouring, FIRST_PASSAGE, credit::Passage, marks, objects};
use crate::reading::describe;

/// More HTML than this would stall a browser.
const MOST_BYTES: usize = 8 << 20;

pub(super) struct Writer<'a> {
    colours: &'a AuthorColours,
    ink: Colouring<'a>,
    blocks: Vec<Block>,
    bytes: usize,
    block: Block,
    key: DefaultHasher,
    /// Those whose tags are open, and the tags that close them.
    marks: Option<(&'a Attributes, String)>,
    /// Those of the last text. A change of colour closes their tags, but must not change the key.
    keyed: Option<&'a Attributes>,
    /// The coloured stretch that is being written, and where it starts in the block's HTML.
    passage: Option<(Passage<'a>, usize)>,
    /// One author is coloured, and their first passage is still to come.
    is_anchor_due: bool,
}

impl<'a> Writer<'a> {
    pub fn new(colours: &'a AuthorColours, ink: Colouring<'a>) -> Self {
        let (blocks, bytes, block, key, marks, keyed, passage) = Default::default();
        let is_anchor_due = matches!(ink, Colouring::Blame(Some(_)));
        Self { colours, ink, blocks, bytes, block, key, marks, keyed, passage, is_anchor_due }
    }

    pub fn finish(mut self) -> Vec<Block> {
        self.end_block();
        self.blocks
    }

    fn room(&self) -> usize {
        MOST_BYTES.saturating_sub(self.bytes + self.block.html.len())
    }

    pub fn is_full(&self) -> bool {
        self.room() < char::MAX.len_utf8()
    }

    pub fn tag(&mut self, html: &str) {
        if !html.is_empty() {
            self.end_passage();
            self.block.html.push_str(html);
            self.key.write(html.as_bytes());
        }
    }

    pub fn lines(&mut self, run: &'a Run) {
        for line in run.text.split_inclusive('\n') {
            if self.is_full() {
                return;
            }
            self.text(line, &run.marks, &run.credit);
            if line.ends_with('\n') {
                self.end_block();
            }
        }
    }

    pub fn text(&mut self, text: &str, marks: &'a Attributes, credit: &'a Credit) {
        let text = &text[..text.floor_char_boundary(self.room())];
        if text.is_empty() {
            return;
        }
        self.credit(credit, text.bytes().all(|byte| byte == b'\n'));
        let marks = Some(marks).filter(|marks| !marks.is_empty());
        let is_new = mem::replace(&mut self.keyed, marks) != marks;
        if is_new || self.marks.as_ref().map(|(open, _)| *open) != marks {
            self.close_marks();
            let (open, close) = marks.map(marks::tags).unwrap_or_default();
            self.block.html.push_str(&open);
            self.marks = marks.map(|marks| (marks, close));
            if is_new {
                self.key.write(open.as_bytes());
                self.key.write_u8(0);
            }
        }
        escape(text, &mut self.block.html);
        self.key.write(text.as_bytes());
    }

    pub fn object(&mut self, object: &'a Object) {
        if let ObjectKind::Value(Value::String(text)) = &object.kind
            && describe::data_url(text).is_none()
        {
            return self.text(text, &object.marks, &object.credit);
        }
        let is_apart = !object.is_inline && !matches!(object.kind, ObjectKind::Value(_));
        let (open, close) = if is_apart { (r#"<div class="p">"#, "</div>") } else { ("", "") };
        self.tag(open);
        self.credit(&object.credit, false);
        self.close_marks();
        let html = objects::html(object);
        self.block.html.push_str(&html);
        self.key.write(html.as_bytes());
        if let (ObjectKind::Image { .. }, Origin::Inserted(edit), Colouring::Blame(_)) =
            (&object.kind, &object.credit.origin, self.ink)
        {
            self.block.html.push_str(r#"<bdi class="byline">added by "#);
            escape(describe::author(edit), &mut self.block.html);
            self.block.html.push_str("</bdi>");
        }
        self.tag(close);
    }

    /// Goes on with the open passage, or starts the one that `credit` calls for.
    fn credit(&mut self, credit: &'a Credit, is_blank: bool) {
        let next = Passage::new(credit, self.ink, is_blank);
        let goes_on = match (&mut self.passage, &next) {
            (Some((open, _)), Some(next)) => open.absorb(next),
            (open, next) => open.is_none() && next.is_none(),
        };
        if !goes_on {
            self.end_passage();
            self.passage = next.map(|passage| (passage, self.block.html.len()));
        }
    }

    fn close_marks(&mut self) {
        self.block.html.extend(self.marks.take().map(|(_, close)| close));
    }

    /// Only now are the stretch's first and last edits known, which its opening tag names.
    fn end_passage(&mut self) {
        self.close_marks();
        if let Some((passage, start)) = self.passage.take() {
            let (mut open, close) = passage.tags(self.colours, self.ink);
            if !open.is_empty() && mem::take(&mut self.is_anchor_due) {
                open.insert_str(0, &format!(r#"<span id="{FIRST_PASSAGE}"></span>"#));
            }
            self.block.html.insert_str(start, &open);
            self.block.html.push_str(close);
            self.block.latest = self.block.latest.max(passage.latest());
        }
    }

    pub fn end_block(&mut self) {
        /// About what the element around a block takes.
        const WRAPPER: usize = 64;
        self.end_passage();
        if !self.block.html.is_empty() {
            self.keyed = None;
            self.block.key = mem::take(&mut self.key).finish();
            self.bytes += self.block.html.len() + WRAPPER;
            self.blocks.push(mem::take(&mut self.block));
        }
    }
}
