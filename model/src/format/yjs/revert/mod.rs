//! Undoing entries of a Yjs document: its shared types as items, and the outcome as an update.

mod wanted;

use std::collections::BTreeMap;

use super::{bindings::Binding, restore, tracker::YjsTracker, tree::Type, view::View, wire::Shape};
use crate::{
    Entry, InputError, Patches, Plan, Seq, Tracker,
    content::{Attributes, Kind},
    format::{
        Restoring,
        revert::{Item, ROOT, Reverter, Role, Weave},
    },
    value::Value,
};

/// The property of a Lexical text: the attributes of the map that stands before it.
const RUN: &str = "run";

pub struct YjsReverter {
    pub tracker: YjsTracker,
    pub undone: Vec<bool>,
}

impl Reverter for YjsReverter {
    fn plan(&mut self, plan: Plan, base: Seq) {
        self.tracker.plan(plan, base);
    }

    fn apply(&mut self, entry: &Entry, is_undone: bool) -> Result<(), InputError> {
        self.undone.push(is_undone);
        self.tracker.apply(entry)
    }

    fn finish(self: Box<Self>, entropy: u64) -> Result<Option<Patches>, InputError> {
        let weave = std::cell::RefCell::new(Ok(Weave::default()));
        let runs = std::cell::RefCell::new(Runs::new());
        let observe = &mut |attribution: &_, view: View| {
            let list = || items(view, &mut runs.borrow_mut());
            let next = weave.replace(Ok(Weave::default())).and_then(|mut weave: Weave| {
                weave.before_entry(self.undone[view.stamp], attribution, list).map(|()| weave)
            });
            *weave.borrow_mut() = next;
        };
        self.tracker.follow_with(observe, |layout, attribution, view| {
            let latest = items(view, &mut runs.borrow_mut());
            let root = weave.replace(Ok(Weave::default()))?.finish(attribution, latest)?;
            if root.is_untouched() {
                return Ok(None);
            }
            let (roots, parents, members) = wanted::types(view, &runs.borrow(), &root);
            let wanted = super::layout::Layout::of(parents.iter().zip(members));
            let restoring =
                Restoring { roots: Some(roots), is_revert: true, ..Restoring::default() };
            let next = self.tracker.history.unused_client(entropy);
            restore::between(layout, &wanted, next, &restoring).map(Some)
        })
    }
}

/// For each value of [`RUN`], the id of a map that has had those attributes, and the version then.
type Runs = BTreeMap<String, (u64, usize)>;

/// A mark's property is its JSON, and a key's is the index of the item that holds its value.
fn items(view: View, runs: &mut Runs) -> Vec<Item> {
    let mut items = Vec::new();
    for root in &view.tree.types[..view.tree.roots] {
        add_type(view, root, ROOT, Attributes::default(), runs, &mut items);
    }
    items
}

fn add_type(
    view: View,
    of: &Type,
    parent: u64,
    marks: Attributes,
    runs: &mut Runs,
    items: &mut Vec<Item>,
) {
    let keys = || view.all(of.keys.clone());
    let plain = keys().filter(|(_, item)| item.own.is_none());
    let plain = plain.map(|(index, item)| {
        (key_property(item.key.unwrap_or_default()).into(), Value::from(index as usize))
    });
    items.push(Item::node(of.id, parent, role(view, of), marks.with(plain)));
    let mut marks = Attributes::default();
    for (_, item) in view.all(of.children.clone()) {
        let own = view.tree.own(item);
        if let Some((name, json)) = item.piece.mark() {
            let value = if json == "null" { Value::Null } else { json.into() };
            marks = marks.with([(mark_property(name).into(), value)]);
        } else if let Some(text) = item.text() {
            items.push(Item::text(item.id, of.id, &String::from_utf16_lossy(text), marks.clone()));
        } else if let Some(run) = own.and_then(|own| lexical_run(view, own)) {
            runs.entry(run.clone()).or_insert((item.id, view.stamp));
            marks = marks.with([(RUN.into(), run.as_str().into())]);
        } else {
            marks = marks.without(&[RUN]);
            match own {
                Some(own) => add_type(view, own, of.id, marks.clone(), runs, items),
                None => items.push(Item::node(item.id, of.id, Role::Atom, marks.clone())),
            }
        }
    }
    for own in keys().filter_map(|(_, item)| view.tree.own(item)) {
        add_type(view, own, of.id, Attributes::default(), runs, items);
    }
}

fn key_property(key: &str) -> String {
    format!("key:{key}")
}

fn mark_property(name: &str) -> String {
    format!("mark:{name}")
}

/// The attributes of a map that begins a run of Lexical's text.
fn lexical_run(view: View, of: &Type) -> Option<String> {
    let is_map = of.binding == Binding::Lexical && of.shape == Some(Shape::Map);
    let attributes = is_map.then(|| view.attributes(of))?;
    (attributes.string(&["__type"]) != Some("linebreak")).then(|| attributes.to_value().to_string())
}

fn role(view: View, of: &Type) -> Role {
    let attributes = match (of.binding, of.shape) {
        (Binding::ProseMirror | Binding::BlockNote, Some(Shape::XmlText)) => {
            return Role::TextHolder;
        }
        (Binding::Lexical, Some(Shape::Map | Shape::XmlElement)) => return Role::Atom,
        (Binding::Data | Binding::Text | Binding::Quill, _) | (_, None) => return Role::Line,
        (Binding::ProseMirror | Binding::BlockNote, _) => Attributes::default(),
        (Binding::Lexical | Binding::Slate, _) => view.attributes(of),
    };
    match attributes.string(&["__type", "type"]).unwrap_or(of.name) {
        "blockGroup" | "list" => Role::List,
        name => match Kind::named(name, &attributes) {
            Kind::Other if view.is_empty(of) => Role::Atom,
            _ if view.is_empty(of) => Role::Line,
            kind => Role::of_block(&kind),
        },
    }
}
