//! Making a node that has lost or gained children into what editors allow.

use std::mem;

use super::{Fate, Part, Role, nesting::Nesting, type_of};

/// What stands for `part` in a parent with the role `around`. Its children are valid already.
pub fn valid(mut part: Part, around: Role, key: u64, nesting: &Nesting) -> Vec<Part> {
    if matches!(part.role, Role::Text | Role::Atom | Role::Line | Role::Data) || part.is_untouched()
    {
        return vec![part];
    }
    let name = type_of(&part.properties);
    let had_children = nesting.parents.get(&key).copied();
    let needs_filler = match (part.role, part.wanted().next()) {
        (Role::Item, Some(first)) => {
            nesting.has_seen(name, type_of(&first.properties)) != Some(true)
        }
        (_, Some(_)) => false,
        (Role::Document, None) => had_children == Some(true),
        (_, None) if had_children.is_none() => false,
        (_, None) if around == Role::Row => true,
        (_, None) => return Vec::new(),
    };
    part.children.splice(..0, nesting.filler(name).filter(|_| needs_filler));
    if part.role == Role::Wrapper {
        return one_block_each(part);
    }
    join_groups(&mut part.children);
    vec![part]
}

/// A group with no block before it gives way to its own children.
fn one_block_each(mut wrapper: Part) -> Vec<Part> {
    let (mut parts, mut blocks) = (Vec::new(), Vec::<Vec<Part>>::new());
    let mut gone = Vec::new();
    for child in mem::take(&mut wrapper.children) {
        if child.fate == Fate::Removed {
            gone.push(child);
            continue;
        }
        let is_block = child.role != Role::Group;
        if blocks.len() + usize::from(is_block) != 1 {
            gone.push(child.without_children(Fate::Removed));
        }
        match blocks.last_mut() {
            _ if is_block => blocks.push(vec![child]),
            Some(last) => last.push(child),
            None => parts.extend(moved(child.children)),
        }
    }
    for mut children in blocks {
        join_groups(&mut children);
        children.append(&mut gone);
        let fate = mem::replace(&mut wrapper.fate, Fate::Added);
        parts.push(Part { children, ..wrapper.without_children(fate) });
    }
    parts
}

fn join_groups(children: &mut [Part]) {
    let is_group = |part: &Part| part.role == Role::Group && part.fate != Fate::Removed;
    let Some(first) = children.iter().position(is_group) else { return };
    for index in first + 1..children.len() {
        if is_group(&children[index]) {
            children[index].fate = Fate::Removed;
            let more = mem::take(&mut children[index].children);
            children[first].children.extend(moved(more));
        }
    }
}

fn moved(parts: Vec<Part>) -> impl Iterator<Item = Part> {
    parts
        .into_iter()
        .filter(|it| it.fate != Fate::Removed)
        .map(|it| Part { fate: Fate::Added, ..it })
}
