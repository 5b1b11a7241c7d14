//! One-time links that make someone a member.

use annals_model::{
    TenantId,
    chain::{Hash, Hasher},
    governance::{Action, Email, INVITATION_DAYS, Principal, Role, Welcome},
    millis,
};

use crate::{
    Error, Result,
    postgres::{
        Account, Database, Event, Login, PostgresStorage, TokenSeed, token, transaction::Mode,
    },
    world,
};

fn hash(token: &str) -> Hash {
    Hasher::new("annals.invitation.1").text(token).finish()
}

fn spent() -> Error {
    Error::NotFound("this invitation has been used, was withdrawn or has expired; sign in, or ask for a new one".into())
}

fn tenant_of(token: &str) -> Result<TenantId> {
    token::owner(token).ok_or_else(spent)
}

impl PostgresStorage {
    /// The token of a new invitation, which replaces any earlier one for that email. Without an
    /// email, whoever has the token chooses it.
    pub async fn invite(
        &self,
        email: Option<&Email>,
        role: Role,
        seed: TokenSeed,
    ) -> Result<String> {
        let token = seed.token(self.tenant.0);
        let (id, now) = (world::random_uuid(), world::now());
        let mut tx = self.begin(Mode::Write).await?;
        tx.lock_members().await?;
        sqlx::query(
            "DELETE FROM annals.invitations
             WHERE tenant_id = $1 AND (expires_at <= $2 OR email IS NOT DISTINCT FROM $3)",
        )
        .bind(self.tenant)
        .bind(now)
        .bind(email)
        .execute(tx.sql())
        .await?;
        tx.require_room_to_invite().await?;
        sqlx::query(
            "INSERT INTO annals.invitations (
                 tenant_id, invitation_id, expires_at, invited_by, email, role, token_hash
             )
             VALUES ($1, $2, $3, $4, $5, $6, $7)",
        )
        .bind(self.tenant)
        .bind(id)
        .bind(now.plus_millis(INVITATION_DAYS * millis::DAY))
        .bind(self.principal.to_string())
        .bind(email)
        .bind(role)
        .bind(hash(&token))
        .execute(tx.sql())
        .await?;
        tx.audit(Event::new(Action::MemberInvite).detail("invitationId", id).detail("role", role))
            .await?;
        tx.commit().await?;
        Ok(token)
    }
}

impl Database {
    /// Reading an invitation does not use it up, so a mail scanner cannot.
    pub async fn invitation(&self, token: &str) -> Result<Welcome> {
        let storage = self.storage(tenant_of(token)?);
        let mut tx = storage.begin(Mode::Read).await?;
        let found = sqlx::query_as(
            "SELECT name, email, role FROM annals.invitations JOIN annals.tenant_names USING (tenant_id)
             WHERE tenant_id = $1 AND token_hash = $2 AND expires_at > $3",
        )
        .bind(tx.tenant)
        .bind(hash(token))
        .bind(world::now())
        .fetch_optional(tx.sql())
        .await?;
        tx.commit().await?;
        let (tenant, email, role): (_, Option<Email>, _) = found.ok_or_else(spent)?;
        let has_account = match &email {
            Some(email) => self.has_account(email).await?,
            None => false,
        };
        Ok(Welcome { tenant, email, role, has_account })
    }

    /// Makes an account with the password, or checks it against the one that exists. `typed_email`
    /// counts only if the invitation names none. An admin stays one.
    pub async fn accept_invitation(
        &self,
        token: &str,
        typed_email: &str,
        login: Login<'_>,
    ) -> Result<(Account, TenantId)> {
        let Welcome { email, role, .. } = self.invitation(token).await?;
        let applicant =
            self.applicant(email.map_or_else(|| typed_email.parse(), Ok)?, login).await?;

        let mut tx = self.storage(tenant_of(token)?).begin(Mode::Write).await?;
        tx.lock_out_deletions().await?;
        let id: Option<uuid::Uuid> = sqlx::query_scalar(
            "DELETE FROM annals.invitations WHERE tenant_id = $1 AND token_hash = $2 RETURNING invitation_id",
        )
        .bind(tx.tenant)
        .bind(hash(token))
        .fetch_optional(tx.sql())
        .await?;
        let (id, account) = (id.ok_or_else(spent)?, tx.enrol(applicant).await?);
        let role: Role = sqlx::query_scalar(
            "INSERT INTO annals.members AS known (tenant_id, member_id, joined_at, role)
             VALUES ($1, $2, $3, $4)
             ON CONFLICT (tenant_id, member_id) DO UPDATE
             SET role = CASE WHEN known.role = 'admin' THEN 'admin' ELSE excluded.role END,
                 joined_at = CASE WHEN known.role IS NULL THEN $3 ELSE known.joined_at END
             RETURNING role",
        )
        .bind(tx.tenant)
        .bind(account.member_id)
        .bind(world::now())
        .bind(role)
        .fetch_one(tx.sql())
        .await?;
        tx.principal = Principal::Member(account.member_id);
        tx.audit(Event::new(Action::MemberJoin).detail("invitationId", id).detail("role", role))
            .await?;
        let tenant = tx.tenant;
        tx.commit().await?;
        Ok((account, tenant))
    }
}
