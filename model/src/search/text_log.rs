//! All the text that a log ever inserted, and where in the log each unit of it is written.

use std::ops::Range;

use super::{EDGE, Node, Passage, Quotation, Token};
use crate::Limit;

/// Some units of a JSON string in a snapshot or an entry.
#[derive(Clone)]
pub(super) struct Location {
    /// 0 is the snapshot, and `n` the `n`th entry after it.
    pub source: u32,
    pub token: u32,
    pub offset: u32,
}

/// The passage in a string that is not the document's text, such as a link's address.
pub(super) struct ValueHit {
    /// Where the format does not tell, it is only the tick that carried it.
    pub life: Range<u32>,
    pub is_life_known: bool,
    pub excerpt: Quotation,
}

pub struct TextLog {
    pub(crate) passage: Passage,
    /// A unit's number is its index here.
    pub(crate) units: Vec<u16>,
    /// Rises by two with each patch. The odd ones are for what a patch both inserts and deletes.
    pub(crate) tick: u32,
    pub(super) source: u32,
    /// Where units are written: in the patch that inserted them, and in any that quotes them.
    pub(super) written: Vec<(Location, Range<u32>)>,
    /// The strings of the present source that are no values.
    pub(super) claimed: Vec<usize>,
    pub(super) hits: Vec<ValueHit>,
    /// Where those are written, each with its length.
    pub(super) hit_locations: Vec<(Location, u32)>,
    /// Every value, where they are wanted.
    pub(super) all_values: Option<Vec<Vec<u16>>>,
    work: usize,
}

impl TextLog {
    pub(super) fn new(passage: Passage) -> Self {
        let (units, written, claimed, hits, hit_locations) = Default::default();
        Self {
            passage,
            units,
            tick: 0,
            source: 0,
            written,
            claimed,
            hits,
            hit_locations,
            all_values: None,
            work: 0,
        }
    }

    /// The number of the next unit.
    pub(crate) fn end(&self) -> u32 {
        self.units.len() as u32
    }

    pub(crate) fn read(&self, units: Range<u32>) -> &[u16] {
        &self.units[units.start as usize..units.end as usize]
    }

    pub(super) fn location(&self, token: Token, offset: usize) -> Location {
        Location { source: self.source, token: token.at as u32, offset: offset as u32 }
    }

    /// Adds a string as new text.
    pub(crate) fn text(&mut self, token: Token) -> Range<u32> {
        let start = self.end();
        self.units.extend(token.units());
        self.repeats(token, std::iter::once(start..self.end()));
        start..self.end()
    }

    /// Adds an edge or an object.
    pub(crate) fn sign(&mut self, sign: u16) -> Range<u32> {
        self.units.push(sign);
        self.end() - 1..self.end()
    }

    /// Notes that a string spells out these units, all of it.
    pub(crate) fn repeats(&mut self, token: Token, units: impl IntoIterator<Item = Range<u32>>) {
        let mut offset = 0;
        self.claimed.push(token.at);
        for range in units.into_iter().filter(|range| !range.is_empty()) {
            let location = self.location(token, offset);
            offset += range.len();
            match self.written.last_mut() {
                Some((_, last)) if location.offset > 0 && last.end == range.start => {
                    last.end = range.end
                }
                _ => self.written.push((location, range)),
            }
        }
    }

    /// As [`TextLog::repeats`], for strings that should together spell out `units` less their edges.
    /// If they do not, they are searched as values.
    pub(crate) fn quotes(&mut self, tokens: &[Token], units: &[Range<u32>]) {
        let units = Vec::from_iter(
            units.iter().cloned().flatten().filter(|it| self.units[*it as usize] != EDGE),
        );
        if tokens
            .iter()
            .flat_map(|it| it.units())
            .eq(units.iter().map(|it| self.units[*it as usize]))
        {
            let mut rest = units.into_iter().map(|unit| unit..unit + 1);
            tokens
                .iter()
                .for_each(|token| self.repeats(*token, rest.by_ref().take(token.units().count())));
        }
    }

    /// Forgets what a tracer added that lays all its text out anew.
    pub(crate) fn start_over(&mut self) {
        self.units.clear();
        self.hits.retain(|hit| !hit.is_life_known);
    }

    /// Leaves all strings of `node` out of the search.
    pub(crate) fn skip(&mut self, node: &Node) {
        self.claimed.extend(node.token().map(|token| token.at));
        node.items()
            .iter()
            .chain(node.members().iter().map(|(_, value)| value))
            .for_each(|it| self.skip(it));
    }

    /// Searches a value whose lifetime the format knows. Returns whether it has the passage.
    pub(crate) fn value(&mut self, text: &str, life: Range<u32>) -> bool {
        !self.search_value(&Vec::from_iter(text.encode_utf16()), Some(life)).is_empty()
    }

    /// Searches a key, which is otherwise left out.
    pub(crate) fn key(&mut self, token: Token) {
        for range in self.search_value(&Vec::from_iter(token.units()), None) {
            self.hit_locations.push((self.location(token, range.start), range.len() as u32));
        }
    }

    pub(super) fn search_value(
        &mut self,
        units: &[u16],
        life: Option<Range<u32>>,
    ) -> Vec<Range<usize>> {
        self.all_values.iter_mut().for_each(|all| all.push(units.to_vec()));
        let found = self.passage.find_in(units);
        self.hits.extend(found.first().map(|first| ValueHit {
            is_life_known: life.is_some(),
            life: life.unwrap_or(self.tick..self.tick + 1),
            excerpt: Quotation::within(units, first.clone()),
        }));
        found
    }

    /// Counts work that can outgrow the log.
    pub(crate) fn spend(&mut self, work: usize) -> Result<(), Limit> {
        self.work += work;
        Limit::SearchWork.check(self.work + self.units.len())
    }
}
