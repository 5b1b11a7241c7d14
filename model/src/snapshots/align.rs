//! Finding what two texts share: first whole lines, then words.

use std::{collections::HashMap, ops::Range};

use crate::{
    Limit,
    attribution::{Match, gaps},
    format::compare::{Comparer, Hunk},
};

/// A shared stretch of up to so many bytes, between two much longer changes, is there by chance.
const LONGEST_STRAY: usize = 8;

/// What stayed in its place, in order.
pub fn align(comparer: &mut Comparer, old: &str, new: &str) -> Result<Vec<Match>, Limit> {
    let mut found = Vec::new();
    let hunks = changed_lines(comparer, old, new, &mut found);
    for hunk in less_moved_lines(old, new, hunks) {
        shared_words(comparer, old, new, hunk, &mut found);
        Limit::StateNodes.check(found.len())?;
    }
    found.retain(|it| it.len > 0);
    found.sort_unstable();
    Ok(found)
}

/// Each line without its line feed, and where each starts and the last ends.
fn lines(text: &str) -> (Vec<&str>, Vec<usize>) {
    let lines = Vec::from_iter(text.split('\n'));
    let ends = lines.iter().scan(0, |end, line| {
        *end += line.len() + 1;
        Some(text.len().min(*end))
    });
    let bounds = std::iter::once(0).chain(ends).collect();
    (lines, bounds)
}

/// Matches the lines that stayed, and returns the rest.
fn changed_lines(
    comparer: &mut Comparer,
    old: &str,
    new: &str,
    found: &mut Vec<Match>,
) -> Vec<Hunk> {
    // Comparing takes some dozens of bytes for each line.
    let is_too_many = |text: &str| text.bytes().filter(|byte| *byte == b'\n').count() > 1 << 20;
    if is_too_many(old) || is_too_many(new) {
        return vec![Hunk { old: 0..old.len(), new: 0..new.len() }];
    }
    let ((old_lines, old_bounds), (new_lines, new_bounds)) = (lines(old), lines(new));
    let in_bytes = |Hunk { old, new }| Hunk {
        old: old_bounds[old.start]..old_bounds[old.end],
        new: new_bounds[new.start]..new_bounds[new.end],
    };
    let mut hunks =
        Vec::from_iter(comparer.items(&old_lines, &new_lines).into_iter().map(in_bytes));
    // One blank line is like another, so it is no reason to keep two changes apart.
    join(&mut hunks, |hunk, next| old[hunk.old.end..next.old.start].trim().is_empty());
    keep_between(&hunks, Hunk { old: 0..old.len(), new: 0..new.len() }, found);
    hunks
}

/// The hunks, less the lines that are deleted in one and inserted in another, or further on in the
/// same. Attribution finds those again as moved.
fn less_moved_lines(old: &str, new: &str, hunks: Vec<Hunk>) -> Vec<Hunk> {
    fn lines_in<'a>(text: &'a str, range: &Range<usize>) -> impl Iterator<Item = (usize, &'a str)> {
        let lines = text[range.clone()].split('\n').scan(range.start, |next, line| {
            Some((std::mem::replace(next, *next + line.len() + 1), line))
        });
        lines.filter(|(_, line)| !line.trim().is_empty()).take(1 << 20)
    }
    let mut deleted: HashMap<&str, Vec<usize>> = HashMap::new();
    for (start, line) in hunks.iter().flat_map(|hunk| lines_in(old, &hunk.old)) {
        deleted.entry(line).or_default().push(start);
    }
    deleted.values_mut().for_each(|starts| starts.reverse());
    let mut moved = Vec::new();
    for (start, line) in hunks.iter().flat_map(|hunk| lines_in(new, &hunk.new)) {
        if let Some(from) = deleted.get_mut(line).and_then(Vec::pop) {
            let has_line_feeds = from + line.len() < old.len() && start + line.len() < new.len();
            let len = line.len() + usize::from(has_line_feeds);
            moved.push(Match { old: from, new: start, len });
        }
    }
    let in_new = Vec::from_iter(moved.iter().map(Match::new_range));
    let mut in_old = Vec::from_iter(moved.iter().map(Match::old_range));
    in_old.sort_unstable_by_key(|range| range.start);

    let mut rest = Vec::new();
    for hunk in hunks {
        let parts = |text: &str, taken: &[Range<usize>], range: Range<usize>| {
            let mut parts = gaps(taken, range.clone());
            parts.retain(|part| *part == range || !text[part.clone()].trim().is_empty());
            parts
        };
        let pairs = parts(old, &in_old, hunk.old).into_iter().zip(parts(new, &in_new, hunk.new));
        rest.extend(pairs.map(|(old, new)| Hunk { old, new }));
    }
    rest
}

