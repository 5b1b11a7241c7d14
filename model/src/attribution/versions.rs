//! What attribution needs of whole versions: those that are restored later, and the ends of sittings.

use std::{
    collections::BTreeMap,
    sync::{Arc, OnceLock},
};

use super::{
    Attribution, Cause, Origins,
    matching::{Match, Rules, Texts},
};
use crate::{
    Entry, Seq, UserId,
    content::{Content, Origin, Reading, flat::Flat},
};

/// The most bytes kept of versions that later entries restore. Text from a version that did not fit
/// has no known writer.
const MOST_BYTES: usize = 32 << 20;

/// What a [`Tracker`](crate::Tracker) has to know before it reads the first entry.
#[derive(Clone, Debug, Default)]
pub struct Plan {
    /// Each version that an entry restores, and the last entry that does.
    restores: BTreeMap<Seq, Seq>,
    /// The last version of each sitting to report on, and the version before its first entry.
    sittings: BTreeMap<Seq, Seq>,
    /// The user whose passages are reported. If `None`, characters are only counted.
    writer: Option<UserId>,
    earlier: Option<Arc<Origins>>,
    wanted: Option<(Seq, Arc<OnceLock<Origins>>)>,
}

impl Plan {
    /// Each sitting is the entries after one version, up to and including another.
    pub fn of_sittings(
        sittings: impl IntoIterator<Item = (Seq, Seq)>,
        writer: Option<UserId>,
    ) -> Self {
        let sittings = sittings.into_iter().map(|(from, to)| (to, from)).collect();
        Self { sittings, writer, ..Self::default() }
    }

    /// For a blame that starts [`Origins::OVERLAP`] entries before them. No later entry may restore a
    /// kept version from before them.
    pub fn go_on_from(&mut self, origins: Origins) {
        self.earlier = Some(Arc::new(origins));
    }

    /// How many entries the origins name that it goes on from.
    pub fn earlier_entries(&self) -> usize {
        self.earlier.as_ref().map_or(0, |origins| origins.entries())
    }

    /// The cell has the origins at `seq` once the tracker has given its content.
    pub fn want_origins(&mut self, seq: Seq) -> Arc<OnceLock<Origins>> {
        self.wanted.insert((seq, Arc::default())).1.clone()
    }

    /// Leaves the cell empty if the origins at its seq would lack something.
    pub(crate) fn want_no_origins_if(&mut self, would_lack: impl FnOnce(Seq) -> bool) {
        self.wanted.take_if(|(seq, _)| would_lack(*seq));
    }

    /// Takes note of an entry that lies ahead.
    pub fn expect(&mut self, entry: &Entry) {
        self.expect_cause(entry.seq, Cause::of(entry));
    }

    pub(crate) fn expect_cause(&mut self, seq: Seq, cause: Cause) {
        if let Cause::Restore(Some(version)) = cause {
            self.restores.insert(version, seq);
        }
    }
}

/// What was written in a sitting and was still there at its end.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Written {
    pub characters: u64,
    /// The passages that the plan's writer wrote.
    pub passages: Vec<String>,
}

#[derive(Default)]
pub(super) struct Versions {
    plan: Plan,
    /// The versions that later entries restore. Each byte's id is its source.
    kept: BTreeMap<Seq, Flat>,
    bytes: usize,
    written: Vec<Written>,
    has_missed: bool,
}

fn weight(flat: &Flat) -> usize {
    flat.text.len() + size_of_val(&flat.ids[..]) + size_of_val(&flat.seams[..])
}

impl Attribution {
    /// Comes before the first entry. `snapshot` reads the whole of the version `base`.
    pub(crate) fn plan(&mut self, plan: Plan, base: Seq, snapshot: impl Fn() -> Reading) {
        self.versions.plan = plan;
        self.keep(base, &snapshot);
    }

    /// Ends the entry that was begun last. `latest` reads the whole document, and is rarely called.
    pub(crate) fn end(&mut self, latest: impl Fn() -> Reading) {
        self.end_with_hidden(&latest, || latest().flat);
    }

