//! Erasing a tenant, in steps that any node can take.
//!
//! Each step locks the tenant's row and looks for holds again. Keys go last, so that a hold can
//! still be placed on what is left.

use std::time::Duration;

use annals_model::{
    PageRequest,
    governance::{Action, ErasureCounts, ErasureKind, ErasurePreview, Receipt, Subject, Tenant},
    signature::Signed,
};

use super::no_tenant;
use crate::{
    Error, Result,
    postgres::{
        Event, PostgresStorage,
        erasure::parse_receipt,
        jobs::{Job, Next},
        transaction::{Mode, Tx},
    },
};

/// How long the request has the work to itself.
const HEAD_START: Duration = Duration::from_secs(2);
const WAIT_FOR_RELEASE: Duration = Duration::from_secs(30);

enum Progress {
    More,
    Held,
    Done,
}

impl PostgresStorage {
    /// Erases a suspended tenant. For one that is erased already, it gives the same receipt again.
    ///
    /// Once the work has begun, a job finishes it even if this future is dropped.
    pub async fn erase_tenant(&self) -> Result<Signed<Receipt>> {
        let mut tx = self.begin(Mode::Write).await?;
        if let Some(tenant) = tx.lock_tenant_row().await? {
            let attempt = Event::new(Action::TenantErase);
            if !tenant.suspended {
                tx.audit(attempt.refused("not_suspended")).await?;
                tx.commit().await?;
                return Err(Error::NotSuspended);
            }
            if tx.has_holds().await? {
                return tx.refuse_for_hold(attempt).await;
            }
            tx.begin_offboarding(tenant, attempt).await?;
        }
        tx.commit().await?;
        self.finish_offboarding().await?;
        self.receipt_of_tenant().await
    }

    /// All that is left of an erased tenant.
    pub async fn receipt_of_tenant(&self) -> Result<Signed<Receipt>> {
        let mut tx = self.begin(Mode::Read).await?;
        let receipt = tx.tenant_receipt().await?;
        tx.commit().await?;
        receipt.ok_or_else(no_tenant)
    }

    /// What an erasure of the tenant that has begun has removed.
    pub async fn erased_of_tenant(&self) -> Result<ErasureCounts> {
        let mut tx = self.begin(Mode::Read).await?;
        tx.require_tenant().await?;
        let counts = tx.erased_so_far().await?;
        tx.commit().await?;
        Ok(counts)
    }

    /// What erasing the tenant would remove. It need not be suspended yet.
    pub async fn preview_tenant_erasure(&self) -> Result<ErasurePreview> {
        let mut tx = self.begin(Mode::Read).await?;
        tx.require_tenant().await?;
        if tx.has_holds().await? {
            return Err(Error::LegalHold);
        }
        let (mut counts, mut after) = (ErasureCounts::default(), None);
        loop {
            let page = tx.list_docs("", PageRequest { after, limit: 1000 }).await?;
            if let (Some(first), Some(last)) = (page.items.first(), page.items.last()) {
                counts += tx.count_docs(&first.id..=&last.id).await?;
            }
            let Some(next) = page.next else { break };
            after = Some(next);
        }
        let subject = tx.hash_of(Subject::Tenant);
        tx.commit().await?;
        Ok(ErasurePreview {
            dry_run: true,
            kind: ErasureKind::Tenant,
            subject,
            counts,
            remains: Vec::new(),
        })
    }

    pub(in crate::postgres) async fn finish_offboarding(&self) -> Result<()> {
        loop {
            match self.offboarding_step().await? {
                Progress::More => {}
                Progress::Held => return Err(Error::LegalHold),
                Progress::Done => return Ok(()),
            }
        }
    }

    pub(in crate::postgres) async fn offboard_in_background(&self) -> Result<Next> {
        Ok(match self.offboarding_step().await? {
            Progress::More => Next::After(Duration::ZERO, Job::Offboarding),
            Progress::Held => Next::After(WAIT_FOR_RELEASE, Job::Offboarding),
            Progress::Done => Next::Done,
        })
    }

    async fn offboarding_step(&self) -> Result<Progress> {
        let mut tx = self.begin(Mode::Write).await?;
        let Some(tenant) = tx.lock_tenant_row().await?.filter(|tenant| tenant.erasing) else {
            return Ok(Progress::Done);
        };
        if tx.has_holds().await? {
            return Ok(Progress::Held);
        }
        let is_last = !tx.delete_some_docs().await?
            && !tx.delete_some_records().await?
            && tx.close_tenant(&tenant).await?;
        tx.commit().await?;
        Ok(if is_last { Progress::Done } else { Progress::More })
    }
}

impl Tx {
    /// Comes after the lock on the tenant's row and the look for holds. Only the commit may follow.
    pub(in crate::postgres) async fn begin_offboarding(
        &mut self,
        tenant: Tenant,
        event: Event,
    ) -> Result<()> {
        if tenant.erasing {
            return Ok(());
        }
        self.save_tenant(&Tenant { suspended: true, erasing: true, ..tenant }).await?;
        self.enqueue(&Job::Offboarding, HEAD_START).await?;
        self.audit(event).await
    }

    pub(in crate::postgres) async fn has_holds(&mut self) -> Result<bool> {
        let query = "SELECT EXISTS (SELECT FROM annals.holds WHERE tenant_id = $1)";
        Ok(sqlx::query_scalar(query).bind(self.tenant).fetch_one(self.sql()).await?)
    }

    /// Leaves only the receipt. False if a document has appeared meanwhile.
    async fn close_tenant(&mut self, tenant: &Tenant) -> Result<bool> {
        if !self.lock_empty_tenant().await? {
            return Ok(false);
        }
        // A replay has stored the first erasure's. An older one is of a tenant that had this id.
        let replayed = self.tenant_receipt().await?;
        if replayed.is_none_or(|receipt| receipt.statement.erased_at < tenant.created_at) {
            let counts = self.erased_so_far().await?;
            let receipt = self.new_receipt(ErasureKind::Tenant, Subject::Tenant, counts);
            self.store_receipt(&self.keyring.sign(receipt)).await?;
        }
        self.delete_accounts_of_tenant().await?;
        self.delete_tenant().await?;
        Ok(true)
    }

    pub(in crate::postgres) async fn tenant_receipt(&mut self) -> Result<Option<Signed<Receipt>>> {
        let json: Option<String> = sqlx::query_scalar(
            "SELECT receipt FROM annals.receipts
             WHERE tenant_id = $1 AND subject = $2 AND kind = 'tenant'
             ORDER BY erased_at DESC
             LIMIT 1",
        )
        .bind(self.tenant)
        .bind(self.hash_of(Subject::Tenant))
        .fetch_optional(self.sql())
        .await?;
        json.as_deref().map(parse_receipt).transpose()
    }
}
