//! Follows each character of a text through the log.

use super::{TextPatch, plain};
use crate::{
    Entry, InputError, Purpose, Tracker,
    format::runs::Runs,
    input,
    outline::{Edit, Marks, Origin, Outline},
};

pub struct TextTracker {
    runs: Runs,
    purpose: Purpose,
}

impl TextTracker {
    pub fn new(text: &str, purpose: Purpose) -> Self {
        Self { runs: Runs::new(text, &Origin::Base), purpose }
    }
}

impl Tracker for TextTracker {
    fn apply(&mut self, entry: &Entry) -> Result<(), InputError> {
        let edit = Edit::from(entry);
        let patches: Vec<TextPatch> = input::parse(entry.patches.as_str().as_bytes())?;
        for TextPatch { at, delete, insert } in patches {
            if let Some(count @ 1..) = delete {
                self.runs.delete(at, count, &edit, self.purpose)?;
            }
            if let Some(text) = insert.filter(|text| !text.is_empty()) {
                self.runs.insert(at, &text, &edit)?;
            }
        }
        Ok(())
    }

    fn outline(&self) -> Outline {
        plain(self.runs.marked(&Marks::default()))
    }
}