    /// As [`Attribution::end`], where `all` also has the text that the editor hides for now.
    pub(crate) fn end_with_hidden(&mut self, latest: impl Fn() -> Reading, all: impl Fn() -> Flat) {
        let Some(seq) = self.edits.last().map(|edit| edit.seq) else { return };
        if let Cause::Restore(Some(version)) = self.cause {
            let is_planned = self.versions.plan.restores.contains_key(&version);
            self.versions.has_missed |= !is_planned && !self.restores_pruned_version();
            if let Some(flat) = self.versions.kept.remove(&version) {
                self.restore(&flat, &latest().flat);
                if self.versions.plan.restores[&version] > seq {
                    self.versions.kept.insert(version, flat);
                } else {
                    self.versions.bytes -= weight(&flat);
                }
            }
        }
        if let Some(origins) = self.versions.plan.earlier.take_if(|it| it.seq() == seq) {
            self.resume(&origins, &all());
        }
        self.keep(seq, &latest);
        if let Some((_, cell)) = self.versions.plan.wanted.as_ref().filter(|it| it.0 == seq)
            && !self.versions.has_missed
        {
            cell.get_or_init(|| self.origins(seq, &all()));
        }
        if let Some(from) = self.versions.plan.sittings.get(&seq) {
            let written = written(&self.blame(latest()), *from, self.versions.plan.writer.as_ref());
            self.versions.written.push(written);
        }
    }

    /// Whether a restore came that the plan did not foresee.
    pub(crate) fn has_missed_a_version(&self) -> bool {
        self.versions.has_missed
    }

    /// For each of the plan's sittings that has ended.
    pub(crate) fn written(&self) -> Vec<Written> {
        self.versions.written.clone()
    }

    /// Whether the latest entry restores a version from before the snapshot.
    pub(super) fn restores_pruned_version(&self) -> bool {
        matches!(self.cause, Cause::Restore(Some(version)) if version < self.edits[0].seq.minus(1))
    }

    fn keep(&mut self, seq: Seq, whole: &impl Fn() -> Reading) {
        if self.versions.plan.restores.contains_key(&seq) && self.versions.bytes < MOST_BYTES {
            let flat = self.sourced(&whole().flat);
            self.versions.bytes += weight(&flat);
            self.versions.kept.insert(seq, flat);
        }
    }

    /// Gives `latest` the sources of `version`. They differ where only some roots were restored.
    fn restore(&mut self, version: &Flat, latest: &Flat) {
        let matches = match version.text == latest.text {
            true => vec![Match { old: 0, new: 0, len: latest.text.len() }],
            false => {
                let new = &self.sourced(latest);
                let texts = Texts { old: version, new };
                texts.explain(&texts.same_ids(), Rules::COMPARED)
            }
        };
        let (stamp, mut assignments) = (self.stamp(), Vec::new());
        for found in matches {
            for (range, source) in version.ids_in(found.old_range()) {
                let new = found.at_old(range).new_range();
                let parts = self.parts(latest, new.clone());
                let parts =
                    parts.map(|part| (source + (part.range.start - new.start) as u64, part));
                assignments.extend(parts.filter(|(source, part)| *source != part.source));
            }
        }
        for (source, part) in assignments {
            self.assign(part.id, part.range.len(), source, stamp);
            if let Some(changes) = &mut self.changes {
                changes.replace(stamp, part.range.len(), [part.source, source]);
            }
        }
    }
}

fn written(content: &Content, from: Seq, writer: Option<&UserId>) -> Written {
    let (mut written, mut goes_on) = (Written::default(), false);
    for (text, credit) in content.pieces() {
        let edit = match &credit.origin {
            Origin::Inserted(edit) if edit.seq > from => Some(edit),
            _ => None,
        };
        written.characters += edit.map_or(0, |_| text.chars().count() as u64);
        let is_wanted =
            writer.is_some() && edit.is_some_and(|edit| edit.user_id.as_ref() == writer);
        match written.passages.last_mut() {
            Some(last) if is_wanted && goes_on => last.push_str(text),
            _ if is_wanted => written.passages.push(text.to_owned()),
            _ => {}
        }
        goes_on = is_wanted;
    }
    written
}
