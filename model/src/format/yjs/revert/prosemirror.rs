//! What the editors on y-prosemirror require of marks and ids. The document does not have their
//! schemas, and they delete a node that does not fit.

use std::collections::HashSet;

use yrs::Any;

use super::items::{MARK, Values, encoded};
use crate::{
    chain::Hasher,
    content::{Attributes, Kind},
    format::revert::{Fate, Part, Role, type_of},
    value::Value,
};

const ID: &str = "key:id";
const CODE: &str = "mark:code";

pub fn conform(root: &mut Part, values: &mut Values, entropy: u64) {
    let mut ids = HashSet::new();
    visit(root, &mut |part| {
        limit_marks(part);
        ids.extend(block_id(part).filter(|_| keeps_its_id(part)));
    });
    visit(root, &mut |part| {
        if block_id(part).is_some_and(|id| !keeps_its_id(part) && !ids.insert(id)) {
            let seed = format!("{entropy} {}", values.contents.len());
            let hash = Hasher::new("annals.block.1").text(&seed).finish();
            let id = uuid::Builder::from_random_bytes(std::array::from_fn(|index| hash.0[index]));
            let (number, _) =
                values.contents.insert_full(encoded(Any::from(id.into_uuid().to_string())));
            part.properties = part.properties.with([(ID.into(), number.into())]);
        }
    });
}

fn visit(part: &mut Part, change: &mut impl FnMut(&mut Part)) {
    change(part);
    for child in part.children.iter_mut().filter(|child| child.fate != Fate::Removed) {
        visit(child, change);
    }
}

/// BlockNote finds a block by its id, so no two may have the same.
fn block_id(part: &Part) -> Option<usize> {
    part.properties.get(ID).filter(|_| part.role == Role::Wrapper)?.as_whole()
}

fn keeps_its_id(part: &Part) -> bool {
    matches!(&part.fate, Fate::Kept(now) if now.get(ID) == part.properties.get(ID))
}

/// A block of code allows no marks, and the mark `code` no other beside it.
fn limit_marks(line: &mut Part) {
    let name = type_of(&line.properties);
    let is_code =
        line.role == Role::Line && Kind::named(name, &Attributes::default()) == Kind::Code;
    let has_its_type = matches!(&line.fate, Fate::Kept(now) if type_of(now) == name);
    for text in line.children.iter_mut().filter(|it| it.role == Role::Text) {
        let now = if let Fate::Kept(now) = &text.fate { Some(now) } else { None };
        let marks =
            Vec::from_iter(text.properties.iter().map(|it| it.0).filter(|it| it.starts_with(MARK)));
        let is_new = |name: &str| now.is_none_or(|now| now.get(name).is_none());
        let goes = |name: &str| match now {
            _ if is_code => !has_its_type || is_new(name),
            Some(_) if text.properties.get(CODE).is_some() => {
                is_new(name) && marks.iter().any(|other| !is_new(other))
            }
            _ => false,
        };
        let gone =
            marks.iter().filter(|name| goes(name)).map(|name| ((*name).clone(), Value::Null));
        text.properties = text.properties.with(gone);
    }
}
