//! A text's log, for a search.

use super::TextPatch;
use crate::{
    Entry, InputError, Patches,
    search::{Marked, Node, Piece, Sequence, TextLog, Tracer, malformed},
};

#[derive(Default)]
pub struct TextTracer(Sequence);

impl Tracer for TextTracer {
    fn open(&mut self, snapshot: &Node, log: &mut TextLog) -> Result<(), InputError> {
        self.0.insert(0, log.text(snapshot.token().ok_or_else(malformed)?), log.tick)
    }

    fn apply(&mut self, patch: &Node, log: &mut TextLog) -> Result<(), InputError> {
        let at = patch.whole("at")?;
        self.0.delete(at, patch.get("delete").and_then(Node::as_whole).unwrap_or(0), log.tick)?;
        patch.string("insert").map_or(Ok(()), |text| self.0.insert(at, log.text(text), log.tick))
    }

    fn recorded(&self, entry: &Entry) -> usize {
        entry.restored_from().map_or(0, |_| 2)
    }

    fn pieces(&mut self, _: &mut TextLog) -> Vec<Piece> {
        self.0.pieces().cloned().collect()
    }

    fn deletion(
        &self,
        _: &TextLog,
        marked: &Marked,
        _: u64,
    ) -> Result<Option<Patches>, InputError> {
        let delete =
            |(at, run): (usize, Vec<u32>)| TextPatch { at, delete: Some(run.len()), insert: None };
        Patches::of_some(&Vec::from_iter(self.0.marked(marked).into_iter().map(delete)))
    }
}
