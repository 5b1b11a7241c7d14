//! Who wrote each value: a tree beside the document that reaches only as far as the edits did.

use std::{
    collections::{BTreeMap, VecDeque},
    sync::Arc,
};

use super::Put;
use crate::{
    content::Edit,
    value::{Step, Value},
};

/// The history of one value.
#[derive(Default)]
pub(super) struct Provenance {
    /// `None` for a value of the snapshot.
    edit: Option<Arc<Edit>>,
    /// In an array, the first index of the item that this one is or has replaced.
    first_index: Option<usize>,
    /// `None` while all that it holds came with it.
    inside: Option<Box<Inside>>,
}

#[derive(Default)]
struct Inside {
    members: BTreeMap<Arc<str>, Provenance>,
    /// The leading items of an array. The rest are untouched.
    items: VecDeque<Provenance>,
    /// The first index of the item after `items`.
    next_index: usize,
    /// Who removed or replaced values of the snapshot, by where those were.
    lost: BTreeMap<Step, Arc<Edit>>,
}

impl Inside {
    fn lose(&mut self, step: &Step, provenance: &Provenance, by: &Arc<Edit>) {
        if let (Some(was), None) = (provenance.first_step(step), &provenance.edit) {
            self.lost.entry(was).or_insert_with(|| by.clone());
        }
    }
}

impl Provenance {
    pub fn written(edit: &Arc<Edit>) -> Self {
        Self { edit: Some(edit.clone()), ..Self::default() }
    }

    /// Follows the removal of the value at `step` of the container at `parent`.
    pub fn take(&mut self, parent: &[Step], step: &Step, by: &Arc<Edit>) -> Self {
        let parent = self.descend(parent);
        let provenance = std::mem::take(parent.child(step));
        let inside = parent.inside.get_or_insert_default();
        match step {
            Step::Index(index) => inside.items.remove(*index),
            Step::Key(key) => inside.members.remove(key),
        };
        inside.lose(step, &provenance, by);
        provenance
    }

    /// Follows a value's arrival at `step` of the container at `parent`.
    pub fn put(
        &mut self,
        parent: &[Step],
        step: &Step,
        how: Put,
        provenance: Self,
        by: &Arc<Edit>,
    ) {
        let parent = self.descend(parent);
        if let (Step::Index(index), Put::Before) = (step, how) {
            return parent.items(*index).insert(*index, Self { first_index: None, ..provenance });
        }
        let slot = parent.child(step);
        let old = std::mem::replace(slot, Self { first_index: slot.first_index, ..provenance });
        parent.inside.get_or_insert_default().lose(step, &old, by);
    }

    fn first_step(&self, step: &Step) -> Option<Step> {
        match step {
            Step::Index(_) => self.first_index.map(Step::Index),
            Step::Key(_) => Some(step.clone()),
        }
    }

    fn descend(&mut self, path: &[Step]) -> &mut Self {
        path.iter().fold(self, |provenance, step| provenance.child(step))
    }

    fn child(&mut self, step: &Step) -> &mut Self {
        match step {
            Step::Index(index) => &mut self.items(index + 1)[*index],
            Step::Key(key) => {
                let untouched = Self { edit: self.edit.clone(), ..Self::default() };
                self.inside.get_or_insert_default().members.entry(key.clone()).or_insert(untouched)
            }
        }
    }

    /// The provenance of at least the first `count` items.
    fn items(&mut self, count: usize) -> &mut VecDeque<Self> {
        let inside = self.inside.get_or_insert_default();
        while inside.items.len() < count {
            let first_index = Some(inside.next_index);
            inside.items.push_back(Self { edit: self.edit.clone(), first_index, inside: None });
            inside.next_index += 1;
        }
        &mut inside.items
    }

    pub fn of<'a>(&'a self, value: &'a Value) -> Traced<'a> {
        Traced { value, edit: self.edit.as_deref(), inside: self.inside.as_deref() }
    }
}

/// A value together with its history.
#[derive(Clone, Copy)]
pub(super) struct Traced<'a> {
    pub value: &'a Value,
    /// `None` for a value of the snapshot.
    pub edit: Option<&'a Edit>,
    inside: Option<&'a Inside>,
}

pub(super) struct Child<'a> {
    pub step: Step,
    /// Its key or index in the container as that first was, or that of the value which it replaced.
    pub first_step: Option<Step>,
    pub traced: Traced<'a>,
}

impl<'a> Traced<'a> {
    pub fn untouched(value: &'a Value) -> Self {
        Self { value, edit: None, inside: None }
    }

    /// Whether any operation reached into it.
    pub fn is_touched(self) -> bool {
        self.inside.is_some()
    }

    /// Who removed or replaced what the snapshot had at `step`.
    pub fn lost(self, step: &Step) -> Option<&'a Edit> {
        self.inside?.lost.get(step).map(Arc::as_ref)
    }

    pub fn children(self) -> Vec<Child<'a>> {
        self.value.children().map(|(step, value)| self.child(step, value)).collect()
    }

    fn child(self, step: Step, value: &'a Value) -> Child<'a> {
        let provenance = self.inside.and_then(|inside| match &step {
            Step::Index(index) => inside.items.get(*index),
            Step::Key(key) => inside.members.get(key),
        });
        let first_step = match (provenance, &step, self.inside) {
            (Some(provenance), ..) => provenance.first_step(&step),
            (None, Step::Index(index), Some(inside)) => {
                Some(Step::Index(index - inside.items.len() + inside.next_index))
            }
            _ => Some(step.clone()),
        };
        let inherited = Self { value, edit: self.edit, inside: None };
        Child {
            step,
            first_step,
            traced: provenance.map_or(inherited, |provenance| provenance.of(value)),
        }
    }
}
