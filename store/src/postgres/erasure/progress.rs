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

use super::{in_flight::lock_marks, remains::Remains, unknown_user, user::Departure};
use crate::{
    Error, Result,
    postgres::{
        Event, PostgresStorage,
        jobs::{Job, Next},
        log::DocKey,
        transaction::{Mode, Tx},
    },
};

/// How long the request works alone. Steps take turns, so the job may join it at any time.
const HEAD_START: Duration = Duration::from_secs(2);
const DOCUMENTS_PER_JOB_STEP: usize = 100;

/// Names an erasure that has begun, without naming its user.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(in crate::postgres) struct Unfinished {
    subject: SubjectHash,
    pub receipt_id: ReceiptId,
}

/// Stored signed, or whoever can write to the database could have any receipt signed.
#[derive(Serialize, Deserialize)]
struct Progress {
    /// With the counts so far.
    receipt: Receipt,
    user: UserId,
    asked_by: Principal,
    last_doc: Option<DocKey>,
}

impl Statement for Progress {
    const LABEL: &'static str = "annals.erasure-progress.1";
}

impl Progress {
    fn name(&self) -> Unfinished {
        Unfinished { subject: self.receipt.subject, receipt_id: self.receipt.receipt_id }
    }
}

impl PostgresStorage {
    pub(super) async fn erase_user(
        &self,
        user: &UserId,
        fate: CommentFate,
        reason: Option<String>,
    ) -> Result<Signed<Receipt>> {
        let erasure = self.start_erasure(user, fate, reason).await?;
        let mut remains = None;
        while self.step_erasure(erasure, &mut remains).await? {}
        self.begin(Mode::Read).await?.receipt(erasure.receipt_id).await
    }

    pub(in crate::postgres) async fn resume_erasure(&self, erasure: Unfinished) -> Result<Next> {
        let mut remains = None;
        for _ in 0..DOCUMENTS_PER_JOB_STEP {
            if !self.step_erasure(erasure, &mut remains).await? {
                return Ok(Next::Done);
            }
        }
        Ok(Next::After(Duration::ZERO, Job::UserErasure(erasure)))
    }

    /// A repeated request joins the erasure that is under way.
    async fn start_erasure(
        &self,
        user: &UserId,
        fate: CommentFate,
        reason: Option<String>,
    ) -> Result<Unfinished> {
        loop {
            let mut tx = self.begin(Mode::Write).await?;
            tx.lock_tenant_for_deletion().await?;
            let mut receipt =
                tx.new_receipt(ErasureKind::User, Subject::User(user), Default::default());
            (receipt.comments, receipt.reason) = (Some(fate), reason.clone());
            let is_known = tx.next_doc_of(user, None).await?.is_some();
            if is_known && tx.is_user_held(user).await? {
                return tx.refuse_for_hold(Event::new(Action::UserErase).user(user)).await;
            }
            match tx.lock_progress(receipt.subject).await? {
                Some(begun) if begun.receipt.comments == Some(fate) => return Ok(begun.name()),
                Some(_) => {
                    let why = "comments: this user's erasure is under way with the other choice";
                    return Err(Error::AlreadyExists(format!("{why}; wait for its receipt")));
                }
                // An erasure may have ended while this waited for its lock, so it looks again.
                None if !is_known || tx.next_doc_of(user, None).await?.is_none() => {
                    drop(tx);
                    return Err(unknown_user(self, user).await);
                }
                None => {}
            }
            lock_marks(&mut tx).await?;
            // By the clock that dates actors and threads, with which a replay compares it.
            let now = sqlx::query_scalar::<_, Timestamp>("SELECT clock_timestamp()");
            receipt.erased_at = now.fetch_one(tx.sql()).await?;
            let asked_by = self.principal;
            let progress =
                Progress { receipt: receipt.clone(), user: user.clone(), asked_by, last_doc: None };
            let erasure = progress.name();
            let progress = tx.seal_progress(progress)?;
            if tx.mark_erased(&receipt, Some(progress)).await? {
                tx.enqueue(&Job::UserErasure(erasure), HEAD_START).await?;
                let event = Event::new(Action::UserEraseStart).user(user);
                tx.audit(event.detail("receiptId", erasure.receipt_id)).await?;
                return tx.commit().await.map(|()| erasure);
            }
        }
    }

