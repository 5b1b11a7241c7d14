//! What recent entries removed, so that text keeps its writer when it is pasted or undone.

use std::{
    collections::{BTreeMap, HashMap, VecDeque},
    ops::Range,
};

use serde::{Deserialize, Serialize};

use super::{
    matching::{extend, key},
    ranges::{bytes_in, union, without},
};
use crate::{
    UserId,
    content::flat::{Flat, is_symbol},
};

/// A removal of at least this many bytes is recognized by any part of this length. A shorter one
/// must come back whole.
const LONG: usize = 16;
const MOST_SHORT: usize = 256;
const MOST_LONG: usize = 1024;
/// The most bytes of long removals that are remembered. The latest is kept even if it is larger.
const MOST_BYTES: usize = 4 << 20;
/// How many bytes of a user's latest removals are searched for the parts of an undo.
const MOST_SEARCHED: usize = 64 << 10;
/// Another user can put back a short removal only within this many removals. After that, they more
/// likely typed the same text.
const RECENT: u64 = 8;

/// A hash of how often a text has each character, ignoring order and white space. It recognizes a
/// paste even if the editor also rewrote the lines around it, or kept some letters by chance.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct CharCounts {
    text: Sum,
    objects: Sum,
}

/// The number of characters, and the sum of their hashes.
type Sum = (i64, u64);

impl CharCounts {
    pub fn of(text: &str, ranges: &[Range<usize>]) -> Self {
        let all = ranges.iter().flat_map(|range| text[range.clone()].chars());
        all.filter(|it| !it.is_whitespace()).fold(Self::default(), |letters, next| {
            let mixed = u64::from(next).wrapping_mul(0x9e37_79b9_7f4a_7c15);
            let one =
                (1, (mixed ^ mixed >> 31).wrapping_mul(0xbf58_476d_1ce4_e5b9).rotate_left(27));
            let (text, objects) = if is_symbol(next) { ((0, 0), one) } else { (one, (0, 0)) };
            letters.plus(Self { text, objects })
        })
    }

    /// An object counts as two, since no key types it.
    pub fn count(self) -> i64 {
        self.text.0 + 2 * self.objects.0
    }

    fn plus(self, other: Self) -> Self {
        let add = |one: Sum, other: Sum| (one.0 + other.0, one.1.wrapping_add(other.1));
        Self { text: add(self.text, other.text), objects: add(self.objects, other.objects) }
    }

    pub fn minus(self, other: Self) -> Self {
        let negative = |(count, sum): Sum| (-count, sum.wrapping_neg());
        self.plus(Self { text: negative(other.text), objects: negative(other.objects) })
    }
}

#[derive(Debug, Serialize, Deserialize)]
struct Removal<T = Flat> {
    number: u64,
    user: Option<UserId>,
    /// Its ids are those of its sources.
    flat: T,
    all: CharCounts,
    /// The parts that are still absent from the document. `left` counts their characters.
    gone: Vec<Range<usize>>,
    left: CharCounts,
}

/// Part of a removal.
#[derive(Clone)]
pub struct Excerpt {
    number: u64,
    pub range: Range<usize>,
}

/// What an entry added, for [`Removals::candidates`].
pub struct Wanted<'a> {
    pub user: Option<&'a UserId>,
    /// The characters that it may have put back, counted in several ways.
    pub letters: Vec<CharCounts>,
    pub is_undo: bool,
    pub is_restore: bool,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Removals<T = Flat> {
    count: u64,
    /// Both are in the order of their numbers.
    short: VecDeque<Removal<T>>,
    long: VecDeque<Removal<T>>,
    long_bytes: usize,
    /// From the hash of [`LONG`] bytes to a long removal that has them, and where.
    #[serde(skip)]
    index: HashMap<u64, (u64, usize)>,
}

impl<T> Removals<T> {
    /// A copy with its texts in another form, and with no index.
    pub fn map<U>(&self, convert: impl Fn(&T) -> U) -> Removals<U> {
        let copy = |it: &Removal<T>| {
            let (user, flat, gone) = (it.user.clone(), convert(&it.flat), it.gone.clone());
            Removal { number: it.number, user, flat, all: it.all, gone, left: it.left }
        };
        let [short, long] = [&self.short, &self.long].map(|all| all.iter().map(copy).collect());
        let (count, long_bytes) = (self.count, self.long_bytes);
        Removals { count, short, long, long_bytes, index: HashMap::new() }
    }
}

