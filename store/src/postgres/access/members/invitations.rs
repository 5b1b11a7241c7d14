//! One-time links that make someone a member.

use annals_model::{
    TenantId,
    chain::{Hash, Hasher},
    governance::{Action, Email, INVITATION_DAYS, Principal, Role, Welcome},
    millis,
};

use super::{pending, roles};
use crate::{
    Error, Result,
    postgres::{
        access::{
            accounts::{self, Account, Login},
            token::{self, TokenSeed},
        },
        audit::{self, AuditEvent},
        db::{Database, Mode, TenantDb, locks},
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

/// The token of a new invitation, which replaces any earlier one for that email. Without an
/// email, whoever has the token chooses it.
pub async fn invite(
    db: &TenantDb,
    email: Option<&Email>,
    role: Role,
    seed: TokenSeed,
) -> Result<String> {
    let token = seed.token(db.tenant.0);
    let (id, now) = (world::random_uuid(), world::now());
    let mut tx = db.begin(Mode::Write).await?;
    roles::lock_members(&mut tx).await?;
    sqlx::query(
        "DELETE FROM annals.invitations
         WHERE tenant_id = $1 AND (expires_at <= $2 OR email IS NOT DISTINCT FROM $3)",
    )
    .bind(db.tenant)
    .bind(now)
    .bind(email)
    .execute(tx.sql())
    .await?;
    pending::require_room_to_invite(&mut tx).await?;
    sqlx::query(
        "INSERT INTO annals.invitations (
             tenant_id, invitation_id, expires_at, invited_by, email, role, token_hash
         )
         VALUES ($1, $2, $3, $4, $5, $6, $7)",
    )
    .bind(db.tenant)
    .bind(id)
    .bind(now.plus_millis(INVITATION_DAYS * millis::DAY))
    .bind(db.principal.to_string())
    .bind(email)
    .bind(role)
    .bind(hash(&token))
    .execute(tx.sql())
    .await?;
    audit::record(
        &mut tx,
        AuditEvent::new(Action::MemberInvite).detail("invitationId", id).detail("role", role),
    )
    .await?;
    tx.commit().await?;
    Ok(token)
}

/// Reading an invitation does not use it up, so a mail scanner cannot.
pub async fn invitation(database: &Database, token: &str) -> Result<Welcome> {
    let db = database.tenant(tenant_of(token)?);
    let mut tx = db.begin(Mode::Read).await?;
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
        Some(email) => accounts::has_account(database, email).await?,
        None => false,
    };
    Ok(Welcome { tenant, email, role, has_account })
}

/// Makes an account with the password, or checks it against the one that exists. `typed_email`
/// counts only if the invitation names none. An admin stays one.
pub async fn accept_invitation(
    database: &Database,
    token: &str,
    typed_email: &str,
    login: Login<'_>,
) -> Result<(Account, TenantId)> {
    let Welcome { email, role, .. } = invitation(database, token).await?;
    let applicant =
        accounts::applicant(database, email.map_or_else(|| typed_email.parse(), Ok)?, login)
            .await?;

    let mut tx = database.tenant(tenant_of(token)?).begin(Mode::Write).await?;
    locks::exclude_deletions(&mut tx).await?;
    let id: Option<uuid::Uuid> = sqlx::query_scalar(
        "DELETE FROM annals.invitations WHERE tenant_id = $1 AND token_hash = $2 RETURNING invitation_id",
    )
    .bind(tx.tenant)
    .bind(hash(token))
    .fetch_optional(tx.sql())
    .await?;
    let (id, account) =
        (id.ok_or_else(spent)?, accounts::find_or_create(&mut tx, applicant).await?);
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
    audit::record(
        &mut tx,
        AuditEvent::new(Action::MemberJoin).detail("invitationId", id).detail("role", role),
    )
    .await?;
    let tenant = tx.tenant;
    tx.commit().await?;
    Ok((account, tenant))
}
