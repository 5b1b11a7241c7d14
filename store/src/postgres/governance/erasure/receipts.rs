//! The ledger of receipts.

use annals_model::{
    DocId, DocInfo, Page, PageRequest, ReceiptId, Seq, Timestamp,
    governance::{ErasureCounts, ErasureKind, Receipt, ReceiptOrder, Subject},
    signature::{PublicKey, Signed},
};

use crate::{
    Error, Result,
    postgres::{
        audit::{self, AuditEvent},
        db::{Mode, TenantDb, Tx},
    },
    world,
};

pub(crate) fn parse_receipt(json: &str) -> Result<Signed<Receipt>> {
    serde_json::from_str(json).map_err(|_| Error::Corrupt("a receipt is unreadable".into()))
}

/// The ledger's receipts of one kind for a document's id, from `since` on. Forged ones are left out.
pub(crate) async fn receipts_since(
    tx: &mut Tx,
    kind: ErasureKind,
    id: &DocId,
    since: Timestamp,
) -> Result<Vec<Receipt>> {
    let stored: Vec<String> = sqlx::query_scalar(
        "SELECT receipt FROM annals.receipts
         WHERE tenant_id = $1 AND subject = $2 AND kind = $3 AND erased_at >= $4",
    )
    .bind(tx.tenant)
    .bind(tx.hash_of(Subject::Document(id)))
    .bind(kind.as_str())
    .bind(since)
    .fetch_all(tx.sql())
    .await?;
    let signed = stored.iter().filter_map(|json| parse_receipt(json).ok());
    Ok(signed.filter(|it| tx.keyring.has_signed(it)).map(|it| it.statement).collect())
}

/// Signs anew, without their links, the document's receipts that have one from `first` on. An old
/// link would let anybody test guesses at what a redaction has masked.
pub(super) async fn take_links_out(tx: &mut Tx, doc: &DocInfo, first: Seq) -> Result<()> {
    for kind in [ErasureKind::History, ErasureKind::Passage] {
        for receipt in receipts_since(tx, kind, &doc.id, Timestamp::MIN).await? {
            if receipt.uid == Some(doc.uid) && receipt.link.is_some() && receipt.seq >= Some(first)
            {
                let signed = tx.keyring.sign(Receipt { link: None, ..receipt });
                sqlx::query("UPDATE annals.receipts SET receipt = $3 WHERE tenant_id = $1 AND receipt_id = $2")
                    .bind(tx.tenant)
                    .bind(signed.statement.receipt_id)
                    .bind(serde_json::to_string(&signed).map_err(Error::backend)?)
                    .execute(tx.sql())
                    .await?;
            }
        }
    }
    Ok(())
}

/// Newest first. `id` is that of a document or a user.
pub async fn receipts(
    db: &TenantDb,
    kind: Option<ErasureKind>,
    id: Option<&str>,
    page: PageRequest<ReceiptOrder>,
) -> Result<Page<Signed<Receipt>, ReceiptOrder>> {
    let mut tx = db.begin(Mode::Read).await?;
    let mut query = sqlx::QueryBuilder::new(
        "SELECT erased_at, receipt_id, receipt FROM annals.receipts WHERE tenant_id = ",
    );
    query.push_bind(db.tenant);
    if let Some(kind) = kind {
        query.push(" AND kind = ").push_bind(kind.as_str());
    }
    if let Some(id) = id {
        let (doc, user) = (id.parse()?, id.parse()?);
        let subjects = [Subject::Document(&doc), Subject::User(&user)];
        let hashes = Vec::from(subjects.map(|subject| tx.hash_of(subject)));
        query.push(" AND subject = ANY(").push_bind(hashes).push(")");
    }
    if let Some(ReceiptOrder(time, receipt)) = page.after {
        query.push(" AND (erased_at, receipt_id) < (").push_bind(time);
        query.push(", ").push_bind(receipt).push(")");
    }
    query.push(" ORDER BY erased_at DESC, receipt_id DESC LIMIT ");
    query.push_bind(page.limit as i64 + 1);
    let rows: Vec<(Timestamp, ReceiptId, String)> =
        query.build_query_as().fetch_all(tx.sql()).await?;
    tx.commit().await?;
    let Page { items, next } = Page::cut(rows, page.limit, |row| ReceiptOrder(row.0, row.1));
    let items = items.iter().map(|row| parse_receipt(&row.2)).collect::<Result<_>>()?;
    Ok(Page { items, next })
}

