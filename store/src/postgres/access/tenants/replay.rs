//! The receipts of all tenants: reading them out, and applying them to a restored database.

use annals_model::{
    DocId, ReceiptId, TenantId, Timestamp,
    governance::{ErasureKind, Receipt},
    signature::{PublicKey, Signed},
};
use futures_util::{Stream, TryStreamExt, stream};

use super::{offboarding, purge};
use crate::{
    Error, Result,
    postgres::{
        audit,
        db::{Database, Mode, keyring, tenant_row},
        governance::{
            erasure::{self, parse_receipt, replay_of, unfinished_history},
            holds,
        },
    },
};

const RECEIPTS_PER_READ: i64 = 1000;

type ReceiptCursor = (TenantId, Timestamp, ReceiptId);

/// What replaying a receipt came to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Replayed {
    Erased,
    /// Nothing that it covers was there.
    Absent,
    /// A hold keeps some or all of it.
    Held,
    /// The backup lacks the version of this document that a history's receipt kept, so an older
    /// one is its content.
    OlderContent(DocId),
}

/// Every receipt, by tenant and then oldest first. One issued meanwhile may be left out.
pub fn all_receipts(
    database: &Database,
) -> impl Stream<Item = Result<Signed<Receipt>>> + Send + '_ {
    let nil = uuid::Uuid::nil();
    let start = (TenantId(nil), Timestamp::MIN, ReceiptId(nil));
    let pages = stream::try_unfold(start, move |after| async move {
        let rows = receipts_after(database, after).await?;
        let last = rows.last().map(|&(tenant, time, id, _)| (tenant, time, id));
        let receipts = stream::iter(rows.into_iter().map(|row| parse_receipt(&row.3)));
        Ok::<_, Error>(last.map(|last| (receipts, last)))
    });
    pages.try_flatten()
}

async fn receipts_after(
    database: &Database,
    (tenant, time, id): ReceiptCursor,
) -> Result<Vec<(TenantId, Timestamp, ReceiptId, String)>> {
    let mut tx = database.begin_as_operator().await?;
    let rows = sqlx::query_as(
        "SELECT tenant_id, erased_at, receipt_id, receipt FROM annals.receipts
         WHERE (tenant_id, erased_at, receipt_id) > ($1, $2, $3)
         ORDER BY tenant_id, erased_at, receipt_id
         LIMIT $4",
    )
    .bind(tenant)
    .bind(time)
    .bind(id)
    .bind(RECEIPTS_PER_READ)
    .fetch_all(&mut *tx)
    .await?;
    tx.commit().await?;
    Ok(rows)
}

/// The keys whose receipts [`replay_receipt`] takes.
pub async fn receipt_keys(database: &Database) -> Result<Vec<PublicKey>> {
    Ok(keyring::current(database).await?.public_keys().collect())
}

/// Puts a receipt back in the ledger, and erases what it covers. It is safe to repeat.
pub async fn replay_receipt(database: &Database, signed: &Signed<Receipt>) -> Result<Replayed> {
    let receipt = &signed.statement;
    let db = database.tenant(receipt.tenant_id);
    let mut tx = db.begin(Mode::Write).await?;
    if !tx.keyring.has_signed(signed) {
        return Err(Error::invalid("no key of this database has signed the receipt"));
    }
    let tenant = tenant_row::lock(&mut tx).await?;
    if erasure::store_receipt(&mut tx, signed).await? && receipt.kind == ErasureKind::Passage {
        erasure::set_replayed(&mut tx, receipt, false).await?;
    }
    let Some(tenant) = tenant else {
        // An erased tenant keeps no receipt but that one, whichever is replayed first.
        if offboarding::tenant_receipt(&mut tx).await?.is_some() {
            while purge::delete_some_records(&mut tx).await? {}
        }
        return tx.commit().await.map(|()| Replayed::Absent);
    };

    let replayed = if receipt.kind != ErasureKind::Tenant {
        tx.commit().await?;
        let counts = erasure::reapply(&db, receipt).await?;
        match unfinished_history(&db, receipt).await? {
            _ if counts.held > 0 => Replayed::Held,
            Some(id) => Replayed::OlderContent(id),
            None if counts.documents > 0 => Replayed::Erased,
            None => Replayed::Absent,
        }
    } else if tenant.created_at > receipt.erased_at {
        // The library's tenant has a fixed id, and this is a later one.
        tx.commit().await?;
        Replayed::Absent
    } else if holds::any_in_tenant(&mut tx).await? {
        tx.commit().await?;
        Replayed::Held
    } else {
        offboarding::begin_offboarding(&mut tx, tenant, replay_of(receipt)).await?;
        tx.commit().await?;
        offboarding::finish_offboarding(&db).await?;
        Replayed::Erased
    };
    if replayed == Replayed::Held {
        audit::record_alone(&db, replay_of(receipt).refused("legal_hold")).await?;
    }
    Ok(replayed)
}
