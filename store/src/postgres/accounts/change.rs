//! The transaction that changes an account, and tells each of its tenants' audit logs.
//!
//! Locks come in the order of every other transaction: tenants, then the account, then audit logs.

use annals_model::{TenantId, governance::Principal};

use super::{Account, just_changed};
use crate::{
    Result,
    postgres::{
        Database, Event,
        transaction::{Mode, NOBODY, Tx},
    },
};

pub(super) struct Change {
    pub tx: Tx,
    /// Those that the account belongs to, has belonged to or is invited to, in the order of ids.
    pub tenants: Vec<TenantId>,
}

impl Database {
    /// Fails unless the account is still as `account` has it.
    pub(super) async fn begin_change(&self, account: &Account, by: Principal) -> Result<Change> {
        let nowhere = self.storage(NOBODY).acting_as(by);
        let mut tx = nowhere.begin(Mode::Write).await?;
        let locked = tx.tenants_of(account).await?;
        for &tenant in &locked {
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
        if tenants.iter().any(|tenant| locked.binary_search(tenant).is_err()) {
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
