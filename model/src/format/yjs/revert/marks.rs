//! The marks to put between the children of a type, so that each has those that it should.

use std::{collections::BTreeMap, mem, ops::Range};

use yrs::encoding::write::Write;

use super::items::MARK;
use crate::{
    content::Attributes,
    format::yjs::{
        tree::{Index, Type},
        view::View,
        wire::{Content, Id, tag},
    },
    value::Value,
};

/// A mark, with its id if it is there already.
type Mark = (Option<Id>, Content);

pub struct Marks<'a> {
    view: View<'a>,
    in_force: Attributes,
    /// The present children that have not been passed.
    rest: Range<Index>,
}

impl<'a> Marks<'a> {
    /// `of` is the type as it is now, if it stays.
    pub fn new(view: View<'a>, of: Option<&Type>) -> Self {
        Self {
            view,
            in_force: Attributes::default(),
            rest: of.map_or(0..0, |of| of.children.clone()),
        }
    }

    /// Those before a child with these properties, which is the item `present` if it stays.
    pub fn change_to(
        &mut self,
        properties: Option<&Attributes>,
        present: Option<Index>,
    ) -> Vec<Mark> {
        let all = properties.into_iter().flat_map(Attributes::iter);
        let wanted =
            all.filter_map(|(name, value)| Some((name.strip_prefix(MARK)?, value.clone())));
        let present = present.filter(|index| self.rest.contains(index));
        let passed = present.map_or(0..0, |index| mem::replace(&mut self.rest.start, index)..index);
        self.change(wanted.collect(), passed)
    }

    pub fn finish(mut self) -> Vec<Mark> {
        self.change(Attributes::default(), self.rest.clone())
    }

    /// Keeps those of the marks `passed` that lead to `wanted`, and adds the others that do.
    fn change(&mut self, wanted: Attributes, passed: Range<Index>) -> Vec<Mark> {
        let before = mem::replace(&mut self.in_force, wanted.clone());
        let names = before.iter().chain(wanted.iter()).map(|(name, _)| &**name);
        let changed = names.filter(|name| before.get(name) != wanted.get(name));
        let json = |name| wanted.get(name).and_then(Value::as_str).unwrap_or("null");
        let (mut changes, mut marks) =
            (BTreeMap::from_iter(changed.map(|it| (it, json(it)))), Vec::new());
        for (_, item) in self.view.all(passed) {
            if let Some((name, json)) = item.piece.mark()
                && changes.get(name) == Some(&json)
            {
                changes.remove(name);
                marks.push((Some(item.piece.block.id), item.piece.block.content.clone()));
            }
        }
        for (name, json) in changes {
            let mut body = Vec::new();
            [name, json].into_iter().for_each(|text| body.write_string(text));
            marks.push((None, Content::Atom(tag::MARK, body)));
        }
        marks
    }
}
