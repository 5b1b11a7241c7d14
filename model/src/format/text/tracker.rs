//! Following a text through its log.

use super::{TextPatch, plain};
use crate::{
    Entry, InputError, Plan, Purpose, Seq, Tracker, Written,
    attribution::{Attribution, Cause, Step, UNREAD, first_id},
    content::{
        Content, Reading,
        flat::{Flat, SKIPPED},
    },
    format::runs::Runs,
    input,
};

pub struct TextTracker {
    pub runs: Runs,
    pub attribution: Attribution,
}

impl TextTracker {
    pub fn new(text: &str, purpose: Purpose) -> Self {
        let runs = Runs::new(text, first_id(0));
        Self { attribution: Attribution::new(purpose, || read(&runs)), runs }
    }
}

fn read(runs: &Runs) -> Reading {
    let mut flat = Flat::default();
    runs.pieces().for_each(|(text, id)| flat.push(text, id));
    Reading { nodes: plain(flat.text.clone()), flat }
}

impl Tracker for TextTracker {
    fn plan(&mut self, plan: Plan, base: Seq) {
        self.attribution.plan(plan, base, || read(&self.runs));
    }

    fn apply(&mut self, entry: &Entry) -> Result<(), InputError> {
        let cause = Cause::of(entry);
        let first = self.attribution.begin(entry.into(), cause);
        let mut patches: Vec<TextPatch> = input::parse(entry.patches.as_str().as_bytes())?;
        if let Cause::Restore(Some(_)) = cause {
            // Its record, which inserts a note and deletes it.
            patches.truncate(patches.len().saturating_sub(2));
        }
        let is_key =
            |patch: &TextPatch| patch.insert.iter().all(|text| text.chars().nth(1).is_none());
        let is_typing = cause == Cause::Edit && patches.iter().all(is_key);

        let (mut before, mut after) = (Flat::default(), Flat::default());
        let (mut next_id, mut last_end) = (first, None);
        for (index, TextPatch { at, delete, insert }) in patches.into_iter().enumerate() {
            let (text, count) = (insert.unwrap_or_default(), delete.unwrap_or(0));
            let width = self.runs.width();
            let removed = self.runs.splice(at, count, &text, next_id)?;
            let end = at + count + self.runs.width() - width;
            if last_end.replace(end).is_some_and(|last| last != at) && !is_typing {
                let id = first_id(UNREAD) + (index * SKIPPED.len()) as u64;
                [&mut before, &mut after].into_iter().for_each(|flat| flat.push(SKIPPED, id));
            }
            if count > 0 {
                removed
                    .pieces()
                    .filter(|(_, id)| *id < first)
                    .for_each(|(text, id)| before.push(text, id));
            }
            if !is_typing {
                after.push(&text, next_id);
            }
            next_id += text.len() as u64;
        }
        self.attribution.step(Step { is_typing, ..Step::new(&before, &after) });
        self.attribution.end(|| read(&self.runs));
        Ok(())
    }

    fn has_missed_a_version(&self) -> bool {
        self.attribution.has_missed_a_version()
    }

    fn content(&self) -> Result<Content, InputError> {
        Ok(self.attribution.content(read(&self.runs))?)
    }

    fn written(&self) -> Vec<Written> {
        self.attribution.written()
    }
}
