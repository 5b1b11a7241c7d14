//! The `prosemirror` format: a document with its schema, edited by ProseMirror's steps.
//!
//! A step is refused where ProseMirror refuses it. Only the values of attributes are left to the sync
//! server, since a schema's JSON has neither their validators nor a default of `undefined`.

mod expression;
mod fit;
mod marks;
mod node;
mod read;
mod replace;
mod restore;
mod revert;
mod schema;
mod step;
#[cfg(test)]
pub(crate) mod tests;
mod tracer;
mod tracker;

pub use self::step::Step;
use self::{
    node::{Node, Reader},
    schema::Schema,
    tracker::StepTracker,
};
use super::{
    Attributable, Format, Purpose, Restoring, Tracker,
    memory::{Extent, Rate, Rates},
    revert::{Reverter, Weave},
};
use crate::{
    InputError, Json, Limit, Patches,
    content::Content,
    render::{Editor, EditorJson},
    search::Tracer,
    value::Value,
};

type Outcome<T = ()> = Result<T, InputError>;

/// A ProseMirror document.
pub struct ProseMirror {
    schema: Schema,
    root: Node,
    counts: Counts,
}

/// What reading nodes and applying steps keep count of.
#[derive(Default)]
struct Counts {
    /// The length of all text, as JSON. The nodes know the length of the rest.
    text_bytes: usize,
    work: usize,
    /// Each step may leave its text in more pieces, which cost memory.
    applied: usize,
    /// Content is numbered, so that attribution knows it wherever it goes.
    next_id: u64,
}

impl ProseMirror {
    fn new(schema: Schema, doc: &Value) -> Outcome<Self> {
        let mut counts = Counts::default();
        let root = Reader::new(&schema, &mut counts).node(doc).map_err(|error| at("doc", error))?;
        if schema.nodes[root.kind].is_leaf {
            return Err(InputError::invalid("doc: must be a node that has content: doc.toJSON()"));
        }
        // An editor may start with no content, and then adds what the schema requires.
        if !root.children.is_empty() {
            root.check_children(&schema).map_err(|error| at("doc", error))?;
        }
        let document = Self { schema, root, counts };
        document.check_limits().map(|()| document)
    }

    fn check_limits(&self) -> Outcome {
        Limit::StateNodes.check(self.root.tally.values + self.schema.json.nodes())?;
        Ok(Limit::StateBytes.check(self.size())?)
    }
}

/// Names the member that a refusal is about.
fn at(member: &str, error: InputError) -> InputError {
    match error {
        InputError::Invalid(why) => InputError::Invalid(format!("{member}: {why}")),
        too_large => too_large,
    }
}

fn parts(snapshot: &Json) -> Outcome<[Value; 2]> {
    let value = Value::read(snapshot)?;
    match (value.member("schema"), value.member("doc")) {
        (Some(schema), Some(doc)) => Ok([schema.clone(), doc.clone()]),
        _ => Err(InputError::invalid(
            "a prosemirror snapshot must be {schema, doc}: the schema's spec, and doc.toJSON()",
        )),
    }
}

impl Format for ProseMirror {
    const NAME: &'static str = "prosemirror";

    type Patch = Step;

    fn open(snapshot: &Json) -> Outcome<Self> {
        let [schema, doc] = parts(snapshot)?;
        Self::new(Schema::read(&schema).map_err(|error| at("schema", error))?, &doc)
    }

    fn apply(&mut self, step: Step) -> Outcome {
        self.counts.applied += 1;
        step.apply(self)?;
        self.check_limits()
    }

    fn snapshot(&self) -> Outcome<Json> {
        let doc = self.root.to_value(&self.schema);
        Value::object([("schema", self.schema.json.clone()), ("doc", doc)]).to_json()
    }

    fn size(&self) -> usize {
        r#"{"schema":,"doc":}"#.len()
            + self.schema.json.size()
            + self.root.tally.bytes
            + self.counts.text_bytes
    }

    fn weight(&self) -> usize {
        self.size() + 256 * (self.root.tally.values + self.schema.weight() + self.counts.applied)
    }

    fn work(&self) -> usize {
        self.counts.work
    }

    fn same_content(&self, other: &Self) -> bool {
        self.schema.json == other.schema.json
            && self.root.to_value(&self.schema) == other.root.to_value(&other.schema)
    }
}

impl Attributable for ProseMirror {
    const LABEL: &str = "ProseMirror";
    const MEMORY: Rates = Rates {
        opening: Rate { byte: 5, node: 340, patch: 160, ..Rate::NONE },
        writing: Rate { byte: 5, node: 200, ..Rate::NONE },
        tracker: Rate { byte: 2, node: 260, patch: 140, ..Rate::NONE },
        answer: Rate { byte: 5, node: 300, patch: 380, ..Rate::NONE },
        restoring: Rate { byte: 8, node: 600, ..Rate::NONE },
        count_patch: |json| {
            let has_only_text =
                || json.matches(r#""type""#).count() == json.matches(r#""type":"text""#).count();
            Extent::of_patch(json).unless_typed(has_only_text)
        },
        ..Rates::JSON
    };

    fn inserted(patch: &str) -> usize {
        fn characters(node: &Value) -> usize {
            let own = node.string("text").map_or(0, |text| text.chars().count());
            own + node.items_of("content").map(characters).sum::<usize>()
        }
        serde_json::from_str::<Step>(patch)
            .ok()
            .and_then(|step| step.slice)
            .map_or(0, |it| characters(&it))
    }

    fn content(&self) -> Content {
        read::read(self, 0, 0).into_content()
    }

    fn editor_json(snapshot: &Json, _root: Option<&str>) -> Outcome<EditorJson> {
        let [_, value] = parts(snapshot)?;
        Ok(EditorJson { value, editor: Editor::ProseMirror })
    }

    fn reverter(snapshot: &Json) -> Outcome<Box<dyn Reverter>> {
        Ok(Box::new(revert::StepReverter(
            StepTracker::new(snapshot, Purpose::Blame)?,
            Weave::default(),
        )))
    }

    fn tracer() -> Box<dyn Tracer> {
        Box::<tracer::StepTracer>::default()
    }

    fn track(snapshot: &Json, purpose: Purpose) -> Outcome<Box<dyn Tracker>> {
        Ok(Box::new(StepTracker::new(snapshot, purpose)?))
    }

    /// The schema stays as it is, since open editors have it.
    fn restore(present: &Json, wanted: &Json, restoring: &Restoring) -> Outcome<Patches> {
        let [_, wanted] = parts(wanted)?;
        restore::patches(&Self::open(present)?, &wanted, restoring)
    }
}
