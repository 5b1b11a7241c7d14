//! How the types of nodes have nested in a document. Few formats have a schema, so this tells what its
//! editor is known to allow.

use std::{collections::HashMap, sync::Arc};

use super::{Fate, Part, Role, piece::Piece};

/// How deep an empty node and those that it needs may nest.
const DEEPEST: usize = 8;

#[derive(Default)]
pub struct Nesting {
    /// By the type of a parent.
    children: HashMap<Arc<str>, Children>,
    /// The keys of the nodes that have had children, and whether they had in the snapshot.
    pub parents: HashMap<u64, bool>,
}

#[derive(Default)]
struct Children {
    /// Their types, and whether one has come first.
    types: HashMap<Arc<str>, bool>,
    /// A first child that is no object, and a line if possible.
    example: Option<Piece>,
}

impl Nesting {
    pub fn observe(&mut self, version: &[Piece], is_snapshot: bool) {
        let mut around = Vec::<&Piece>::new();
        for (index, piece) in version.iter().enumerate() {
            while around.pop_if(|it| it.key != piece.parent).is_some() {}
            let is_first = index == 0 || version[index - 1].key == piece.parent;
            if is_first {
                self.parents.entry(piece.parent).or_insert(is_snapshot);
            }
            if piece.role == Role::Text {
                continue;
            }
            let parent = around.last().map_or("", |it| it.type_name());
            let children = entry(&mut self.children, parent);
            *entry(&mut children.types, piece.type_name()) |= is_first;
            let is_better = |old: &Piece| old.role != Role::Line && piece.role == Role::Line;
            if is_first
                && !matches!(piece.role, Role::Atom | Role::Data)
                && children.example.as_ref().is_none_or(is_better)
            {
                children.example = Some(piece.clone());
            }
            around.push(piece);
        }
    }

    /// `None` if no such parent has had such a child. Otherwise, whether one came first.
    pub fn has_seen(&self, parent: &str, child: &str) -> Option<bool> {
        self.children.get(parent)?.types.get(child).copied()
    }

    /// An empty first child for a node of this type.
    pub fn filler(&self, parent: &str) -> Option<Part> {
        self.filler_within(parent, DEEPEST)
    }

    fn filler_within(&self, parent: &str, depth: usize) -> Option<Part> {
        let example = self.children.get(parent)?.example.as_ref()?;
        let children = match example.role {
            Role::Line => Vec::new(),
            _ => vec![self.filler_within(example.type_name(), depth.checked_sub(1)?)?],
        };
        let Piece { id, role, text, properties, .. } = example.clone();
        Some(Part { id, role, text, properties, fate: Fate::Added, children })
    }
}

/// It copies the name only if it is new.
fn entry<'a, T: Default>(map: &'a mut HashMap<Arc<str>, T>, name: &str) -> &'a mut T {
    if !map.contains_key(name) {
        map.insert(name.into(), T::default());
    }
    map.get_mut(name).expect("it was just added")
}
