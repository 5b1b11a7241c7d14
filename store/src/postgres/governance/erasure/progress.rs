//! A user's erasure from its start to its receipt, in steps that any node can take.

use std::time::Duration;

use annals_model::{
    ReceiptId, Timestamp, UserId,
    governance::{
        Action, CommentFate, ErasureKind, Principal, Receipt, Remainder, Subject, SubjectHash,
    },
    signature::{Signed, Statement},
};
use serde::{Deserialize, Serialize};

use super::{
    old_copies, receipts,
    remains::Remains,
    unknown_user,
    user::{self, UserErasure},
    walk,
};
use crate::{
    Error, Result,
    postgres::{
        audit::{self, AuditEvent},
        db::{
            Mode, TenantDb, Tx,
            jobs::{self, Job, Next},
            locks::{self, lock_erasure_marks},
        },
        governance::holds,
        log::documents::DocKey,
    },
};

/// How long the request works alone. Steps take turns, so the job may join it at any time.
const HEAD_START: Duration = Duration::from_secs(2);

const DOCUMENTS_PER_JOB_STEP: usize = 100;

/// Names an erasure that has begun, without naming its user.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(tag = "kind", rename = "userErasure")]
pub struct ErasureJob {
    subject: SubjectHash,
    receipt_id: ReceiptId,
}

impl Job for ErasureJob {
    fn name(&self) -> String {
        format!("erasure:{}", self.receipt_id)
    }
}

/// Stored signed, or whoever can write to the database could have any receipt signed.
#[derive(Serialize, Deserialize)]
struct ErasureProgress {
    /// With the counts so far.
    receipt: Receipt,
    user: UserId,
    asked_by: Principal,
    last_doc: Option<DocKey>,
}

impl Statement for ErasureProgress {
    const LABEL: &'static str = "annals.erasure-progress.1";
}

impl ErasureProgress {
    fn name(&self) -> ErasureJob {
        ErasureJob { subject: self.receipt.subject, receipt_id: self.receipt.receipt_id }
    }
}

pub(super) async fn erase_user(
    db: &TenantDb,
    user: &UserId,
    fate: CommentFate,
    reason: Option<String>,
) -> Result<Signed<Receipt>> {
    let erasure = start_erasure(db, user, fate, reason).await?;
    let mut remains = None;
    while step_erasure(db, erasure, &mut remains).await? {}
    receipts::find_receipt(&mut db.begin(Mode::Read).await?, erasure.receipt_id).await
}

pub async fn job_step(db: &TenantDb, erasure: ErasureJob) -> Result<Next> {
    let mut remains = None;
    for _ in 0..DOCUMENTS_PER_JOB_STEP {
        if !step_erasure(db, erasure, &mut remains).await? {
            return Ok(Next::Done);
        }
    }
    Ok(Next::after(Duration::ZERO, &erasure))
}

/// A repeated request joins the erasure that is under way.
async fn start_erasure(
    db: &TenantDb,
    user: &UserId,
    fate: CommentFate,
    reason: Option<String>,
) -> Result<ErasureJob> {
    loop {
        let mut tx = db.begin(Mode::Write).await?;
        locks::for_deletion(&mut tx).await?;
        let mut receipt =
            receipts::new_receipt(&tx, ErasureKind::User, Subject::User(user), Default::default());
        (receipt.comments, receipt.reason) = (Some(fate), reason.clone());
        let is_known = user::next_doc_of(&mut tx, user, None).await?.is_some();
        if is_known && holds::covers_user(&mut tx, user).await? {
            return holds::refuse(tx, AuditEvent::new(Action::UserErase).user(user)).await;
        }
        match lock_progress(&mut tx, receipt.subject).await? {
            Some(begun) if begun.receipt.comments == Some(fate) => return Ok(begun.name()),
            Some(_) => {
                let why = "comments: this user's erasure is under way with the other choice";
                return Err(Error::AlreadyExists(format!("{why}; wait for its receipt")));
            }
            // An erasure may have ended while this waited for its lock, so it looks again.
            None if !is_known || user::next_doc_of(&mut tx, user, None).await?.is_none() => {
                drop(tx);
                return Err(unknown_user(db, user).await);
            }
            None => {}
        }
        lock_erasure_marks(&mut tx).await?;
        // By the clock that dates actors and threads, with which a replay compares it.
        let now = sqlx::query_scalar::<_, Timestamp>("SELECT clock_timestamp()");
        receipt.erased_at = now.fetch_one(tx.sql()).await?;
        let asked_by = db.principal;
        let progress = ErasureProgress {
            receipt: receipt.clone(),
            user: user.clone(),
            asked_by,
            last_doc: None,
        };
        let erasure = progress.name();
        let progress = seal_progress(&tx, progress)?;
        if old_copies::mark_erased(&mut tx, &receipt, Some(progress)).await? {
            jobs::enqueue(&mut tx, &erasure, HEAD_START).await?;
            let event = AuditEvent::new(Action::UserEraseStart).user(user);
            audit::record(&mut tx, event.detail("receiptId", erasure.receipt_id)).await?;
            return tx.commit().await.map(|()| erasure);
        }
    }
}

