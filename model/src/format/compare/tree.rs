//! Telling which item of one JSON array has become which item of another.

use std::{array, collections::HashSet};

use super::Comparer;
use crate::content::flat::hash_of;
use crate::value::Value;

/// How many items may be passed over to reach a better partner.
const LOOK_AHEAD: usize = 32;
/// How many of a string's words count towards its likeness to another.
const SAMPLED_WORDS: usize = 64;

/// What a value is recognized by. It only guides a comparison, which must check the values.
pub struct Fingerprint {
    /// The same for values that are written alike, in whatever order of keys.
    pub hash: u64,
    /// A MinHash of its words: the more of them two values share, the more of these agree.
    sample: [u16; 8],
    /// In the order of [`Value::children`].
    pub children: Box<[Self]>,
}

impl Fingerprint {
    pub fn of(value: &Value) -> Self {
        let children = Box::from_iter(value.children().map(|(_, child)| Self::of(child)));
        let (hash, words) = match value {
            Value::Null => (0, ""),
            Value::Bool(flag) => (hash_of(flag), ""),
            Value::Number(number) => (!hash_of(number.as_str()), number.as_str()),
            Value::String(text) => (hash_of(text), &**text),
            Value::Array(_) => (children.iter().fold(1, |sum, it| hash_of((sum, it.hash))), ""),
            Value::Object(object) => {
                let members = object.iter().zip(&children);
                (
                    members
                        .map(|((key, _), it)| hash_of((key, it.hash)))
                        .fold(2, u64::wrapping_add),
                    "",
                )
            }
        };
        let words = words.split_whitespace().take(SAMPLED_WORDS).map(hash_of);
        let own = words.map(|word| array::from_fn(|lane| (word >> (6 * lane)) as u16));
        let least = |a: [u16; 8], b: [u16; 8]| array::from_fn(|lane| a[lane].min(b[lane]));
        let sample = own.chain(children.iter().map(|it| it.sample)).fold([u16::MAX; 8], least);
        Self { hash, sample, children }
    }

    fn likeness(&self, other: &Self) -> usize {
        self.sample.iter().zip(other.sample).filter(|(own, other)| **own == *other).count()
    }
}

impl Comparer {
    /// The indexes of items that are alike or equal, ascending on both sides. An item that was
    /// moved has no partner, and items that differ have one only where `may_become` allows it.
    pub(in crate::format) fn pairs(
        &mut self,
        old: &[Fingerprint],
        new: &[Fingerprint],
        may_become: impl Fn(usize, usize) -> bool,
    ) -> Vec<(usize, usize)> {
        let hashes = |items: &[Fingerprint]| Vec::from_iter(items.iter().map(|item| item.hash));
        let hunks = self.items(&hashes(old), &hashes(new));
        let gone: HashSet<_> =
            hunks.iter().flat_map(|it| &old[it.old.clone()]).map(|it| it.hash).collect();
        let come: HashSet<_> =
            hunks.iter().flat_map(|it| &new[it.new.clone()]).map(|it| it.hash).collect();
        let likeness = |(i, j): (usize, usize)| {
            let stayed = !come.contains(&old[i].hash) && !gone.contains(&new[j].hash);
            (stayed && may_become(i, j)).then(|| old[i].likeness(&new[j]))
        };
        let (mut pairs, mut i, mut j) = (Vec::new(), 0, 0);
        for hunk in &hunks {
            pairs.extend((i..hunk.old.start).zip(j..));
            (i, j) = (hunk.old.start, hunk.new.start);
            while i < hunk.old.end && j < hunk.new.end {
                let ahead = (1..=LOOK_AHEAD).flat_map(|skip| [(i + skip, j), (i, j + skip)]);
                let mut best = likeness((i, j)).map(|score| (score + 1, (i, j)));
                for pair in ahead.filter(|(i, j)| *i < hunk.old.end && *j < hunk.new.end) {
                    let to_beat = best.map_or(1, |(score, _)| score);
                    if old[pair.0].likeness(&new[pair.1]) > to_beat {
                        best = likeness(pair).map(|score| (score, pair)).or(best);
                    }
                }
                pairs.extend(best.map(|(_, pair)| pair));
                (i, j) = match best {
                    Some((_, (i, j))) => (i + 1, j + 1),
                    None if hunk.old.end - i > hunk.new.end - j => (i + 1, j),
                    None => (i, j + 1),
                };
            }
            (i, j) = (hunk.old.end, hunk.new.end);
        }
        pairs.extend((i..old.len()).zip(j..));
        pairs
    }
}
