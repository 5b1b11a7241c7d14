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
use serde::Serialize;

use super::{change, purge};
use crate::{
    Error, Result,
    postgres::{
        access::accounts,
        audit::{self, AuditEvent},
        db::{
            Mode, TenantDb, Tx,
            jobs::{self, Job, Next},
            tenant_row::{self, no_tenant},
        },
        governance::{
            erasure::{self, parse_receipt},
            holds,
        },
        log::documents,
    },
};

/// How long the request has the work to itself.
const HEAD_START: Duration = Duration::from_secs(2);

const WAIT_FOR_RELEASE: Duration = Duration::from_secs(30);

#[derive(Serialize)]
#[serde(tag = "kind", rename = "offboarding")]
struct OffboardingJob {}

impl Job for OffboardingJob {
    fn name(&self) -> String {
        "offboarding".into()
    }
}

enum OffboardingStep {
    More,
    Held,
    Done,
}

/// Erases a suspended tenant. For one that is erased already, it gives the same receipt again.
///
/// Once the work has begun, a job finishes it even if this future is dropped.
pub async fn erase(db: &TenantDb) -> Result<Signed<Receipt>> {
    let mut tx = db.begin(Mode::Write).await?;
    if let Some(tenant) = tenant_row::lock(&mut tx).await? {
        let attempt = AuditEvent::new(Action::TenantErase);
        if !tenant.suspended {
            audit::record(&mut tx, attempt.refused("not_suspended")).await?;
            tx.commit().await?;
            return Err(Error::NotSuspended);
        }
        if holds::any_in_tenant(&mut tx).await? {
            return holds::refuse(tx, attempt).await;
        }
        begin_offboarding(&mut tx, tenant, attempt).await?;
    }
    tx.commit().await?;
    finish_offboarding(db).await?;
    receipt(db).await
}

/// All that is left of an erased tenant.
pub async fn receipt(db: &TenantDb) -> Result<Signed<Receipt>> {
    let mut tx = db.begin(Mode::Read).await?;
    let receipt = tenant_receipt(&mut tx).await?;
    tx.commit().await?;
    receipt.ok_or_else(no_tenant)
}

/// What an erasure of the tenant that has begun has removed.
pub async fn erasure_progress(db: &TenantDb) -> Result<ErasureCounts> {
    let mut tx = db.begin(Mode::Read).await?;
    tenant_row::require(&mut tx).await?;
    let counts = purge::erased_so_far(&mut tx).await?;
    tx.commit().await?;
    Ok(counts)
}

/// What erasing the tenant would remove. It need not be suspended yet.
pub async fn preview_erasure(db: &TenantDb) -> Result<ErasurePreview> {
    let mut tx = db.begin(Mode::Read).await?;
    tenant_row::require(&mut tx).await?;
    if holds::any_in_tenant(&mut tx).await? {
        return Err(Error::LegalHold);
    }
    let (mut counts, mut after) = (ErasureCounts::default(), None);
    loop {
        let page = documents::list(&mut tx, "", PageRequest { after, limit: 1000 }).await?;
        if let (Some(first), Some(last)) = (page.items.first(), page.items.last()) {
            counts += erasure::count_documents(&mut tx, &first.id..=&last.id).await?;
        }
        let Some(next) = page.next else { break };
        after = Some(next);
    }
    let subject = tx.hash_of(Subject::Tenant);
    tx.commit().await?;
    Ok(ErasurePreview {
        places: Vec::new(),
        edits_present: None,
        unreachable: None,
        dry_run: true,
        kind: ErasureKind::Tenant,
        subject,
        counts,
        remains: Vec::new(),
    })
}

pub(super) async fn finish_offboarding(db: &TenantDb) -> Result<()> {
    loop {
        match offboarding_step(db).await? {
            OffboardingStep::More => {}
            OffboardingStep::Held => return Err(Error::LegalHold),
            OffboardingStep::Done => return Ok(()),
        }
    }
}

pub async fn job_step(db: &TenantDb) -> Result<Next> {
    Ok(match offboarding_step(db).await? {
        OffboardingStep::More => Next::after(Duration::ZERO, &OffboardingJob {}),
        OffboardingStep::Held => Next::after(WAIT_FOR_RELEASE, &OffboardingJob {}),
        OffboardingStep::Done => Next::Done,
    })
}

async fn offboarding_step(db: &TenantDb) -> Result<OffboardingStep> {
    let mut tx = db.begin(Mode::Write).await?;
    let Some(tenant) = tenant_row::lock(&mut tx).await?.filter(|tenant| tenant.erasing) else {
        return Ok(OffboardingStep::Done);
    };
    let Some(unheld) = holds::allow_tenant_deletion(&mut tx).await? else {
        return Ok(OffboardingStep::Held);
    };
    let is_last = !purge::delete_some_docs(&mut tx, unheld).await?
        && !purge::delete_some_records(&mut tx).await?
        && close_tenant(&mut tx, &tenant).await?;
    tx.commit().await?;
    Ok(if is_last { OffboardingStep::Done } else { OffboardingStep::More })
}

/// Comes after the lock on the tenant's row and the look for holds. Only the commit may follow.
pub(super) async fn begin_offboarding(
    tx: &mut Tx,
    tenant: Tenant,
    event: AuditEvent,
) -> Result<()> {
    if tenant.erasing {
        return Ok(());
    }
    change::save(tx, &Tenant { suspended: true, erasing: true, ..tenant }).await?;
    jobs::enqueue(tx, &OffboardingJob {}, HEAD_START).await?;
    audit::record(tx, event).await
}

/// Leaves only the receipt. False if a document has appeared meanwhile.
async fn close_tenant(tx: &mut Tx, tenant: &Tenant) -> Result<bool> {
    if !purge::lock_empty_tenant(tx).await? {
        return Ok(false);
    }
    // A replay has stored the first erasure's. An older one is of a tenant that had this id.
    let replayed = tenant_receipt(tx).await?;
    if replayed.is_none_or(|receipt| receipt.statement.erased_at < tenant.created_at) {
        let counts = purge::erased_so_far(tx).await?;
        let receipt = erasure::new_receipt(tx, ErasureKind::Tenant, Subject::Tenant, counts);
        erasure::store_receipt(tx, &tx.keyring.sign(receipt)).await?;
    }
    accounts::delete_of_tenant(tx).await?;
    purge::delete_tenant(tx).await?;
    Ok(true)
}

pub(super) async fn tenant_receipt(tx: &mut Tx) -> Result<Option<Signed<Receipt>>> {
    let json: Option<String> = sqlx::query_scalar(
        "SELECT receipt FROM annals.receipts
         WHERE tenant_id = $1 AND subject = $2 AND kind = 'tenant'
         ORDER BY erased_at DESC
         LIMIT 1",
    )
    .bind(tx.tenant)
    .bind(tx.hash_of(Subject::Tenant))
    .fetch_optional(tx.sql())
    .await?;
    json.as_deref().map(parse_receipt).transpose()
}
