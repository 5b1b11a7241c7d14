//! The transaction that changes an account, and tells each of its tenants' audit logs.
//!
//! Locks come in the order of every other transaction: tenants, then the account, then audit logs.
//! It holds several tenants' locks at once, so it waits only briefly for each and then starts over.
//! Otherwise one tenant that keeps it waiting would stall the others.

use std::time::Duration;

use annals_model::{TenantId, governance::Principal};
use tokio::time::{Instant, sleep};

use super::{Account, just_changed};
use crate::{
    Error, Result,
    postgres::{
        Database, Event,
        transaction::{Mode, NOBODY, Tx},
    },
};

const PATIENCE: Duration = Duration::from_secs(10);
/// Much longer than a wait for a lock, so that the other tenants' locks are mostly free.
const PAUSE: Duration = Duration::from_millis(400);

/// Runs a change again for as long as a lock is taken.
pub(super) async fn persistently<T, F: Future<Output = Result<T>>>(
    change: impl Fn() -> F,
) -> Result<T> {
    let deadline = Instant::now() + PATIENCE;
    loop {
        match change().await {
            Err(Error::Unavailable(_)) if Instant::now() < deadline => sleep(PAUSE).await,
            outcome => return outcome,
        }
    }
}

pub(super) struct Change {
    pub tx: Tx,
    /// Those that the account belongs to, has belonged to or is invited to, in the order of ids.
    pub tenants: Vec<TenantId>,
}

impl Database {
    /// Fails unless the account is still as `account` has it. Only a change that `ends_memberships`
    /// locks the tenants.
    pub(super) async fn begin_change(
        &self,
        account: &Account,
        by: Principal,
        ends_memberships: bool,
    ) -> Result<Change> {
        let nowhere = self.storage(NOBODY).acting_as(by);
        let mut tx = nowhere.begin(Mode::Write).await?;
        sqlx::query("SET LOCAL lock_timeout = '100ms'").execute(tx.sql()).await?;
        let locked = tx.tenants_of(account).await?;
        for &tenant in locked.iter().filter(|_| ends_memberships) {
            tx.move_to(tenant).await?;
            tx.lock_out_deletions().await?;
        }
        sqlx::query("SELECT FROM annals.accounts WHERE member_id = $1 AND epoch = $2 FOR UPDATE")
            .bind(account.member_id)
            .bind(account.epoch)
            .fetch_optional(tx.sql())
            .await?
            .ok_or_else(just_changed)?;
        let tenants = tx.tenants_of(account).await?;
        if ends_memberships && tenants.iter().any(|tenant| locked.binary_search(tenant).is_err()) {
            return Err(just_changed());
        }
        Ok(Change { tx, tenants })
    }
}

impl Change {
    /// Records `event` in each tenant that the account belongs to now.
    pub async fn commit(mut self, account: &Account, event: Event) -> Result<()> {
        for tenant in self.tenants {
            self.tx.move_to(tenant).await?;
            if self.tx.role_of(account.member_id).await?.is_some() {
                self.tx.audit(event.clone()).await?;
            }
        }
        self.tx.commit().await
    }
}

impl Tx {
    async fn tenants_of(&mut self, account: &Account) -> Result<Vec<TenantId>> {
        self.see_as_operator(true).await?;
        let tenants = sqlx::query_scalar(
            "SELECT tenant_id FROM annals.members WHERE member_id = $1
             UNION
             SELECT tenant_id FROM annals.invitations WHERE email = $2
             ORDER BY tenant_id",
        )
        .bind(account.member_id)
        .bind(&account.email)
        .fetch_all(self.sql())
        .await?;
        self.see_as_operator(false).await?;
        Ok(tenants)
    }
}
