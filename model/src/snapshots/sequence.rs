//! Following each word through a sequence of snapshots.

use std::mem;

use super::{Step, align::align};
use crate::{
    Limit, Origins, Purpose, Seq,
    attribution::{self, Attribution, Cause, Rules, first_id},
    content::{
        Content, Credit, Node, Reading,
        flat::{Flat, number},
    },
    format::compare::Comparer,
};

/// Snapshots of one document, from a first one up to the latest that was added.
pub struct Sequence {
    comparer: Comparer,
    attribution: Attribution,
    latest: Reading,
    was_spent: bool,
}

impl Sequence {
    /// `size` is the length of the stored state. It says how much work the content may cause.
    pub fn new(first: Content, size: usize, purpose: Purpose) -> Self {
        let mut latest = reading(first);
        latest.flat.ids.push((0, first_id(0)));
        let attribution = Attribution::new(purpose, || latest.clone());
        Self { comparer: Comparer::for_size(size), attribution, latest, was_spent: false }
    }

    /// Adds the snapshot at `seq`, which `step` led to.
    pub fn add(&mut self, seq: Seq, next: Content, size: usize, step: Step) -> Result<(), Limit> {
        let before = mem::replace(&mut self.latest, reading(next)).flat;
        let after = &mut self.latest.flat;
        self.comparer.allow(size);
        let kept = align(&mut self.comparer, &before.text, &after.text)?;
        let mut edit = step.into_edit(seq);
        // Out of time, the comparison may have taken old words for new ones.
        if self.comparer.is_spent() {
            (edit.user_id, edit.candidates, self.was_spent) = (None, Some([].into()), true);
        }

        // What stayed keeps its ids, as if the log had told.
        let (first, mut done) = (self.attribution.begin(edit, Cause::Edit), 0);
        for found in kept {
            if done < found.new {
                number(&mut after.ids, done, first + done as u64);
            }
            for (range, id) in before.ids_in(found.old_range()) {
                number(&mut after.ids, found.at_old(range).new, id);
            }
            done = found.new + found.len;
        }
        if done < after.text.len() {
            number(&mut after.ids, done, first + done as u64);
        }
        Limit::StateNodes.check(after.ids.len())?;
        let step = attribution::Step::new(&before, after);
        self.attribution.step(attribution::Step { rules: Rules::COMPARED, ..step });
        Ok(())
    }

    /// For a blame. `seq` is that of the latest snapshot. `None` if it ever ran out of time, since
    /// another try may know more writers.
    pub fn origins(&self, seq: Seq) -> Option<Origins> {
        (!self.was_spent).then(|| self.attribution.origins(seq, &self.latest.flat))
    }

    /// For a blame. They must be of the latest snapshot.
    pub fn go_on_from(&mut self, origins: &Origins) {
        self.attribution.resume(origins, &self.latest.flat);
    }

    /// The latest snapshot, with who wrote it or with what changed, as the purpose was.
    pub fn finish(self) -> Result<Content, Limit> {
        self.attribution.content(self.latest)
    }
}

/// Attribution wants a line feed before the first line too.
fn reading(Content { mut nodes, .. }: Content) -> Reading {
    nodes.insert(0, Node::Break(Credit::default()));
    Reading { flat: Flat::of(&nodes), nodes }
}
