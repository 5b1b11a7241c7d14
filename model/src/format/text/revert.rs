//! Undoing entries of a text.

use super::{TextPatch, tracker::TextTracker};
use crate::{
    Entry, InputError, Patches, Plan, Seq, Tracker,
    content::Attributes,
    format::{
        restore::width,
        revert::{Fate, Item, ROOT, Reverter, Treatment, Weave},
    },
};

pub struct TextReverter(pub TextTracker, pub Weave);

fn items(tracker: &TextTracker) -> Vec<Item> {
    let item = |(text, id)| Item::text(id, ROOT, text, Attributes::default());
    tracker.runs.pieces().map(item).collect()
}

impl Reverter for TextReverter {
    fn plan(&mut self, plan: Plan, base: Seq) {
        self.0.plan(plan, base);
    }

    fn apply(&mut self, entry: &Entry, is_undone: bool) -> Result<(), InputError> {
        let Self(tracker, weave) = self;
        let treatment =
            Treatment::of(entry, is_undone, |patch: &TextPatch| patch.delete.unwrap_or(0) == 0);
        weave.before_entry(treatment, &tracker.attribution, || items(tracker))?;
        tracker.apply(entry)
    }

    fn finish(self: Box<Self>, _entropy: u64) -> Result<Option<Patches>, InputError> {
        let Self(tracker, weave) = *self;
        let (mut patches, mut at, mut is_open) = (Vec::<TextPatch>::new(), 0, false);
        for part in weave.finish(&tracker.attribution, items(&tracker))?.children {
            let is_kept = matches!(part.fate, Fate::Kept(_));
            if !is_kept && !is_open {
                patches.push(TextPatch { at, delete: None, insert: None });
            }
            is_open = !is_kept;
            match (&part.fate, patches.last_mut()) {
                (Fate::Removed, Some(patch)) => *patch.delete.get_or_insert(0) += width(&part.text),
                (Fate::Added, Some(patch)) => {
                    patch.insert.get_or_insert_default().push_str(&part.text)
                }
                _ => {}
            }
            at += if part.fate == Fate::Removed { 0 } else { width(&part.text) };
        }
        (!patches.is_empty()).then(|| Patches::of(&patches)).transpose()
    }
}
