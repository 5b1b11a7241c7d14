//! Comparing two texts word by word.

use super::{Comparer, Hunk};

/// Texts of more bytes are first compared in passages of some dozens of words.
const LONG: usize = 16 << 10;
/// What still differs after that is compared in windows of at most so many bytes.
const WINDOW: usize = 128 << 10;
const LONGEST_WORD: usize = 256;
const LONGEST_PASSAGE: usize = 2048;

impl Comparer {
    /// The hunks in order, as ranges of bytes that hold whole words.
    ///
    /// Spaces between two changed words count as changed: any two sentences share some.
    pub fn words(&mut self, old: &str, new: &str) -> Vec<Hunk> {
        let (whole, mut found) = (Hunk { old: 0..old.len(), new: 0..new.len() }, Vec::new());
        let differing = whole.less_shared_words(old, new);
        let coarse = match differing.size() > LONG {
            true => self.tokens(old, new, differing, passage_length),
            false => vec![differing],
        };
        for hunk in coarse {
            self.refine(old, new, hunk.less_shared_words(old, new), &mut found);
        }
        found.retain(|hunk| hunk.size() > 0);
        found.dedup_by(|next, hunk| {
            let joins = old[hunk.old.end..next.old.start].bytes().all(|byte| byte == b' ');
            if joins {
                (hunk.old.end, hunk.new.end) = (next.old.end, next.new.end);
            }
            joins
        });
        found
    }

    fn refine(&mut self, old: &str, new: &str, hunk: Hunk, found: &mut Vec<Hunk>) {
        if hunk.size() <= WINDOW || hunk.old.is_empty() || hunk.new.is_empty() || self.is_spent() {
            return found.extend(self.tokens(old, new, hunk, word_length));
        }
        let [in_old, in_new] = [(old, &hunk.old), (new, &hunk.new)].map(|(text, range)| {
            word_start(text, range.start, text.floor_char_boundary(range.start + range.len() / 2))
        });
        let first = Hunk { old: hunk.old.start..in_old, new: hunk.new.start..in_new };
        self.refine(old, new, first, found);
        self.refine(old, new, Hunk { old: in_old..hunk.old.end, new: in_new..hunk.new.end }, found);
    }

    /// Compares `within`, in the tokens that `length` cuts from the front of a text.
    fn tokens(
        &mut self,
        old: &str,
        new: &str,
        within: Hunk,
        length: fn(&str) -> usize,
    ) -> Vec<Hunk> {
        if within.old.is_empty() || within.new.is_empty() || self.is_spent() {
            return vec![within];
        }
        let [(old, old_starts), (new, new_starts)] =
            [(old, within.old), (new, within.new)].map(|(text, range)| {
                let (mut tokens, mut starts, mut at) = (Vec::new(), vec![range.start], range.start);
                while at < range.end {
                    let end = at + length(&text[at..range.end]);
                    tokens.push(&text[at..end]);
                    starts.push(end);
                    at = end;
                }
                (tokens, starts)
            });
        let in_bytes = |Hunk { old, new }| Hunk {
            old: old_starts[old.start]..old_starts[old.end],
            new: new_starts[new.start]..new_starts[new.end],
        };
        self.items(&old, &new).into_iter().map(in_bytes).collect()
    }
}

impl Hunk {
    fn size(&self) -> usize {
        self.old.len() + self.new.len()
    }

    /// Less the characters with which both sides begin, and those with which they end.
    pub fn less_shared_letters(&self, old: &str, new: &str) -> Self {
        let (was, is) = (&old[self.old.clone()], &new[self.new.clone()]);
        let (a, b) = (was.as_bytes(), is.as_bytes());
        let blocks = a.chunks_exact(64).zip(b.chunks_exact(64));
        let quick = 64 * blocks.take_while(|(a, b)| a == b).count();
        let slow = a[quick..].iter().zip(&b[quick..]).take_while(|(a, b)| a == b).count();
        let front = was.floor_char_boundary(quick + slow);

        let (a, b) = (&a[front..], &b[front..]);
        let blocks = a.rchunks_exact(64).zip(b.rchunks_exact(64));
        let quick = 64 * blocks.take_while(|(a, b)| a == b).count();
        let rest = a.iter().rev().skip(quick).zip(b.iter().rev().skip(quick));
        let slow = rest.take_while(|(a, b)| a == b).count();
        let back = was.len() - was.ceil_char_boundary(was.len() - quick - slow);
        self.shrunk(front, back)
    }

