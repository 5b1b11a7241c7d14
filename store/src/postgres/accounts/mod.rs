//! The accounts of the dashboard's users. An account may belong to several tenants.

mod change;
mod erasure;
mod passwords;
mod renewal;
mod sessions;
mod throttle;

use annals_model::{
    MemberId,
    governance::{Action, Email, Principal},
};

pub use self::{renewal::RECOVERY_HOURS, throttle::Attempt};
use super::{
    Database, Event,
    telemetry::spans::{self, Traced},
    transaction::Tx,
};
use crate::{Error, Result, world};

#[derive(Clone, Debug, sqlx::FromRow)]
pub struct Account {
    pub member_id: MemberId,
    pub email: Email,
    /// A session lasts only as long as this stays the same.
    pub epoch: i32,
}

#[derive(sqlx::FromRow)]
struct Guarded {
    #[sqlx(flatten)]
    account: Account,
    password: String,
}

/// Gives the id of the browser at hand, if it has signed in to that account before.
pub type DeviceId<'a> = &'a (dyn Fn(MemberId) -> Option<String> + Sync);

/// What someone gives to accept an invitation.
#[derive(Clone, Copy)]
pub struct Login<'a> {
    pub password: &'a str,
    pub device: DeviceId<'a>,
    /// Any account that has their email is someone else's.
    pub wants_own_account: bool,
}

/// Someone who has proved their account, or is about to get one.
pub(super) enum Applicant {
    Known(Account),
    New { email: Email, password_hash: String },
}

fn just_changed() -> Error {
    Error::invalid("the account has just changed; try again")
}

impl Database {
    pub async fn account(&self, id: MemberId) -> Result<Option<Account>> {
        let query = "SELECT member_id, email, epoch FROM annals.accounts WHERE member_id = $1";
        sqlx::query_as(query)
            .bind(id)
            .fetch_optional(self.pool())
            .traced(spans::call("read account"))
            .await
    }

    /// An unknown email and a wrong password take as long and fail alike. Guesses are counted for
    /// each account, so that signing in to one earns none at another with the same email.
    pub async fn sign_in(
        &self,
        email: &Email,
        password: &str,
        device: DeviceId<'_>,
    ) -> Result<Account> {
        let accounts = self.guarded(email).await?;
        let mut refusal =
            Error::invalid("the email or the password is wrong; check both and try again");
        if accounts.is_empty() {
            let _failed = self.attempt_sign_in(email.as_str(), None).await?;
            passwords::matches(password, None).await?;
        }
        let mut tried = Vec::new();
        for Guarded { account, password: hash } in accounts {
            let id = account.member_id;
            match self.attempt_sign_in(&id.to_string(), device(id).as_deref()).await {
                Ok(attempt) if passwords::matches(password, Some(hash)).await? => {
                    return attempt.succeed().await.map(|()| account);
                }
                Ok(_) => tried.push(account),
                Err(error) => refusal = error,
            }
        }
        // The caller does not wait for this, or the time would tell that there is an account.
        let database = self.clone();
        tokio::spawn(async move {
            for account in tried {
                let refused = Event::new(Action::AccountSignIn).refused("unauthenticated");
                if let Err(error) = database.audit_in_tenants(&account, refused).await {
                    tracing::warn!(error = %error.for_log(), "a failed sign-in was not audited");
                }
            }
        });
        Err(refusal)
    }

    /// Each log in a transaction of its own, so that no tenant waits for another.
    pub async fn audit_in_tenants(&self, account: &Account, event: Event) -> Result<()> {
        for membership in self.memberships(account.member_id).await? {
            let storage =
                self.storage(membership.tenant_id).acting_as(Principal::Member(account.member_id));
            storage.audit(event.clone()).await?;
        }
        Ok(())
    }

    /// Guards what someone at an unattended screen must not do. Their guesses are counted apart.
    async fn confirm_password(&self, account: &Account, password: &str) -> Result<()> {
        let attempt =
            self.attempt_sign_in(&format!("session of {}", account.member_id), None).await?;
        let own = self
            .guarded(&account.email)
            .await?
            .into_iter()
            .find(|it| it.account.member_id == account.member_id);
        if passwords::matches(password, own.map(|it| it.password)).await? {
            return attempt.succeed().await;
        }
        Err(Error::invalid("that is not your current password; check it and try again"))
    }

    pub(super) async fn has_account(&self, email: &Email) -> Result<bool> {
        Ok(!self.guarded(email).await?.is_empty())
    }

    /// An invitation never sets the password of an account that exists: any admin can make one. For
    /// the same reason that account may be someone else's, so the invited can ask for their own.
    pub(super) async fn applicant(&self, email: Email, login: Login<'_>) -> Result<Applicant> {
        let Login { password, device, wants_own_account } = login;
        if self.has_account(&email).await? {
            match self.sign_in(&email, password, device).await {
                Err(Error::Invalid(_) | Error::RateLimited { .. }) if wants_own_account => {}
                signed => return signed.map(Applicant::Known),
            }
        }
        Ok(Applicant::New { email, password_hash: passwords::hash(password).await? })
    }

    /// Newest first.
    async fn guarded(&self, email: &Email) -> Result<Vec<Guarded>> {
        let query = "SELECT member_id, email, epoch, password FROM annals.accounts WHERE email = $1 ORDER BY created_at DESC";
        sqlx::query_as(query)
            .bind(email)
            .fetch_all(self.pool())
            .traced(spans::call("read account"))
            .await
    }

    /// The accounts that have this email, newest first. As a rule there is one, or none.
    pub async fn accounts_of(&self, email: &Email) -> Result<Vec<Account>> {
        Ok(self.guarded(email).await?.into_iter().map(|it| it.account).collect())
    }
}

impl Tx {
    /// The applicant's account, which is not erased before the commit.
    pub(super) async fn enrol(&mut self, applicant: Applicant) -> Result<Account> {
        let is_new = matches!(applicant, Applicant::New { .. });
        let query = match applicant {
            Applicant::Known(account) => {
                sqlx::query_as("SELECT * FROM annals.accounts WHERE member_id = $1 FOR SHARE")
                    .bind(account.member_id)
            }
            Applicant::New { email, password_hash } => sqlx::query_as(
                "INSERT INTO annals.accounts (member_id, created_at, email, password, invited_to)
                 VALUES ($1, $2, $3, $4, $5)
                 ON CONFLICT DO NOTHING
                 RETURNING *",
            )
            .bind(MemberId(world::random_uuid()))
            .bind(world::now())
            .bind(email)
            .bind(password_hash)
            .bind(self.tenant),
        };
        let account = query.fetch_optional(self.sql()).await?;
        account.ok_or_else(|| match is_new {
            true => Error::invalid(
                "an account with this email was made in this tenant already; give its password, \
                 or ask the operator for a link that sets it",
            ),
            false => just_changed(),
        })
    }
}
