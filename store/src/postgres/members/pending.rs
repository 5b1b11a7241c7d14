//! The invitations that nobody has accepted yet.

use annals_model::{
    InvitationId, MemberId, PageRequest,
    governance::{Action, Invitation, Principal, Role},
};

use crate::{
    Error, Result,
    postgres::{
        Database, Event, PostgresStorage, TokenSeed,
        tenants::FIRST_TENANT,
        transaction::{Mode, Tx},
    },
    world,
};

/// In one tenant. It keeps them to one page.
const MAX_PENDING: i64 = 200;

impl Database {
    /// The operator belongs to no tenant. The node's log has their sign-ins, and so does the audit
    /// log of the first tenant, where that exists.
    pub async fn audit_operator_sign_in(&self, is_right: bool) -> Result<()> {
        tracing::info!(refused = !is_right, "a sign-in as the operator");
        let event = Event::new(Action::OperatorSignIn);
        let event = if is_right { event } else { event.refused("unauthenticated") };
        let Some(tenant) = self.tenant_named(FIRST_TENANT).await? else { return Ok(()) };
        self.storage(tenant.tenant_id).acting_as(Principal::Operator).audit(event).await
    }

    /// A token that makes its holder an admin of the first tenant, while that has no member.
    pub async fn invite_first_admin(&self) -> Result<Option<String>> {
        let Some(tenant) = self.tenant_named(FIRST_TENANT).await? else { return Ok(None) };
        let storage = self.storage(tenant.tenant_id);
        if !storage.members(PageRequest::first(1)).await?.items.is_empty() {
            return Ok(None);
        }
        storage.invite(None, Role::Admin, TokenSeed::random()).await.map(Some)
    }
}

impl PostgresStorage {
    /// Newest first. One that has expired is listed until the next is made.
    pub async fn invitations(&self) -> Result<Vec<Invitation>> {
        let mut tx = self.begin(Mode::Read).await?;
        let rows = sqlx::query_as(
            "SELECT invitation_id, email, role, expires_at FROM annals.invitations
             WHERE tenant_id = $1
             ORDER BY expires_at DESC",
        )
        .bind(self.tenant)
        .fetch_all(tx.sql())
        .await?;
        tx.commit().await?;
        let invitation = |(invitation_id, email, role, expires_at)| Invitation {
            invitation_id,
            email,
            role,
            expires_at,
            is_expired: world::now() >= expires_at,
        };
        Ok(rows.into_iter().map(invitation).collect())
    }

    pub async fn withdraw_invitation(&self, id: InvitationId) -> Result<()> {
        let mut tx = self.begin(Mode::Write).await?;
        tx.lock_members().await?;
        let delete = "DELETE FROM annals.invitations WHERE tenant_id = $1 AND invitation_id = $2";
        let deleted = sqlx::query(delete).bind(self.tenant).bind(id).execute(tx.sql()).await?;
        if deleted.rows_affected() == 0 {
            return Err(Error::NotFound(
                "that invitation is no longer open; if it was accepted, remove the member".into(),
            ));
        }
        tx.audit(Event::new(Action::InvitationWithdraw).detail("invitationId", id)).await?;
        tx.commit().await
    }
}

impl Tx {
    pub(super) async fn require_room_to_invite(&mut self) -> Result<()> {
        let query = "SELECT count(*) FROM annals.invitations WHERE tenant_id = $1";
        let open: i64 = sqlx::query_scalar(query).bind(self.tenant).fetch_one(self.sql()).await?;
        if open >= MAX_PENDING {
            return Err(Error::Invalid(format!(
                "a tenant may have {MAX_PENDING} open invitations; withdraw one, or wait until \
                 one is accepted or expires"
            )));
        }
        Ok(())
    }

    /// Deletes those from the member and those to them, since either would undo a loss of access.
    pub(in crate::postgres) async fn withdraw_invitations_of(
        &mut self,
        member: MemberId,
    ) -> Result<u64> {
        let deleted = sqlx::query(
            "DELETE FROM annals.invitations
             WHERE tenant_id = $1
               AND (invited_by = $2 OR email = (SELECT email FROM annals.accounts WHERE member_id = $3))",
        )
        .bind(self.tenant)
        .bind(Principal::Member(member).to_string())
        .bind(member)
        .execute(self.sql())
        .await?;
        Ok(deleted.rows_affected())
    }
}
