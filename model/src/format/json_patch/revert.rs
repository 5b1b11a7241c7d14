//! Undoing entries of a JSON document. A value goes back unless a kept entry has changed it since.

use std::collections::HashMap;

use super::{JsonPatch, restore};
use crate::{
    Entry, InputError, Limit, Patches,
    format::{
        Restoring,
        compare::{Comparer, Fingerprint},
        revert::Reverter,
    },
    input,
    value::Value,
};

pub struct JsonReverter {
    document: JsonPatch,
    /// The document before and after each run of undone entries.
    runs: Vec<[Value; 2]>,
    is_in_run: bool,
    work: usize,
}

impl JsonReverter {
    pub fn new(document: JsonPatch) -> Self {
        Self { document, runs: Vec::new(), is_in_run: false, work: 0 }
    }

    fn end_run(&mut self) {
        if let Some([_, after]) = self.runs.last_mut().filter(|_| self.is_in_run) {
            *after = self.document.root.clone();
        }
        self.is_in_run = false;
    }
}

impl Reverter for JsonReverter {
    fn apply(&mut self, entry: &Entry, is_undone: bool) -> Result<(), InputError> {
        if !is_undone {
            self.end_run();
        } else if !std::mem::replace(&mut self.is_in_run, true) {
            // Each state that is kept may come to share nothing with the next.
            self.work += 8 * self.document.root.nodes();
            Limit::RevertWork.check(self.work)?;
            self.runs.push([self.document.root.clone(), Value::Null]);
        }
        for patch in entry.patches.each() {
            self.document.perform(input::parse(patch.as_bytes())?)?;
        }
        Ok(())
    }

    fn finish(mut self: Box<Self>, _entropy: u64) -> Result<Option<Patches>, InputError> {
        self.end_run();
        let (now, comparer) = (&self.document.root, &mut Comparer::for_size(self.document.size));
        let undone = |now, [before, after]: &[Value; 2]| undo(comparer, before, after, &now);
        let wanted = self.runs.iter().rev().fold(now.clone(), undone);
        let restoring = Restoring { is_revert: true, ..Restoring::default() };
        (wanted != *now).then(|| restore::patches(now, &wanted, &restoring)).transpose()
    }
}

/// `now`, without what turned `before` into `after`.
fn undo(comparer: &mut Comparer, before: &Value, after: &Value, now: &Value) -> Value {
    match (before, after, now) {
        _ if before == after => now.clone(),
        _ if after == now => before.clone(),
        (Value::Object(_), Value::Object(_), Value::Object(_)) => {
            let kept = now.members().filter_map(|(key, is)| {
                let value = match (before.member(&key), after.member(&key)) {
                    (Some(was), Some(became)) => undo(comparer, was, became, &is),
                    (None, Some(added)) => without(comparer, added, &is)?,
                    _ => is,
                };
                Some((key, value))
            });
            let is_gone = |key: &str| after.member(key).is_none() && now.member(key).is_none();
            Value::object(kept.chain(before.members().filter(|(key, _)| is_gone(key))))
        }
        (Value::Array(_), Value::Array(_), Value::Array(_)) => {
            undo_items(comparer, before, after, now)
        }
        _ => now.clone(),
    }
}

/// What kept entries have made of a value that undone ones added. `None` if they left it alone.
fn without(comparer: &mut Comparer, added: &Value, now: &Value) -> Option<Value> {
    (added != now).then(|| match added.emptied() {
        Some(empty) => undo(comparer, &empty, added, now),
        None => now.clone(),
    })
}

fn undo_items(comparer: &mut Comparer, before: &Value, after: &Value, now: &Value) -> Value {
    let [before, after, now] = [before, after, now].map(|array| Vec::from_iter(array.items()));
    let prints = |items: &[&Value]| Vec::from_iter(items.iter().map(|item| Fingerprint::of(item)));
    let between = prints(&after);
    let origins = comparer.pairs(&between, &prints(&before), |_, _| true);
    let later = HashMap::<_, _>::from_iter(comparer.pairs(&between, &prints(&now), |_, _| true));
    let origins = HashMap::<_, _>::from_iter(origins);
    let (mut items, mut before_done, mut now_done) = (Vec::new(), 0, 0);
    for index in 0..=after.len() {
        let is_end = index == after.len();
        let was = origins.get(&index).copied().or(is_end.then_some(before.len()));
        let is = later.get(&index).copied().or(is_end.then_some(now.len()));
        if let Some(was) = was {
            items.extend(before[before_done..was].iter().copied().cloned());
            before_done = was + 1;
        }
        let Some(is) = is else { continue };
        items.extend(now[now_done..is].iter().copied().cloned());
        now_done = is + 1;
        items.extend(match was {
            _ if is_end => None,
            Some(was) => Some(undo(comparer, before[was], after[index], now[is])),
            None => without(comparer, after[index], now[is]),
        });
    }
    items.into_iter().collect()
}
