//! The entry that turns a tracked text back into its snapshot.

use super::{TextPatch, escaped_len};
use crate::{
    InputError, Limit, Patches,
    format::runs::Runs,
    outline::{Marks, Origin, Run},
};

/// About what a patch takes besides its text: `{"at":1234567,"delete":1,"insert":""},`.
const PATCH_BYTES: usize = 36;

/// Text to replace, after `kept` UTF-16 units that stay.
#[derive(Default)]
struct Hunk {
    kept: usize,
    present: String,
    wanted: String,
}

pub fn undo(runs: &Runs) -> Result<Patches, InputError> {
    let runs = runs.marked(&Marks::default());
    match Patches::of(&patches(&hunks(&runs, 0))) {
        // Retyping the short stretches between changes costs their authorship, but saves patches.
        Err(InputError::TooLarge(Limit::EntryBytes | Limit::StateBytes)) => {
            Patches::of(&patches(&hunks(&runs, PATCH_BYTES)))
        }
        exact => exact,
    }
}

/// A hunk swallows unchanged text that follows a change and is at most `bridge` bytes long.
fn hunks(runs: &[Run], bridge: usize) -> Vec<Hunk> {
    let (mut hunks, mut hunk) = (Vec::new(), Hunk::default());
    for (index, Run { text, origin, .. }) in runs.iter().enumerate() {
        let between_changes = index > 0 && index + 1 < runs.len();
        match origin {
            Origin::Inserted(_) => hunk.present.push_str(text),
            Origin::Deleted(_) => hunk.wanted.push_str(text),
            Origin::Base if between_changes && escaped_len(text) <= bridge => {
                hunk.present.push_str(text);
                hunk.wanted.push_str(text);
            }
            Origin::Base => {
                hunks.push(hunk);
                hunk = Hunk { kept: width(text), ..Hunk::default() };
            }
        }
    }
    hunks.push(hunk);
    hunks
}

/// Hunks that shrink the text go first, so it is never larger than at the start or at the end.
fn patches(hunks: &[Hunk]) -> Vec<TextPatch> {
    let (mut shrinking, mut growing) = (Vec::new(), Vec::new());
    let (mut first_pass, mut second_pass) = (0, 0);
    for Hunk { kept, present, wanted } in hunks {
        let (deleted, inserted) = (width(present), width(wanted));
        let patch = |at| TextPatch {
            at: at + kept,
            delete: (deleted > 0).then_some(deleted),
            insert: (inserted > 0).then(|| wanted.clone()),
        };
        if escaped_len(wanted) < escaped_len(present) {
            shrinking.push(patch(first_pass));
            first_pass += kept + inserted;
        } else {
            growing.extend((present != wanted).then(|| patch(second_pass)));
            first_pass += kept + deleted;
        }
        second_pass += kept + inserted;
    }
    shrinking.append(&mut growing);
    shrinking
}

fn width(text: &str) -> usize {
    text.encode_utf16().count()
}
