//! Erasing accounts: at their owner's wish, or with the only tenant that they were in.

use annals_model::{
    MemberId,
    governance::{Action, Principal},
};

use super::{
    Account,
    change::{Change, persistently},
};
use crate::{
    Error, Result,
    postgres::{Database, Event, transaction::Tx},
};

impl Database {
    /// Takes the email out of every tenant, or changes nothing. Audit logs keep the account's id.
    pub async fn erase_account(&self, account: &Account, password: &str) -> Result<()> {
        self.confirm_password(account, password).await?;
        persistently(|| self.try_erasing(account)).await
    }

    async fn try_erasing(&self, account: &Account) -> Result<()> {
        let id = account.member_id;
        let Change { mut tx, tenants } =
            self.begin_change(account, Principal::Member(id), true).await?;
        for &tenant in &tenants {
            tx.move_to(tenant).await?;
            // The account is what gives a name to rows of the audit log.
            if tx.is_member_held(id).await? {
                return tx.refuse_for_hold(Event::new(Action::AccountErase)).await;
            }
            if tx.is_last_admin(id).await? {
                let name = tx.lock_tenant_row().await?.map(|it| it.name.to_string());
                return Err(Error::Invalid(format!(
                    "you are the last admin of “{}”; make someone else an admin there, or ask the \
                     operator to erase that tenant",
                    name.unwrap_or_default()
                )));
            }
        }
        for tenant in tenants {
            tx.move_to(tenant).await?;
            tx.forget_member(id).await?;
        }
        tx.delete_accounts(&[id]).await?;
        tx.commit().await
    }
}

impl Tx {
    /// Deletes the accounts that no other tenant has or had as a member.
    pub(in crate::postgres) async fn delete_accounts_of_tenant(&mut self) -> Result<()> {
        let members: Vec<MemberId> =
            sqlx::query_scalar("SELECT member_id FROM annals.members WHERE tenant_id = $1")
                .bind(self.tenant)
                .fetch_all(self.sql())
                .await?;
        // Of two tenants that go at once, the second then sees that the first has gone.
        sqlx::query(
            "SELECT FROM annals.accounts WHERE member_id = ANY($1) ORDER BY member_id FOR UPDATE",
        )
        .bind(&members)
        .execute(self.sql())
        .await?;
        self.see_as_operator(true).await?;
        let only_here: Vec<MemberId> = sqlx::query_scalar(
            "SELECT unnest($2::uuid[])
             EXCEPT
             SELECT member_id FROM annals.members WHERE member_id = ANY($2) AND tenant_id <> $1",
        )
        .bind(self.tenant)
        .bind(members)
        .fetch_all(self.sql())
        .await?;
        self.see_as_operator(false).await?;
        self.delete_accounts(&only_here).await
    }

    async fn is_member_held(&mut self, member: MemberId) -> Result<bool> {
        Ok(sqlx::query_scalar(
            "SELECT EXISTS (SELECT FROM annals.holds WHERE tenant_id = $1 AND kind = 'tenant')
                AND EXISTS (SELECT FROM annals.members WHERE tenant_id = $1 AND member_id = $2)",
        )
        .bind(self.tenant)
        .bind(member)
        .fetch_one(self.sql())
        .await?)
    }

    async fn forget_member(&mut self, member: MemberId) -> Result<()> {
        let withdrawn = self.withdraw_invitations_of(member).await?;
        sqlx::query("DELETE FROM annals.members WHERE tenant_id = $1 AND member_id = $2")
            .bind(self.tenant)
            .bind(member)
            .execute(self.sql())
            .await?;
        self.audit(Event::new(Action::AccountErase).detail("invitations", withdrawn)).await
    }

    async fn delete_accounts(&mut self, ids: &[MemberId]) -> Result<()> {
        let delete = "DELETE FROM annals.accounts WHERE member_id = ANY($1)";
        sqlx::query(delete).bind(ids).execute(self.sql()).await?;
        for &id in ids {
            self.forget_attempts(id).await?;
        }
        Ok(())
    }
}
