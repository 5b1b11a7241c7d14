//! The `slate` format: Slate's array of nodes, edited by its operations.
//!
//! Nothing is normalized here: an editor's normalizations are operations in its log.

mod apply;
mod inserted;
mod node;
mod operation;
mod read;
mod restore;
mod revert;
#[cfg(test)]
mod tests;
mod tracer;
mod tracker;

pub use self::operation::Operation;
pub(super) use self::read::Element;
use self::{
    node::{Node, Tally},
    tracker::SlateTracker,
};
use super::{
    Attributable, Format, Purpose, Restoring, Tracker,
    memory::{Rate, Rates},
};
use crate::{
    InputError, Json, Patches,
    content::Content,
    format::revert::{Reverter, Weave},
    render::{Editor, EditorJson},
    search::Tracer,
    value::Value,
};

/// A Slate document.
pub struct Slate {
    /// An element with no properties, as Slate's editor is.
    root: Node,
    tally: Tally,
    /// Each operation may leave its text in more pieces, which cost memory.
    applied: usize,
    /// Content is numbered, so that attribution knows it wherever it goes.
    next_id: u64,
}

impl Format for Slate {
    const NAME: &'static str = "slate";
    type Patch = Operation;

    fn open(snapshot: &Json) -> Result<Self, InputError> {
        let mut next_id = 0;
        let root = Node::root(&Value::read(snapshot)?, &mut next_id)?;
        Ok(Self { tally: root.deep_tally(), root, applied: 0, next_id })
    }

    fn apply(&mut self, operation: Operation) -> Result<(), InputError> {
        self.edit(operation).map(drop)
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

impl Attributable for Slate {
    const LABEL: &str = "Rich text";
    const MEMORY: Rates = Rates {
        opening: Rate { byte: 8, node: 280, patch: 160, ..Rate::NONE },
        writing: Rate { byte: 4, ..Rate::NONE },
        tracker: Rate { byte: 2, node: 180, patch: 140, ..Rate::NONE },
        answer: Rate { byte: 5, node: 170, patch: 380, ..Rate::NONE },
        changes: Rate { node: 120, ..Rate::NONE },
        restoring: Rate { byte: 5, node: 280, ..Rate::NONE },
        ..Rates::JSON
    };

    fn inserted(patch: &str) -> usize {
        inserted::characters(patch)
    }

    fn content(&self) -> Content {
        read::read(&self.root, &read::Window::default()).into_content()
    }

    fn editor_json(snapshot: &Json, _root: Option<&str>) -> Result<EditorJson, InputError> {
        Ok(EditorJson { value: Value::read(snapshot)?, editor: Editor::Slate })
    }

    fn reverter(snapshot: &Json) -> Result<Box<dyn Reverter>, InputError> {
        let tracker = SlateTracker::new(snapshot, Purpose::Blame)?;
        Ok(Box::new(revert::SlateReverter(tracker, Weave::default())))
    }

    fn tracer() -> Box<dyn Tracer> {
        Box::<tracer::SlateTracer>::default()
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
