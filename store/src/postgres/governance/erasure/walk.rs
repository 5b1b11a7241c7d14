//! Going through the documents that name a user, for their erasure, its replay and its dry run.

use annals_model::governance::{ErasureCounts, Receipt};

use super::{
    old_copies, preview, reindex, replay_of,
    user::{self, UserErasure},
};
use crate::{
    Result,
    postgres::{
        audit,
        db::{Mode, TenantDb, Tx, locks},
        log::documents::DocKey,
    },
};

/// Erases the user from the first document after `after` that names them. Without a receipt, it
/// only counts what would go. `None` once there is no such document.
pub(super) async fn step(
    tx: &mut Tx,
    who: UserErasure<'_>,
    receipt: Option<&Receipt>,
    after: Option<DocKey>,
) -> Result<Option<(DocKey, ErasureCounts)>> {
    let Some(receipt) = receipt else {
        let Some(doc) = reindex::next_doc_of(tx, who.user, after).await? else { return Ok(None) };
        return Ok(Some((doc, preview::count_in(tx, doc, who).await?)));
    };
    let Some(doc) = user::next_doc_of(tx, who.user, after).await? else { return Ok(None) };
    let removed = user::remove_user(tx, doc, who).await?;
    old_copies::mark_times(tx, receipt, removed.times).await?;
    Ok(Some((doc, removed.counts)))
}

/// Takes every [`step`] of a replay or a dry run, each in a transaction of its own.
pub(super) async fn all(
    db: &TenantDb,
    who: UserErasure<'_>,
    replayed: Option<&Receipt>,
) -> Result<ErasureCounts> {
    let (mut total, mut after) = (ErasureCounts::default(), None);
    loop {
        let mut tx = db.begin(if replayed.is_some() { Mode::Write } else { Mode::Read }).await?;
        if replayed.is_some() {
            locks::for_deletion(&mut tx).await?;
        }
        let Some((doc, counts)) = step(&mut tx, who, replayed, after).await? else {
            return Ok(total);
        };
        if let Some(receipt) = replayed.filter(|_| counts.documents > 0) {
            audit::record(&mut tx, replay_of(receipt).user(who.user).detail("counts", counts))
                .await?;
        }
        tx.commit().await?;
        total += counts;
        after = Some(doc);
    }
}
