//! The text that is looked for, and what counts as the same text.

use std::{fmt, ops::Range, str::FromStr, sync::Arc};

use unicode_normalization::char::{canonical_combining_class, decompose_compatible};

use crate::{
    InputError, ReceiptId,
    chain::{Hash, Hasher},
};

/// Stands for where a node begins or ends. It matches white space, and also nothing at all.
pub const EDGE: u16 = 0xfdd0;
/// Stands for an image or the like. No passage runs across it.
pub const OBJECT: u16 = 0xfffc;
/// `█`
pub const MASK: u16 = 0x2588;
const MOST_BYTES: usize = 8192;
/// So many matches can be under way at once, and a search takes that much longer.
const MOST_REPEATS: usize = 32;

/// What takes a passage's place.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fill {
    Mask,
    Nothing,
}

/// Case, Unicode normalization and the kind and amount of white space make no difference to it.
#[derive(Clone)]
pub struct Passage(Arc<[char]>);

/// How far a match has come.
#[derive(Clone, Copy, Default)]
pub(super) struct Progress {
    at: usize,
    /// Which of the combining marks from `at` on have come, since they may come in any order.
    marks: u32,
}

/// Gives `emit` what `character` is compared as, which is nothing if it is invisible.
fn fold(character: char, emit: &mut impl FnMut(char)) {
    match character {
        '\u{ad}' | '\u{200b}' | '\u{2060}' | '\u{feff}' => {}
        _ if character.is_whitespace() => emit(' '),
        _ if character.is_ascii() => emit(character.to_ascii_lowercase()),
        // Through both cases, so that ß, ẞ and ss meet, and so do σ and ς.
        _ => decompose_compatible(character, |part| {
            let upper = part.to_lowercase().flat_map(char::to_uppercase);
            upper.flat_map(char::to_lowercase).for_each(&mut *emit);
        }),
    }
}

fn is_mark(character: char) -> bool {
    !character.is_ascii() && canonical_combining_class(character) != 0
}

/// Each character with its units.
pub(super) fn characters(units: &[u16]) -> impl Iterator<Item = (Range<usize>, char)> {
    char::decode_utf16(units.iter().copied()).scan(0, |end, decoded| {
        let character = decoded.unwrap_or(char::REPLACEMENT_CHARACTER);
        let start = std::mem::replace(end, *end + character.len_utf16());
        Some((start..*end, character))
    })
}

/// `text` as it is compared, with each edge as `edge`.
fn folded(text: impl Iterator<Item = char>, edge: Option<char>) -> Vec<char> {
    let mut folded = Vec::new();
    for character in
        text.filter_map(|it| if it as u32 == u32::from(EDGE) { edge } else { Some(it) })
    {
        fold(character, &mut |it| folded.push(it));
    }
    folded.dedup_by(|next, last| (*next, *last) == (' ', ' '));
    for marks in folded.chunk_by_mut(|a, b| is_mark(*a) && is_mark(*b)) {
        marks.sort_unstable();
    }
    folded
}

impl FromStr for Passage {
    type Err = InputError;

    /// A refusal never quotes the text.
    fn from_str(text: &str) -> Result<Self, InputError> {
        if text.len() > MOST_BYTES {
            return Err(InputError::at("text", &format!("must be at most {MOST_BYTES} bytes")));
        }
        let text = String::from_iter(folded(text.chars(), None));
        if text.trim().is_empty() {
            return Err(InputError::at("text", "must have more than white space"));
        }
        if text.encode_utf16().any(|unit| [MASK, OBJECT].contains(&unit)) {
            return Err(InputError::at("text", "must not have █ or U+FFFC; give one side of it"));
        }
        let (passage, mut open) = (Self(text.trim().chars().collect()), Vec::new());
        for character in passage.0.iter().skip(1).copied() {
            open.retain_mut(|it| passage.advance(*it, character).map(|next| *it = next).is_some());
            open.extend(passage.start(character));
            if open.len() > MOST_REPEATS {
                let why = format!(
                    "must not begin with one part {MOST_REPEATS} times over; start later in it"
                );
                return Err(InputError::at("text", &why));
            }
        }
        Ok(passage)
    }
}

impl fmt::Debug for Passage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Passage(..)")
    }
}

