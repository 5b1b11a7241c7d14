//! Undoing entries of a ProseMirror document.

use std::{collections::BTreeMap, sync::Arc};

use super::{
    Outcome, ProseMirror, Step, fit::Fitter, node::Node, restore, schema::Schema, step::StepType,
    tracker::StepTracker,
};
use crate::{
    Entry, Format, Patches, Plan, Seq, Tracker,
    format::{
        Restoring,
        restore::width,
        revert::{
            Item, Part, ROOT, Reverter, Role, Treatment, Weave, boxed, unboxed,
            writers::{PartsOfWords, after_deletions},
        },
    },
    value::Value,
};

pub struct StepReverter(pub StepTracker, pub Weave);

fn items(document: &ProseMirror) -> Vec<Item> {
    let mut items = Vec::new();
    add(&document.schema, &document.root, ROOT, &mut items);
    items
}

/// A node's properties are its `type`, each `attr:…`, and for each `mark:…` the marks of that type.
fn add(schema: &Schema, node: &Node, parent: u64, items: &mut Vec<Item>) {
    let kind = &schema.nodes[node.kind];
    let attributes =
        node.attributes.members().map(|(name, value)| (format!("attr:{name}").into(), value));
    let marks = node.marks.chunk_by(|one, next| one.kind == next.kind).map(|marks| {
        let name = format!("mark:{}", schema.marks[marks[0].kind].name);
        (name.into(), marks.iter().map(|mark| mark.to_value(schema)).collect())
    });
    let properties =
        boxed(attributes.chain(marks).chain([("type".into(), Value::String(kind.name.clone()))]));
    if let Some(text) = &node.text {
        return items.extend(
            text.pieces().map(|(text, id)| Item::text(id, parent, text, properties.clone())),
        );
    }
    let role = match Role::of_block(&kind.name) {
        _ if kind.is_leaf => Role::Atom,
        _ if parent == ROOT => Role::Document,
        _ if kind.has_inline_content => Role::Line,
        // The schema tells the rest.
        role @ (Role::List | Role::Row | Role::Wrapper | Role::Group) => role,
        _ => Role::Block,
    };
    items.push(Item::node(node.id, parent, role, properties));
    node.children.iter().for_each(|child| add(schema, child, node.id, items));
}

/// What comes back gives way to the schema, where a kept entry has changed what lies around it.
fn to_value(schema: &Schema, fitter: &mut Fitter, part: &Part) -> Outcome<Option<Value>> {
    let properties = BTreeMap::<Arc<str>, Value>::from_iter(unboxed(&part.properties));
    let named = |prefix: &'static str| {
        properties.iter().filter_map(move |(name, it)| Some((name.strip_prefix(prefix)?, it)))
    };
    let node = Value::object(properties.get("type").map(|name| ("type", name.clone())));
    // The document may have moved to a schema that lacks the type of a node or a mark.
    let Ok(kind) = schema.node_kind(&node) else { return Ok(None) };
    let marks = named("mark:").flat_map(|(_, marks)| marks.items());
    let mut content = Vec::new();
    for child in part.wanted() {
        content.extend(to_value(schema, fitter, child)?);
    }
    let content = match part.is_untouched() {
        true => content.into_iter().collect(),
        false => fitter.content(kind, content)?,
    };
    let members = [
        ("attrs", Value::object(named("attr:").map(|(name, value)| (name, value.clone())))),
        ("marks", marks.filter(|mark| schema.mark_kind(mark).is_ok()).cloned().collect()),
        ("content", content),
        ("text", Value::String(part.text.clone())),
    ];
    Ok(Some(Value::object(node.members().chain(members.map(|(key, value)| (key.into(), value))))))
}

fn only_inserts(step: &Step) -> bool {
    let mut nodes = step.slice.iter().flat_map(|slice| slice.items_of("content"));
    (step.step_type, step.from, &step.schema) == (StepType::Replace, step.to, &None)
        && nodes.all(|node| node.string("type") == Some("text"))
}

impl Reverter for StepReverter {
    fn plan(&mut self, plan: Plan, base: Seq) {
        self.0.plan(plan, base);
    }

    fn apply(&mut self, entry: &Entry, is_undone: bool) -> Outcome {
        let Self(tracker, weave) = self;
        let treatment = Treatment::of(entry, is_undone, only_inserts);
        weave.before_entry(treatment, &tracker.attribution, || items(&tracker.document))?;
        tracker.apply(entry)
    }

    fn finish(self: Box<Self>, _entropy: u64) -> Outcome<Option<Patches>> {
        let Self(StepTracker { mut document, attribution, .. }, weave) = *self;
        let root = weave.finish(&attribution, items(&document))?;
        let Some(doc) = root.children.first().filter(|doc| !doc.is_untouched()) else {
            return Ok(None);
        };
        let wanted = to_value(&document.schema, &mut Fitter::new(&document.schema), doc)?;
        let Some(wanted) = wanted else { return Ok(None) };
        let mut steps = Vec::new();
        delete(&document.schema, &document.root, 0, &PartsOfWords::of(doc), &mut steps);
        for step in &steps {
            document.apply(step.to_json()?.to()?)?;
        }
        let restoring = Restoring { is_revert: true, ..Restoring::default() };
        after_deletions(&steps, &restore::patches(&document, &wanted, &restoring)?).map(Some)
    }
}

/// Adds the steps that delete `texts` from a node whose content begins at `start`, the last first.
fn delete(
    schema: &Schema,
    node: &Node,
    start: usize,
    texts: &PartsOfWords,
    steps: &mut Vec<Value>,
) {
    let may_lose_text =
        schema.nodes[node.kind].content.is_free() && node.check_children(schema).is_ok();
    let mut at = start + node.content_size();
    for child in node.children.iter().rev() {
        at -= child.size;
        delete(schema, child, at + 1, texts, steps);
        let Some(text) = child.text.as_ref().filter(|_| may_lose_text) else { continue };
        for (offset, gone) in texts.among(text.pieces()) {
            let (from, to) = (at + offset, at + offset + width(&gone));
            steps.push(Value::object([
                ("stepType", "replace".into()),
                ("from", from.into()),
                ("to", to.into()),
            ]));
        }
    }
}
