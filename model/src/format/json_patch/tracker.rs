//! Blame and diff: a replay that keeps a [`Provenance`] in step with the document.

use std::sync::Arc;

use super::{
    Effect, JsonPatch, Pointer,
    compare::Comparison,
    drawing,
    pointer::Pointers,
    provenance::{Provenance, Traced},
};
use crate::{
    Change, Entry, InputError, Property, Purpose, Seq, Span, Tracker,
    content::{Content, Edit},
    input,
    value::Value,
};

pub(super) struct JsonTracker {
    purpose: Purpose,
    base: Value,
    document: JsonPatch,
    provenance: Provenance,
    /// The first edit that replaced the whole document.
    replaced: Option<Arc<Edit>>,
}

impl JsonTracker {
    pub fn new(document: JsonPatch, purpose: Purpose) -> Self {
        let base = document.root.clone();
        Self { purpose, base, document, provenance: Provenance::default(), replaced: None }
    }

    fn follow(&mut self, Effect { taken, put }: Effect, edit: &Arc<Edit>) {
        let taken = taken.as_deref().and_then(<[_]>::split_last);
        let moved = taken.map(|(step, parent)| self.provenance.take(parent, step, edit));
        let Some((path, how)) = put else { return };
        let kept = moved.filter(|_| self.purpose == Purpose::Blame);
        let provenance = kept.unwrap_or_else(|| Provenance::written(edit));
        match path.split_last() {
            Some((step, parent)) => self.provenance.put(parent, step, how, provenance, edit),
            None => {
                self.provenance = provenance;
                self.replaced.get_or_insert_with(|| edit.clone());
            }
        }
    }

    fn now(&self) -> Traced<'_> {
        self.provenance.of(&self.document.root)
    }
}

impl Tracker for JsonTracker {
    fn apply(&mut self, entry: &Entry) -> Result<(), InputError> {
        let edit = Arc::new(Edit::from(entry));
        for patch in entry.patches.each() {
            let effect = self.document.perform(input::parse(patch.as_bytes())?)?;
            self.follow(effect, &edit);
        }
        Ok(())
    }

    fn content(&self) -> Result<Content, InputError> {
        Ok(Content::from(match (self.purpose, &self.replaced) {
            (Purpose::Blame, _) => drawing::present(self.now()),
            (Purpose::Diff, None) => drawing::compared(&self.base, self.now()),
            (Purpose::Diff, Some(by)) => {
                let mut nodes = drawing::deleted(&self.base, by);
                nodes.extend(drawing::present(self.now()));
                nodes
            }
        }))
    }

    /// A leaf is a scalar or an empty container.
    fn blame(&self, base: Seq) -> Result<Vec<Span>, InputError> {
        let (mut spans, mut pointers) = (Vec::new(), Pointers::default());
        let mut pending = vec![(Pointer::default(), self.now())];
        while let Some((path, traced)) = pending.pop() {
            let children = traced.children();
            for child in children.iter().rev() {
                pending.push((pointers.join(&path, &child.step)?, child.traced));
            }
            if children.is_empty() {
                let seq = traced.edit.map_or(base, |edit| edit.seq);
                spans.push(Span {
                    text: None,
                    path: Some(path.as_str().to_owned()),
                    user_id: traced.edit.and_then(|edit| edit.user_id.clone()),
                    agent: traced.edit.and_then(|edit| edit.agent.clone()),
                    first_seq: seq,
                    last_seq: seq,
                    placed: None,
                    candidates: None,
                });
            }
        }
        Ok(spans)
    }

    fn diff(&self) -> Result<(Vec<Change>, Vec<Property>), InputError> {
        Ok((Comparison::of(&self.base, self.now())?.changes()?, Vec::new()))
    }
}
