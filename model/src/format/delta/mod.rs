//! The `delta` format: Quill's Delta. Lengths count UTF-16 units, and an embed as one.

mod apply;
mod change;
mod read;
mod restore;
#[cfg(test)]
mod tests;
mod tracer;
mod tracker;

pub use self::change::Change;
use self::{change::Op, tracker::DeltaTracker};
use super::{
    Attributable, Format, Purpose, Restoring, Tracker,
    inline::Span,
    memory::{Extent, Rate, Rates},
    revert::{Reverter, Weave},
    runs::Runs,
};
use crate::{
    InputError, Json, Limit, Patches,
    content::{Content, NODE_IDS},
    render::{Editor, EditorJson},
    search::Tracer,
    value::Value,
};

/// A Quill document.
pub struct Delta {
    /// No two neighbours are texts with the same attributes.
    inserts: Vec<Insert>,
    width: usize,
    /// The length of the snapshot, and its values.
    bytes: usize,
    values: usize,
    /// Each line is a block of the content, and so counts towards the limit on nodes.
    lines: usize,
    /// Each change may leave its text in more pieces, which cost memory.
    applied: usize,
    work: usize,
    /// Content is numbered, so that attribution knows it wherever it goes.
    next_id: u64,
}

struct Insert {
    content: Inserted,
    /// An object with no nulls.
    attributes: Value,
}

enum Inserted {
    Text(Runs),
    Embed(Value, u64),
}

impl Insert {
    fn width(&self) -> usize {
        if let Inserted::Text(runs) = &self.content { runs.width() } else { 1 }
    }

    fn span(&self) -> Span {
        let content = match &self.content {
            Inserted::Text(runs) => runs.string().as_str().into(),
            Inserted::Embed(embed, _) => embed.clone(),
        };
        Span { content, marks: self.attributes.clone(), width: self.width() }
    }
}

impl Delta {
    fn spans(&self) -> Vec<Span> {
        self.inserts.iter().map(Insert::span).collect()
    }
}

/// A short text can be many lines, and each is a block.
fn extent(json: &str) -> Extent {
    let feeds = [r"\n", r"\u000a", r"\u000A"].map(|feed| json.matches(feed).count());
    Extent { lists: feeds.iter().sum(), ..Extent::of_patch(json) }
}

impl Format for Delta {
    const NAME: &'static str = "delta";

    type Patch = Change;

    fn open(snapshot: &Json) -> Result<Self, InputError> {
        // Before the ops take memory. That count has an empty container twice.
        Limit::StateNodes.check(Extent::of_patch(snapshot.as_str()).nodes / 2)?;
        let inserts: Change = snapshot.to()?;
        if inserts.ops.iter().any(|op| !matches!(op, Op::Text(..) | Op::Embed(..))) {
            return Err(InputError::invalid(
                "a delta snapshot must have only inserts: quill.getContents()",
            ));
        }
        let bytes = r#"{"ops":[]}"#.len();
        // The first ids are for the line feed before the first line.
        let mut delta = Self {
            inserts: Vec::new(),
            width: 0,
            bytes,
            values: 2,
            lines: 0,
            applied: 0,
            work: 0,
            next_id: NODE_IDS,
        };
        delta.apply(inserts).map(|()| delta)
    }

    fn apply(&mut self, change: Change) -> Result<(), InputError> {
        apply::apply(self, change)
    }

    fn snapshot(&self) -> Result<Json, InputError> {
        let op = |Span { content, marks, .. }| restore::op("insert", content, marks);
        Value::object([("ops", self.inserts.iter().map(Insert::span).map(op).collect())]).to_json()
    }

    fn size(&self) -> usize {
        self.bytes
    }

    fn weight(&self) -> usize {
        self.bytes + 256 * (self.values + self.applied)
    }

    fn work(&self) -> usize {
        self.work
    }

    fn same_content(&self, other: &Self) -> bool {
        self.spans() == other.spans()
    }
}

impl Attributable for Delta {
    const LABEL: &str = "Quill";
    const MEMORY: Rates = Rates {
        opening: Rate { byte: 9, node: 280, patch: 160, ..Rate::NONE },
        writing: Rate { byte: 5, node: 200, ..Rate::NONE },
        tracker: Rate { byte: 2, node: 180, list: 1100, patch: 140, ..Rate::NONE },
        answer: Rate { byte: 8, node: 300, list: 950, patch: 380, ..Rate::NONE },
        restoring: Rate { byte: 8, node: 400, ..Rate::NONE },
        count_snapshot: |json| Extent { patches: 0, ..extent(json) },
        count_patch: |json| extent(json).unless_typed(|| !json.contains(":{")),
        ..Rates::JSON
    };

    fn inserted(patch: &str) -> usize {
        let ops = serde_json::from_str::<Change>(patch).map_or(Vec::new(), |change| change.ops);
        let characters =
            |op| if let Op::Text(units, _) = op { char::decode_utf16(units).count() } else { 0 };
        ops.into_iter().map(characters).sum()
    }

    fn content(&self) -> Content {
        read::lines(self, 0, 0).into_content()
    }

    fn editor_json(snapshot: &Json, _root: Option<&str>) -> Result<EditorJson, InputError> {
        Ok(EditorJson { value: Value::read(snapshot)?, editor: Editor::Quill })
    }

    fn reverter(snapshot: &Json) -> Result<Box<dyn Reverter>, InputError> {
        Ok(Box::new(restore::DeltaReverter(
            DeltaTracker::new(snapshot, Purpose::Blame)?,
            Weave::default(),
        )))
    }

    fn tracer() -> Box<dyn Tracer> {
        Box::<tracer::DeltaTracer>::default()
    }

    fn track(snapshot: &Json, purpose: Purpose) -> Result<Box<dyn Tracker>, InputError> {
        Ok(Box::new(DeltaTracker::new(snapshot, purpose)?))
    }

    fn restore(
        present: &Json,
        wanted: &Json,
        restoring: &Restoring,
    ) -> Result<Patches, InputError> {
        restore::patches(&Self::open(present)?, &Self::open(wanted)?, restoring)
    }
}
