//! Telling text that an editor wrote again from letters and words that two texts share by chance.
//!
//! A match is judged by its two ends, since a split, a join or a drag leaves nothing unexplained
//! beside the text that it moves, while a replacement does.

use std::ops::Range;

use super::{Match, Precision, Rules, Texts, Unmatched};
use crate::{
    content::flat::{Flat, is_symbol},
    format::compare::is_word_boundary,
};

/// Two texts rarely share this many bytes by chance.
const LONG: usize = 20;
/// How far it looks beside a match, in characters. No word is longer.
const REACH: usize = 64;

/// The part of `found` that is no coincidence. Dropping one match can expose its neighbours.
pub fn meaningful(
    texts: Texts,
    changed: &Unmatched,
    mut found: Vec<Match>,
    rules: Rules,
) -> Vec<Match> {
    let text = |it: &Match| &texts.new.text[it.new_range()];
    let is_all = changed.less(&found);
    let is_all = is_all.old.is_empty() && is_all.new.is_empty();
    found.retain(|it| is_all || !text(it).trim().is_empty());
    for _ in 0..16 {
        found = without_anagrams(texts.new, found);
        let free = changed.less(&found);
        let judge = |(index, it): (usize, &Match)| {
            let follows_swap = index > 0 && is_word_swapped(texts, &found[index - 1], it);
            judge(texts, &free, *it, Rules { has_nodes: rules.has_nodes && !follows_swap, ..rules })
        };
        let judged = Vec::from_iter(found.iter().enumerate().filter_map(judge));
        if judged == found {
            break;
        }
        found = judged;
    }
    found
}

/// Whether a part of one word, and of one other word, is all that lies between two matches.
fn is_word_swapped(Texts { old, new }: Texts, first: &Match, next: &Match) -> bool {
    let between = [
        old.text.get(first.old + first.len..next.old),
        new.text.get(first.new + first.len..next.new),
    ];
    between.iter().all(|text| {
        text.is_some_and(|it| {
            (1..REACH).contains(&it.len()) && it.chars().all(char::is_alphanumeric)
        })
    })
}

/// The unmatched text beside one end of a match, in one of the two texts.
struct Surroundings {
    /// Its length in bytes up to the next seam or line feed, not counting white space.
    gap: usize,
    is_blank: bool,
    has_seam: bool,
    is_word_boundary: bool,
}

impl Surroundings {
    fn of(flat: &Flat, free: &[Range<usize>], at: usize, is_after: bool) -> Self {
        let next = free.partition_point(|range| range.start < at);
        let hunk = match is_after {
            true => free.get(next).filter(|range| range.start == at),
            false => free[..next].last().filter(|range| range.end == at),
        };
        let hunk = hunk.cloned().unwrap_or(at..at);
        let [from, to] =
            [hunk.start + 1, hunk.end].map(|at| flat.seams.partition_point(|seam| *seam < at));
        let inside = flat.seams.get(from..to).unwrap_or_default();
        let text = &flat.text;
        let is_edge = flat.seams.binary_search(&at).is_ok()
            || text[..at].ends_with('\n')
            || text[at..].starts_with('\n');
        let gap = match is_after {
            _ if is_edge => 0,
            true => letters(text[at..*inside.first().unwrap_or(&hunk.end)].chars()),
            false => letters(text[*inside.last().unwrap_or(&hunk.start)..at].chars().rev()),
        };
        Self {
            gap,
            is_blank: text[hunk].chars().take(REACH).all(char::is_whitespace),
            has_seam: !inside.is_empty(),
            is_word_boundary: gap == 0 || is_word_boundary(text, at),
        }
    }
}

fn letters(characters: impl Iterator<Item = char>) -> usize {
    let line = characters.take(REACH).take_while(|it| *it != '\n');
    line.filter(|it| !it.is_whitespace()).map(char::len_utf8).sum()
}

/// One end of a match, in the old text and in the new.
struct End([Surroundings; 2]);

impl End {
    fn is_exact(&self) -> bool {
        self.0.iter().all(|it| it.gap == 0)
    }

    /// Nothing is unexplained on this side, even on other lines.
    fn is_closed(&self) -> bool {
        self.0.iter().all(|it| it.is_blank)
    }

    /// A selection or a paste that crosses blocks or runs can end anywhere in a word.
    fn crosses_seam(&self) -> bool {
        self.0.iter().any(|it| it.has_seam)
    }

    fn is_between_words(&self) -> bool {
        self.0.iter().all(|it| it.is_word_boundary)
    }

