//! Correcting the ids of y-prosemirror, which turns one text into another by keeping their common
//! prefix and suffix. What survives that way may belong to another sentence or paragraph.

use std::{collections::HashMap, ops::Range};

use super::{Match, Rules, Texts, Unmatched, joined};
use crate::{
    attribution::ranges::{bytes_in, gaps},
    content::flat::SKIPPED,
    format::compare::is_word_boundary,
};

/// `The cat sat. ` put before `The dog ran.` is stored as `cat sat. The `. This moves such an
/// insertion or deletion back to where a line, a sentence or a word starts, if the text allows.
pub fn slide(texts: Texts, kept: Vec<Match>) -> Vec<Match> {
    let changed = texts.unmatched(&kept);
    let (text, range, is_added) = match (&changed.old[..], &changed.new[..]) {
        ([], [added]) => (&*texts.new.text, added, true),
        ([removed], []) => (&*texts.old.text, removed, false),
        _ => return kept,
    };
    let own = |it: &Match| if is_added { it.new_range() } else { it.old_range() };
    let Some(before) = kept.iter().position(|it| own(it).end == range.start) else { return kept };
    let bytes = text.as_bytes();
    let slides =
        (1..=kept[before].len).take_while(|by| bytes[range.start - by] == bytes[range.end - by]);
    let fit = |by: usize| start_of(text, range.start - by).min(start_of(text, range.end - by));
    let Some(by) =
        slides.filter(|by| fit(*by) > fit(0)).min_by_key(|by| std::cmp::Reverse(fit(*by)))
    else {
        return kept;
    };
    let mut kept = kept;
    kept[before].len -= by;
    let Match { old, new, len } = kept[before];
    let [old_shift, new_shift] = if is_added { [0, range.len()] } else { [range.len(), 0] };
    joined(kept.into_iter().chain([Match {
        old: old + len + old_shift,
        new: new + len + new_shift,
        len: by,
    }]))
}

/// `ab` put before an `a` is stored as `ba` after it, and a deletion can be rotated in the same
/// way. This matches the two parts of a text that was removed in one place and added, rotated, in
/// another.
pub fn rotated(texts: Texts, kept: &[Match], changed: &Unmatched) -> Option<[Match; 2]> {
    let ([removed], [added]) = (&changed.old[..], &changed.new[..]) else { return None };
    // In one place, it is a typo that was fixed.
    let is_moved = kept.iter().any(|it| (it.old < removed.start) != (it.new < added.start));
    if !is_moved || removed.len() != added.len() {
        return None;
    }
    let cut = texts.old.text[removed.clone()].repeat(2).find(&texts.new.text[added.clone()])?;
    let rest = added.len() - cut;
    Some([
        Match { old: removed.start + cut, new: added.start, len: rest },
        Match { old: removed.start, new: added.start + rest, len: cut },
    ])
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Start {
    Nothing,
    Word,
    Sentence,
    Line,
}

fn start_of(text: &str, at: usize) -> Start {
    let Some((before, after)) = text.split_at_checked(at) else { return Start::Nothing };
    if before.ends_with('\n') || after.starts_with('\n') || after.is_empty() {
        Start::Line
    } else if [". ", "! ", "? ", "。"].iter().any(|end| before.ends_with(end)) {
        Start::Sentence
    } else if is_word_boundary(text, at) {
        Start::Word
    } else {
        Start::Nothing
    }
}

/// Matches the touched lines again, ignoring ids. The result replaces `found` if it explains more
/// text or needs fewer pieces, and is no worse in the other respect.
pub fn correct(texts: Texts, kept: &[Match], found: Vec<Match>, rules: Rules) -> Vec<Match> {
    let changed = texts.unmatched(kept);
    if changed.old.is_empty() || changed.new.is_empty() {
        return found;
    }
    let old_lines = lines_around(&texts.old.text, &changed.old);
    let new_lines = lines_around(&texts.new.text, &changed.new);
    let outside_new = kept
        .iter()
        .flat_map(|it| gaps(&new_lines, it.new_range()).into_iter().map(|part| it.at_new(part)));
    let untouched = outside_new.flat_map(|it| {
        gaps(&old_lines, it.old_range()).into_iter().map(move |part| it.at_old(part))
    });
    let untouched = Vec::from_iter(untouched);

    let touched = texts.unmatched(&untouched);
    let whole = same_lines(texts, [&touched.old, &touched.new]);
    let other = joined(untouched.into_iter().chain(texts.rewritten(&touched, whole, rules)));
    let letters = |matches: &[Match]| {
        let unmatched = texts.unmatched(matches).new;
        let blank = unmatched
            .iter()
            .map(|range| texts.new.text[range.clone()].matches([' ', '\n']).count());
        bytes_in(&unmatched) - blank.sum::<usize>()
    };
    let pieces = |matches: &[Match]| -> usize {
        let lines = matches.iter().flat_map(|it| texts.new.text[it.new_range()].split('\n'));
        lines.filter(|line| !line.is_empty()).count()
    };
    let [cost, other_cost] = [&found, &other].map(|matches| (letters(matches), pieces(matches)));
    if other_cost < cost && other_cost.1 <= cost.1 { other } else { found }
}

/// `ranges`, widened to whole lines. Each has the line feed before it.
fn lines_around(text: &str, ranges: &[Range<usize>]) -> Vec<Range<usize>> {
    let is_edge = |it: char| it == '\n' || SKIPPED.contains(it);
    let mut lines = Vec::<Range<usize>>::new();
    for range in ranges {
        let done = lines.last().map_or(0, |last| last.end);
        if range.end <= done {
            continue;
        }
        let start = match text[range.start..].starts_with('\n') {
            true => range.start.max(done),
            false => text
                .get(done..range.start)
                .and_then(|it| it.rfind(is_edge))
                .map_or(done, |at| done + at),
        };
        let start = start + if text[start..].starts_with(SKIPPED) { SKIPPED.len() } else { 0 };
        lines.push(start..text[range.end..].find(is_edge).map_or(text.len(), |at| range.end + at));
    }
    lines
}

/// The lines that both texts have once, among those in `ranges`.
fn same_lines(texts: Texts, ranges: [&[Range<usize>]; 2]) -> Vec<Match> {
    let mut positions = HashMap::<&str, [Vec<usize>; 2]>::new();
    for (side, text) in [&texts.old.text, &texts.new.text].into_iter().enumerate() {
        for range in ranges[side] {
            let mut at = range.start;
            for line in text[range.clone()].split('\n') {
                if at > range.start && !line.is_empty() {
                    positions.entry(&text[at - 1..at + line.len()]).or_default()[side].push(at - 1);
                }
                at += line.len() + 1;
            }
        }
    }
    joined(positions.into_iter().filter_map(|(line, [old, new])| match (&old[..], &new[..]) {
        (&[old], &[new]) => Some(Match { old, new, len: line.len() }),
        _ => None,
    }))
}
