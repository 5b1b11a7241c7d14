//! One version's shared types as items.
//!
//! A type within a line, such as a link, is a property of the text in it. So is the map that stands
//! before a run of Lexical's text.

use std::{collections::HashMap, sync::Arc};

use indexmap::IndexSet;
use yrs::Any;

use crate::{
    content::{Attributes, Kind},
    format::{
        revert::{AROUND, Item, ROOT, Role, TYPE, boxed},
        yjs::{
            bindings::Binding,
            tree::{self, Index, Type},
            view::View,
            wire::{Content, Shape},
        },
    },
    value::Value,
};

/// The number of a node's own content: its shape and its name.
pub const CONTENT: &str = "content";
/// These begin the names of properties. A mark's value is its JSON. A key's is the number of its
/// content, or the JSON of a shared type.
pub const MARK: &str = "mark:";
pub const KEY: &str = "key:";
pub const RUN: &str = "run:";
/// A run has one for each bit of its `__format`, since each is a mark of its own, and one with no number.
pub const BIT: &str = "bit:";

/// What properties stand for.
#[derive(Default)]
pub struct Values {
    pub contents: IndexSet<Content>,
    /// By an item: the number of its content.
    numbers: HashMap<Index, usize>,
    /// By its JSON: an item that was such a shared type, and the version then.
    pub types: HashMap<Arc<str>, (Index, usize)>,
}

impl Values {
    pub fn items(&mut self, view: View) -> Vec<Item> {
        let mut items = Vec::new();
        for root in &view.tree.types[..view.tree.roots] {
            self.add_type(view, root, ROOT, &Attributes::default(), &mut items);
        }
        items
    }

    fn add_type(
        &mut self,
        view: View,
        of: &Type,
        parent: u64,
        marks: &Attributes,
        items: &mut Vec<Item>,
    ) {
        let role = role(view, of);
        let properties = marks.with(self.properties(view, of, role != Role::Data));
        items.push(Item::node(of.id, parent, role, properties));
        self.add_children(view, of, (of.id, role), &Attributes::default(), items);
        let keys = view.all(of.keys.clone()).filter(|_| role == Role::Data);
        for own in keys.filter_map(|(_, item)| view.tree.own(item)) {
            self.add_type(view, own, of.id, &Attributes::default(), items);
        }
    }

    fn add_children(
        &mut self,
        view: View,
        of: &Type,
        (parent, role): (u64, Role),
        around: &Attributes,
        items: &mut Vec<Item>,
    ) {
        let (mut marks, mut run) = (around.clone(), None::<Attributes>);
        for (index, item) in view.all(of.children.clone()) {
            if let Some((name, json)) = item.piece.mark() {
                let value = if json == "null" { Value::Null } else { json.into() };
                marks = marks.with([(format!("{MARK}{name}").into(), value)]);
                continue;
            }
            if let Some(text) = item.text() {
                let properties = run.as_ref().unwrap_or(&marks).clone();
                items.push(Item::text(
                    item.id,
                    parent,
                    &String::from_utf16_lossy(text),
                    properties,
                ));
                continue;
            }
            run = None;
            match view.tree.own(item) {
                Some(own) if is_run(view, own) => run = Some(marks.with(self.run(view, own))),
                Some(own) if role == Role::Line && is_inline(view, own) => {
                    let outer = around.get(AROUND).into_iter().flat_map(Value::items).cloned();
                    let all = outer.chain([Value::object(self.properties(view, own, true))]);
                    let around = Attributes::from_iter([(AROUND, all.collect())]);
                    self.add_children(view, own, (parent, role), &around, items);
                }
                Some(own) => self.add_type(view, own, parent, &marks, items),
                None => {
                    let content = [(CONTENT.into(), self.number(view, index))];
                    items.push(Item::node(item.id, parent, Role::Atom, marks.with(content)));
                }
            }
        }
    }

    /// `has_types` says whether its keys that hold shared types are properties too.
    fn properties(&mut self, view: View, of: &Type, has_types: bool) -> Vec<(Arc<str>, Value)> {
        let name = boxed([(TYPE.into(), type_name(view, of))]);
        let mut properties = Vec::from_iter(name.iter().map(|(key, it)| (key.clone(), it.clone())));
        properties.extend(of.item.map(|index| (CONTENT.into(), self.number(view, index))));
        for (index, item) in view.all(of.keys.clone()) {
            let value = match view.tree.own(item) {
                Some(own) if has_types => {
                    let json = Arc::<str>::from(view.plain(own).to_string());
                    self.types.entry(json.clone()).or_insert((index, view.stamp));
                    Value::String(json)
                }
                Some(_) => continue,
                None => self.number(view, index),
            };
            properties.push((format!("{KEY}{}", item.key.unwrap_or_default()).into(), value));
        }
        properties
    }

