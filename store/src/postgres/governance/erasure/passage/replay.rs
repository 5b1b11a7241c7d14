//! Redacting again after a restore from backup. A receipt has only a keyed hash of its passage, so
//! this tries each text of that length in the places where the passage may stand.

use std::collections::BTreeSet;

use annals_model::{
    DocId, FormatName, Json, PageRequest, Seq, Snapshot,
    governance::{ErasureCounts, Receipt, Redaction},
    millis::DAY,
    search::{Finder, Passage},
};

use crate::{
    Error, Result,
    postgres::{
        audit,
        db::{Mode, TenantDb, Tx},
        governance::{
            erasure::{replay_of, set_replayed},
            holds,
            search::document::unreadable,
        },
        log::{reader::TxReader, segments},
    },
    room::{Version, work},
    storage::{DocReader, next_entries},
};

/// The same words may be written again in good faith. So a receipt is applied once at most, and only if
/// what was written before it has the passage. Until then, an import may still bring that in.
pub(crate) async fn reapply(db: &TenantDb, receipt: &Receipt) -> Result<ErasureCounts> {
    let mut tx = db.begin(Mode::Read).await?;
    let query = "SELECT is_replayed FROM annals.receipts WHERE tenant_id = $1 AND receipt_id = $2";
    let stored = sqlx::query_scalar(query).bind(db.tenant).bind(receipt.receipt_id);
    let is_replayed: Option<bool> = stored.fetch_one(tx.sql()).await?;
    tx.commit().await?;
    if is_replayed != Some(false) {
        return Ok(ErasureCounts::default());
    }
    let counts = redact_again(db, receipt).await?;
    let mut tx = db.begin(Mode::Write).await?;
    set_replayed(&mut tx, receipt, counts.documents > 0).await?;
    tx.commit().await.map(|()| counts)
}

/// The new chain is not the one that `receipt` signed, so it gets a receipt of its own.
async fn redact_again(db: &TenantDb, receipt: &Receipt) -> Result<ErasureCounts> {
    let mut tx = db.begin(Mode::Read).await?;
    let query = "SELECT id FROM annals.documents WHERE tenant_id = $1 AND uid = $2";
    let id = sqlx::query_scalar::<_, DocId>(query).bind(db.tenant).bind(receipt.uid);
    let id = id.fetch_optional(tx.sql()).await?;
    tx.commit().await?;
    let Some((id, redaction)) = id.zip(receipt.redaction) else {
        return Ok(ErasureCounts::default());
    };
    let reader = TxReader::open(db, &id).await?.ok_or(Error::DocNotFound)?;
    let Some(passage) = (Recogniser { reader, receipt, redaction }).passage().await? else {
        return Ok(ErasureCounts::default());
    };
    if holds::covers_now(db, &id).await? {
        return Ok(ErasureCounts { held: 1, ..ErasureCounts::default() });
    }
    let counts = match super::redact(db, &id, &passage, receipt.reason.clone()).await {
        // It stands only where a redaction does not reach, such as in a thread's id.
        Err(Error::NotFound(_)) => return Ok(ErasureCounts::default()),
        redacted => redacted?.statement.counts,
    };
    audit::record_alone(db, replay_of(receipt).doc(&id).detail("counts", counts))
        .await
        .map(|()| counts)
}

struct Recogniser<'a> {
    reader: TxReader,
    receipt: &'a Receipt,
    redaction: Redaction,
}

impl Recogniser<'_> {
    async fn passage(mut self) -> Result<Option<Passage>> {
        let doc = self.reader.row.doc.clone();
        let erased_at = self.receipt.erased_at;
        let written =
            segments::last_written_by(&mut self.reader.tx, &self.reader.row, erased_at).await?;
        // Retention may have dropped the first of these since the restore.
        let Redaction { stood_at, last_seq, .. } = self.redaction;
        let named = [stood_at, last_seq, last_seq.map(|seq| seq.minus(1))].into_iter().flatten();
        let seqs = named.filter(|seq| *seq <= doc.head_seq).chain([written]);
        let seqs = BTreeSet::from_iter(seqs.map(|seq| seq.max(doc.earliest_seq)));
        for &seq in &seqs {
            let state = match self.reader.replayer() {
                Some(replayer) => {
                    Version::read(&mut self.reader, replayer, seq).await?.into_snapshot().await?
                }
                None => self.reader.snapshot_at(seq).await?,
            };
            if let found @ Some(_) = self.look_in(doc.format.clone(), state.state).await? {
                return Ok(found);
            }
        }
        for seq in seqs.into_iter().filter(|seq| *seq > doc.earliest_seq) {
            let entry = Json::of(&next_entries(&mut self.reader, seq.minus(1), seq).await?)?;
            if let found @ Some(_) = self.look_in(FormatName::OPAQUE, entry).await? {
                return Ok(found);
            }
        }
        let mut after = None;
        while let Some(version) = self.reader.version_after(after).await? {
            if version.seq <= written
                && let found @ Some(_) = self.look_in(doc.format.clone(), version.state).await?
            {
                return Ok(found);
            }
            after = Some(version.name);
        }
        // A thread's time comes from an editor's clock.
        let (mut next, latest_start) = (Some(None), erased_at.plus_millis(DAY));
        while let Some(after) = next {
            let page = self.reader.comments(PageRequest::after(after)).await?;
            for thread in page.items.iter().filter(|it| it.key().created_at <= latest_start) {
                if let found @ Some(_) =
                    self.look_in(FormatName::OPAQUE, thread.json().clone()).await?
                {
                    return Ok(found);
                }
            }
            next = page.next.map(Some);
        }
        Ok(None)
    }

    async fn look_in(&mut self, format: FormatName, state: Json) -> Result<Option<Passage>> {
        recognise(&mut self.reader.tx, self.receipt, format, state).await
    }
}

/// The passage of `receipt`, if `state` has it.
pub(super) async fn recognise(
    tx: &mut Tx,
    receipt: &Receipt,
    format: FormatName,
    state: Json,
) -> Result<Option<Passage>> {
    let Some(Redaction { length, fingerprint, .. }) = receipt.redaction else { return Ok(None) };
    let (keyring, state) = (tx.keyring.clone(), Snapshot { seq: Seq::ZERO, state });
    let wanted = (length as usize, receipt.receipt_id);
    let look = move || {
        Finder::recognise(&format, &state, wanted, &|facts| {
            keyring.keyed_hash(facts) == fingerprint
        })
    };
    work::blocking(look).await?.map_err(unreadable)
}