/// With the key of this database that signed it. A receipt that was altered has none.
pub async fn receipt(db: &TenantDb, id: ReceiptId) -> Result<(Signed<Receipt>, Option<PublicKey>)> {
    let mut tx = db.begin(Mode::Read).await?;
    let signed = find_receipt(&mut tx, id).await?;
    let signer = tx.keyring.public_keys().find(|key| signed.is_signed_by(key));
    tx.commit().await?;
    Ok((signed, signer))
}

/// Those of `ids` that a document's receipt names.
pub(crate) async fn erased_ids(db: &TenantDb, ids: &[DocId]) -> Result<Vec<DocId>> {
    let mut tx = db.begin(Mode::Read).await?;
    let hashes: Vec<_> = ids.iter().map(|id| tx.hash_of(Subject::Document(id))).collect();
    let places: Vec<i64> = sqlx::query_scalar(
        "SELECT place - 1 FROM unnest($2::bytea[]) WITH ORDINALITY AS asked (hash, place)
         WHERE EXISTS (
             SELECT FROM annals.receipts
             WHERE tenant_id = $1 AND subject = hash AND kind = 'document'
         )",
    )
    .bind(db.tenant)
    .bind(hashes)
    .fetch_all(tx.sql())
    .await?;
    tx.commit().await?;
    Ok(places.into_iter().map(|place| ids[place as usize].clone()).collect())
}

/// An unsigned receipt for an erasure of this moment.
pub(crate) fn new_receipt(
    tx: &Tx,
    kind: ErasureKind,
    subject: Subject,
    counts: ErasureCounts,
) -> Receipt {
    Receipt {
        receipt_id: ReceiptId(world::random_uuid()),
        tenant_id: tx.tenant,
        kind,
        subject: tx.hash_of(subject),
        erased_at: world::now(),
        counts,
        uid: None,
        seq: None,
        link: None,
        redaction: None,
        comments: None,
        reason: None,
        remains: Vec::new(),
    }
}

/// Signs and stores a receipt, and audits it as `event`. Only the commit may follow.
pub(super) async fn issue_receipt(
    tx: &mut Tx,
    receipt: Receipt,
    event: AuditEvent,
) -> Result<Signed<Receipt>> {
    let event = event.detail("receiptId", receipt.receipt_id).detail("counts", receipt.counts);
    let signed = tx.keyring.sign(receipt);
    store_receipt(tx, &signed).await?;
    audit::record(tx, event).await?;
    Ok(signed)
}

pub(super) async fn find_receipt(tx: &mut Tx, id: ReceiptId) -> Result<Signed<Receipt>> {
    let query = "SELECT receipt FROM annals.receipts WHERE tenant_id = $1 AND receipt_id = $2";
    let found = sqlx::query_scalar(query).bind(tx.tenant).bind(id);
    let json: Option<String> = found.fetch_optional(tx.sql()).await?;
    parse_receipt(&json.ok_or_else(|| Error::NotFound("this tenant has no such receipt".into()))?)
}

/// Returns whether the ledger lacked it.
pub(crate) async fn store_receipt(tx: &mut Tx, signed: &Signed<Receipt>) -> Result<bool> {
    let receipt = &signed.statement;
    let inserted = sqlx::query(
        "INSERT INTO annals.receipts (tenant_id, receipt_id, erased_at, kind, subject, receipt)
         VALUES ($1, $2, $3, $4, $5, $6)
         ON CONFLICT DO NOTHING",
    )
    .bind(tx.tenant)
    .bind(receipt.receipt_id)
    .bind(receipt.erased_at)
    .bind(receipt.kind.as_str())
    .bind(receipt.subject)
    .bind(serde_json::to_string(signed).map_err(Error::backend)?)
    .execute(tx.sql())
    .await?;
    Ok(inserted.rows_affected() == 1)
}

/// For a document that has gained some of its lost past, in which a redacted passage may stand.
pub(crate) async fn replay_again(tx: &mut Tx, id: &DocId) -> Result<()> {
    let update = sqlx::query(
        "UPDATE annals.receipts SET is_replayed = false
         WHERE tenant_id = $1 AND subject = $2 AND kind = 'passage' AND is_replayed",
    );
    update.bind(tx.tenant).bind(tx.hash_of(Subject::Document(id))).execute(tx.sql()).await?;
    Ok(())
}

pub(crate) async fn set_replayed(tx: &mut Tx, receipt: &Receipt, is_done: bool) -> Result<()> {
    let update =
        "UPDATE annals.receipts SET is_replayed = $3 WHERE tenant_id = $1 AND receipt_id = $2";
    let update = sqlx::query(update).bind(tx.tenant).bind(receipt.receipt_id).bind(is_done);
    update.execute(tx.sql()).await?;
    Ok(())
}
