//! The receipts of all tenants: reading them out, and applying them to a restored database.

use annals_model::{
    DocId, ReceiptId, TenantId, Timestamp,
    governance::{ErasureKind, Receipt},
    signature::{PublicKey, Signed},
};
use futures_util::{Stream, TryStreamExt, stream};

use super::{
    again::{replay_of, unfinished_history},
    parse_receipt,
};
use crate::{
    Error, Result,
    postgres::{Database, transaction::Mode},
};

const RECEIPTS_PER_READ: i64 = 1000;

type Place = (TenantId, Timestamp, ReceiptId);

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

impl Database {
    /// Every receipt, by tenant and then oldest first. One issued meanwhile may be left out.
    pub fn all_receipts(&self) -> impl Stream<Item = Result<Signed<Receipt>>> + Send + '_ {
        let nil = uuid::Uuid::nil();
        let start = (TenantId(nil), Timestamp::MIN, ReceiptId(nil));
        let pages = stream::try_unfold(start, move |after| async move {
            let rows = self.receipts_after(after).await?;
            let last = rows.last().map(|&(tenant, time, id, _)| (tenant, time, id));
            let receipts = stream::iter(rows.into_iter().map(|row| parse_receipt(&row.3)));
            Ok::<_, Error>(last.map(|last| (receipts, last)))
        });
        pages.try_flatten()
    }

    async fn receipts_after(
        &self,
        (tenant, time, id): Place,
    ) -> Result<Vec<(TenantId, Timestamp, ReceiptId, String)>> {
        let mut tx = self.begin_as_operator().await?;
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

    /// The keys whose receipts [`Database::replay_receipt`] takes.
    pub async fn receipt_keys(&self) -> Result<Vec<PublicKey>> {
        Ok(self.current_keyring().await?.public_keys().collect())
    }

    /// Puts a receipt back in the ledger, and erases what it covers. It is safe to repeat.
    pub async fn replay_receipt(&self, signed: &Signed<Receipt>) -> Result<Replayed> {
        let receipt = &signed.statement;
        let storage = self.storage(receipt.tenant_id);
        let mut tx = storage.begin(Mode::Write).await?;
        if !tx.keyring.has_signed(signed) {
            return Err(Error::invalid("no key of this database has signed the receipt"));
        }
        let tenant = tx.lock_tenant_row().await?;
        tx.store_receipt(signed).await?;
        let Some(tenant) = tenant else {
            // An erased tenant keeps no receipt but that one, whichever is replayed first.
            if tx.tenant_receipt().await?.is_some() {
                while tx.delete_some_records().await? {}
            }
            return tx.commit().await.map(|()| Replayed::Absent);
        };

        let replayed = if receipt.kind != ErasureKind::Tenant {
            tx.commit().await?;
            let counts = storage.erase_again(receipt).await?;
            match unfinished_history(&storage, receipt).await? {
                _ if counts.held > 0 => Replayed::Held,
                Some(id) => Replayed::OlderContent(id),
                None if counts.documents > 0 => Replayed::Erased,
                None => Replayed::Absent,
            }
        } else if tenant.created_at > receipt.erased_at {
            // The library's tenant has a fixed id, and this is a later one.
            tx.commit().await?;
            Replayed::Absent
        } else if tx.has_holds().await? {
            tx.commit().await?;
            Replayed::Held
        } else {
            tx.begin_offboarding(tenant, replay_of(receipt)).await?;
            tx.commit().await?;
            storage.finish_offboarding().await?;
            Replayed::Erased
        };
        if replayed == Replayed::Held {
            storage.audit(replay_of(receipt).refused("legal_hold")).await?;
        }
        Ok(replayed)
    }
}
