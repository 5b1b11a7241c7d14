//! Keeping the writers of text that stays, where a revert changes the word around it.
//!
//! Two states are compared word by word, and attribution trusts no match inside a word.

use std::collections::BTreeMap;

use super::{CLIENT, Fate, Part, Role};
use crate::{
    Entry, InputError, Patches, attribution::Attribution, content::flat::Flat,
    format::restore::width, value::Value,
};

/// Each costs a patch of its own.
const MOST_DELETIONS: usize = 256;

/// The texts that should go and that touch a word which stays. Each has its length in bytes, by its id.
pub struct PartsOfWords(BTreeMap<u64, usize>);

impl PartsOfWords {
    pub fn of(root: &Part) -> Self {
        let (mut found, mut parents, mut count) = (BTreeMap::new(), vec![root], 0);
        while let Some(parent) = parents.pop() {
            parents.extend(parent.wanted().filter(|it| !it.children.is_empty()));
            let present =
                Vec::from_iter(parent.children.iter().filter(|it| it.fate != Fate::Added));
            let goes = |part: &Part| part.role == Role::Text && part.fate == Fate::Removed;
            let runs = Vec::from_iter(present.chunk_by(|one, next| goes(one) == goes(next)));
            for (index, run) in runs.iter().enumerate().filter(|(_, run)| goes(run[0])) {
                let before = runs[..index].last().and_then(|run| run.last()?.text.chars().last());
                let after = runs.get(index + 1).and_then(|run| run[0].text.chars().next());
                if count < MOST_DELETIONS
                    && before.into_iter().chain(after).any(char::is_alphanumeric)
                {
                    found.extend(run.iter().map(|part| (part.id, part.text.len())));
                    count += 1;
                }
            }
        }
        Self(found)
    }

    /// Those among the pieces of one text, each with its offset in UTF-16 units. The last comes first.
    pub fn among<'a>(&self, pieces: impl Iterator<Item = (&'a str, u64)>) -> Vec<(usize, String)> {
        let (mut found, mut at, mut last_end) = (Vec::<(usize, String)>::new(), 0, 0);
        for (text, id) in pieces {
            for (start, length) in self.0.range(id..id + text.len() as u64) {
                let (before, rest) = text.split_at((start - id) as usize);
                let (offset, gone) = (at + width(before), &rest[..*length]);
                match found.last_mut() {
                    Some((_, last)) if last_end == offset => last.push_str(gone),
                    _ => found.push((offset, gone.into())),
                }
                last_end = offset + width(gone);
            }
            at += width(text);
        }
        found.reverse();
        found
    }
}

/// One entry, of the patches that delete the parts of words and then of the others.
pub fn after_deletions(deletions: &[Value], rest: &Patches) -> Result<Patches, InputError> {
    let all = deletions.iter().map(Value::to_string).chain(rest.each().map(str::to_owned));
    Patches::parse(&format!("[{}]", Vec::from_iter(all).join(",")))
}

pub fn is_revert(entry: &Entry) -> bool {
    entry.client_id.as_str() == CLIENT
}

/// For the text before a revert: puts a seam wherever another entry's text begins.
pub fn with_seams(mut flat: Flat, attribution: &Attribution) -> Flat {
    let starts = flat.ids_in(flat.all()).flat_map(|(whole, id)| {
        attribution.identify(id, whole.len()).map(move |(range, ..)| whole.start + range.start)
    });
    let starts = Vec::from_iter(starts.filter(|at| flat.text.is_char_boundary(*at)));
    flat.seams.extend(starts);
    flat.seams.sort_unstable();
    flat.seams.dedup();
    flat
}
