//! The strings of stored JSON with their positions, so that one can change and all else stay byte
//! for byte. serde tells no positions.

use std::{fmt::Write, ops::Range};

use super::{Fill, MASK, malformed};
use crate::InputError;

/// A JSON string.
#[derive(Clone, Copy)]
pub struct Token<'a> {
    /// Where `raw` starts in the JSON.
    pub at: usize,
    /// Between its quotes, as it was written.
    pub raw: &'a str,
}

impl<'a> Token<'a> {
    /// The string whose opening quote is at `quote`.
    pub(super) fn at(json: &'a str, quote: usize) -> Self {
        let (bytes, at) = (json.as_bytes(), quote + 1);
        let mut end = at;
        while let Some(skipped) = memchr::memchr2(b'"', b'\\', &bytes[end..]) {
            end += skipped;
            if bytes[end] == b'"' {
                break;
            }
            end += 2;
        }
        Self { at, raw: &json[at..end] }
    }

    /// Just past its closing quote.
    pub(crate) fn end(self) -> usize {
        self.at + self.raw.len() + 1
    }

    /// Each character or escape as it was written, and its one or two UTF-16 units.
    fn characters(self) -> impl Iterator<Item = (&'a str, [u16; 2], usize)> {
        let mut rest = self.raw;
        std::iter::from_fn(move || {
            let (first, mut units) = (rest.chars().next()?, [0; 2]);
            let (bytes, count) = match (first, rest.as_bytes().get(1)) {
                ('\\', Some(b'u')) => {
                    units[0] = u16::from_str_radix(rest.get(2..6)?, 16).ok()?;
                    (6, 1)
                }
                ('\\', Some(letter)) => {
                    let short = b"bfnrt".iter().position(|it| it == letter);
                    units[0] = short.map_or(*letter, |index| b"\x08\x0c\n\r\t"[index]).into();
                    (2, 1)
                }
                _ => (first.len_utf8(), first.encode_utf16(&mut units).len()),
            };
            let written;
            (written, rest) = rest.split_at(bytes);
            Some((written, units, count))
        })
    }

    /// As JavaScript has them, lone surrogates too.
    pub(crate) fn units(self) -> impl Iterator<Item = u16> {
        self.characters().flat_map(|(_, units, count)| units.into_iter().take(count))
    }

    pub(crate) fn text(self) -> String {
        String::from_utf16_lossy(&Vec::from_iter(self.units()))
    }

    pub(crate) fn is(self, name: &str) -> bool {
        self.raw == name || self.raw.contains('\\') && self.text() == name
    }

    /// Writes `raw` with `fill` for the units in `ranges`, which are sorted. Line feeds stay.
    pub(super) fn write(self, ranges: &[Range<usize>], fill: Fill, out: &mut String) {
        let (mut ranges, mut at) = (ranges.iter().peekable(), 0);
        for (written, units, count) in self.characters() {
            let is_in = [0, 1].map(|index| {
                while index < count && ranges.next_if(|range| range.end <= at + index).is_some() {}
                index < count && ranges.peek().is_some_and(|range| range.start <= at + index)
            });
            at += count;
            if is_in == [false; 2] || units[0] == u16::from(b'\n') {
                out.push_str(written);
                continue;
            }
            for (unit, is_in) in units.into_iter().zip(is_in).take(count) {
                match (is_in, fill) {
                    (false, _) => _ = write!(out, "\\u{unit:04x}"),
                    (true, Fill::Mask) => out.extend(char::from_u32(MASK.into())),
                    (true, Fill::Nothing) => {}
                }
            }
        }
    }
}

/// Every string of valid JSON but the keys, each with its key if it is a member's value.
pub(crate) fn tokens(json: &str) -> impl Iterator<Item = (Option<Token<'_>>, Token<'_>)> {
    let (mut next, mut key) = (0, None::<Token>);
    std::iter::from_fn(move || {
        loop {
            let token = Token::at(json, next + memchr::memchr(b'"', &json.as_bytes()[next..])?);
            let own = key.take().filter(|_| json[next..token.at - 1].trim_ascii() == ":");
            next = token.end();
            if !json[next..].trim_ascii_start().starts_with(':') {
                return Some((own, token));
            }
            key = Some(token);
        }
    })
}

/// Every key of valid JSON.
pub(super) fn keys(json: &str) -> impl Iterator<Item = Token<'_>> {
    let mut next = 0;
    let strings = std::iter::from_fn(move || {
        let token = Token::at(json, next + memchr::memchr(b'"', &json.as_bytes()[next..])?);
        next = token.end();
        Some(token)
    });
    strings.filter(|token| json[token.end()..].trim_ascii_start().starts_with(':'))
}

/// A part of a stored [`Json`](crate::Json), which is valid, has no white space and is not too deep.
pub enum Node<'a> {
    String(Token<'a>),
    Array(Vec<Self>),
    Object(Vec<(Token<'a>, Self)>),
    /// A number, `true`, `false` or `null`.
    Other(&'a str),
}

impl<'a> Node<'a> {
    /// The value that starts at `at`, which moves past it.
    pub(super) fn read(json: &'a str, at: &mut usize) -> Self {
        let (bytes, start) = (json.as_bytes(), *at);
        // Steps over an opening bracket or a comma if something follows, and else over the end.
        let goes_on = |at: &mut usize| {
            let is_empty = *at == start && matches!(bytes[start + 1], b']' | b'}');
            *at += 1 + usize::from(is_empty);
            !matches!(bytes[*at - 1], b']' | b'}')
        };
        match bytes[start] {
            b'"' => {
                let token = Token::at(json, start);
                *at = token.end();
                Self::String(token)
            }
            b'[' => {
                let mut items = Vec::new();
                while goes_on(at) {
                    items.push(Self::read(json, at));
                }
                Self::Array(items)
            }
            b'{' => {
                let mut members = Vec::new();
                while goes_on(at) {
                    let key = Token::at(json, *at);
                    *at = key.end() + 1;
                    members.push((key, Self::read(json, at)));
                }
                Self::Object(members)
            }
            _ => {
                *at += bytes[start..].iter().take_while(|it| !b",]}".contains(it)).count();
                Self::Other(&json[start..*at])
            }
        }
    }

    /// The last of equal keys wins, as in JavaScript.
    pub(crate) fn get(&self, name: &str) -> Option<&Self> {
        self.members().iter().rev().find(|(key, _)| key.is(name)).map(|(_, value)| value)
    }

    pub(crate) fn members(&self) -> &[(Token<'a>, Self)] {
        if let Self::Object(members) = self { members } else { &[] }
    }

    pub(crate) fn items(&self) -> &[Self] {
        if let Self::Array(items) = self { items } else { &[] }
    }

    pub(crate) fn items_of(&self, name: &str) -> &[Self] {
        self.get(name).map_or(&[], Self::items)
    }

    pub(crate) fn token(&self) -> Option<Token<'a>> {
        if let Self::String(token) = self { Some(*token) } else { None }
    }

    pub(crate) fn string(&self, name: &str) -> Option<Token<'a>> {
        self.get(name)?.token()
    }

    pub(crate) fn as_whole(&self) -> Option<usize> {
        let Self::Other(number) = self else { return None };
        number.parse().ok().or_else(|| Some(number.parse::<f64>().ok()? as usize))
    }

    pub(crate) fn whole(&self, name: &str) -> Result<usize, InputError> {
        self.get(name).and_then(Self::as_whole).ok_or_else(malformed)
    }
}