    fn less_shared_words(&self, old: &str, new: &str) -> Self {
        let inner = self.less_shared_letters(old, new);
        if inner.size() == 0 {
            return inner;
        }
        let sides = [(old, &self.old, &inner.old), (new, &self.new, &inner.new)];
        let fronts = sides
            .map(|(text, outer, inner)| word_start(text, outer.start, inner.start) - outer.start);
        let backs =
            sides.map(|(text, outer, inner)| outer.end - word_end(text, inner.end, outer.end));
        self.shrunk(fronts[0].min(fronts[1]), backs[0].min(backs[1]))
    }

    fn shrunk(&self, front: usize, back: usize) -> Self {
        let Self { old, new } = self;
        Self { old: old.start + front..old.end - back, new: new.start + front..new.end - back }
    }
}

/// Chinese and Japanese have no spaces, so each of their characters is a word of its own.
fn is_letter(character: char) -> bool {
    match character {
        '\u{300}'..='\u{36f}' => true,
        '\u{2e80}'..='\u{9fff}' | '\u{20000}'.. => false,
        _ => character.is_alphanumeric(),
    }
}

/// Whether `at` lies between two characters, and not inside a word.
pub(crate) fn is_word_boundary(text: &str, at: usize) -> bool {
    let sides = text.split_at_checked(at);
    sides.is_some_and(|(before, after)| {
        !before.ends_with(is_letter) || !after.starts_with(is_letter)
    })
}

/// The start of the word that `at` lies inside, but not before `least`. Else `at`.
fn word_start(text: &str, least: usize, at: usize) -> usize {
    let letters = text[least..at].chars().rev().take(LONGEST_WORD).take_while(|it| is_letter(*it));
    if text[at..].starts_with(is_letter) {
        at - letters.map(char::len_utf8).sum::<usize>()
    } else {
        at
    }
}

fn word_end(text: &str, at: usize, most: usize) -> usize {
    let letters = text[at..most].chars().take(LONGEST_WORD).take_while(|it| is_letter(*it));
    if text[..at].ends_with(is_letter) {
        at + letters.map(char::len_utf8).sum::<usize>()
    } else {
        at
    }
}

/// Of the first word, or of the first character if that is no letter.
///
/// A very long word is cut where its own letters say, so that an edit moves no later cut.
fn word_length(text: &str) -> usize {
    let mut recent = 0;
    for (at, character) in text.char_indices() {
        if !is_letter(character) {
            return if at == 0 { character.len_utf8() } else { at };
        }
        recent = roll(recent, character.into());
        if at >= LONGEST_WORD || at >= 64 && is_cut(recent) {
            return at;
        }
    }
    text.len()
}

/// A passage too ends where its last bytes say.
fn passage_length(text: &str) -> usize {
    let (mut recent, mut end) = (0, 0);
    while end < text.len().min(LONGEST_PASSAGE) {
        let word = &text.as_bytes()[end..end + word_length(&text[end..])];
        recent = word.iter().fold(recent, |recent, byte| roll(recent, u32::from(*byte)));
        end += word.len();
        if is_cut(recent) {
            break;
        }
    }
    end
}

/// A hash of the last 16 items.
fn roll(recent: u32, next: u32) -> u32 {
    (recent << 2).wrapping_add(next.wrapping_add(1).wrapping_mul(0x9e37_79b1))
}

/// True for one hash in 64.
fn is_cut(recent: u32) -> bool {
    recent >> 26 == 0
}
