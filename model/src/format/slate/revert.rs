//! Undoing entries of a Slate document.

use std::collections::HashMap;

use super::{node::Node, restore, tracker::SlateTracker};
use crate::{
    Entry, Format, InputError, Json, Patches, Plan, Seq, Tracker,
    content::{Attributes, Kind},
    format::{
        Restoring,
        revert::{Item, Part, ROOT, Reverter, Role, Weave, boxed, unboxed},
    },
    value::Value,
};

pub struct SlateReverter(pub SlateTracker, pub Weave);

fn items(root: &Node) -> Vec<Item> {
    let mut items = Vec::new();
    add_children(root, ROOT, &mut items);
    items
}

fn add_children(parent: &Node, parent_id: u64, items: &mut Vec<Item>) {
    for node in &parent.children {
        let content = if node.is_element() { "children" } else { "text" };
        let members = node.shell.iter().filter(|(name, _)| ***name != *content);
        let properties = boxed(members.map(|(name, value)| (name.clone(), value.clone())));
        if !node.is_element() {
            let text = |(text, id)| Item::text(id, parent_id, text, properties.clone());
            items.extend(node.pieces().map(text));
            continue;
        }
        let name = node.shell.get("type").and_then(Value::as_str).unwrap_or("paragraph");
        let is_blank = node.children.iter().all(|it| !it.is_element() && it.width() == 0);
        let role = match Kind::named(name, &Attributes::default()) {
            Kind::Other if is_blank => Role::Atom,
            _ if node.holds_text() => Role::Line,
            kind => Role::of_block(&kind),
        };
        items.push(Item::node(node.id, parent_id, role, properties));
        add_children(node, node.id, items);
    }
}

/// As Slate normalizes them: leaves that are alike as one, and a leaf on each side of an inline.
fn children(parent: &Part, present: &HashMap<u64, &Node>) -> Result<Value, InputError> {
    let is_line = parent.id != ROOT && matches!(parent.role, Role::Line | Role::Atom);
    let blank = || Value::object([("text", "".into())]);
    let (wanted, mut nodes, mut follows_text) =
        (Vec::from_iter(parent.wanted()), Vec::new(), false);
    let is_one_leaf = |one: &&Part, next: &&Part| {
        (one.role, next.role) == (Role::Text, Role::Text) && one.properties == next.properties
    };
    for parts in wanted.chunk_by(is_one_leaf) {
        let (part, is_text) = (parts[0], parts[0].role == Role::Text);
        nodes.extend((is_line && !is_text && !follows_text).then(blank));
        follows_text = is_text;
        let shell = Value::object(unboxed(&part.properties));
        nodes.push(match present.get(&part.id) {
            _ if is_text => shell
                .with("text", String::from_iter(parts.iter().map(|it| &*it.text)).as_str().into()),
            Some(node) if part.is_untouched() => Value::read(&Json::of(node)?)?,
            _ => shell.with("children", children(part, present)?),
        });
    }
    nodes.extend((is_line && !follows_text).then(blank));
    Ok(nodes.into_iter().collect())
}

impl Reverter for SlateReverter {
    fn plan(&mut self, plan: Plan, base: Seq) {
        self.0.plan(plan, base);
    }

    fn apply(&mut self, entry: &Entry, is_undone: bool) -> Result<(), InputError> {
        let Self(tracker, weave) = self;
        weave.before_entry(is_undone, &tracker.attribution, || items(&tracker.document.root))?;
        tracker.apply(entry)
    }

    fn finish(self: Box<Self>, _entropy: u64) -> Result<Option<Patches>, InputError> {
        let Self(SlateTracker { document, attribution }, weave) = *self;
        let root = weave.finish(&attribution, items(&document.root))?;
        if root.is_untouched() {
            return Ok(None);
        }
        let elements = document.root.walk().skip(1).filter(|node| node.is_element());
        let wanted = children(&root, &elements.map(|node| (node.id, node)).collect())?;
        let restoring = Restoring { is_revert: true, ..Restoring::default() };
        restore::patches(&Value::read(&document.snapshot()?)?, &wanted, &restoring).map(Some)
    }
}
