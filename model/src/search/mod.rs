//! Finding a passage in every version of a document, and masking it there.
//!
//! A format's [`Tracer`] numbers each UTF-16 unit of text that its log ever inserted, and lays all of
//! them out in reading order, each with its lifetime. One `scan` of that finds the passage in all
//! versions at once. Since a unit keeps its number, masking it also masks the half-typed passage.

mod finder;
mod marked;
mod passage;
mod place;
mod redactor;
mod scan;
mod sequence;
mod strings;
#[cfg(test)]
mod tests;
mod text_log;
mod values;

pub use self::place::{Found, Place, PlaceKind, Quotation, SearchPage, SearchRequest, Skipped};
#[doc(hidden)]
pub use self::{
    finder::{Finder, Findings},
    marked::Marked,
    passage::{Fill, Passage},
    redactor::Redactor,
    sequence::Piece,
    strings::Node,
    text_log::TextLog,
    values::{in_thread, mask_thread},
};
pub(crate) use self::{
    passage::{EDGE, MASK, OBJECT},
    sequence::{ALIVE, Sequence},
    strings::{Token, tokens},
};
use crate::{Entry, FormatName, InputError, Json, Patches};

/// The `clientId` of the entry that deletes a passage from the present.
pub const CLIENT: &str = "annals-redaction";

/// What a format tells a search. Strings that it does not claim in `log` are searched as values.
#[doc(hidden)]
pub trait Tracer: Send + Sync {
    /// Comes once, and first.
    fn open(&mut self, snapshot: &Node, log: &mut TextLog) -> Result<(), InputError>;

    /// Follows one patch of a stored entry.
    fn apply(&mut self, patch: &Node, log: &mut TextLog) -> Result<(), InputError>;

    /// How many of the entry's last patches are Annals' own record, and no content.
    fn recorded(&self, _entry: &Entry) -> usize {
        0
    }

    /// All text so far, in reading order.
    fn pieces(&mut self, log: &mut TextLog) -> Vec<Piece>;

    /// Deletes what is marked from the latest version. `None` if that has none of it.
    fn deletion(
        &self,
        log: &TextLog,
        marked: &Marked,
        entropy: u64,
    ) -> Result<Option<Patches>, InputError>;

    /// Where the text is not in JSON strings: the snapshot or the patch with what is marked masked.
    /// `None` leaves it as it is.
    fn mask(
        &self,
        _json: &str,
        _log: &TextLog,
        _marked: &Marked,
    ) -> Result<Option<Json>, InputError> {
        Ok(None)
    }
}

/// What is stored was checked on its way in, so no caller reads this.
pub(crate) fn malformed() -> InputError {
    InputError::invalid("it does not apply")
}

fn tracer(format: &FormatName) -> Option<Box<dyn Tracer>> {
    Some((format.capabilities()?.tracer?)())
}
