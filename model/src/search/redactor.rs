//! Masking what a search has marked, in the snapshot and the entries that it was given.

use std::collections::BTreeMap;

use super::{Fill, Finder, Findings, Marked, text_log::Location, values};
use crate::{InputError, Json, Patches, Seq};

pub struct Redactor {
    finder: Finder,
    marked: Marked,
    /// By source.
    locations: BTreeMap<u32, Vec<(Location, u32)>>,
    /// The first and the last of the versions that may have something to mask, in order.
    versions: Vec<(Seq, Seq)>,
}

impl Redactor {
    pub fn new(mut finder: Finder, findings: &Findings, marked: Marked) -> Self {
        let mut all = std::mem::take(&mut finder.log.hit_locations);
        for (start, units) in finder.log.written.iter().filter(|(_, units)| marked.has_any(units)) {
            for unit in units.clone().filter(|unit| marked.has(*unit)) {
                let location = Location { offset: start.offset + (unit - units.start), ..*start };
                let goes_on = |(last, length): &&mut (Location, u32)| {
                    (last.source, last.token, last.offset + *length)
                        == (location.source, location.token, location.offset)
                };
                match all.last_mut().filter(goes_on) {
                    Some((_, length)) => *length += 1,
                    None => all.push((location, 1)),
                }
            }
        }
        let mut locations = BTreeMap::<_, Vec<_>>::new();
        all.into_iter().for_each(|it| locations.entry(it.0.source).or_default().push(it));

        let texts = findings
            .pieces
            .iter()
            .filter(|it| marked.has_any(&it.units))
            .map(|it| finder.versions(&it.life));
        let values = finder.log.hits.iter().map(|hit| match finder.versions(&hit.life) {
            (first, _) if !hit.is_life_known => (first, Seq::MAX),
            known => known,
        });
        let mut versions = Vec::from_iter(texts.chain(values));
        versions.sort_unstable();
        versions.dedup_by(|next, last| {
            (next.0 <= last.1).then(|| last.1 = last.1.max(next.1)).is_some()
        });
        Self { finder, marked, locations, versions }
    }

    /// The first version or entry that it changes.
    pub fn first_seq(&self) -> Option<Seq> {
        self.versions.first().map(|(first, _)| *first)
    }

    /// Whether the version `seq` may be another afterwards.
    pub fn may_change(&self, seq: Seq) -> bool {
        let next = self.versions.partition_point(|(_, last)| *last < seq);
        self.versions.get(next).is_some_and(|(first, _)| *first <= seq)
    }

    fn format_masks(&self, json: &str) -> Result<Option<Json>, InputError> {
        let tracer = self.finder.tracer.as_ref().filter(|_| !self.versions.is_empty());
        tracer.map_or(Ok(None), |tracer| tracer.mask(json, &self.finder.log, &self.marked))
    }

    /// The snapshot that the search began with. `None` if it stays as it is.
    pub fn snapshot(&self, state: &Json, fill: Fill) -> Result<Option<Json>, InputError> {
        match self.locations.get(&0) {
            Some(locations) => values::rewrite(state.as_str(), locations, fill).map(Some),
            None => self.format_masks(state.as_str()),
        }
    }

    /// The patches of the entry `seq`. `None` if they stay as they are.
    pub fn patches(&self, seq: Seq, patches: &Patches) -> Result<Option<Patches>, InputError> {
        let array = match self.locations.get(&(seq.since(self.finder.base) as u32)) {
            Some(locations) => Some(values::rewrite(patches.as_str(), locations, Fill::Mask)?),
            None => self.each_patch(patches)?,
        };
        let meta = patches.meta().map(|meta| {
            (
                meta,
                values::search_alone(&self.finder.log.passage, meta, values::Known::Meta)
                    .hit_locations,
            )
        });
        let meta = meta.filter(|(_, found)| !found.is_empty());
        let meta = meta
            .map(|(meta, found)| values::rewrite(meta.as_str(), &found, Fill::Mask))
            .transpose()?;
        if array.is_none() && meta.is_none() {
            return Ok(None);
        }
        let masked = array.map_or(Ok(patches.clone()), Patches::try_from)?;
        masked.with_meta(meta.or_else(|| patches.meta().cloned())).map(Some)
    }

    fn each_patch(&self, patches: &Patches) -> Result<Option<Json>, InputError> {
        let masked = patches.each().map(|patch| Ok((patch, self.format_masks(patch)?)));
        let masked = masked.collect::<Result<Vec<_>, InputError>>()?;
        if masked.iter().all(|(_, masked)| masked.is_none()) {
            return Ok(None);
        }
        let texts =
            masked.iter().map(|(patch, masked)| masked.as_ref().map_or(*patch, Json::as_str));
        Json::from_string(format!("[{}]", Vec::from_iter(texts).join(","))).map(Some)
    }
}
