//! Importing a `version` line: its state is checked against the history, or taken from it.

use std::mem;

use annals_model::{Json, NamedVersion, Replayer, Replica, Seq, archive::VersionLine};

use super::{blocking, draft::Draft, target::Target};
use crate::{
    Error, Result,
    room::{Version, VersionSource},
    world,
};

pub(super) async fn add_version(
    mut draft: Draft,
    line: u64,
    VersionLine { name, seq, user_id, created_at, state }: VersionLine,
    target: &mut Target<'_>,
) -> Result<Draft> {
    if seq > draft.at() {
        return Err(Error::Invalid(format!(
            "seq: the version is at {seq}, but the document so far ends at {}; \
             put a version after its entry",
            draft.at()
        )));
    }
    if let Some(overlap) = &draft.overlap {
        // What lies below a stored document's floor may have been erased, and must not come back.
        if seq < overlap.doc.earliest_seq {
            return Ok(draft);
        }
        if let Some(storage) = target.stored()
            && storage.named_version(&overlap.doc.id, &name).await?.is_some()
        {
            return Ok(draft);
        }
    }
    let is_kept = draft.overlap.is_some() || seq >= draft.start_seq();
    let earlier = match draft.replayer() {
        Some(replayer) if is_kept && seq < draft.at() => {
            Some(replay(&mut draft, replayer, seq, target).await?)
        }
        _ => None,
    };
    draft.make_room_to_match(state.as_ref()).await?;
    blocking(move || {
        let replica = earlier.as_ref().map(Version::replica).or(draft.replica());
        let state = match replica.filter(|_| is_kept) {
            Some(replica) => replayed_state(state, replica, seq)?,
            None => given_state(state, draft.replayer())?,
        };
        let created_at = created_at.unwrap_or_else(world::now);
        draft.batch.add_version(line, NamedVersion { name, seq, user_id, created_at, state });
        Ok(draft)
    })
    .await
}

/// A version that the draft has passed, from wherever its entries are by now.
async fn replay(
    draft: &mut Draft,
    replayer: Replayer,
    seq: Seq,
    target: &mut Target<'_>,
) -> Result<Version> {
    if let (Some(storage), Some(overlap)) = (target.stored(), &draft.overlap)
        && seq <= overlap.doc.head_seq
    {
        let recipe = VersionSource::fetch(storage, &overlap.doc.id, Some(seq)).await?;
        return recipe.replay(storage, replayer).await;
    }
    let batch = mem::take(&mut draft.batch);
    let (base, entries) = target.write(draft.stage(), batch).await?.version(seq).await?;
    Version::open(replayer, base).await?.advance(entries).await
}

fn replayed_state(given: Option<Json>, replica: &Replica, seq: Seq) -> Result<Json> {
    // Some JSON libraries write a missing field so. Where it is the state, replay gives it too.
    let given = given.filter(|given| given.as_str() != "null");
    let Some(given) = given else { return Ok(replica.snapshot()?) };
    if !replica.matches(&given).map_err(Error::refused_snapshot)? {
        return Err(Error::InvalidSnapshot(format!(
            "the version's state differs from what the entries give at seq {seq}; \
             correct it or leave `state` out"
        )));
    }
    Ok(given)
}

/// With no history to compare, only the shape can be checked.
fn given_state(given: Option<Json>, replayer: Option<Replayer>) -> Result<Json> {
    let given = given.ok_or_else(|| {
        Error::invalid(
            "state: missing, and it cannot be replayed because the format is `opaque` or the \
             history starts later; add the version's content",
        )
    })?;
    if let Some(replayer) = replayer {
        replayer.open(&given).map_err(Error::refused_snapshot)?;
    }
    Ok(given)
}
