//! Undoing entries of a ProseMirror document.

use std::{collections::BTreeMap, sync::Arc};

use super::{Outcome, ProseMirror, node::Node, restore, schema::Schema, tracker::StepTracker};
use crate::{
    Entry, Patches, Plan, Seq, Tracker,
    content::{Attributes, Kind},
    format::{
        Restoring,
        revert::{Fate, Item, Part, ROOT, Reverter, Role, Weave, boxed, unboxed},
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
    let role = match &*kind.name {
        _ if kind.is_leaf => Role::Atom,
        _ if kind.has_inline_content || parent == ROOT => Role::Line,
        "blockGroup" => Role::List,
        name => Role::of_block(&Kind::named(name, &Attributes::default())),
    };
    items.push(Item::node(node.id, parent, role, properties));
    node.children.iter().for_each(|child| add(schema, child, node.id, items));
}

/// What comes back gives way to the schema, where a kept entry has changed its parent's type.
fn to_value(schema: &Schema, part: &Part, parent: Option<usize>) -> Option<Value> {
    let properties = BTreeMap::<Arc<str>, Value>::from_iter(unboxed(&part.properties));
    let named = |prefix: &'static str| {
        properties.iter().filter_map(move |(name, it)| Some((name.strip_prefix(prefix)?, it)))
    };
    let node = Value::object([("type", properties.get("type")?.clone())]);
    let (kind, parent) =
        (schema.node_kind(&node).ok()?, parent.map(|parent| &schema.nodes[parent]));
    if part.fate == Fate::Added && parent.is_some_and(|parent| !parent.children[kind]) {
        return None;
    }
    let is_allowed = |mark: &&Value| {
        schema.mark_kind(mark).is_ok_and(|it| parent.is_none_or(|parent| parent.marks[it]))
    };
    let members = [
        ("attrs", Value::object(named("attr:").map(|(name, value)| (name, value.clone())))),
        (
            "marks",
            named("mark:")
                .flat_map(|(_, marks)| marks.items())
                .filter(is_allowed)
                .cloned()
                .collect(),
        ),
        (
            "content",
            part.wanted().filter_map(|child| to_value(schema, child, Some(kind))).collect(),
        ),
        ("text", Value::String(part.text.clone())),
    ];
    Some(Value::object(node.members().chain(members.map(|(key, value)| (key.into(), value)))))
}

impl Reverter for StepReverter {
    fn plan(&mut self, plan: Plan, base: Seq) {
        self.0.plan(plan, base);
    }

    fn apply(&mut self, entry: &Entry, is_undone: bool) -> Outcome {
        let Self(tracker, weave) = self;
        weave.before_entry(is_undone, &tracker.attribution, || items(&tracker.document))?;
        tracker.apply(entry)
    }

    fn finish(self: Box<Self>, _entropy: u64) -> Outcome<Option<Patches>> {
        let Self(StepTracker { document, attribution }, weave) = *self;
        let root = weave.finish(&attribution, items(&document))?;
        let wanted = root.children.first().filter(|doc| !doc.is_untouched());
        let wanted = wanted.and_then(|doc| to_value(&document.schema, doc, None));
        let restoring = Restoring { is_revert: true, ..Restoring::default() };
        wanted.map(|wanted| restore::patches(&document, &wanted, &restoring)).transpose()
    }
}