    /// Does one document, or else looks for what `remains`, or else issues the receipt. Returns
    /// whether there is more to do.
    async fn step_erasure(
        &self,
        erasure: Unfinished,
        remains: &mut Option<Remains>,
    ) -> Result<bool> {
        let mut tx = self.begin(Mode::Write).await?;
        tx.lock_tenant_for_deletion().await?;
        let progress = tx.lock_progress(erasure.subject).await?;
        let Some(mut progress) = progress.filter(|it| it.receipt.receipt_id == erasure.receipt_id)
        else {
            return Ok(false);
        };
        let fate = progress.receipt.comments.unwrap_or_default();
        let Some(doc) = tx.next_doc_of(&progress.user, progress.last_doc).await? else {
            let Some(remains) = remains.take() else {
                tx.commit().await?;
                *remains = Some(Remains::of(self, &progress.user, fate).await?);
                return Ok(true);
            };
            progress.receipt.counts.remaining = remains.count();
            progress.receipt.remains =
                remains.listed().into_iter().map(|it| Remainder { doc_id: None, ..it }).collect();
            tx.save_progress(erasure, None).await?;
            tx.dequeue(&Job::UserErasure(erasure)).await?;
            tx.principal = progress.asked_by;
            let event = Event::new(Action::UserErase).user(&progress.user);
            tx.issue_receipt(progress.receipt, event).await?;
            return tx.commit().await.map(|()| false);
        };
        let removed = tx.remove_user(doc, Departure::of_everything(&progress.user, fate)).await?;
        tx.mark_times(&progress.receipt, removed.times).await?;
        progress.receipt.counts += removed.counts;
        progress.last_doc = Some(doc);
        tx.save_progress(erasure, Some(progress)).await?;
        tx.commit().await.map(|()| true)
    }
}

impl Tx {
    fn seal_progress(&self, progress: Progress) -> Result<String> {
        serde_json::to_string(&self.keyring.sign(progress)).map_err(Error::backend)
    }

    async fn lock_progress(&mut self, subject: SubjectHash) -> Result<Option<Progress>> {
        let stored: Option<String> = sqlx::query_scalar(
            "SELECT progress FROM annals.erased_users
             WHERE tenant_id = $1 AND subject = $2 AND progress IS NOT NULL
             FOR UPDATE",
        )
        .bind(self.tenant)
        .bind(subject)
        .fetch_optional(self.sql())
        .await?;
        let Some(stored) = stored else { return Ok(None) };
        let signed = serde_json::from_str::<Signed<Progress>>(&stored).ok();
        let progress = signed.filter(|it| self.keyring.has_signed(it)).map(|it| it.statement);
        let progress = progress
            .filter(|it| (it.receipt.tenant_id, it.receipt.subject) == (self.tenant, subject));
        let forged = || Error::Corrupt("an erasure's progress was changed outside Annals".into());
        progress.map(Some).ok_or_else(forged)
    }

    async fn save_progress(
        &mut self,
        erasure: Unfinished,
        progress: Option<Progress>,
    ) -> Result<()> {
        sqlx::query(
            "UPDATE annals.erased_users SET progress = $4
             WHERE tenant_id = $1 AND subject = $2 AND receipt_id = $3",
        )
        .bind(self.tenant)
        .bind(erasure.subject)
        .bind(erasure.receipt_id)
        .bind(progress.map(|progress| self.seal_progress(progress)).transpose()?)
        .execute(self.sql())
        .await?;
        Ok(())
    }
}
