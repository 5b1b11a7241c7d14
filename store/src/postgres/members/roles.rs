//! Changing a member's role, and removing one. A tenant that has an admin keeps one.

use annals_model::{
    MemberId,
    governance::{Action, Principal, Role},
};

use crate::{
    Error, Result,
    postgres::{
        Event, PostgresStorage,
        transaction::{Mode, Tx},
    },
};

impl PostgresStorage {
    pub async fn change_role(&self, member: MemberId, role: Role) -> Result<()> {
        self.set_role(member, Some(role)).await
    }

    /// Their account stays, and the audit log goes on naming them.
    pub async fn remove_member(&self, member: MemberId) -> Result<()> {
        self.set_role(member, None).await
    }

    async fn set_role(&self, member: MemberId, role: Option<Role>) -> Result<()> {
        let mut tx = self.begin(Mode::Write).await?;
        tx.lock_members().await?;
        let previous = (tx.role_of(member).await?)
            .ok_or_else(|| Error::NotFound("that person is not a member of this tenant".into()))?;
        if role == Some(previous) {
            return tx.commit().await;
        }
        if tx.is_last_admin(member).await? {
            return Err(Error::invalid(
                "a tenant keeps at least one admin; make someone else an admin first",
            ));
        }
        sqlx::query("UPDATE annals.members SET role = $3 WHERE tenant_id = $1 AND member_id = $2")
            .bind(self.tenant)
            .bind(member)
            .bind(role)
            .execute(tx.sql())
            .await?;
        let withdrawn = tx.withdraw_invitations_of(member).await?;
        let event = match role {
            Some(role) => Event::new(Action::MemberChange).detail("role", role),
            None => Event::new(Action::MemberRemove),
        };
        let event = event.detail("memberId", member).detail("previousRole", previous);
        tx.audit(event.detail("invitations", withdrawn)).await?;
        tx.commit().await
    }
}

impl Tx {
    /// Changes to a tenant's members take turns. An admin who lost the role while waiting is
    /// refused, or they could still invite themselves back.
    pub(super) async fn lock_members(&mut self) -> Result<()> {
        self.lock_out_deletions().await?;
        self.require_tenant().await?;
        if let Principal::Member(actor) = self.principal
            && self.role_of(actor).await? != Some(Role::Admin)
        {
            return Err(Error::invalid("you are no longer an admin of this tenant"));
        }
        Ok(())
    }

    pub(in crate::postgres) async fn role_of(&mut self, member: MemberId) -> Result<Option<Role>> {
        let query = "SELECT role FROM annals.members
                     WHERE tenant_id = $1 AND member_id = $2 AND role IS NOT NULL";
        let query = sqlx::query_scalar(query).bind(self.tenant).bind(member);
        Ok(query.fetch_optional(self.sql()).await?)
    }

    pub(in crate::postgres) async fn is_last_admin(&mut self, member: MemberId) -> Result<bool> {
        let query =
            "SELECT member_id FROM annals.members WHERE tenant_id = $1 AND role = 'admin' LIMIT 2";
        let admins: Vec<MemberId> =
            sqlx::query_scalar(query).bind(self.tenant).fetch_all(self.sql()).await?;
        Ok(admins == [member])
    }
}
