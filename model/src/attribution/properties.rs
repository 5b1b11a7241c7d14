//! How the formatting of text that stayed differs between two versions.

use std::{ops::Range, sync::Arc};

use super::Stamp;
use crate::{
    Limit,
    content::{
        Attributes,
        flat::{Flat, Leaf},
    },
    value::Value,
};

/// A mark, an attribute or a block's `type`, with its two values. Null stands for none.
#[derive(Clone, PartialEq)]
pub struct Difference {
    pub name: Arc<str>,
    pub before: Value,
    pub after: Value,
    /// It is an attribute that only one of two types of block has, such as a heading's level.
    pub is_of_type: bool,
}

/// The entries that last changed a passage's properties, the latest first.
#[derive(Clone, Default, PartialEq)]
pub struct FormatEdits(Arc<[(Arc<str>, Stamp)]>);

impl FormatEdits {
    const MOST: usize = 16;

    pub fn with(&self, differences: &[Difference], stamp: Stamp) -> Self {
        if differences.is_empty() {
            return self.clone();
        }
        let latest = differences.iter().map(|it| (it.name.clone(), stamp));
        let others =
            self.0.iter().filter(|(name, _)| differences.iter().all(|it| it.name != *name));
        Self(latest.chain(others.cloned()).take(Self::MOST).collect())
    }

    pub fn stamp_of(&self, name: &str) -> Option<Stamp> {
        self.0.iter().find(|(own, _)| **own == *name).map(|(_, stamp)| *stamp)
    }
}

/// The parts of `range` in `new` that lie in one leaf on both sides, given that `range` is the text
/// from `was_at` in `old`.
pub fn overlaps<'a>(
    old: &'a Flat,
    was_at: usize,
    new: &'a Flat,
    range: Range<usize>,
) -> impl Iterator<Item = (Range<usize>, &'a Leaf, &'a Leaf)> {
    let Range { start, end } = range;
    new.leaves_in(range).flat_map(move |is| {
        let [from, to] =
            [is.range.start.max(start), is.range.end.min(end)].map(|at| at - start + was_at);
        old.leaves_in(from..to).map(move |was| {
            let [from, to] =
                [was.range.start.max(from), was.range.end.min(to)].map(|at| at - was_at + start);
            (from..to, was, is)
        })
    })
}

/// Compares formatting, within an allowance of work.
///
/// Every run inherits from the blocks and marks around it, so a small snapshot could ask for much.
pub struct FormatComparer {
    left: usize,
}

impl FormatComparer {
    pub fn for_size(bytes: usize) -> Self {
        Self { left: (16 << 20) + 4 * bytes }
    }

    /// Adds the allowance for another entry.
    pub fn allow(&mut self, bytes: usize) {
        self.left += 4096 + 8 * bytes;
    }

    pub fn differences(
        &mut self,
        (old, was): (&Flat, &Leaf),
        (new, is): (&Flat, &Leaf),
    ) -> Result<Vec<Difference>, Limit> {
        let mut found = Vec::new();
        let (was_in, is_in) = (old.parents(was), new.parents(is));
        let names = [was_in.clone(), is_in.clone()].map(|all| all.map(|parent| &*parent.name));
        self.spend(names.iter().cloned().flatten().map(|name| 1 + name.len() / 16).sum())?;
        let [before, after] = names.map(Vec::from_iter);
        // Where blocks were put around it or taken away, only the inner ones are known to be pairs.
        let alike = before.iter().zip(&after).skip(1).take_while(|(was, is)| was == is).count();
        let pairs = if before.len() == after.len() { before.len() } else { 1 + alike };
        found.extend(type_difference(before, after));
        for (was_in, is_in) in was_in.zip(is_in).take(pairs) {
            let first = found.len();
            self.compare(&was_in.attributes, &is_in.attributes, &mut found)?;
            for it in found[first..].iter_mut().filter(|_| was_in.name != is_in.name) {
                it.is_of_type = it.before == Value::Null || it.after == Value::Null;
            }
        }
        self.compare(&was.attributes, &is.attributes, &mut found)?;
        self.compare(&was.marks, &is.marks, &mut found)?;
        Ok(found)
    }

    fn compare(
        &mut self,
        before: &Attributes,
        after: &Attributes,
        found: &mut Vec<Difference>,
    ) -> Result<(), Limit> {
        let size = |value: &Value| value.as_str().map_or_else(|| value.size(), str::len);
        let all = || before.iter().chain(after.iter());
        self.spend(all().map(|(name, value)| 1 + (name.len() + size(value)) / 256).sum())?;
        if before == after {
            return Ok(());
        }
        let added = after.iter().filter(|(name, _)| before.get(name).is_none());
        for (name, _) in before.iter().chain(added) {
            let [before, after] =
                [before, after].map(|side| side.get(name).cloned().unwrap_or(Value::Null));
            if before != after {
                self.spend(16)?;
                found.push(Difference { name: name.clone(), before, after, is_of_type: false });
            }
        }
        Ok(())
    }

    fn spend(&mut self, work: usize) -> Result<(), Limit> {
        self.left = self.left.checked_sub(work).ok_or(Limit::StateNodes)?;
        Ok(())
    }
}

/// From the names of the blocks around a run, the innermost first: `p` to `h1`, or to `ul > li`.
fn type_difference(mut before: Vec<&str>, mut after: Vec<&str>) -> Option<Difference> {
    before.retain(|name| !name.is_empty());
    after.retain(|name| !name.is_empty());
    if before == after {
        return None;
    }
    // Once for the outer blocks that both have, and once for the inner.
    for _ in 0..2 {
        while before.len().min(after.len()) > 1 && before.last() == after.last() {
            before.pop();
            after.pop();
        }
        before.reverse();
        after.reverse();
    }
    let [before, after] = [before, after].map(|mut names| {
        names.reverse();
        if names.is_empty() { Value::Null } else { names.join(" > ").as_str().into() }
    });
    Some(Difference { name: "type".into(), before, after, is_of_type: false })
}
