//! The accounts of the dashboard's users. An account may belong to several tenants.

mod change;
mod erasure;
mod passwords;
mod renewal;
mod sessions;
mod throttle;

use annals_model::{MemberId, governance::Email};

pub use self::{renewal::RECOVERY_HOURS, throttle::Attempt};
use super::{
    Database,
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

    /// An unknown email and a wrong password take as long and fail alike.
    pub async fn sign_in(&self, email: &Email, password: &str) -> Result<Account> {
        let attempt = self.attempt_sign_in(email.as_str()).await?;
        let (account, hash) =
            self.guarded(email).await?.map(|it| (it.account, it.password)).unzip();
        let is_right = passwords::matches(password, hash).await?;
        let account = account.filter(|_| is_right).ok_or_else(|| {
            Error::invalid("the email or the password is wrong; check both and try again")
        })?;
        attempt.succeed().await?;
        Ok(account)
    }

    /// Guards what someone at an unattended screen must not do. Guesses count as at sign-in.
    async fn confirm_password(&self, account: &Account, password: &str) -> Result<()> {
        match self.sign_in(&account.email, password).await {
            Err(Error::Invalid(_)) => {
                Err(Error::invalid("that is not your current password; check it and try again"))
            }
            signed => signed.map(drop),
        }
    }

    pub(super) async fn has_account(&self, email: &Email) -> Result<bool> {
        Ok(self.guarded(email).await?.is_some())
    }

    /// An invitation never sets the password of an account that exists: any admin can make one.
    pub(super) async fn applicant(&self, email: Email, password: &str) -> Result<Applicant> {
        if self.has_account(&email).await? {
            return self.sign_in(&email, password).await.map(Applicant::Known);
        }
        Ok(Applicant::New { email, password_hash: passwords::hash(password).await? })
    }

    async fn guarded(&self, email: &Email) -> Result<Option<Guarded>> {
        let query = "SELECT * FROM annals.accounts WHERE email = $1";
        sqlx::query_as(query)
            .bind(email)
            .fetch_optional(self.pool())
            .traced(spans::call("read account"))
            .await
    }
}

impl Tx {
    /// The applicant's account, which is not erased before the commit.
    pub(super) async fn enrol(&mut self, applicant: Applicant) -> Result<Account> {
        let query = match applicant {
            Applicant::Known(account) => {
                sqlx::query_as("SELECT * FROM annals.accounts WHERE member_id = $1 FOR SHARE")
                    .bind(account.member_id)
            }
            Applicant::New { email, password_hash } => sqlx::query_as(
                "INSERT INTO annals.accounts (member_id, created_at, email, password)
                 VALUES ($1, $2, $3, $4)
                 ON CONFLICT DO NOTHING
                 RETURNING *",
            )
            .bind(MemberId(world::random_uuid()))
            .bind(world::now())
            .bind(email)
            .bind(password_hash),
        };
        let account = query.fetch_optional(self.sql()).await?;
        account.ok_or_else(just_changed)
    }
}
