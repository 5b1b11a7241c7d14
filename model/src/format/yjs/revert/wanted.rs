//! The outcome of a revert as shared types, in which whatever stays has the id that it has now.

use std::{collections::BTreeMap, ops::Range, sync::Arc};

use yrs::encoding::write::Write;

use super::{RUN, Runs, lexical_run};
use crate::{
    content::Attributes,
    format::{
        revert::{Fate, Part, Role},
        yjs::{
            layout::{Members, Piece},
            tree::{Index, Item, Type},
            view::View,
            wire::{Anchor, Block, Content, Id, Parent, tag},
        },
    },
    value::Value,
};

/// The names of the roots that change, and each of their types with its members.
pub fn types<'a>(
    view: View<'a>,
    runs: &Runs,
    root: &Part,
) -> (Vec<String>, Vec<Parent>, Vec<Members<'a>>) {
    let by_id = (0..).zip(&view.tree.items).map(|(index, item)| (item.id, index)).collect();
    let (next, types) = (Id { client: u64::MAX, clock: 0 }, Vec::new());
    let (mut builder, mut names) = (Builder { view, runs, by_id, next, types }, Vec::new());
    for (of, part) in
        view.tree.types.iter().zip(&root.children).filter(|(_, it)| !it.is_untouched())
    {
        names.push(of.name.to_owned());
        builder.add(Parent::Root(of.name.to_owned()), of, part);
    }
    let (parents, members) = builder.types.into_iter().unzip();
    (names, parents, members)
}

struct Builder<'a, 'r> {
    view: View<'a>,
    runs: &'r Runs,
    by_id: BTreeMap<u64, Index>,
    /// For what is to be written. The update gives it ids of its own.
    next: Id,
    types: Vec<(Parent, Members<'a>)>,
}

impl<'a> Builder<'a, '_> {
    /// The item that has the id, and its index.
    fn item(&self, id: u64) -> (Index, &'a Item<'a>) {
        let (_, index) = self.by_id.range(..=id).next_back().expect("the id is an item's");
        (*index, self.view.tree.item(*index))
    }

    fn piece(&mut self, id: Option<Id>, content: Content) -> Piece {
        let block = Block::new(id.unwrap_or(self.next), Anchor::Nowhere, content);
        if id.is_none() {
            self.next.clock = block.end();
        }
        Piece { block: Arc::new(block), born: 0, died: None, pair: None }
    }

    fn units(&mut self, item: &Item, units: Range<u32>, stays: bool) -> Piece {
        let (block, within) = (&item.piece.block, units.start as usize..units.end as usize);
        let content = match &block.content {
            Content::Text(text) => Content::Text(text[within].to_vec()),
            Content::Values(values) => Content::Values(values[within].to_vec()),
            whole => whole.clone(),
        };
        self.piece(stays.then(|| block.id.at(block.id.clock + units.start)), content)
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

    fn part(&mut self, part: &Part) -> Piece {
        let ((_, item), stays) = (self.item(part.id), matches!(part.fate, Fate::Kept(_)));
        if let Some(text) = item.text() {
            let before = &String::from_utf16_lossy(text)[..(part.id - item.id) as usize];
            let start = item.units.start + before.encode_utf16().count() as u32;
            return self.units(item, start..start + part.text.encode_utf16().count() as u32, stays);
        }
        match self.view.tree.own(item) {
            Some(_) if part.is_untouched() => self.whole(item, self.view.stamp, true),
            own => {
                let piece = self.units(item, item.units.clone(), stays);
                own.inspect(|own| self.add(Parent::Type(piece.block.id), own, part));
                piece
            }
        }
    }

    fn add(&mut self, parent: Parent, of: &'a Type<'a>, part: &Part) {
        let (view, mut members) = (self.view, Members::default());
        for (_, index) in part.properties.iter().filter(|(name, _)| name.starts_with("key:")) {
            let item = view.tree.item(index.as_whole().unwrap_or_default() as Index);
            put(
                &mut members,
                item.key,
                self.units(item, item.units.clone(), item.is_at(view.stamp)),
            );
        }
        let (mut in_force, mut passed, mut run) = (Attributes::default(), of.children.start, None);
        for child in part.wanted() {
            let (index, item) = self.item(child.id);
            let stays = matches!(child.fate, Fate::Kept(_));
            if let Some(key) = item.key {
                if stays || !members.keys.contains_key(key) {
                    put(&mut members, item.key, self.part(child));
                }
                continue;
            }
            let between = if stays { std::mem::replace(&mut passed, index)..index } else { 0..0 };
            let wanted = child.properties.iter().filter(|(name, _)| name.starts_with("mark:"));
            let wanted = wanted.map(|(name, value)| (name.clone(), value.clone())).collect();
            self.change_marks(&mut in_force, wanted, between.clone(), &mut members.children);
            let wanted = child.properties.string(&[RUN]).filter(|_| child.role == Role::Text);
            let own = view.all(between).last().map(|(_, item)| item).filter(|item| {
                let run = view.tree.own(item).and_then(|own| lexical_run(view, own));
                run.is_some() && run.as_deref() == wanted
            });
            match (own, wanted.filter(|_| wanted != run)) {
                (Some(map), _) => members.children.push(self.whole(map, view.stamp, true)),
                (None, Some(wanted)) => {
                    let (id, stamp) = self.runs[wanted];
                    members.children.push(self.whole(self.item(id).1, stamp, false));
                }
                (None, None) => {}
            }
            run = wanted;
            members.children.push(self.part(child));
        }
        self.change_marks(
            &mut in_force,
            Attributes::default(),
            passed..of.children.end,
            &mut members.children,
        );
        self.types.push((parent, members));
    }

    /// Keeps those of the marks `between` that lead to `wanted`, and adds the others that do.
    fn change_marks(
        &mut self,
        in_force: &mut Attributes,
        wanted: Attributes,
        between: Range<Index>,
        out: &mut Vec<Piece>,
    ) {
        if *in_force == wanted {
            return;
        }
        let mut changes = BTreeMap::new();
        for (name, _) in in_force
            .iter()
            .chain(wanted.iter())
            .filter(|(it, _)| in_force.get(it) != wanted.get(it))
        {
            changes.insert(
                &name["mark:".len()..],
                wanted.get(name).and_then(Value::as_str).unwrap_or("null"),
            );
        }
        for (_, item) in self.view.all(between) {
            if let Some((name, json)) = item.piece.mark()
                && changes.get(name) == Some(&json)
            {
                changes.remove(name);
                out.push(self.units(item, item.units.clone(), true));
            }
        }
        for (name, json) in changes {
            let mut body = Vec::new();
            [name, json].into_iter().for_each(|text| body.write_string(text));
            out.push(self.piece(None, Content::Atom(tag::MARK, body)));
        }
        *in_force = wanted;
    }
}

fn put<'a>(members: &mut Members<'a>, key: Option<&'a str>, piece: Piece) {
    match key {
        Some(key) => drop(members.keys.insert(key, vec![piece])),
        None => members.children.push(piece),
    }
}
