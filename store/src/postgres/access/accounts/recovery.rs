//! Setting a new password: with the old one, or with a one-time link.

use annals_model::{
    MemberId,
    chain::{Hash, Hasher},
    governance::{Action, Principal},
    millis,
};

use super::{
    Account,
    change::{self, persistently},
    confirm_password, passwords, throttle,
};
use crate::{
    Error, Result,
    postgres::{
        access::token,
        audit::AuditEvent,
        db::{
            Database,
            spans::{self, Traced},
        },
    },
    world,
};

pub const RECOVERY_HOURS: i64 = 24;

fn hash(token: &str) -> Hash {
    Hasher::new("annals.recovery.1").text(token).finish()
}

fn spent() -> Error {
    Error::NotFound(
        "this link has been used, was replaced or has expired; sign in, or ask for a new one"
            .into(),
    )
}

/// Ends every session of the account. The one that asked goes on with the result.
pub async fn change_password(
    database: &Database,
    account: &Account,
    old: &str,
    new: &str,
) -> Result<Account> {
    confirm_password(database, account, old).await?;
    set_password(database, account, new, None).await
}

/// The token of a link that sets the account's password, in place of any earlier link. The old
/// password works until the link is used.
pub async fn issue_recovery(database: &Database, account: &Account) -> Result<String> {
    persistently(|| try_issuing(database, account)).await
}

async fn try_issuing(database: &Database, account: &Account) -> Result<String> {
    let id = account.member_id;
    let token = token::mint(id.0);
    let mut change = change::begin_change(database, account, Principal::System, false).await?;
    sqlx::query(
        "UPDATE annals.accounts SET recovery_hash = $2, recovery_expires_at = $3
         WHERE member_id = $1",
    )
    .bind(id)
    .bind(hash(&token))
    .bind(world::now().plus_millis(RECOVERY_HOURS * millis::HOUR))
    .execute(change.tx.sql())
    .await?;
    throttle::forget_attempts(&mut change.tx, account.member_id).await?;
    change.commit(account, AuditEvent::new(Action::AccountRecover).detail("memberId", id)).await?;
    Ok(token)
}

/// The account that a link is for. Reading it does not use the link up.
pub async fn recovery(database: &Database, token: &str) -> Result<Account> {
    let id = token::owner::<MemberId>(token);
    let found = sqlx::query_as(
        "SELECT member_id, email, epoch FROM annals.accounts
         WHERE member_id = $1 AND recovery_hash = $2 AND recovery_expires_at > $3",
    )
    .bind(id.ok_or_else(spent)?)
    .bind(hash(token))
    .bind(world::now());
    found
        .fetch_optional(database.pool())
        .traced(spans::call("read recovery link"))
        .await?
        .ok_or_else(spent)
}

/// Uses the link up, and ends every session of the account.
pub async fn recover(database: &Database, token: &str, password: &str) -> Result<Account> {
    set_password(database, &recovery(database, token).await?, password, Some(hash(token))).await
}

async fn set_password(
    database: &Database,
    account: &Account,
    new: &str,
    link: Option<Hash>,
) -> Result<Account> {
    let password_hash = passwords::hash(new).await?;
    persistently(|| store_password(database, account, &password_hash, link)).await
}

async fn store_password(
    database: &Database,
    account: &Account,
    password_hash: &str,
    link: Option<Hash>,
) -> Result<Account> {
    let mut change =
        change::begin_change(database, account, Principal::Member(account.member_id), false)
            .await?;
    let renewed = sqlx::query_as(
        "UPDATE annals.accounts
         SET password = $2, epoch = epoch + 1, recovery_hash = NULL, recovery_expires_at = NULL
         WHERE member_id = $1 AND ($3::bytea IS NULL OR recovery_hash = $3)
         RETURNING member_id, email, epoch",
    )
    .bind(account.member_id)
    .bind(password_hash)
    .bind(link)
    .fetch_optional(change.tx.sql())
    .await?
    .ok_or_else(spent)?;
    throttle::forget_attempts(&mut change.tx, account.member_id).await?;
    let event = AuditEvent::new(Action::AccountPassword).detail("recovered", link.is_some());
    change.commit(account, event).await?;
    Ok(renewed)
}
