//! Who is editing, and who removed each part of the snapshot.

use super::node::{Gap, Node};
use crate::{format::runs::Runs, outline::Origin};

/// The default one serves plain replay, where nothing has a place or an author.
#[derive(Default)]
pub struct Ledger {
    /// The origin of what is written now.
    pub origin: Origin,
    /// Whether content has places.
    pub placed: bool,
    pub removed: Vec<Stretch>,
}

/// Some bytes of one leaf of the snapshot, or one of its gaps, and who last touched them.
#[derive(Clone)]
pub struct Stretch {
    pub place: usize,
    pub length: usize,
    pub origin: Origin,
}

impl Ledger {
    pub fn remove_text(&mut self, text: &Runs) {
        for (text, _, place) in text.placed_pieces() {
            self.record(place, text.len());
        }
    }

    pub fn remove_gap(&mut self, gap: Option<&Gap>) {
        self.record(gap.and_then(|gap| gap.place), 1);
    }

    pub fn remove_node(&mut self, node: &Node) {
        for node in node.walk() {
            self.remove_gap(node.gap.as_ref());
            node.text.iter().for_each(|text| self.remove_text(text));
        }
    }

    fn record(&mut self, place: Option<usize>, length: usize) {
        let origin = || self.origin.clone();
        self.removed.extend(place.map(|place| Stretch { place, length, origin: origin() }));
    }

    /// Adds or removes the gap before a child whose neighbour has changed.
    pub fn mend(&mut self, parent: &mut Node, index: usize) {
        let before = index.checked_sub(1).and_then(|before| parent.children.get(before));
        let after_element = before.is_some_and(|before| before.is_element());
        let Some(child) = parent.children.get_mut(index) else { return };
        if after_element && child.is_element() {
            child.gap.get_or_insert_with(|| Gap { origin: self.origin.clone(), place: None });
        } else {
            self.remove_gap(child.gap.take().as_ref());
        }
    }

    /// For a diff, credits the mover with what `node` has of the snapshot.
    pub fn move_node(&self, node: &mut Node) {
        if !self.placed {
            return;
        }
        node.place = None;
        if let Some(gap) = node.gap.as_mut().filter(|gap| gap.place.is_some()) {
            gap.origin = self.origin.clone();
        }
        node.text.iter_mut().for_each(|text| text.credit_placed(&self.origin));
        for child in &mut node.children {
            self.move_node(child);
        }
    }
}
