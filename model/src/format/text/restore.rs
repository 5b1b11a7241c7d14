//! The entry that turns a text into an earlier one.

use super::{TextPatch, escaped_len};
use crate::{
    InputError, Limit, Patches,
    format::{
        Restoring,
        compare::{Comparer, Hunk},
        restore::{record::Record, width},
    },
};

/// About what a patch takes besides its text: `{"at":1234567,"delete":1,"insert":""},`.
const PATCH_BYTES: usize = 36;

pub fn patches(present: &str, wanted: &str, restoring: &Restoring) -> Result<Patches, InputError> {
    let mut comparer = Comparer::for_size(present.len() + wanted.len());
    let mut hunks = restoring.hunks(&mut comparer, present, wanted);
    let record =
        Vec::from_iter(Record::of(restoring).into_iter().flat_map(Record::as_text_patches));
    // A text within a few bytes of the limit has no room for the note, and goes without it.
    let note = record.iter().flat_map(|patch| &patch.insert).map(String::len).sum::<usize>();
    let has_room = Limit::StateBytes.check(escaped_len(wanted) + 2 + note).is_ok();
    let entry = |hunks: &[Hunk]| {
        let mut patches = edits(present, wanted, hunks);
        patches.extend(record.iter().filter(|_| has_room).cloned());
        Patches::of(&patches)
    };
    match entry(&hunks) {
        // Replacing the short text between two changes as well saves a patch.
        Err(InputError::TooLarge(Limit::EntryBytes | Limit::StateBytes)) => {
            hunks.dedup_by(|next, hunk| {
                let joins = escaped_len(&present[hunk.old.end..next.old.start]) <= PATCH_BYTES;
                if joins {
                    (hunk.old.end, hunk.new.end) = (next.old.end, next.new.end);
                }
                joins
            });
            entry(&hunks)
        }
        exact => exact,
    }
}

/// Hunks that shrink the text go first, so it is never larger than at the start or at the end.
fn edits(present: &str, wanted: &str, hunks: &[Hunk]) -> Vec<TextPatch> {
    let (mut shrinking, mut growing) = (Vec::new(), Vec::new());
    let (mut done, mut first_pass, mut second_pass) = (0, 0, 0);
    for Hunk { old, new } in hunks {
        let kept = width(&present[done..old.start]);
        done = old.end;
        let (old, new) = (&present[old.clone()], &wanted[new.clone()]);
        let (deleted, inserted) = (width(old), width(new));
        let patch = |at| TextPatch {
            at: at + kept,
            delete: (deleted > 0).then_some(deleted),
            insert: (inserted > 0).then(|| new.to_owned()),
        };
        if escaped_len(new) < escaped_len(old) {
            shrinking.push(patch(first_pass));
            first_pass += kept + inserted;
        } else {
            growing.push(patch(second_pass));
            first_pass += kept + deleted;
        }
        second_pass += kept + inserted;
    }
    shrinking.append(&mut growing);
    shrinking
}
