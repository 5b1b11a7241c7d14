//! Placing, listing and releasing holds.

use annals_model::{
    HoldId, Page, PageRequest, Timestamp,
    governance::{Action, Hold, HoldKind, HoldOrder, NewHold},
};

use crate::{
    Error, Result,
    postgres::{
        Event, PostgresStorage,
        erasure::reindex,
        transaction::{Mode, Tx},
    },
    world,
};

#[derive(sqlx::FromRow)]
pub(super) struct Stored {
    hold_id: HoldId,
    kind: HoldKind,
    id: String,
    reason: String,
    created_at: Timestamp,
}

impl From<Stored> for Hold {
    fn from(Stored { hold_id, kind, id, reason, created_at }: Stored) -> Self {
        Self { hold_id, kind, id: (kind != HoldKind::Tenant).then_some(id), reason, created_at }
    }
}

/// The reason and a prefix stay out of the log: either may name someone who is erased later.
pub(super) fn event(action: Action, hold: &Hold) -> Event {
    let event = Event::new(action).detail("holdId", hold.hold_id).detail("kind", hold.kind);
    match (hold.doc(), hold.user()) {
        (Some(doc), _) => event.doc(&doc),
        (_, Some(user)) => event.user(&user),
        _ => event,
    }
}

fn unknown() -> Error {
    Error::NotFound("no hold has that id; it may have been released".into())
}

impl PostgresStorage {
    /// Waits for the deletions under way. Once it returns, none on any node touches what it covers.
    pub async fn place_hold(&self, new: NewHold) -> Result<Hold> {
        let mut hold = new.into_hold(HoldId(world::random_uuid()), Timestamp::MIN)?;
        let mut tx = self.begin(Mode::Write).await?;
        tx.lock_out_deletions().await?;
        tx.require_tenant().await?;
        // Only now, so that no deletion of what it covers is dated after it.
        hold.created_at = world::now();
        sqlx::query(
            "INSERT INTO annals.holds (tenant_id, hold_id, created_at, kind, id, reason)
             VALUES ($1, $2, $3, $4, coalesce($5, ''), $6)",
        )
        .bind(tx.tenant)
        .bind(hold.hold_id)
        .bind(hold.created_at)
        .bind(hold.kind)
        .bind(&hold.id)
        .bind(&hold.reason)
        .execute(tx.sql())
        .await?;
        tx.audit(event(Action::HoldPlace, &hold)).await?;
        tx.commit().await?;
        Ok(hold)
    }

    pub async fn hold(&self, id: HoldId) -> Result<Hold> {
        let mut tx = self.begin(Mode::Read).await?;
        let hold = tx.hold(id).await?;
        tx.commit().await?;
        Ok(hold)
    }

    pub async fn list_holds(&self, page: PageRequest<HoldOrder>) -> Result<Page<Hold, HoldOrder>> {
        let (time, id) = page.after.unwrap_or((Timestamp::MIN, HoldId(uuid::Uuid::nil())));
        let mut tx = self.begin(Mode::Read).await?;
        let stored: Vec<Stored> = sqlx::query_as(
            "SELECT * FROM annals.holds
             WHERE tenant_id = $1 AND (created_at, hold_id) > ($2, $3)
             ORDER BY created_at, hold_id
             LIMIT $4",
        )
        .bind(tx.tenant)
        .bind(time)
        .bind(id)
        .bind(page.limit as i64 + 1)
        .fetch_all(tx.sql())
        .await?;
        tx.commit().await?;
        let holds = stored.into_iter().map(Hold::from);
        Ok(Page::cut(holds, page.limit, |hold| (hold.created_at, hold.hold_id)))
    }

    /// Also deletes the kept threads of the documents that no other hold covers.
    pub async fn release_hold(&self, id: HoldId) -> Result<()> {
        let mut tx = self.begin(Mode::Write).await?;
        // Or a thread could be kept for this hold after the last look at them.
        tx.lock_out_deletions().await?;
        let hold = tx.hold(id).await?;
        sqlx::query("DELETE FROM annals.holds WHERE tenant_id = $1 AND hold_id = $2")
            .bind(tx.tenant)
            .bind(id)
            .execute(tx.sql())
            .await?;
        let dropped = tx.drop_unheld_threads().await?;
        reindex::restart(&mut tx).await?;
        tx.audit(event(Action::HoldRelease, &hold).detail("keptThreadsDropped", dropped)).await?;
        tx.commit().await
    }
}

impl Tx {
    pub(super) async fn hold(&mut self, id: HoldId) -> Result<Hold> {
        let stored: Option<Stored> =
            sqlx::query_as("SELECT * FROM annals.holds WHERE tenant_id = $1 AND hold_id = $2")
                .bind(self.tenant)
                .bind(id)
                .fetch_optional(self.sql())
                .await?;
        stored.map(Hold::from).ok_or_else(unknown)
    }
}