    fn run(&mut self, view: View, map: &Type) -> Vec<(Arc<str>, Value)> {
        let mut properties = self.properties(view, map, true);
        if let Some(format) = view.attributes(map).number(&["__format"]) {
            properties.retain(|(name, _)| name.strip_prefix(KEY) != Some("__format"));
            let bits = (0..u32::BITS)
                .filter(|bit| format >> bit & 1 == 1)
                .map(|bit| format!("{BIT}{bit}"));
            properties
                .extend(bits.chain([BIT.into()]).map(|name| (name.into(), Value::Bool(true))));
        }
        // Two mentions or tabs in a row stay two.
        if type_name(view, map).as_str() != Some("text") {
            properties.push(("id".into(), map.id.to_string().as_str().into()));
        }
        properties.into_iter().map(|(name, value)| (format!("{RUN}{name}").into(), value)).collect()
    }

    fn number(&mut self, view: View, index: Index) -> Value {
        let item = view.tree.item(index);
        let add = || self.contents.insert_full(content(item, item.units.clone())).0;
        (*self.numbers.entry(index).or_insert_with(add)).into()
    }
}

/// Of some of the units of its piece.
pub fn content(item: &tree::Item, units: std::ops::Range<u32>) -> Content {
    let units = units.start as usize..units.end as usize;
    match &item.piece.block.content {
        Content::Text(text) => Content::Text(text[units].to_vec()),
        Content::Values(values) => Content::Values(values[units].to_vec()),
        whole => whole.clone(),
    }
}

pub fn encoded(value: Any) -> Content {
    let mut bytes = Vec::new();
    value.encode(&mut bytes);
    Content::Values(vec![bytes])
}

pub fn type_name(view: View, of: &Type) -> Value {
    let key = match of.binding {
        Binding::Lexical => "__type",
        Binding::Slate => "type",
        _ => return of.name.into(),
    };
    view.attributes(of).string(&[key]).unwrap_or(of.name).into()
}

/// Whether it is a map that begins a run of Lexical's text.
pub fn is_run(view: View, of: &Type) -> bool {
    (of.binding, of.shape) == (Binding::Lexical, Some(Shape::Map))
        && type_name(view, of).as_str() != Some("linebreak")
}

/// Of a type in a line: whether it only wraps some of that line's content.
fn is_inline(view: View, of: &Type) -> bool {
    match (of.binding, of.shape) {
        (Binding::ProseMirror | Binding::BlockNote, shape) => shape == Some(Shape::XmlText),
        (Binding::Lexical | Binding::Slate, Some(Shape::XmlText)) => {
            let name = type_name(view, of);
            let name = name.as_str().unwrap_or_default();
            let kind = Kind::named(name, &Attributes::default());
            let is_block = matches!(name, "list" | "heading") || kind != Kind::Other;
            !is_block && (!view.is_empty(of) || name == "link")
        }
        _ => false,
    }
}

fn role(view: View, of: &Type) -> Role {
    let name = type_name(view, of);
    let name = name.as_str().unwrap_or_default();
    let is_prosemirror = matches!(of.binding, Binding::ProseMirror | Binding::BlockNote);
    let is_content = |item: &tree::Item| match view.tree.own(item) {
        Some(own) if is_prosemirror => own.shape == Some(Shape::XmlText),
        Some(own) => {
            own.shape == Some(Shape::Map)
                || matches!(type_name(view, own).as_str(), Some("link" | "a" | "mention"))
        }
        None => item.text().is_some(),
    };
    match (of.binding, of.shape) {
        (Binding::Data | Binding::Text | Binding::Quill, _) => Role::Data,
        (_, None) => Role::Document,
        (Binding::Lexical, Some(Shape::Map | Shape::XmlElement)) => Role::Atom,
        (Binding::BlockNote, _) if name == "quote" || name.ends_with("ListItem") => Role::Line,
        _ if is_prosemirror && of.shape != Some(Shape::XmlElement) => Role::Data,
        _ if view.begins_with(of, is_content) => Role::Line,
        _ => match Role::of_block(name) {
            Role::Block
                if view.is_empty(of)
                    && Kind::named(name, &Attributes::default()) == Kind::Other =>
            {
                Role::Atom
            }
            Role::Block | Role::Item if view.is_empty(of) => Role::Line,
            Role::Item if !is_prosemirror => Role::Block,
            role => role,
        },
    }
}
