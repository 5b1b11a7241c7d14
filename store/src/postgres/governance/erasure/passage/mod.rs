//! Redaction: masking one passage in all that is kept of a document, in one transaction.
//!
//! So a crash leaves all of it done or none, and nothing has to remember the text meanwhile.

mod copies;
mod imports;
mod plan;
mod replay;

use annals_model::{
    DocId, Entry, Json, Patches, Seq, Snapshot,
    governance::{Action, ErasureCounts, ErasureKind, ErasurePreview, Receipt, Redaction, Subject},
    search::{Fill, Found, Passage, Place},
    signature::Signed,
};
use serde::{Deserialize, de::IgnoredAny};

pub(crate) use self::imports::{thread_without_passages, version_without_passages};
use self::plan::Plan;
pub(super) use self::replay::reapply;
use super::receipts;
use crate::{
    Error, Result,
    fair::memory,
    postgres::{
        audit::AuditEvent,
        db::{Mode, TenantDb, removals::Cause},
        governance::{holds, search::document::unreadable},
        log::{
            Unheld, append::Heads, changes, documents, pending, proof::Stop, reader::TxReader,
            rewrite,
        },
    },
    room::work,
    storage::{DocReader, next_entries},
};

const UNREACHABLE: &str = "Annals cannot replay this format, so it masks only where one string has the \
    whole passage. Keys that were typed one at a time stay in their entries, and so does a half-typed \
    passage in a snapshot. Annals cannot delete the passage in an editor that is open, which may save \
    it again. To be sure, delete it in the editor, and then erase the history.";

const OF_SHAREDB: &str = "ShareDB replays this document's operations, and would fail on masked ones, so \
    nothing was changed. Delete the passage in the editor, and then erase the history.";

/// What a redaction did, or would do.
struct Outcome {
    counts: ErasureCounts,
    /// The first seq whose link changes, and the last entry that does.
    changed: [Option<Seq>; 2],
    places: Vec<Place>,
    edits_present: bool,
}

/// Without `unheld` it only counts. The caller saves the row.
async fn carry_out(
    reader: &mut TxReader,
    passage: &Passage,
    unheld: Option<Unheld>,
) -> Result<Outcome> {
    // A forged entry would otherwise pass into the new chain, and be signed.
    reader.check_entries(None).await.map_err(|stop| match stop {
        Stop::Found(finding) => Error::Corrupt(finding.detail),
        Stop::Failed(error) => error,
    })?;
    let Plan { redactor, places, deletions, latest } = plan::plan(reader, passage).await?;
    let (Snapshot { seq, state }, own) =
        (reader.snapshot_at(reader.row.doc.earliest_seq).await?, redactor.clone());
    let floor =
        work::blocking(move || own.snapshot(&state, Fill::Mask)).await?.map_err(unreadable)?;
    let floor = floor.map(|state| Snapshot { seq, state });

    let TxReader { tx, row } = &mut *reader;
    let entries = rewrite::entries(tx, row, &redactor, floor.as_ref(), unheld).await?;
    let edits_present = !deletions.is_empty();
    if let Some(first) = deletions.first().filter(|_| unheld.is_some()) {
        // As one entry, or an editor would tidy up after the first and the next would no longer fit.
        let mut all = Vec::new();
        for entry in &deletions {
            let masked = redactor.patches(entry.seq, &entry.patches)?;
            let array = masked.as_ref().unwrap_or(&entry.patches).as_str();
            all.extend(Json::parse(array)?.to::<Vec<Json>>()?);
        }
        let mut pending = pending::begin(tx, row).await?;
        pending.add(row, [Entry { patches: Patches::of(&all)?, ..first.clone() }]);
        pending.end_run(row);
        pending::store(tx, row, &mut pending).await?;
    }
    let changed = [floor.as_ref().map(|floor| floor.seq).or(entries.first), entries.last];
    let counts = ErasureCounts {
        documents: 1,
        entries: entries.count,
        snapshots: copies::snapshots(reader, (passage, &redactor), (floor, latest), unheld).await?,
        versions: copies::named_versions(reader, (passage, &redactor), unheld).await?,
        comments: copies::threads(reader, passage, unheld).await?,
        ..ErasureCounts::default()
    };
    if counts.entries + counts.snapshots > 0 && is_opaque_of_sharedb(reader).await? {
        return Err(Error::invalid(OF_SHAREDB));
    }
    Ok(Outcome { counts, changed, places, edits_present })
}

