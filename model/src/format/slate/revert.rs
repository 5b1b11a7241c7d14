//! Undoing entries of a Slate document.

use std::{collections::HashMap, sync::Arc};

use super::{node::Node, restore, tracker::SlateTracker};
use crate::{
    Entry, Format, InputError, Json, Patches, Plan, Seq, Tracker,
    content::{Attributes, Kind},
    format::{
        Restoring,
        revert::{
            AROUND, Item, Part, ROOT, Reverter, Role, Treatment, Weave, boxed, unboxed,
            writers::{PartsOfWords, after_deletions},
        },
    },
    value::Value,
};

/// The root has no id of its own.
const DOCUMENT: u64 = ROOT - 1;

pub struct SlateReverter(pub SlateTracker, pub Weave);

fn items(root: &Node) -> Vec<Item> {
    let mut items = Vec::new();
    items.push(Item::node(DOCUMENT, ROOT, Role::Document, Attributes::default()));
    add_children(root, (DOCUMENT, Role::Document), &[], &mut items);
    items
}

fn shell(node: &Node) -> impl Iterator<Item = (Arc<str>, Value)> {
    let content = if node.is_element() { "children" } else { "text" };
    let members = node.shell.iter().filter(move |(name, _)| ***name != *content);
    members.map(|(name, value)| (name.clone(), value.clone()))
}

/// An inline element, such as a link, is a property of the content in it.
fn add_children(of: &Node, (parent, role): (u64, Role), around: &[Value], items: &mut Vec<Item>) {
    for node in &of.children {
        let wrappers =
            (!around.is_empty()).then(|| (AROUND.into(), around.iter().cloned().collect()));
        let properties = boxed(shell(node)).with(wrappers);
        if !node.is_element() {
            items.extend(
                node.pieces().map(|(text, id)| Item::text(id, parent, text, properties.clone())),
            );
            continue;
        }
        let name = node.shell.get("type").and_then(Value::as_str).unwrap_or("paragraph");
        let is_blank = node.children.iter().all(|it| !it.is_element() && it.width() == 0);
        let own = match Role::of_block(name) {
            _ if role == Role::Line && !is_blank => {
                let around = [around, &[Value::object(shell(node))]].concat();
                add_children(node, (parent, role), &around, items);
                continue;
            }
            _ if is_blank && Kind::named(name, &Attributes::default()) == Kind::Other => Role::Atom,
            _ if node.holds_text() => Role::Line,
            role @ (Role::List | Role::Row) => role,
            _ => Role::Block,
        };
        items.push(Item::node(node.id, parent, own, properties));
        add_children(node, (node.id, own), &[], items);
    }
}

/// As Slate normalizes them: leaves that are alike as one, and a leaf on each side of an inline.
/// `level` of the elements around the parts have been written.
fn children(
    parts: &[&Part],
    is_line: bool,
    level: usize,
    present: &HashMap<u64, &Node>,
) -> Result<Value, InputError> {
    let blank = || Value::object([("text", "".into())]);
    let (mut nodes, mut follows_text) = (Vec::new(), false);
    let is_one_node = |one: &&Part, next: &&Part| match one.wrapper(level) {
        None => {
            (one.role, next.role) == (Role::Text, Role::Text) && one.properties == next.properties
        }
        wrapper => wrapper == next.wrapper(level),
    };
    for parts in parts.chunk_by(is_one_node) {
        let (part, wrapper) = (parts[0], parts[0].wrapper(level));
        let is_text = part.role == Role::Text && wrapper.is_none();
        nodes.extend((is_line && !is_text && !follows_text).then(blank));
        follows_text = is_text;
        let shell = Value::object(unboxed(&part.properties.without(&[AROUND])));
        nodes.push(match (wrapper, present.get(&part.id)) {
            (Some(wrapper), _) => {
                wrapper.with("children", children(parts, true, level + 1, present)?)
            }
            _ if is_text => shell
                .with("text", String::from_iter(parts.iter().map(|it| &*it.text)).as_str().into()),
            (_, Some(node)) if part.is_untouched() => Value::read(&Json::of(node)?)?,
            _ => {
                let is_line = matches!(part.role, Role::Line | Role::Atom);
                shell.with(
                    "children",
                    children(&Vec::from_iter(part.wanted()), is_line, 0, present)?,
                )
            }
        });
    }
    nodes.extend((is_line && !follows_text).then(blank));
    Ok(nodes.into_iter().collect())
}

fn only_inserts(operation: &Value) -> bool {
    matches!(operation.string("type"), Some("insert_text" | "set_selection"))
}

impl Reverter for SlateReverter {
    fn plan(&mut self, plan: Plan, base: Seq) {
        self.0.plan(plan, base);
    }

    fn apply(&mut self, entry: &Entry, is_undone: bool) -> Result<(), InputError> {
        let Self(tracker, weave) = self;
        let treatment = Treatment::of(entry, is_undone, only_inserts);
        weave.before_entry(treatment, &tracker.attribution, || items(&tracker.document.root))?;
        tracker.apply(entry)
    }

    fn finish(self: Box<Self>, _entropy: u64) -> Result<Option<Patches>, InputError> {
        let Self(SlateTracker { mut document, attribution }, weave) = *self;
        let root = weave.finish(&attribution, items(&document.root))?;
        if root.is_untouched() {
            return Ok(None);
        }
        let elements = document.root.walk().skip(1).filter(|node| node.is_element());
        let blocks = Vec::from_iter(root.wanted().flat_map(Part::wanted));
        let wanted = children(&blocks, false, 0, &elements.map(|node| (node.id, node)).collect())?;
        let mut operations = Vec::new();
        delete(&document.root, &mut Vec::new(), &PartsOfWords::of(&root), &mut operations);
        for operation in &operations {
            document.apply(operation.to_json()?.to()?)?;
        }
        let restoring = Restoring { is_revert: true, ..Restoring::default() };
        let rest = restore::patches(&Value::read(&document.snapshot()?)?, &wanted, &restoring)?;
        after_deletions(&operations, &rest).map(Some)
    }
}

/// Adds the operations that delete `texts` from the node at `path`.
fn delete(node: &Node, path: &mut Vec<usize>, texts: &PartsOfWords, operations: &mut Vec<Value>) {
    for (offset, gone) in texts.among(node.pieces()) {
        operations.push(Value::object([
            ("type", "remove_text".into()),
            ("path", path.iter().copied().map(Value::from).collect()),
            ("offset", offset.into()),
            ("text", gone.as_str().into()),
        ]));
    }
    for (index, child) in node.children.iter().enumerate() {
        path.push(index);
        delete(child, path, texts, operations);
        path.pop();
    }
}
