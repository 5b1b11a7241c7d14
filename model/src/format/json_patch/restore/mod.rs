//! The operations that turn a document into an earlier one.

mod differences;

use std::collections::{BTreeMap, HashMap};

use self::differences::{Difference, Side};
use super::{Operation, Pointer};
use crate::{
    InputError, Limit, Patches,
    format::{Restoring, restore::record::Record},
    value::{Object, Step, Value},
};

/// What is left for a value inside an entry's array and operation, or on the [`TempObject`].
const VALUE_DEPTH: usize = Limit::Depth.max() as usize - 2;

/// A shorter value may well be equal to another by chance.
const DISTINCTIVE_BYTES: usize = 32;

pub fn patches(now: &Value, base: &Value, restoring: &Restoring) -> Result<Patches, InputError> {
    let entry = |mut operations: Vec<Operation>| {
        if operations.is_empty() {
            operations.push(no_op(now));
        }
        Record::as_member_of_last(Record::of(restoring), &operations)
    };
    match differences::between(base, now).and_then(|found| entry(operations(&found, base, now))) {
        // The changes are too many for one entry, which may still hold the whole document.
        Err(InputError::TooLarge(_)) => {
            let mut script = Script { operations: Vec::new(), temp: None };
            script.replace(&Pointer::default(), base);
            entry(script.operations)
        }
        exact => exact,
    }
}

/// An operation that changes nothing, for the record to go in: a test of a small value.
fn no_op(mut value: &Value) -> Operation {
    let mut path = Pointer::default();
    while let Some((step, child)) = value.children().min_by_key(|(_, child)| child.size()) {
        (path, value) = (path.join(&step), child);
    }
    match Limit::EntryBytes.check(2 * (path.as_str().len() + value.size())) {
        Ok(()) => Operation::Test { path, value: value.clone() },
        Err(_) => Operation::Move { from: Pointer::default(), path: Pointer::default() },
    }
}

/// Takes out from the last to the first, then puts back from the first to the last. So each
/// pointer is right as it stands, and the state shrinks before it grows.
fn operations(differences: &[Difference<'_>], base: &Value, now: &Value) -> Vec<Operation> {
    let moves = moves(differences);
    let temp = TempObject::on(base, now, moves.len()).filter(|_| !moves.is_empty());
    let moves = if temp.is_some() { moves } else { BTreeMap::new() };
    let sources: BTreeMap<usize, usize> = moves.iter().map(|(home, at)| (*at, *home)).collect();
    let is_split = |index| moves.contains_key(&index) || sources.contains_key(&index);
    let shrinks = |before: &Value, after: &Value| before.size() < after.size();
    let temp_path = temp.as_ref().map(TempObject::pointer);
    let set_up = |path| Operation::Add { path, value: Object::default().into() };
    let mut script = Script { operations: Vec::from_iter(temp_path.clone().map(set_up)), temp };
    for (index, Difference { before, after }) in differences.iter().enumerate().rev() {
        let Some(Side { path, value: after, .. }) = after else { continue };
        match (before, sources.get(&index)) {
            (_, Some(home)) => script.move_to_temp(path, *home),
            (Some(Side { value: before, .. }), _) if !is_split(index) => {
                if shrinks(before, after) {
                    script.replace(path, before);
                }
            }
            _ => script.remove(path),
        }
    }
    for (index, Difference { before, after }) in differences.iter().enumerate() {
        let Some(Side { path, value: before, .. }) = before else { continue };
        match after {
            _ if moves.contains_key(&index) => script.move_from_temp(index, path),
            Some(after) if !is_split(index) => {
                if !shrinks(before, after.value) {
                    script.replace(path, before);
                }
            }
            _ => script.add(path, before),
        }
    }
    script.operations.extend(temp_path.map(|path| Operation::Remove { path }));
    script.operations
}

/// For each difference whose old value is now elsewhere and unchanged, the difference that has it.
/// Moving it back keeps its authors, and needs no room in the entry.
fn moves(differences: &[Difference<'_>]) -> BTreeMap<usize, usize> {
    let may_move = |difference: &Difference, side: &Side| {
        let is_replacement = difference.before.is_some() && difference.after.is_some();
        !matches!(side.value, Value::Null | Value::Bool(_))
            && (!is_replacement || side.value.size() >= DISTINCTIVE_BYTES)
            && side.value.nests_within(VALUE_DEPTH)
    };
    let mut present = HashMap::<u64, Vec<_>>::new();
    for (index, difference) in differences.iter().enumerate().rev() {
        if let Some(now) = difference.after.as_ref().filter(|now| may_move(difference, now)) {
            present.entry(now.hash).or_default().push((index, now.value));
        }
    }
    let found = differences.iter().enumerate().filter_map(|(index, difference)| {
        let before = difference.before.as_ref().filter(|before| may_move(difference, before))?;
        let (at, _) = present.get_mut(&before.hash)?.pop_if(|(_, now)| *now == before.value)?;
        Some((index, at))
    });
    found.collect()
}

/// An object that exists only during the entry, and holds moved values between their removal and
/// their insertion. In an array it comes first, so that nothing shifts it.
struct TempObject(Step);

impl TempObject {
    /// `None` if an object with that many slots might take the state past a limit.
    fn on(base: &Value, now: &Value, slots: usize) -> Option<Self> {
        Limit::StateNodes.check(base.nodes().max(now.nodes()) + 1).ok()?;
        Limit::StateBytes.check(base.size().max(now.size()) + 32 + 16 * slots).ok()?;
        if now.as_array().is_some() {
            return Some(Self(Step::Index(0)));
        }
        let mut keys = (0u64..).map(|n| Step::Key(format!("restoring-{n}").into()));
        keys.find(|key| base.get(key).is_none() && now.get(key).is_none()).map(Self)
    }

    fn pointer(&self) -> Pointer {
        Pointer::default().join(&self.0)
    }
}

struct Script {
    operations: Vec<Operation>,
    temp: Option<TempObject>,
}

impl Script {
    fn slot(&self, number: usize) -> Pointer {
        let temp = self.temp.as_ref().expect("values are moved only through a temporary object");
        temp.pointer().join(&Step::Index(number))
    }

    /// The pointer to the value at `path` while the temporary object exists.
    fn locate(&self, path: &Pointer) -> Pointer {
        match self.temp {
            Some(TempObject(Step::Index(_))) => path.shifted(),
            _ => path.clone(),
        }
    }

    fn move_to_temp(&mut self, from: &Pointer, slot: usize) {
        self.operations.push(Operation::Move { from: self.locate(from), path: self.slot(slot) });
    }

    fn move_from_temp(&mut self, slot: usize, path: &Pointer) {
        self.operations.push(Operation::Move { from: self.slot(slot), path: self.locate(path) });
    }

    fn remove(&mut self, path: &Pointer) {
        self.operations.push(Operation::Remove { path: self.locate(path) });
    }

    fn add(&mut self, path: &Pointer, value: &Value) {
        self.write(path, value, |path, value| Operation::Add { path, value });
    }

    fn replace(&mut self, path: &Pointer, value: &Value) {
        self.write(path, value, |path, value| Operation::Replace { path, value });
    }

    /// A value too deep for an entry is written empty and then filled.
    fn write(&mut self, path: &Pointer, value: &Value, with: fn(Pointer, Value) -> Operation) {
        let Some(empty) = value.emptied().filter(|_| !value.nests_within(VALUE_DEPTH)) else {
            return self.operations.push(with(self.locate(path), value.clone()));
        };
        self.operations.push(with(self.locate(path), empty));
        for (step, child) in value.children() {
            self.add(&path.join(&step), child);
        }
    }
}
