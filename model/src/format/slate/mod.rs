//! The `slate` format: Slate's array of nodes, edited by its operations.
//!
//! Nothing is normalized here: an editor's normalizations are operations in its log.

mod apply;
mod draw;
mod ledger;
mod node;
mod operation;
mod restore;
#[cfg(test)]
mod tests;
mod tracker;

pub use self::operation::Operation;
use self::{
    ledger::Ledger,
    node::{Node, Tally},
    tracker::SlateTracker,
};
use super::{Format, Legible, Purpose, Restoring, Tracker};
use crate::{InputError, Json, Patches, outline::Outline, value::Value};

/// A Slate document.
pub struct Slate {
    /// An element with no properties, as Slate's editor is.
    root: Node,
    tally: Tally,
    /// Each operation may leave its text in more pieces, which cost memory.
    applied: usize,
}

impl Slate {
    /// With `places`, numbers the content so that it can be recognized wherever it goes.
    fn read(snapshot: &Value, places: Option<usize>) -> Result<Self, InputError> {
        let root = Node::root(snapshot, places)?;
        Ok(Self { tally: root.deep_tally(), root, applied: 0 })
    }
}

impl Format for Slate {
    const NAME: &'static str = "slate";
    type Patch = Operation;

    fn open(snapshot: &Json) -> Result<Self, InputError> {
        Self::read(&Value::read(snapshot)?, None)
    }

    fn apply(&mut self, operation: Operation) -> Result<(), InputError> {
        self.edit(operation, &mut Ledger::default())
    }

    fn snapshot(&self) -> Result<Json, InputError> {
        Json::of(&self.root.children)
    }

    fn size(&self) -> usize {
        // No comma follows the root.
        self.tally.bytes - 1
    }

    fn weight(&self) -> usize {
        self.size() + 256 * (self.tally.values + self.applied)
    }

    fn same_content(&self, other: &Self) -> bool {
        self.root.is_like(&other.root)
    }
}

impl Legible for Slate {
    fn outline(&self) -> Outline {
        draw::plain(&self.root)
    }

    fn track(snapshot: &Json, purpose: Purpose) -> Result<Box<dyn Tracker>, InputError> {
        Ok(Box::new(SlateTracker::new(snapshot, purpose)?))
    }

    fn restore(
        present: &Json,
        wanted: &Json,
        restoring: &Restoring,
    ) -> Result<Patches, InputError> {
        restore::patches(&Value::read(present)?, &Value::read(wanted)?, restoring)
    }
}