impl Removals {
    pub fn indexed(self) -> Self {
        Self { index: self.long.iter().flat_map(Removal::keys).collect(), ..self }
    }

    pub fn texts(&self) -> impl Iterator<Item = &Flat> {
        self.short.iter().chain(&self.long).map(|removal| &removal.flat)
    }

    /// `gone` are the parts of `flat` that the entry did not write again.
    pub fn add(&mut self, user: Option<&UserId>, flat: Flat, gone: Vec<Range<usize>>) {
        self.count += 1;
        let (all, left) =
            (CharCounts::of(&flat.text, &[flat.all()]), CharCounts::of(&flat.text, &gone));
        let removal = Removal { number: self.count, user: user.cloned(), flat, all, gone, left };
        if bytes_in(&removal.gone) < LONG {
            if self.short.len() == MOST_SHORT {
                self.short.pop_front();
            }
            return self.short.push_back(removal);
        }
        self.long_bytes += removal.flat.text.len();
        while (self.long_bytes > MOST_BYTES || self.long.len() == MOST_LONG)
            && let Some(oldest) = self.long.pop_front()
        {
            self.long_bytes -= oldest.flat.text.len();
            for (key, _) in oldest.keys() {
                if self.index.get(&key).is_some_and(|(number, _)| *number == oldest.number) {
                    self.index.remove(&key);
                }
            }
        }
        self.index.extend(removal.keys());
        self.long.push_back(removal);
    }

    /// Sets of excerpts that have exactly the wanted characters, the likeliest first.
    pub fn candidates(&self, wanted: &Wanted) -> Vec<Vec<Excerpt>> {
        let mut recent =
            Vec::from_iter(self.short.iter().chain(self.long.iter().rev().take(MOST_SHORT)));
        recent.retain(|it| {
            let is_anyones = wanted.is_restore
                || it.left.count() >= LONG as i64
                || it.number + RECENT > self.count;
            // A single letter that was deleted is more likely typed again than put back.
            let is_key = wanted.letters.iter().all(|letters| letters.count() < 2)
                && it.flat.text.chars().nth(1).is_none();
            (is_anyones || it.user.as_ref() == wanted.user)
                && (!is_key || wanted.is_undo || wanted.is_restore)
        });
        recent.sort_by_key(|it| std::cmp::Reverse(it.number));
        let mut found = Vec::new();
        for letters in &wanted.letters {
            let mut first = recent.iter().enumerate().filter(|(_, it)| it.left.count() > 0);
            if let Some(run) = first.find_map(|(at, _)| run_with(&recent[at..], *letters)) {
                // Backspace removes a word from its end, and Delete from its start.
                found.push(run.iter().flat_map(|it| it.excerpts()).collect());
                found.extend(
                    (run.len() > 1)
                        .then(|| run.iter().rev().flat_map(|it| it.excerpts()).collect()),
                );
            }
        }
        // Yjs undoes a removal even if another copy of its text is still there.
        if wanted.is_undo {
            let whole = |it: &Removal| Excerpt { number: it.number, range: it.flat.all() };
            let own = || recent.iter().filter(|it| it.user.as_ref() == wanted.user);
            found.extend(
                own().find(|it| wanted.letters.contains(&it.all)).map(|it| vec![whole(it)]),
            );
        }
        found
    }

    /// Finds each line and run of `ranges` in the user's removals. An undo may bring back only a
    /// part of a removal, or parts of several.
    pub fn undone(
        &self,
        user: Option<&UserId>,
        flat: &Flat,
        ranges: &[Range<usize>],
    ) -> Vec<Excerpt> {
        let mut own = Vec::from_iter(
            self.short.iter().chain(&self.long).filter(|it| it.user.as_ref() == user),
        );
        own.retain(|it| it.flat.text.len() <= MOST_SEARCHED);
        own.sort_by_key(|it| std::cmp::Reverse(it.number));
        let runs = ranges
            .iter()
            .flat_map(|range| flat.between_seams(range.clone()))
            .map(|run| &flat.text[run]);
        let find = |run: &str| {
            let mut bytes = 0;
            let mut searched = own.iter().take_while(|it| {
                bytes += it.flat.text.len();
                bytes <= MOST_SEARCHED
            });
            searched.find_map(|it| {
                it.flat
                    .text
                    .find(run)
                    .map(|at| Excerpt { number: it.number, range: at..at + run.len() })
            })
        };
        runs.filter(|run| !run.trim().is_empty()).take(256).filter_map(find).collect()
    }