/// Matches the words that stayed in `within`.
fn shared_words(
    comparer: &mut Comparer,
    old: &str,
    new: &str,
    within: Hunk,
    found: &mut Vec<Match>,
) {
    let (old, new) = (&old[within.old.clone()], &new[within.new.clone()]);
    let mut hunks = comparer.words(old, new);
    let size = |hunk: &Hunk| hunk.old.len().max(hunk.new.len());
    join(&mut hunks, |hunk, next| {
        let shared = &old[hunk.old.end..next.old.start];
        let is_short = shared.len() <= LONGEST_STRAY && !shared.contains('\n');
        let replaces = |hunk: &Hunk| !hunk.old.is_empty() && !hunk.new.is_empty();
        is_short && [hunk, next].iter().all(|it| replaces(it) && size(it) > 2 * shared.len())
    });
    let mut floor = 0;
    for hunk in &mut hunks {
        // Splitting a line inside a word, or joining two lines, writes no word.
        let inner = hunk.less_shared_letters(old, new);
        if old[inner.old.clone()].trim().is_empty() && new[inner.new.clone()].trim().is_empty() {
            *hunk = inner;
        }
        slide_to_sentence(old, new, hunk, floor);
        floor = hunk.old.end;
    }
    let first = found.len();
    keep_between(&hunks, Hunk { old: 0..old.len(), new: 0..new.len() }, found);
    for kept in &mut found[first..] {
        (kept.old, kept.new) = (kept.old + within.old.start, kept.new + within.new.start);
    }
}

/// `The cat sat. ` typed before `The dog ran.` is first found as `cat sat. The `. This moves such
/// an insertion or deletion back to where a sentence starts, but not before `floor` of `old`.
fn slide_to_sentence(old: &str, new: &str, hunk: &mut Hunk, floor: usize) {
    let (text, range) = match (hunk.old.is_empty(), hunk.new.is_empty()) {
        (true, false) => (new, hunk.new.clone()),
        (false, true) => (old, hunk.old.clone()),
        _ => return,
    };
    let bytes = text.as_bytes();
    let can_slide = |by: &usize| *by == 0 || bytes[range.start - by] == bytes[range.end - by];
    let starts_sentence = |at: usize| {
        let ends = [". ", "! ", "? ", "\n", "。"];
        text.get(..at).is_some_and(|before| at == 0 || ends.iter().any(|it| before.ends_with(it)))
    };
    let mut slides = (0..=hunk.old.start - floor).take_while(can_slide);
    if let Some(by) =
        slides.find(|by| [range.start, range.end].iter().all(|at| starts_sentence(at - by)))
    {
        let back = |range: &Range<usize>| range.start - by..range.end - by;
        *hunk = Hunk { old: back(&hunk.old), new: back(&hunk.new) };
    }
}

/// Makes one hunk of neighbours, and of what lies between them, where `joins` says so.
fn join(hunks: &mut Vec<Hunk>, joins: impl Fn(&Hunk, &Hunk) -> bool) {
    hunks.dedup_by(|next, hunk| {
        let is_joined = joins(hunk, next);
        if is_joined {
            (hunk.old.end, hunk.new.end) = (next.old.end, next.new.end);
        }
        is_joined
    });
}

/// Matches what lies between the hunks. Where a last line has no line feed, one side is shorter.
fn keep_between(hunks: &[Hunk], all: Hunk, found: &mut Vec<Match>) {
    let end = Hunk { old: all.old.end..all.old.end, new: all.new.end..all.new.end };
    let (mut old, mut new) = (all.old.start, all.new.start);
    for hunk in hunks.iter().chain([&end]) {
        let len = (hunk.old.start - old).min(hunk.new.start - new);
        found.push(Match { old, new, len });
        (old, new) = (hunk.old.end, hunk.new.end);
    }
}