impl Passage {
    /// A match that begins with `character`, if one can.
    pub(super) fn start(&self, character: char) -> Option<Progress> {
        if character.is_ascii() && character.to_ascii_lowercase() != self.0[0] {
            return None;
        }
        self.advance(Progress::default(), character).filter(|it| (it.at, it.marks) != (0, 0))
    }

    /// `None` if the match fails here.
    pub(super) fn advance(&self, progress: Progress, character: char) -> Option<Progress> {
        if character as u32 == u32::from(EDGE) {
            let at = progress.at + usize::from(self.0[progress.at] == ' ');
            return Some(Progress { at, ..progress });
        }
        let mut progress = Some(progress);
        fold(character, &mut |part| {
            progress = progress
                .and_then(|it| if self.is_complete(it) { Some(it) } else { self.step(it, part) });
        });
        progress
    }

    fn step(&self, Progress { at, marks }: Progress, part: char) -> Option<Progress> {
        if is_mark(self.0[at]) {
            let run = self.0[at..].iter().take(31).take_while(|it| is_mark(**it)).count();
            let index =
                (0..run).find(|index| marks >> index & 1 == 0 && self.0[at + index] == part)?;
            let marks = marks | 1 << index;
            let is_whole = marks.count_ones() as usize == run;
            return Some(if is_whole {
                Progress { at: at + run, marks: 0 }
            } else {
                Progress { at, marks }
            });
        }
        let is_more_space = part == ' ' && at > 0 && self.0[at - 1] == ' ';
        (is_more_space || self.0[at] == part)
            .then_some(Progress { at: at + usize::from(!is_more_space), marks })
    }

    pub(super) fn is_complete(&self, progress: Progress) -> bool {
        progress.at == self.0.len()
    }

    /// Where it stands in one string, in order. Places that overlap come as one.
    pub(crate) fn find_in(&self, units: &[u16]) -> Vec<Range<usize>> {
        let (mut found, mut open) = (Vec::<Range<usize>>::new(), Vec::<(usize, Progress)>::new());
        for (range, character) in characters(units) {
            open.retain_mut(|(_, it)| {
                self.advance(*it, character).map(|next| *it = next).is_some()
            });
            open.extend(self.start(character).map(|it| (range.start, it)));
            for (start, _) in open.extract_if(.., |(_, it)| self.is_complete(*it)) {
                let start =
                    found.pop_if(|last| last.end > start).map_or(start, |it| it.start.min(start));
                found.push(start..range.end);
            }
        }
        found
    }

    /// `None` if `text` does not have it.
    pub fn replace_in(&self, text: &str, fill: Fill) -> Option<String> {
        let mut units = Vec::from_iter(text.encode_utf16());
        let found = Some(self.find_in(&units)).filter(|found| !found.is_empty())?;
        for unit in found.into_iter().flatten() {
            if units[unit] != u16::from(b'\n') {
                units[unit] = if fill == Fill::Mask { MASK } else { EDGE };
            }
        }
        units.retain(|unit| *unit != EDGE);
        Some(String::from_utf16_lossy(&units))
    }

    /// How many characters it is compared as.
    pub fn length(&self) -> usize {
        self.0.len()
    }

    /// To be keyed, for one receipt. Unkeyed, it would let anybody test guesses.
    pub fn facts(&self, receipt: ReceiptId) -> Hash {
        facts(&self.0, receipt)
    }

    /// The passage of `length` in `units` whose [`facts`](Self::facts) `is_it` accepts.
    pub(super) fn recognise(
        units: &[u16],
        (length, receipt): (usize, ReceiptId),
        is_it: &dyn Fn(Hash) -> bool,
    ) -> Option<Self> {
        [None, Some(' ')].into_iter().find_map(|edge| {
            let text = folded(characters(units).map(|(_, character)| character), edge);
            let found = text.windows(length.max(1)).find(|window| is_it(facts(window, receipt)))?;
            Some(Self(found.into()))
        })
    }
}

fn facts(folded: &[char], receipt: ReceiptId) -> Hash {
    Hasher::new("annals.passage.1")
        .fixed(receipt.0.as_bytes())
        .text(&String::from_iter(folded))
        .finish()
}
