//! The outcome of a revert as shared types, in which whatever stays has the id that it has now.

use std::{
    collections::{BTreeMap, HashMap, HashSet},
    ops::Range,
    sync::Arc,
};

use yrs::Any;

use super::{
    items::{self, BIT, CONTENT, KEY, RUN, Values, is_run, type_name},
    marks::Marks,
};
use crate::{
    content::Attributes,
    format::{
        revert::{Fate, Part, Role, type_of},
        yjs::{
            bindings::Binding,
            layout::{Members, Piece},
            tree::{Index, Item, Type},
            view::View,
            wire::{Anchor, Block, Content, Id, Parent},
        },
    },
    value::Value,
};

/// The names of the roots that change, and each of their types with its members.
pub fn types<'a>(
    view: View<'a>,
    values: &Values,
    root: &Part,
) -> (Vec<String>, Vec<Parent>, Vec<Members<'a>>) {
    let by_id = (0..).zip(&view.tree.items).map(|(index, item)| (item.id, index)).collect();
    let keys = view.tree.items.iter().filter_map(|item| item.key).collect();
    let (next, types, used) = (Id { client: u64::MAX, clock: 0 }, Vec::new(), HashSet::new());
    let mut builder = Builder { view, values, by_id, keys, maps: maps(view), used, next, types };
    let (mut names, roots) = (Vec::new(), &view.tree.types[..view.tree.roots]);
    for (of, part) in roots.iter().zip(root.wanted()).filter(|(_, it)| !it.is_untouched()) {
        names.push(of.name.to_owned());
        let members =
            builder.members(Some(of), &part.properties, &Vec::from_iter(part.wanted()), 0);
        builder.types.push((Parent::Root(of.name.to_owned()), members));
    }
    let (parents, members) = builder.types.into_iter().unzip();
    (names, parents, members)
}

/// For each text of Lexical's, the map of its run.
fn maps(view: View) -> HashMap<Index, Index> {
    let mut maps = HashMap::new();
    for of in view.tree.types.iter().filter(|it| it.binding == Binding::Lexical) {
        let mut map = None;
        for (index, item) in view.all(of.children.clone()) {
            match view.tree.own(item) {
                Some(own) => map = is_run(view, own).then_some(index),
                None => maps.extend(map.map(|map| (index, map))),
            }
        }
    }
    maps
}

struct Builder<'a, 'v> {
    view: View<'a>,
    values: &'v Values,
    by_id: BTreeMap<u64, Index>,
    keys: HashSet<&'a str>,
    maps: HashMap<Index, Index>,
    /// The present types that have been given a place.
    used: HashSet<Index>,
    /// For what is to be written. The update gives it ids of its own.
    next: Id,
    types: Vec<(Parent, Members<'a>)>,
}

impl<'a> Builder<'a, '_> {
    /// Of the item that has the part's id.
    fn index(&self, part: &Part) -> Index {
        *self.by_id.range(..=part.id).next_back().expect("the id is an item's").1
    }

    /// The item of a part that stays, or the type around it, that is a child of `of`.
    fn child_of(&self, of: Option<&Type>, part: &Part) -> Option<Index> {
        let (tree, of) = (self.view.tree, of?);
        let own = matches!(part.fate, Fate::Kept(_)).then(|| self.index(part));
        let mut around = std::iter::successors(own, |index| tree.parent(tree.item(*index)).item);
        around.find(|index| tree.parent(tree.item(*index)).id == of.id)
    }

    fn piece(&mut self, id: Option<Id>, content: Content) -> Piece {
        let block = Block::new(id.unwrap_or(self.next), Anchor::Nowhere, content);
        if id.is_none() {
            self.next.clock = block.end();
        }
        Piece { block: Arc::new(block), born: 0, died: None, pair: None }
    }

    fn units(&mut self, item: &Item, units: Range<u32>, stays: bool) -> Piece {
        let first = item.piece.block.id;
        self.piece(stays.then(|| first.at(first.clock + units.start)), items::content(item, units))
    }

    /// An item with all that was in it in the version `stamp`.
    fn whole(&mut self, item: &'a Item<'a>, stamp: usize, stays: bool) -> Piece {
        let (piece, tree) = (self.units(item, item.units.clone(), stays), self.view.tree);
        if let Some(own) = tree.own(item) {
            let mut members = Members::default();
            let all = own.children.clone().chain(own.keys.clone()).map(|index| tree.item(index));
            for item in all.filter(|item| item.is_at(stamp)) {
                put(&mut members, item.key, self.whole(item, stamp, stays));
            }
            self.types.push((Parent::Type(piece.block.id), members));
        }
        piece
    }

    fn part(&mut self, part: &Part, stays: bool) -> Piece {
        let index = self.index(part);
        let item = self.view.tree.item(index);
        match item.text() {
            Some(text) => {
                let before = &String::from_utf16_lossy(text)[..(part.id - item.id) as usize];
                let start = item.units.start + before.encode_utf16().count() as u32;
                self.units(item, start..start + part.text.encode_utf16().count() as u32, stays)
            }
            None if stays && part.is_untouched() => self.whole(item, self.view.stamp, true),
            None => self.node(
                stays.then_some(index),
                &part.properties,
                &Vec::from_iter(part.wanted()),
                0,
            ),
        }
    }

