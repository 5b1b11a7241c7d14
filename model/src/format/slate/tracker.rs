//! Following a Slate document through its log.

use super::{Slate, draw, ledger::Ledger, node::Node};
use crate::{
    Entry, InputError, Json, Purpose, Tracker, input,
    outline::{Origin, Outline},
    value::Value,
};

pub struct SlateTracker {
    now: Slate,
    /// The snapshot, for a diff. Its content has the same places here and in `now`.
    then: Option<Node>,
    ledger: Ledger,
}

impl SlateTracker {
    pub fn new(snapshot: &Json, purpose: Purpose) -> Result<Self, InputError> {
        let (snapshot, placed) = (Value::read(snapshot)?, purpose == Purpose::Diff);
        let read = || Slate::read(&snapshot, placed.then_some(0));
        let then = placed.then(read).transpose()?.map(|then| then.root);
        Ok(Self { now: read()?, then, ledger: Ledger { placed, ..Ledger::default() } })
    }
}

impl Tracker for SlateTracker {
    fn apply(&mut self, entry: &Entry) -> Result<(), InputError> {
        self.ledger.origin = Origin::Inserted(entry.into());
        let mut patches = entry.patches.each();
        patches.try_for_each(|op| self.now.edit(input::parse(op.as_bytes())?, &mut self.ledger))
    }

    fn outline(&self) -> Outline {
        match &self.then {
            Some(then) => draw::compared(then, &self.now.root, &self.ledger.removed),
            None => draw::plain(&self.now.root),
        }
    }
}
