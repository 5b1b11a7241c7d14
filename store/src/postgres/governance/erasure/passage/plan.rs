//! Working out a redaction: what to mask, and the entries that first delete it from the present.

use std::sync::Arc;

use annals_model::{
    Entry, FormatName, InputError, Patches, Snapshot,
    format::Restoring,
    search::{self, Fill, Finder, Passage, Place, Redactor},
};

use crate::{
    Error, Result,
    postgres::{
        governance::search::document::{self, unreadable},
        log::reader::TxReader,
    },
    room::{Version, work},
    world,
};

/// Deleting a passage can join its surroundings into the passage again.
const MOST_DELETIONS: usize = 16;

pub(super) struct Plan {
    pub redactor: Arc<Redactor>,
    pub places: Vec<Place>,
    /// To be appended as one, once they are masked too.
    pub deletions: Vec<Entry>,
    /// What the latest version is after those, if the format replays.
    pub latest: Option<Version>,
}

/// Where masking would change more than text, as when the passage is part of a path.
pub(super) fn would_break() -> Error {
    Error::invalid(
        "text: the document would not replay without it, so nothing was changed; give a longer \
         passage, or erase the document's history",
    )
}

pub(super) fn unless_it_breaks<T>(outcome: Result<T>) -> Result<T> {
    outcome.map_err(|error| if matches!(error, Error::Corrupt(_)) { would_break() } else { error })
}

pub(super) async fn plan(reader: &mut TxReader, passage: &Passage) -> Result<Plan> {
    let doc = reader.row.doc.clone();
    let searched = document::follow(reader, passage, doc.earliest_seq).await?;
    let ((mut finder, mut findings), places) = document::places(reader, passage, searched).await?;
    if places.is_empty() {
        return Err(Error::NotFound(
            "nothing that is kept of the document has that text; check it, or look for an earlier receipt".into(),
        ));
    }
    let mut latest = match reader.replayer() {
        Some(replayer) => Some(Version::read(reader, replayer, doc.head_seq).await?),
        None => None,
    };
    let (mut deletions, created_at) = (Vec::new(), world::now().max(doc.updated_at));
    while deletions.len() <= MOST_DELETIONS {
        let (format, passage, entropy) =
            (doc.format.clone(), passage.clone(), u64::from_le_bytes(world::random()));
        let round = move || -> Result<_> {
            let marked = finder.mark(&findings).map_err(unreadable)?;
            let mut patches = finder.deletion(&marked, entropy).map_err(unreadable)?;
            if let Some(version) =
                latest.as_ref().filter(|_| patches.is_none() && finder.has_undated_values())
            {
                patches = without_values(&format, &passage, version, entropy)
                    .map_err(|_| would_break())?;
            }
            Ok((finder, findings, marked, latest, patches))
        };
        let (marked, patches);
        (finder, findings, marked, latest, patches) = work::blocking(round).await??;
        let Some(patches) = patches else {
            let redactor =
                work::blocking(move || Arc::new(Redactor::new(finder, &findings, marked))).await?;
            return Ok(Plan { redactor, places, deletions, latest });
        };
        let (seq, client_id) = (finder.seq().next()?, search::CLIENT.parse()?);
        let entry = Entry { seq, client_id, user_id: None, created_at, patches };
        if let Some(version) = latest {
            latest = Some(unless_it_breaks(version.advance(vec![entry.clone()]).await)?);
        }
        deletions.push(entry.clone());
        let again =
            move || finder.apply(&entry).and_then(|()| finder.findings()).map(|it| (finder, it));
        (finder, findings) = work::blocking(again).await?.map_err(unreadable)?;
    }
    Err(would_break())
}

/// The patches that take the passage out of a version's attributes, if those have it.
fn without_values(
    format: &FormatName,
    passage: &Passage,
    version: &Version,
    entropy: u64,
) -> Result<Option<Patches>, InputError> {
    let present = Snapshot { seq: version.seq(), state: version.replica().snapshot()? };
    let wanted = Finder::replace_in_state(format, passage, &present, Fill::Nothing)?;
    let Some((wanted, replayer)) = wanted.zip(format.replayer()?) else { return Ok(None) };
    replayer.open(&wanted)?;
    let restoring = Restoring { entropy, is_revert: true, ..Restoring::default() };
    replayer.capabilities().map(|it| (it.restore)(&present.state, &wanted, &restoring)).transpose()
}