    /// How many bytes were replaced by others here.
    fn replaced(&self) -> usize {
        self.0[0].gap.min(self.0[1].gap)
    }

    fn changed(&self) -> usize {
        self.0[0].gap.max(self.0[1].gap)
    }
}

/// The match, a part of it that ends between words, or nothing.
fn judge(Texts { old, new }: Texts, free: &Unmatched, found: Match, rules: Rules) -> Option<Match> {
    let Rules { precision, has_nodes } = rules;
    let end = |offset, is_after| {
        End([
            Surroundings::of(old, &free.old, found.old + offset, is_after),
            Surroundings::of(new, &free.new, found.new + offset, is_after),
        ])
    };
    let (text, [front, back]) =
        (&new.text[found.new_range()], [end(0, false), end(found.len, true)]);
    // A join or a split inserts the rest of a line again, which may start inside a word. The start
    // of a line usually keeps its ids, so a match that ends inside a word needs more evidence.
    let may_cut = |end: &End, other: &End, is_front: bool| {
        let is_whole = found.len >= LONG || other.is_closed();
        let is_usual = is_front || end.replaced() == 0;
        let signs =
            [has_nodes, end.crosses_seam(), is_usual].into_iter().filter(|sign| *sign).count();
        precision != Precision::Compared && is_whole && signs > 1
    };
    let cuts = [may_cut(&front, &back, true), may_cut(&back, &front, false)];

    let inner = |at: &usize| (1..text.len()).contains(at) && is_word_boundary(text, *at);
    let is_long = text.len() > 4 * REACH;
    let start = match front.is_between_words() || cuts[0] {
        true => 0,
        false => (0..text.len().min(REACH)).find(inner).or(is_long.then_some(0))?,
    };
    let stop = match back.is_between_words() || cuts[1] {
        true => text.len(),
        false => (text.len().saturating_sub(REACH)..text.len())
            .rfind(inner)
            .or(is_long.then_some(text.len()))?,
    };
    if (start, stop) != (0, text.len()) {
        let words = text.get(start..stop).filter(|words| !words.trim().is_empty())?;
        return Some(found.at_new(found.new + start..found.new + start + words.len()));
    }

    let is_kept = found.len >= LONG || text.contains(is_symbol) || {
        let size = letters(text.chars().filter(|it| *it != '\n'));
        let is_word = text.chars().filter(|it| it.is_alphanumeric()).nth(1).is_some();
        match [front.is_exact(), back.is_exact()] {
            _ if precision == Precision::Compared => {
                is_line(old, found.old_range()) && is_line(new, found.new_range())
            }
            [true, true] => true,
            _ if cuts.contains(&true) => {
                text.contains(char::is_alphanumeric) || front.replaced() + back.replaced() == 0
            }
            [true, false] | [false, true] => {
                is_word && 2 * size >= front.replaced().max(back.replaced())
            }
            [false, false] => {
                is_word
                    && size >= front.replaced().max(back.replaced())
                    && 2 * size >= front.changed().min(back.changed())
            }
        }
    };
    is_kept.then_some(found)
}

/// Whether `range` is one or more whole lines, with or without the line feeds at its ends.
fn is_line(flat: &Flat, range: Range<usize>) -> bool {
    let is_edge = |at: usize| {
        at == 0
            || at == flat.text.len()
            || flat.text[..at].ends_with('\n')
            || flat.text[at..].starts_with('\n')
    };
    is_edge(range.start) && is_edge(range.end)
}

/// Drops the many tiny matches that make up an anagram of a removed word. A drag within a word is
/// kept: it makes two matches, or three if the editor kept a letter by chance.
fn without_anagrams(new: &Flat, found: Vec<Match>) -> Vec<Match> {
    let size = |it: &Match| new.text[it.new_range()].chars().take(3).count();
    let is_one_word = |one: &Match, next: &Match| {
        one.new + one.len == next.new
            // Not by word boundaries, which lie between any two ideographs.
            && new.text[..next.new].ends_with(char::is_alphanumeric)
            && new.text[next.new..].starts_with(char::is_alphanumeric)
            && new.seams.binary_search(&next.new).is_err()
    };
    let words = found.chunk_by(is_one_word).flat_map(|word| {
        let is_anagram = word.iter().filter(|it| size(it) < 3).count() > 2
            || word.windows(2).any(|pair| pair.iter().all(|it| size(it) == 1));
        word.iter().filter(move |it| !is_anagram || size(it) == 3)
    });
    words.copied().collect()
}
