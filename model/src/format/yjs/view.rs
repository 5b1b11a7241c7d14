//! One version of a [`Tree`], whole or in part, as the bindings read it.

use std::{
    cell::RefCell,
    collections::{BTreeMap, BTreeSet, HashMap},
    ops::Range,
    sync::Arc,
};

use super::{
    readable,
    tree::{Index, Item, Tree, Type},
    wire::Shape,
};
use crate::{
    Json,
    attribution::{UNREAD, first_id},
    content::{Attributes, flat::SKIPPED},
    value::{Array, Object, Value},
};

/// A partial reading takes no more attributes of a type.
const MOST_ATTRIBUTES: usize = 64;

/// The items of the current version. While an entry is being attributed, also those that it adds.
pub struct Present<'a> {
    pub items: BTreeSet<Index>,
    /// The marks among them, by their type and their name.
    marks: BTreeSet<(u32, &'a str, Index)>,
    /// Large values, which are not parsed again for each entry.
    parsed: RefCell<HashMap<Index, Value>>,
}

impl<'a> Present<'a> {
    pub fn at(tree: &Tree<'a>, stamp: usize) -> Self {
        let all = || (0..).zip(&tree.items).filter(|(_, item)| item.is_at(stamp));
        let marks = all().filter_map(|(index, item)| Self::mark(item, index)).collect();
        Self { items: all().map(|(index, _)| index).collect(), marks, parsed: RefCell::default() }
    }

    fn mark(item: &Item<'a>, index: Index) -> Option<(u32, &'a str, Index)> {
        Some((item.parent, item.piece.mark()?.0, index))
    }

    pub fn insert(&mut self, tree: &Tree<'a>, index: Index) {
        self.items.insert(index);
        self.marks.extend(Self::mark(tree.item(index), index));
    }

    pub fn remove(&mut self, tree: &Tree<'a>, index: Index) {
        self.items.remove(&index);
        if let Some(mark) = Self::mark(tree.item(index), index) {
            self.marks.remove(&mark);
        }
    }

    /// For each name, the last mark before `index` in the type `parent`, in the version `stamp`.
    pub fn last_marks(
        &self,
        tree: &Tree,
        parent: u32,
        index: Index,
        stamp: usize,
    ) -> impl Iterator<Item = (&'a str, Index)> {
        let after = move |name: Option<&'a str>| {
            let from = name.map_or((parent, "", 0), |name| (parent, name, Index::MAX));
            self.marks.range(from..).next().filter(|next| next.0 == parent).map(|next| next.1)
        };
        let names = std::iter::successors(after(None), move |name| after(Some(name)));
        names.take(4 * Attributes::MOST_MARKS).filter_map(move |name| {
            let mut earlier = self.marks.range((parent, name, 0)..(parent, name, index)).rev();
            Some((name, earlier.find(|(.., index)| tree.item(*index).is_at(stamp))?.2))
        })
    }
}

#[derive(Clone, Copy)]
pub struct View<'a> {
    pub tree: &'a Tree<'a>,
    pub present: &'a Present<'a>,
    /// In a partial reading, the items to read. The types around each are among them.
    pub shown: Option<&'a BTreeSet<Index>>,
    /// Whether to read text that the document holds but its editor does not show.
    pub has_hidden_text: bool,
    pub stamp: usize,
}

pub enum Child<'a> {
    Text(String, u64),
    /// An embed, or a plain value.
    Value(Value, u64),
    Type(&'a Type<'a>),
    /// Children that a partial reading leaves out.
    Skipped(u64),
}

impl<'a> View<'a> {
    /// All of the version `stamp`, as its editor shows it.
    pub fn whole(tree: &'a Tree<'a>, present: &'a Present<'a>, stamp: usize) -> Self {
        Self { tree, present, shown: None, has_hidden_text: false, stamp }
    }

    /// The items of `range` that the version has, whether a partial reading shows them or not.
    pub fn all(self, range: Range<Index>) -> impl Iterator<Item = (Index, &'a Item<'a>)> {
        self.among(&self.present.items, range)
    }

    fn among(
        self,
        set: &'a BTreeSet<Index>,
        range: Range<Index>,
    ) -> impl Iterator<Item = (Index, &'a Item<'a>)> {
        let items = set.range(range).map(move |index| (*index, self.tree.item(*index)));
        items.filter(move |(_, item)| item.is_at(self.stamp))
    }

    /// The roots of which this reading has any content.
    pub fn roots(self) -> impl Iterator<Item = &'a Type<'a>> {
        let roots = &self.tree.types[..self.tree.roots];
        let (set, end) =
            (self.shown.unwrap_or(&self.present.items), roots.last().map_or(0, |it| it.keys.end));
        let first_from =
            move |index| Some(self.tree.parent(self.tree.item(*set.range(index..end).next()?)));
        let shown = std::iter::successors(first_from(0), move |root| first_from(root.keys.end));
        shown.filter(move |root| {
            !self.is_empty(root) || self.all(root.keys.clone()).next().is_some()
        })
    }

    pub fn is_empty(self, of: &Type) -> bool {
        self.all(of.children.clone()).all(|(_, item)| item.piece.mark().is_some())
    }

    /// Whether one of its first children passes `test`.
    pub fn begins_with(self, of: &Type, test: impl Fn(&Item) -> bool) -> bool {
        self.all(of.children.clone()).take(16).any(|(_, item)| test(item))
    }

