//! The `json-patch` format: any JSON, edited by the operations of RFC 6902.

mod compare;
mod drawing;
mod operation;
mod pointer;
mod provenance;
mod restore;
mod revert;
#[cfg(test)]
mod tests;
mod tracer;
mod tracker;

use std::sync::Arc;

pub use self::{operation::Operation, pointer::Pointer};
use super::{Attributable, Format, Purpose, Restoring, Tracker, memory::Rates};
use crate::{
    InputError, Json, Limit, Patches,
    content::Content,
    format::revert::Reverter,
    search::Tracer,
    value::{Step, Value},
};

/// Roughly the memory that one value takes, apart from its text.
const NODE_WEIGHT: usize = 128;

/// A JSON document.
#[derive(Clone, Debug)]
pub struct JsonPatch {
    root: Value,
    /// That of `root`, which a bare string would have to count each time.
    size: usize,
}

/// Where an operation took a value from and where it put one. A move does both, in that order.
#[derive(Default)]
struct Effect {
    taken: Option<Vec<Step>>,
    put: Option<(Vec<Step>, Put)>,
}

/// The two differ only in an array.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Put {
    Before,
    Over,
}

impl JsonPatch {
    pub fn content(&self) -> &Value {
        &self.root
    }

    fn perform(&mut self, operation: Operation) -> Result<Effect, InputError> {
        let mut taken = None;
        let (path, value, how) = match operation {
            Operation::Add { path, value } => (path, value, Put::Before),
            Operation::Replace { path, value } => (path, value, Put::Over),
            // The copy shares its memory, so one that is past a limit costs nothing to refuse.
            Operation::Copy { from, path } => (path, from.find(&self.root)?.1.clone(), Put::Before),
            Operation::Move { from, path } if from == path => {
                return from.find(&self.root).map(|_| Effect::default());
            }
            Operation::Move { from, path } if from.contains(&path) => {
                return Err(InputError::Invalid(format!("{from} cannot be moved into itself")));
            }
            Operation::Move { from, path } => {
                let (steps, value) = self.take(&from)?;
                taken = Some(steps);
                (path, value, Put::Before)
            }
            Operation::Remove { path } => {
                return Ok(Effect { taken: Some(self.take(&path)?.0), put: None });
            }
            Operation::Test { path, value } if *path.find(&self.root)?.1 == value => {
                return Ok(Effect::default());
            }
            Operation::Test { path, .. } => {
                return Err(InputError::Invalid(format!("test failed: {path} has another value")));
            }
        };
        Ok(Effect { taken, put: Some((self.put(&path, value, how)?, how)) })
    }

    fn take(&mut self, pointer: &Pointer) -> Result<(Vec<Step>, Value), InputError> {
        let (steps, _) = pointer.find(&self.root)?;
        let Some((last, parent)) = steps.split_last() else {
            return Err(InputError::invalid("the whole document can be replaced, but not removed"));
        };
        let value = self.root.edit(parent, |parent| match (parent, last) {
            (Value::Array(array), Step::Index(index)) => Arc::make_mut(array).remove(*index),
            (Value::Object(object), Step::Key(key)) => Arc::make_mut(object).remove(key),
            _ => None,
        });
        self.size = self.root.size();
        Ok((steps, value.flatten().expect("the value was found")))
    }

    fn put(&mut self, pointer: &Pointer, value: Value, how: Put) -> Result<Vec<Step>, InputError> {
        let steps = match how {
            Put::Before => pointer.find_insertion_point(&self.root)?,
            Put::Over => pointer.find(&self.root)?.0,
        };
        value.check_depth(steps.len())?;
        match steps.split_last().filter(|_| how == Put::Before) {
            None => self.root.edit(&steps, |old| *old = value),
            Some((last, parent)) => self.root.edit(parent, |parent| match (parent, last) {
                (Value::Array(array), Step::Index(at)) => Arc::make_mut(array).insert(*at, value),
                (Value::Object(object), Step::Key(key)) => {
                    Arc::make_mut(object).insert(key.clone(), value);
                }
                _ => unreachable!("a step is of its container's kind"),
            }),
        };
        Limit::StateNodes.check(self.root.nodes())?;
        self.size = self.root.size();
        Limit::StateBytes.check(self.size)?;
        Ok(steps)
    }
}

impl Format for JsonPatch {
    const NAME: &'static str = "json-patch";
    type Patch = Operation;

    fn open(snapshot: &Json) -> Result<Self, InputError> {
        let root = Value::read(snapshot)?;
        Ok(Self { size: root.size(), root })
    }

    fn apply(&mut self, operation: Operation) -> Result<(), InputError> {
        self.perform(operation).map(drop)
    }

    fn snapshot(&self) -> Result<Json, InputError> {
        self.root.to_json()
    }

    fn size(&self) -> usize {
        self.size
    }

    fn weight(&self) -> usize {
        self.size() + self.root.nodes() * NODE_WEIGHT
    }

    fn same_content(&self, other: &Self) -> bool {
        self.root == other.root
    }
}

impl Attributable for JsonPatch {
    const LABEL: &str = "Data";
    const MEMORY: Rates = Rates { has_copies: true, ..Rates::JSON };

    const HAS_TEXT: bool = false;

    fn content(&self) -> Content {
        drawing::present(provenance::Traced::untouched(&self.root)).into()
    }

    fn reverter(snapshot: &Json) -> Result<Box<dyn Reverter>, InputError> {
        Ok(Box::new(revert::JsonReverter::new(Self::open(snapshot)?)))
    }

    fn tracer() -> Box<dyn Tracer> {
        Box::<tracer::JsonTracer>::default()
    }

    fn track(snapshot: &Json, purpose: Purpose) -> Result<Box<dyn Tracker>, InputError> {
        Ok(Box::new(tracker::JsonTracker::new(Self::open(snapshot)?, purpose)))
    }

    fn restore(
        present: &Json,
        wanted: &Json,
        restoring: &Restoring,
    ) -> Result<Patches, InputError> {
        restore::patches(&Value::read(present)?, &Value::read(wanted)?, restoring)
    }
}