    /// The parts of long removals that share at least [`LONG`] bytes with `ranges` of `text`.
    pub fn sharing(&self, text: &str, ranges: &[Range<usize>]) -> Vec<Excerpt> {
        let mut found = BTreeMap::<u64, Vec<Range<usize>>>::new();
        for target in ranges.iter().filter(|_| !self.index.is_empty()) {
            let mut at = target.start;
            while at + LONG <= target.end {
                let hit = self.index.get(&key(&text.as_bytes()[at..at + LONG])).and_then(
                    |(number, from)| {
                        let removal = self.get(*number)?;
                        let source =
                            removal.gone.get(removal.gone.partition_point(|it| it.end <= *from))?;
                        let seed = source.contains(from).then_some((
                            &*removal.flat.text,
                            *from,
                            source,
                        ))?;
                        Some((*number, extend(seed, (text, at, target))))
                    },
                );
                at += 1;
                if let Some((number, shared)) = hit.filter(|(_, shared)| shared.len >= LONG) {
                    found.entry(number).or_default().push(shared.old_range());
                    at = at.max(shared.new + shared.len);
                }
            }
        }
        let mut excerpts = Vec::new();
        for (removal, parts) in
            found.into_iter().filter_map(|(number, parts)| Some((self.get(number)?, parts)))
        {
            if bytes_in(&removal.gone) <= 4 * bytes_in(&parts) {
                excerpts.extend(removal.excerpts());
                continue;
            }
            excerpts.extend(
                union(parts).into_iter().map(|range| Excerpt { number: removal.number, range }),
            );
        }
        excerpts
    }

    pub fn copy(&self, excerpt: &Excerpt, into: &mut Flat) {
        if let Some(removal) = self.get(excerpt.number) {
            into.extend(&removal.flat, excerpt.range.clone());
        }
    }

    /// Notes that these parts are in the document again, so that another paste of them is a copy.
    pub fn returned(&mut self, mut parts: Vec<Excerpt>) {
        parts.sort_unstable_by_key(|part| part.number);
        for parts in parts.chunk_by(|one, next| one.number == next.number) {
            let mut all = self.short.iter_mut().chain(&mut self.long);
            let Some(removal) = all.find(|it| it.number == parts[0].number) else { continue };
            let gone = without(&removal.gone, parts.iter().map(|part| part.range.clone()));
            let back = without(&removal.gone, gone.iter().cloned());
            removal.left = removal.left.minus(CharCounts::of(&removal.flat.text, &back));
            removal.gone = gone;
        }
    }

    fn get(&self, number: u64) -> Option<&Removal> {
        [&self.long, &self.short]
            .into_iter()
            .find_map(|all| all.get(all.binary_search_by_key(&number, |it| it.number).ok()?))
    }
}

/// The consecutive removals by one user, starting with the first of `recent`, that together have
/// exactly the `wanted` characters. Objects may be missing, since a paste drops those that are not
/// allowed at its position.
fn run_with<'a>(recent: &[&'a Removal], wanted: CharCounts) -> Option<Vec<&'a Removal>> {
    let own = || recent.iter().copied().take(64).filter(|it| it.user == recent[0].user);
    let sums = own().scan(CharCounts::default(), |sum, it| {
        *sum = sum.plus(it.left);
        (sum.text.0 <= wanted.text.0).then_some(*sum)
    });
    let alike = sums
        .enumerate()
        .filter(|(_, sum)| *sum == wanted || wanted.text.0 > 0 && sum.text == wanted.text);
    let (last, _) = alike.min_by_key(|(_, sum)| *sum != wanted)?;
    Some(own().take(last + 1).collect())
}

impl Removal {
    fn excerpts(&self) -> impl Iterator<Item = Excerpt> {
        self.gone.iter().map(|range| Excerpt { number: self.number, range: range.clone() })
    }

    /// Its rows of the index.
    fn keys(&self) -> impl Iterator<Item = (u64, (u64, usize))> {
        let bytes = self.flat.text.as_bytes();
        let starts =
            (0..(bytes.len() + 1).saturating_sub(LONG)).step_by(LONG.max(bytes.len() >> 16));
        starts.map(|at| (key(&bytes[at..at + LONG]), (self.number, at)))
    }
}

impl Excerpt {
    /// The part at `range`, counted from its start.
    pub fn part(&self, range: Range<usize>) -> Self {
        Self {
            number: self.number,
            range: self.range.start + range.start..self.range.start + range.end,
        }
    }
}
