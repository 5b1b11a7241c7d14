//! Searching the strings of JSON whose meaning is not known: attributes, threads and `opaque`.

use std::ops::Range;

use super::{
    EDGE, Fill, Passage, Quotation, TextLog, Token, strings::keys, text_log::Location, tokens,
};
use crate::{InputError, Json, Thread};

/// What Annals knows of some JSON.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Known {
    Nothing,
    Meta,
    Thread,
    Format,
}

impl Known {
    /// The keys whose values are not searched.
    fn skipped(self) -> &'static [&'static str] {
        match self {
            Self::Nothing => &[],
            // A sync server could not read the entry without them.
            Self::Meta => &["type", "commit"],
            // Its ids are for a user's erasure to change, and it would not open without the others.
            Self::Thread => &["id", "userId", "type", "createdAt"],
            // They say what a patch or a node is.
            Self::Format => &["type", "stepType", "attr", "op"],
        }
    }
}

/// Masking a field's name would break its program. Any other key, such as an email address, is data. One
/// with a digit may be either, so it counts only as a whole.
fn is_data(key: Token, log: &TextLog) -> bool {
    let is_a_name = key.raw.bytes().all(|it| it.is_ascii_alphanumeric() || b"_-$".contains(&it));
    let may_be_it = log.all_values.is_some() || key.raw.len() == log.passage.length();
    !is_a_name || may_be_it && key.raw.bytes().any(|it| it.is_ascii_digit())
}

/// Searches the strings that `log` has no claim on. A format's tracer searches its own keys.
///
/// Those of the key `text` are read as one, as the leaves of rich text.
pub(super) fn search(json: &str, known: Known, log: &mut TextLog) {
    if known != Known::Format {
        for key in keys(json) {
            if is_data(key, log) {
                log.key(key);
            }
        }
    }
    let mut claimed = std::mem::take(&mut log.claimed);
    claimed.sort_unstable();
    let mut leaves = Vec::new();
    for (key, token) in tokens(json).filter(|(_, token)| claimed.binary_search(&token.at).is_err())
    {
        match key {
            Some(key) if known.skipped().iter().any(|name| key.is(name)) => {}
            Some(key) if key.is("text") => leaves.push(token),
            _ => log.key(token),
        }
    }
    if !leaves.is_empty() {
        search_leaves(&leaves, log);
    }
    claimed.clear();
    log.claimed = claimed;
}

fn search_leaves(leaves: &[Token], log: &mut TextLog) {
    let (mut units, mut spans) = (Vec::new(), Vec::new());
    for leaf in leaves {
        let start = units.len();
        units.extend(leaf.units());
        spans.push(start..units.len());
        units.push(EDGE);
    }
    for found in log.search_value(&units, None) {
        let first = spans.partition_point(|span| span.end <= found.start);
        let touched =
            spans[first..].iter().zip(&leaves[first..]).take_while(|(it, _)| it.start < found.end);
        for (span, leaf) in touched {
            let part = found.start.max(span.start)..found.end.min(span.end);
            log.hit_locations
                .push((log.location(*leaf, part.start - span.start), part.len() as u32));
        }
    }
}

/// `json` with `fill` at `locations`, which are all in it.
pub(super) fn rewrite(
    json: &str,
    locations: &[(Location, u32)],
    fill: Fill,
) -> Result<Json, InputError> {
    let mut locations = Vec::from_iter(locations);
    locations.sort_by_key(|(it, _)| (it.token, it.offset));
    let (mut out, mut copied) = (String::with_capacity(json.len()), 0);
    for own in locations.chunk_by(|a, b| a.0.token == b.0.token) {
        let token = Token::at(json, own[0].0.token as usize - 1);
        let range =
            |(it, length): &&(Location, u32)| it.offset as usize..(it.offset + length) as usize;
        out.push_str(&json[copied..token.at]);
        token.write(&own.iter().map(range).collect::<Vec<Range<usize>>>(), fill, &mut out);
        copied = token.end() - 1;
    }
    Json::from_string(out + &json[copied..])
}

pub(super) fn search_alone(passage: &Passage, json: &Json, known: Known) -> TextLog {
    let mut log = TextLog::new(passage.clone());
    search(json.as_str(), known, &mut log);
    log
}

/// The first place where the thread has the passage.
pub fn in_thread(passage: &Passage, thread: &Json) -> Option<Quotation> {
    Some(search_alone(passage, thread, Known::Thread).hits.into_iter().next()?.excerpt)
}

/// `None` if it does not have the passage.
pub fn mask_thread(passage: &Passage, thread: &Thread) -> Result<Option<Thread>, InputError> {
    let found = search_alone(passage, thread.json(), Known::Thread).hit_locations;
    let masked =
        || Thread::new(thread.id().clone(), rewrite(thread.json().as_str(), &found, Fill::Mask)?);
    (!found.is_empty()).then(masked).transpose()
}
