//! Slots: the values that patches have at one place, such as every `at` or every `insert`.

use base64::{Engine, prelude::BASE64_STANDARD};

use super::{binary, put, take};

/// As many as there are control characters.
pub(super) const MAX: usize = 32;

/// Whole numbers, each as its difference from the one before.
const NUMBERS: u8 = 0;
/// Any text, byte for byte.
const TEXTS: u8 = 1;
/// Texts that are base64, as the bytes that they spell.
const BINARIES: u8 = 2;
const KINDS: usize = 3;

/// Shorter text that reads as base64 is more likely a word.
const SHORTEST_BASE64: usize = 16;
/// Later items of an array share a slot.
const PLACES: u8 = 4;

/// Where a value stands: after which key, and after how many other values.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Site<'a> {
    key: &'a [u8],
    place: u8,
}

impl<'a> Site<'a> {
    /// For the values of all sites that came too late to have slots of their own.
    const SHARED: Self = Self { key: b"", place: u8::MAX };

    pub fn after_key(key: &'a [u8]) -> Self {
        Self { key, place: 0 }
    }

    /// This site, after moving on to the next.
    pub fn step(&mut self) -> Self {
        std::mem::replace(self, Self { place: PLACES.min(self.place + 1), ..*self })
    }
}

#[derive(Default)]
pub(super) struct Slots<'a>(Vec<Slot<'a>>);

#[derive(Default)]
struct Slot<'a> {
    site: Site<'a>,
    kind: u8,
    last: i64,
    /// Differences, or the lengths of the values in `bytes`.
    numbers: Vec<u8>,
    bytes: Vec<u8>,
}

impl<'a> Slots<'a> {
    /// Takes a JSON number, and returns its slot.
    pub fn put_number(&mut self, site: Site<'a>, token: &[u8]) -> u8 {
        // Only what is written the same way again: not `-0`, `1.0` or `1e3`.
        let whole = str::from_utf8(token).ok().and_then(|token| token.parse::<i64>().ok());
        let Some(number) = whole.filter(|_| token != b"-0") else {
            return self.put_bytes(site, TEXTS, token);
        };
        let (index, slot) = self.slot(site, NUMBERS);
        put(&mut slot.numbers, number.wrapping_sub(std::mem::replace(&mut slot.last, number)));
        index
    }

    /// Takes what stands between a JSON string's quotes, and returns its slot.
    pub fn put_text(&mut self, site: Site<'a>, text: &[u8]) -> u8 {
        // The decoder refuses every spelling but the one that the encoder gives.
        match (text.len() >= SHORTEST_BASE64).then(|| BASE64_STANDARD.decode(text)) {
            Some(Ok(bytes)) => self.put_bytes(site, BINARIES, &bytes),
            _ => self.put_bytes(site, TEXTS, text),
        }
    }

    fn put_bytes(&mut self, site: Site<'a>, kind: u8, bytes: &[u8]) -> u8 {
        let (index, slot) = self.slot(site, kind);
        put(&mut slot.numbers, bytes.len());
        slot.bytes.extend_from_slice(bytes);
        index
    }

    fn slot(&mut self, site: Site<'a>, kind: u8) -> (u8, &mut Slot<'a>) {
        let index = match self.0.iter().position(|slot| slot.kind == kind && slot.site == site) {
            Some(index) => index,
            None if self.0.len() >= MAX - KINDS && site != Site::SHARED => {
                return self.slot(Site::SHARED, kind);
            }
            None => {
                self.0.push(Slot { site, kind, ..Slot::default() });
                self.0.len() - 1
            }
        };
        (index as u8, &mut self.0[index])
    }

    pub fn kinds(&self) -> Vec<u8> {
        self.0.iter().map(|slot| slot.kind).collect()
    }

    /// Two for each slot.
    pub fn into_columns(self) -> impl Iterator<Item = Vec<u8>> {
        self.0.into_iter().flat_map(|Slot { kind, numbers, mut bytes, .. }| {
            if kind == BINARIES {
                bytes = binary::transpose(&numbers, &bytes).expect("the lengths are these bytes'");
            }
            [numbers, bytes]
        })
    }
}

/// Gives a slot's values back, in order.
pub(super) struct SlotReader<'a> {
    kind: u8,
    last: i64,
    numbers: &'a [u8],
    bytes: Vec<u8>,
    read: usize,
}

impl<'a> SlotReader<'a> {
    /// Takes the slot's two columns from `plain`.
    pub fn new(kind: u8, plain: &mut &'a [u8]) -> Option<Self> {
        let (numbers, bytes): (&[u8], &[u8]) = take(plain)?;
        let bytes = match kind {
            NUMBERS | TEXTS => bytes.to_vec(),
            BINARIES => binary::restore(numbers, bytes)?,
            _ => return None,
        };
        Some(Self { kind, last: 0, numbers, bytes, read: 0 })
    }

    /// Moves past the next value, and gives its bytes. A number has none, and is in `last`.
    pub fn advance(&mut self) -> Option<&[u8]> {
        if self.kind == NUMBERS {
            self.last = self.last.wrapping_add(take(&mut self.numbers)?);
            return Some(&[]);
        }
        let value = self.bytes[self.read..].get(..take::<usize>(&mut self.numbers)?)?;
        self.read += value.len();
        Some(value)
    }

    pub fn write_next(&mut self, out: &mut Vec<u8>) -> Option<()> {
        let kind = self.kind;
        let value = self.advance()?;
        match kind {
            BINARIES => out.extend_from_slice(BASE64_STANDARD.encode(value).as_bytes()),
            TEXTS => out.extend_from_slice(value),
            _ => out.extend_from_slice(itoa::Buffer::new().format(self.last).as_bytes()),
        }
        Some(())
    }
}