    /// It is the item `present`, if that can be changed into it.
    fn node(
        &mut self,
        present: Option<Index>,
        properties: &Attributes,
        children: &[&Part],
        level: usize,
    ) -> Piece {
        let (view, number) = (self.view, properties.get(CONTENT).and_then(Value::as_whole));
        let content = self.values.contents[number.expect("each node has content")].clone();
        let can_change = |index: &Index| {
            let item = view.tree.item(*index);
            let own = view.tree.own(item).filter(|own| own.binding == Binding::Lexical);
            items::content(item, item.units.clone()) == content
                && own.is_none_or(|own| type_name(view, own).as_str() == Some(type_of(properties)))
        };
        let present = present.filter(can_change).filter(|index| self.used.insert(*index));
        let present = present.map(|index| view.tree.item(index));
        let piece = match present {
            Some(item) => self.units(item, item.units.clone(), true),
            None => self.piece(None, content),
        };
        if piece.shape().is_some() {
            let members =
                self.members(present.and_then(|it| view.tree.own(it)), properties, children, level);
            self.types.push((Parent::Type(piece.block.id), members));
        }
        piece
    }

    /// Of a type that is `of` now, if it stays. It is the `level`th that wraps `children` in a line.
    fn members(
        &mut self,
        of: Option<&'a Type<'a>>,
        properties: &Attributes,
        children: &[&Part],
        level: usize,
    ) -> Members<'a> {
        let (view, mut members) = (self.view, self.keys(of, properties));
        let (mut marks, mut run) = (Marks::new(view, of), None);
        let is_one_group = |one: &&Part, next: &&Part| {
            one.wrapper(level).is_some_and(|wrapper| next.wrapper(level) == Some(wrapper))
        };
        for group in children.chunk_by(is_one_group) {
            let (part, wrapper) = (group[0], group[0].wrapper(level));
            let present = group.iter().find_map(|part| self.child_of(of, part));
            let own = present.filter(|index| wrapper.is_none() && *index == self.index(part));
            if let Some(key) =
                view.tree.item(self.index(part)).key.filter(|_| part.role != Role::Text)
            {
                if own.is_some() || !members.keys.contains_key(key) {
                    put(&mut members, Some(key), self.part(part, own.is_some()));
                }
                continue;
            }
            let wanted = wrapper.map_or(Some(&part.properties), |_| None);
            for (id, content) in marks.change_to(wanted, own) {
                members.children.push(self.piece(id, content));
            }
            let wanted = part.properties.iter().filter(|_| wrapper.is_none());
            let wanted =
                wanted.filter_map(|(name, it)| Some((name.strip_prefix(RUN)?, it.clone())));
            let wanted = Some(Attributes::from_iter(wanted)).filter(|it| !it.is_empty());
            let map = own.and_then(|index| self.maps.get(&index)).copied();
            if let Some(wanted) = wanted.as_ref().filter(|it| run.as_ref() != Some(*it)) {
                members.children.push(self.node(map, wanted, &[], 0));
            }
            run = wanted;
            members.children.push(match wrapper {
                Some(wrapper) => self.node(present, &wrapper.members().collect(), group, level + 1),
                None => self.part(part, own.is_some()),
            });
        }
        for (id, content) in marks.finish() {
            members.children.push(self.piece(id, content));
        }
        members
    }

    fn keys(&mut self, of: Option<&'a Type<'a>>, properties: &Attributes) -> Members<'a> {
        let (view, mut members) = (self.view, Members::default());
        for (name, value) in properties.iter() {
            let Some(&key) = name.strip_prefix(KEY).and_then(|key| self.keys.get(key)) else {
                continue;
            };
            let piece = match value.as_str() {
                None => self.piece(
                    None,
                    self.values.contents[value.as_whole().unwrap_or_default()].clone(),
                ),
                Some(json) => {
                    let all = of.into_iter().flat_map(|of| view.all(of.keys.clone()));
                    let mut own = all.map(|(_, item)| item).filter(|item| item.key == Some(key));
                    let (index, stamp) = self.values.types[json];
                    match own.find(|it| {
                        view.tree.own(it).is_some_and(|it| view.plain(it).to_string() == json)
                    }) {
                        Some(item) => self.whole(item, view.stamp, true),
                        None => self.whole(view.tree.item(index), stamp, false),
                    }
                }
            };
            put(&mut members, Some(key), piece);
        }
        if properties.get(BIT).is_some() {
            let bits =
                properties.iter().filter_map(|(name, _)| name.strip_prefix(BIT)?.parse().ok());
            let format: u32 = bits.map(|bit: u32| 1 << bit).sum();
            put(
                &mut members,
                Some("__format"),
                self.piece(None, items::encoded(Any::from(format))),
            );
        }
        members
    }
}

fn put<'a>(members: &mut Members<'a>, key: Option<&'a str>, piece: Piece) {
    match key {
        Some(key) => drop(members.keys.insert(key, vec![piece])),
        None => members.children.push(piece),
    }
}
