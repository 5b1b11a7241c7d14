//! A Quill document's log, for a search.

use serde_json::json;

use crate::{
    InputError, Patches,
    search::{Marked, Node, OBJECT, Piece, Sequence, TextLog, Tracer},
};

#[derive(Default)]
pub struct DeltaTracer(Sequence);

impl Tracer for DeltaTracer {
    fn open(&mut self, snapshot: &Node, log: &mut TextLog) -> Result<(), InputError> {
        self.apply(snapshot, log)
    }

    fn apply(&mut self, patch: &Node, log: &mut TextLog) -> Result<(), InputError> {
        let mut at = 0;
        for op in patch.items_of("ops") {
            let count = |name| op.get(name).and_then(Node::as_whole).unwrap_or(0);
            let units = match op.get("insert") {
                Some(Node::String(text)) => log.text(*text),
                Some(Node::Object(_)) => log.sign(OBJECT),
                _ => 0..0,
            };
            self.0.delete(at, count("delete"), log.tick)?;
            self.0.insert(at, units.clone(), log.tick)?;
            at += units.len() + count("retain");
        }
        Ok(())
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
        let (mut ops, mut end) = (Vec::new(), 0);
        for (at, run) in self.0.marked(marked).into_iter().rev() {
            ops.extend((at > end).then(|| json!({"retain": at - end})));
            ops.push(json!({"delete": run.len()}));
            end = at + run.len();
        }
        (end > 0).then(|| Patches::of(&[json!({"ops": ops})])).transpose()
    }
}