/// The adapter's `meta` tells.
async fn is_opaque_of_sharedb(reader: &mut TxReader) -> Result<bool> {
    #[derive(Deserialize)]
    #[expect(dead_code, reason = "only their presence counts")]
    struct Meta {
        commit: String,
        op: IgnoredAny,
    }
    let (floor, head) = (reader.row.doc.earliest_seq, reader.row.doc.head_seq);
    if reader.replayer().is_some() || floor == head {
        return Ok(false);
    }
    let last = next_entries(reader, head.minus(1), head).await?;
    Ok(last.iter().filter_map(|it| it.patches.meta()).any(|meta| meta.to::<Meta>().is_ok()))
}

/// Only reads, so it holds up no write.
pub(super) async fn preview(
    db: &TenantDb,
    id: &DocId,
    passage: &Passage,
) -> Result<ErasurePreview> {
    memory::patiently(|| async {
        let mut reader = TxReader::open(db, id).await?.ok_or(Error::DocNotFound)?;
        if holds::covers(&mut reader.tx, id).await? {
            return Err(Error::LegalHold);
        }
        let Outcome { counts, places, edits_present, .. } =
            carry_out(&mut reader, passage, None).await?;
        Ok(ErasurePreview {
            dry_run: true,
            kind: ErasureKind::Passage,
            subject: reader.tx.hash_of(Subject::Document(id)),
            counts,
            remains: Vec::new(),
            places: Found::of(id.clone(), places).map_or(Vec::new(), |found| found.places),
            edits_present: Some(edits_present),
            unreachable: reader.replayer().is_none().then(|| UNREACHABLE.into()),
        })
    })
    .await
}

/// It comes to its end even if the caller stops waiting.
pub(super) async fn redact(
    db: &TenantDb,
    id: &DocId,
    passage: &Passage,
    reason: Option<String>,
) -> Result<Signed<Receipt>> {
    let (db, id, passage) = (db.clone(), id.clone(), passage.clone());
    work::finish(async move {
        memory::patiently(|| try_redacting(&db, &id, &passage, reason.clone())).await
    })
    .await
}

async fn try_redacting(
    db: &TenantDb,
    id: &DocId,
    passage: &Passage,
    reason: Option<String>,
) -> Result<Signed<Receipt>> {
    let mut tx = db.begin_long(Mode::Write).await?;
    let row = documents::lock_for_deletion(&mut tx, id).await?.ok_or(Error::DocNotFound)?;
    let event = AuditEvent::new(Action::PassageErase).doc(id);
    let Some(unheld) = holds::allow_deletion(&mut tx, id).await? else {
        return holds::refuse(tx, event).await;
    };
    tx.growth.cause = Some(Cause::Erasure);
    let mut reader = TxReader { tx, row };
    let Outcome { counts, changed: [first_seq, last_seq], places, .. } =
        carry_out(&mut reader, passage, Some(unheld)).await?;
    let TxReader { mut tx, mut row } = reader;
    row.epoch += 1;
    documents::save(&mut tx, &mut row).await?;
    changes::note_rewrite(&mut tx, &row).await?;
    if let Some(first) = first_seq {
        receipts::take_links_out(&mut tx, &row.doc, first).await?;
    }

    let receipt = receipts::new_receipt(&tx, ErasureKind::Passage, Subject::Document(id), counts);
    let redaction = Redaction {
        first_seq,
        last_seq,
        epoch: row.epoch as u64,
        stood_at: places.iter().filter_map(|place| place.first_seq).min(),
        length: passage.length() as u32,
        fingerprint: tx.keyring.keyed_hash(passage.facts(receipt.receipt_id)),
    };
    let (uid, seq, link) =
        (Some(row.doc.uid), Some(row.doc.head_seq), first_seq.map(|_| row.head_link));
    let receipt = Receipt { uid, seq, link, redaction: Some(redaction), reason, ..receipt };
    let receipt = receipts::issue_receipt(&mut tx, receipt, event).await?;
    tx.commit().await?;
    db.database.state::<Heads>().forget(db.tenant, id);
    Ok(receipt)
}