/// Does one document, or else looks for what `remains`, or else issues the receipt. Returns
/// whether there is more to do.
async fn step_erasure(
    db: &TenantDb,
    erasure: ErasureJob,
    remains: &mut Option<Remains>,
) -> Result<bool> {
    let mut tx = db.begin(Mode::Write).await?;
    locks::for_deletion(&mut tx).await?;
    let progress = lock_progress(&mut tx, erasure.subject).await?;
    let Some(mut progress) = progress.filter(|it| it.receipt.receipt_id == erasure.receipt_id)
    else {
        return Ok(false);
    };
    let fate = progress.receipt.comments.unwrap_or_default();
    let who = UserErasure::of_everything(&progress.user, fate);
    let Some((doc, counts)) =
        walk::step(&mut tx, who, Some(&progress.receipt), progress.last_doc).await?
    else {
        let Some(remains) = remains.take() else {
            tx.commit().await?;
            *remains = Some(Remains::of(db, &progress.user, fate).await?);
            return Ok(true);
        };
        progress.receipt.counts.remaining = remains.count();
        progress.receipt.remains =
            remains.listed().into_iter().map(|it| Remainder { doc_id: None, ..it }).collect();
        save_progress(&mut tx, erasure, None).await?;
        jobs::dequeue(&mut tx, &erasure).await?;
        tx.principal = progress.asked_by;
        let event = AuditEvent::new(Action::UserErase).user(&progress.user);
        receipts::issue_receipt(&mut tx, progress.receipt, event).await?;
        return tx.commit().await.map(|()| false);
    };
    progress.receipt.counts += counts;
    progress.last_doc = Some(doc);
    save_progress(&mut tx, erasure, Some(progress)).await?;
    tx.commit().await.map(|()| true)
}

fn seal_progress(tx: &Tx, progress: ErasureProgress) -> Result<String> {
    serde_json::to_string(&tx.keyring.sign(progress)).map_err(Error::backend)
}

async fn lock_progress(tx: &mut Tx, subject: SubjectHash) -> Result<Option<ErasureProgress>> {
    let stored: Option<String> = sqlx::query_scalar(
        "SELECT progress FROM annals.erased_users
         WHERE tenant_id = $1 AND subject = $2 AND progress IS NOT NULL
         FOR UPDATE",
    )
    .bind(tx.tenant)
    .bind(subject)
    .fetch_optional(tx.sql())
    .await?;
    let Some(stored) = stored else { return Ok(None) };
    let signed = serde_json::from_str::<Signed<ErasureProgress>>(&stored).ok();
    let progress = signed.filter(|it| tx.keyring.has_signed(it)).map(|it| it.statement);
    let progress =
        progress.filter(|it| (it.receipt.tenant_id, it.receipt.subject) == (tx.tenant, subject));
    let forged = || Error::Corrupt("an erasure's progress was changed outside Annals".into());
    progress.map(Some).ok_or_else(forged)
}

async fn save_progress(
    tx: &mut Tx,
    erasure: ErasureJob,
    progress: Option<ErasureProgress>,
) -> Result<()> {
    sqlx::query(
        "UPDATE annals.erased_users SET progress = $4
         WHERE tenant_id = $1 AND subject = $2 AND receipt_id = $3",
    )
    .bind(tx.tenant)
    .bind(erasure.subject)
    .bind(erasure.receipt_id)
    .bind(progress.map(|progress| seal_progress(tx, progress)).transpose()?)
    .execute(tx.sql())
    .await?;
    Ok(())
}
