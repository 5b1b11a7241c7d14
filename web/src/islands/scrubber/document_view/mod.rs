//! The document on the page, changed a block at a time.

mod align;

use leptos::{prelude::document, wasm_bindgen::JsCast};
use web_sys::Element;

use self::align::align;
use crate::reading::Block;

/// How the reader came to a version.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Arrival {
    /// By one edit. Blocks that it left alone keep their colours.
    Step,
    /// As `Step`, but someone else is typing, so the reader's place is kept too.
    Live,
    /// Across many edits. Only the latest are coloured.
    Leap,
    /// The server has drawn it in full.
    Rest,
}

pub struct DocumentView {
    sheet: Element,
    shown: Vec<Shown>,
}

struct Shown {
    element: Element,
    /// Without its HTML, if it came with the page.
    block: Block,
    /// Its colours are those of the latest edits.
    is_fresh: bool,
}

pub fn each(selector: &str, act: impl Fn(Element)) {
    if let Ok(found) = document().query_selector_all(selector) {
        (0..found.length()).filter_map(|index| found.get(index)?.dyn_into().ok()).for_each(act);
    }
}

impl DocumentView {
    pub fn find() -> Option<Self> {
        let sheet = document().get_element_by_id("paper")?;
        let elements =
            std::iter::successors(sheet.first_element_child(), Element::next_element_sibling);
        let shown = elements.map(|element| {
            let key = element.get_attribute("data-key").and_then(|key| key.parse().ok());
            Shown {
                element,
                block: Block { key: key.unwrap_or(0), ..Block::default() },
                is_fresh: false,
            }
        });
        Some(Self { shown: shown.collect(), sheet })
    }

    pub fn is_busy(&self) -> bool {
        self.sheet.has_attribute("aria-busy")
    }

    pub fn set_busy(&self, is_busy: bool) {
        if !is_busy {
            _ = self.sheet.remove_attribute("aria-busy");
        } else if !self.is_busy() {
            _ = self.sheet.set_attribute("aria-busy", "true");
        }
    }

    pub fn show(&mut self, blocks: Vec<Block>, arrival: Arrival) -> Option<()> {
        let is_rest = arrival == Arrival::Rest;
        let old_keys = Vec::from_iter(self.shown.iter().map(|shown| shown.block.key));
        let sources = align(&old_keys, &Vec::from_iter(blocks.iter().map(|block| block.key)));
        let mut old = std::mem::take(&mut self.shown).into_iter().enumerate().peekable();
        let mut first_change = None;
        for (block, source) in blocks.into_iter().zip(sources) {
            while let Some((_, gone)) = old.next_if(|(index, _)| Some(*index) < source) {
                gone.element.remove();
                first_change.get_or_insert(self.shown.len());
            }
            let mut shown = match old.next_if(|_| source.is_some()) {
                Some((_, kept)) => kept,
                None => {
                    first_change.get_or_insert(self.shown.len());
                    let element = document().create_element("div").ok()?;
                    let next = old.peek().map(|(_, next)| next.element.as_ref());
                    self.sheet.insert_before(&element, next).ok()?;
                    Shown { element, block: Block::default(), is_fresh: true }
                }
            };
            let is_fresh = !is_rest && block.latest.is_some();
            if is_rest || is_fresh || shown.is_fresh {
                if shown.block.html != block.html {
                    shown.element.set_inner_html(&block.html);
                }
                (shown.block, shown.is_fresh) = (block, is_fresh);
            }
            self.shown.push(shown);
        }
        old.for_each(|(_, gone)| gone.element.remove());
        if is_rest || arrival == Arrival::Leap {
            _ = self.sheet.class_list().toggle_with_force("moving", !is_rest);
        }
        self.set_busy(!is_rest);
        match arrival {
            Arrival::Step | Arrival::Leap => self.follow(first_change),
            Arrival::Live | Arrival::Rest => None,
        }
    }

    /// Brings the latest edit into view. One that only deleted is found by the block it changed.
    fn follow(&self, first_change: Option<usize>) -> Option<()> {
        let fresh = self.shown.iter().filter(|shown| shown.is_fresh);
        let target = match fresh.max_by_key(|shown| shown.block.latest) {
            Some(Shown { element, block, .. }) => {
                element.query_selector(&format!("[data-seq='{}']", block.latest?)).ok()??
            }
            None => self.shown.get(first_change?)?.element.clone(),
        };
        let (view, place) =
            (self.sheet.get_bounding_client_rect(), target.get_bounding_client_rect());
        if place.bottom() < view.top() + 20.0 || place.top() > view.bottom() - 60.0 {
            let away = place.top() - view.top() - view.height() / 3.0;
            self.sheet.set_scroll_top(self.sheet.scroll_top() + away as i32);
        }
        Some(())
    }
}
