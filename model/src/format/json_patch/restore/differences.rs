//! The values in which an earlier document and the present one differ.

use std::collections::BTreeMap;

use crate::{
    InputError,
    format::{
        compare::{Comparer, Fingerprint},
        json_patch::{Pointer, pointer::Pointers},
    },
    value::{Step, Value},
};

/// A value that only one version has, or one that took another's place.
pub struct Difference<'a> {
    pub before: Option<Side<'a>>,
    pub after: Option<Side<'a>>,
}

/// A value, and where it is in its own version.
pub struct Side<'a> {
    pub path: Pointer,
    pub value: &'a Value,
    pub hash: u64,
}

/// Those within an array are in its order.
pub fn between<'a>(base: &'a Value, now: &'a Value) -> Result<Vec<Difference<'a>>, InputError> {
    let comparer = Comparer::for_size(base.size() + now.size());
    let mut search = Search { comparer, pointers: Pointers::default(), found: Vec::new() };
    let [before, after] = [base, now].map(Fingerprint::of);
    let side =
        |value, print: &Fingerprint| Side { path: Pointer::default(), value, hash: print.hash };
    search.compare((side(base, &before), &before), (side(now, &after), &after))?;
    Ok(search.found)
}

struct Search<'a> {
    comparer: Comparer,
    pointers: Pointers,
    found: Vec<Difference<'a>>,
}

type Fingerprinted<'a, 'p> = (Side<'a>, &'p Fingerprint);

impl<'a> Search<'a> {
    fn compare(
        &mut self,
        before: Fingerprinted<'a, '_>,
        after: Fingerprinted<'a, '_>,
    ) -> Result<(), InputError> {
        if !are_like_containers(before.0.value, after.0.value) {
            if before.0.value != after.0.value {
                self.found.push(Difference { before: Some(before.0), after: Some(after.0) });
            }
            return Ok(());
        }
        let [old, new] = [&before, &after].map(|(side, _)| Vec::from_iter(side.value.children()));
        let (old_prints, new_prints) = (&before.1.children, &after.1.children);
        let partners = match before.0.value {
            Value::Array(_) => {
                let may_become = |i: usize, j: usize| are_like_containers(old[i].1, new[j].1);
                by_position(
                    &self.comparer.pairs(old_prints, new_prints, may_become),
                    old.len(),
                    new.len(),
                )
            }
            _ => by_key(&old, &new),
        };
        for (i, j) in partners {
            let is_same = |(i, j): (usize, usize)| {
                old_prints[i].hash == new_prints[j].hash && old[i].1 == new[j].1
            };
            if i.zip(j).is_some_and(is_same) {
                continue;
            }
            let was = i.map(|i| self.child(&before.0, &old[i], &old_prints[i])).transpose()?;
            let is = j.map(|j| self.child(&after.0, &new[j], &new_prints[j])).transpose()?;
            match (was, is) {
                (Some(was), Some(is)) => self.compare(was, is)?,
                (was, is) => {
                    self.found
                        .push(Difference { before: was.map(|it| it.0), after: is.map(|it| it.0) });
                }
            }
        }
        Ok(())
    }

    fn child<'p>(
        &mut self,
        parent: &Side,
        (step, value): &(Step, &'a Value),
        print: &'p Fingerprint,
    ) -> Result<Fingerprinted<'a, 'p>, InputError> {
        Ok((Side { path: self.pointers.join(&parent.path, step)?, value, hash: print.hash }, print))
    }
}

fn are_like_containers(one: &Value, other: &Value) -> bool {
    matches!(
        (one, other),
        (Value::Array(_), Value::Array(_)) | (Value::Object(_), Value::Object(_))
    )
}

/// Every index of both containers, each with that of its partner if it has one.
type Partners = Vec<(Option<usize>, Option<usize>)>;

fn by_position(pairs: &[(usize, usize)], old: usize, new: usize) -> Partners {
    let (mut partners, mut done) = (Vec::new(), (0, 0));
    for &(i, j) in pairs.iter().chain([&(old, new)]) {
        partners.extend((done.0..i).map(|i| (Some(i), None)));
        partners.extend((done.1..j).map(|j| (None, Some(j))));
        partners.extend((i < old).then_some((Some(i), Some(j))));
        done = (i + 1, j + 1);
    }
    partners
}

fn by_key(old: &[(Step, &Value)], new: &[(Step, &Value)]) -> Partners {
    let mut unpaired: BTreeMap<_, _> = new.iter().map(|(key, _)| key).zip(0..).collect();
    let paired = old.iter().zip(0..).map(|((key, _), i)| (Some(i), unpaired.remove(key)));
    let mut partners = Vec::from_iter(paired);
    partners.extend(unpaired.into_values().map(|j| (None, Some(j))));
    partners
}