    /// The children of a type, each with the marks that apply to it.
    pub fn children(self, of: &'a Type<'a>) -> impl Iterator<Item = (Child<'a>, Attributes)> {
        let Range { start: mut next, end } = of.children;
        let mut shown = self.shown.unwrap_or(&self.present.items).range(next..end).peekable();
        let mut marks = Marks::default();
        std::iter::from_fn(move || {
            loop {
                let index = shown.peek().map_or(end, |index| **index);
                if self.shown.is_some()
                    && let Some(first) =
                        self.present.items.range(std::mem::replace(&mut next, index)..index).next()
                {
                    marks = self.marks_before(self.tree.item(*first).parent, index);
                    let id = first_id(UNREAD) + u64::from(*first) * SKIPPED.len() as u64;
                    return Some((Child::Skipped(id), Attributes::default()));
                }
                next = shown.next()? + 1;
                let item = self.tree.item(index);
                match item.piece.mark() {
                    _ if !item.is_at(self.stamp) => {}
                    Some((name, _)) => marks.set(name, self.value(index)),
                    None => return Some((self.child(index), marks.attributes())),
                }
            }
        })
    }

    /// The keys that the reading has, with their values.
    pub fn fields(self, of: &Type) -> impl Iterator<Item = (&'a str, Child<'a>)> {
        let values = self.among(self.shown.unwrap_or(&self.present.items), of.keys.clone());
        values.map(move |(index, item)| (item.key.unwrap_or_default(), self.child(index)))
    }

    /// All of its keys, as plain values.
    pub fn attributes(self, of: &Type) -> Attributes {
        let most = if self.shown.is_some() { MOST_ATTRIBUTES } else { usize::MAX };
        let values = self.all(of.keys.clone()).take(most);
        values.map(|(index, item)| (item.key.unwrap_or_default(), self.value(index))).collect()
    }

    fn child(self, index: Index) -> Child<'a> {
        let item = self.tree.item(index);
        match (item.text(), self.tree.own(item)) {
            (Some(text), _) => Child::Text(String::from_utf16_lossy(text), item.id),
            (_, Some(own)) => Child::Type(own),
            _ => Child::Value(self.value(index), item.id),
        }
    }

    fn value(self, index: Index) -> Value {
        let item = self.tree.item(index);
        if let Some(own) = self.tree.own(item) {
            return self.plain(own);
        }
        if let Some(value) = self.present.parsed.borrow().get(&index) {
            return value.clone();
        }
        let json = match (item.text(), item.piece.mark()) {
            (Some(text), _) => return String::from_utf16_lossy(text).as_str().into(),
            (_, Some((_, "null"))) => return Value::Null,
            (_, Some((_, json))) => json.to_owned(),
            _ => readable::plain_value(item.piece, item.units.start)
                .ok()
                .flatten()
                .unwrap_or_default(),
        };
        // What is past the limits of a value is shown as its text.
        let value = Json::parse(&json)
            .and_then(|json| Value::read(&json))
            .unwrap_or_else(|_| json.as_str().into());
        if json.len() > 1024 && self.shown.is_some() {
            self.present.parsed.borrow_mut().insert(index, value.clone());
        }
        value
    }

    /// A shared type that is the value of an attribute.
    pub fn plain(self, of: &Type) -> Value {
        let children =
            self.all(of.children.clone()).filter(|(_, item)| item.piece.mark().is_none());
        let children = children.map(|(index, _)| self.value(index));
        match of.shape {
            Some(Shape::Map | Shape::XmlHook) => self.attributes(of).to_value(),
            Some(Shape::Text | Shape::XmlText) => {
                let text = |it: Value| it.as_str().map_or_else(|| it.to_string(), str::to_owned);
                String::from_iter(children.map(text)).as_str().into()
            }
            _ => {
                let mut array = Array::default();
                children.for_each(|value| array.insert(array.len(), value));
                array.into()
            }
        }
    }

    fn marks_before(self, parent: u32, index: Index) -> Marks<'a> {
        let mut marks = Marks::default();
        for (name, last) in self.present.last_marks(self.tree, parent, index, self.stamp) {
            marks.set(name, self.value(last));
        }
        marks
    }
}

/// The marks in force.
#[derive(Default)]
struct Marks<'a> {
    values: BTreeMap<&'a str, Value>,
    made: Option<Attributes>,
}

impl<'a> Marks<'a> {
    fn set(&mut self, name: &'a str, value: Value) {
        self.made = None;
        match value {
            Value::Null | Value::Bool(false) => drop(self.values.remove(name)),
            _ if self.values.len() >= Attributes::MOST_MARKS => {}
            // y-prosemirror gives a mark its attributes, even if it has none.
            _ if value.as_object().is_some_and(Object::is_empty) => {
                drop(self.values.insert(name, Value::Bool(true)))
            }
            _ => drop(self.values.insert(name, value)),
        }
    }

    fn attributes(&mut self) -> Attributes {
        let make = || {
            let mut names = BTreeSet::new();
            let named = self.values.iter().map(|(full, value)| {
                // y-prosemirror adds `--` and a hash to the name of a mark that may overlap itself.
                let name = full.split_once("--").map_or(*full, |(name, _)| name);
                (Arc::<str>::from(if names.insert(name) { name } else { full }), value.clone())
            });
            named.collect()
        };
        self.made.get_or_insert_with(make).clone()
    }
}
