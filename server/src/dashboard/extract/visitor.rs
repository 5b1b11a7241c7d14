//! Whoever sent a request, and who their session says they are.

use std::sync::Arc;

use annals_model::{
    MemberId, TenantId,
    chain::Hash,
    governance::{Membership, Role},
};
use annals_store::{
    Error,
    postgres::{
        access::{
            accounts::{self, Account},
            members, tenants,
        },
        db::Database,
    },
};
use annals_web::{Flash, Href, Signed};
use axum::{
    extract::FromRequestParts,
    http::{Method, Uri, header, request::Parts},
};
use serde::{Deserialize, Serialize};
use tower_sessions::Session;

use crate::{
    api::problem::{Code, Problem},
    app::App,
    dashboard::{
        devices::Device,
        flash,
        reply::{Failure, PageResult, redirect},
        routes::nearest_page,
    },
};

const CLAIM: &str = "claim";
/// The name that the operator signs in under. It is no email.
const OPERATOR: &str = "operator";

/// What a session stores. It is checked again on every request.
#[derive(Serialize, Deserialize)]
enum Claim {
    Account {
        id: MemberId,
        epoch: i32,
    },
    /// `proof` ties the session to the operator's key, so changing the key ends it.
    Operator {
        proof: Hash,
        joined: Vec<(TenantId, Role)>,
    },
}

pub enum Identity {
    Account(Account),
    Operator { joined: Vec<(TenantId, Role)> },
}

/// Anyone at all. It opens no tenant's content.
pub struct Visitor {
    pub(super) app: Arc<App>,
    database: Database,
    session: Session,
    device: Device,
    identity: Option<Identity>,
    /// The page that was asked for, or that a form came from.
    page: Option<String>,
    sent_form: bool,
    /// Islands fetch data in the background, and must not use up a message meant for a page.
    wants_page: bool,
}

impl Visitor {
    pub fn database(&self) -> &Database {
        &self.database
    }

    /// Sends a stranger to sign in.
    pub fn identity(&self) -> PageResult<&Identity> {
        self.identity.as_ref().ok_or_else(|| self.send_to(Href::to("sign-in")))
    }

    fn send_to(&self, form: Href) -> Failure {
        let next = self.page.clone().filter(|page| page != "/");
        Failure::SignIn { form, next, was_form: self.sent_form }
    }

    /// Sends anyone but the operator to sign in as that.
    pub(super) fn joined_as_operator(&self) -> PageResult<&[(TenantId, Role)]> {
        let Some(Identity::Operator { joined }) = &self.identity else {
            return Err(self.send_to(Href::to("operator").join("sign-in")));
        };
        Ok(joined)
    }

    /// Makes this the operator's session, in those tenants.
    pub(super) async fn set_joined(&self, joined: Vec<(TenantId, Role)>) -> PageResult<()> {
        let proof = operator_proof(&self.app, &self.session)
            .ok_or_else(|| Error::backend("the session has no id"))?;
        Ok(self.session.insert(CLAIM, Claim::Operator { proof, joined }).await?)
    }

    /// What the navigation shows.
    pub async fn signed(&self) -> PageResult<Signed> {
        let (email, memberships) = match self.identity()? {
            Identity::Account(account) => (
                Some(account.email.clone()),
                members::memberships(&self.database, account.member_id).await?,
            ),
            Identity::Operator { joined } => (None, self.joined(joined).await?),
        };
        let flash = match self.page.as_deref().filter(|_| self.wants_page) {
            Some(page) => flash::take(&self.session, &self.database, page).await?,
            None => None,
        };
        Ok(Signed { email, memberships, flash })
    }

    async fn joined(&self, joined: &[(TenantId, Role)]) -> PageResult<Vec<Membership>> {
        let mut memberships = Vec::new();
        for &(tenant_id, role) in joined {
            match tenants::get(&self.database.tenant(tenant_id)).await {
                Ok(tenant) => memberships.push(Membership {
                    tenant_id,
                    name: tenant.name,
                    suspended: tenant.suspended,
                    role,
                }),
                Err(Error::NotFound(_)) => {}
                Err(error) => return Err(error.into()),
            }
        }
        Ok(memberships)
    }

    /// Ends an action: goes to `to`, which shows `message` once. The message is stored, so it names
    /// nothing that could be erased.
    pub async fn done(&self, message: &str, to: &Href) -> PageResult {
        self.leave(Flash::Done(message.to_owned()), &to.to_string()).await?;
        redirect(to)
    }

    /// Has the page at `address` show `flash` once.
    pub async fn leave(&self, flash: Flash, address: &str) -> PageResult<()> {
        flash::leave(&self.session, &self.database, address, flash).await
    }

    /// This browser's id, if it has signed in with `email` before.
    pub fn device(&self, account: MemberId) -> Option<String> {
        self.device.known_as(&self.database, &account.to_string()).map(str::to_owned)
    }

    pub async fn sign_in(&self, account: &Account) -> PageResult<()> {
        self.device.remember(&self.database, &account.member_id.to_string())?;
        self.start_afresh().await?;
        Ok(self
            .session
            .insert(CLAIM, Claim::Account { id: account.member_id, epoch: account.epoch })
            .await?)
    }

    /// The outer error is a fault, and the inner one a refusal.
    pub async fn sign_in_as_operator(&self, key: &str) -> PageResult<Result<(), Error>> {
        if let Err(refusal) = self.check_operator_key(key).await {
            return Ok(Err(refusal));
        }
        self.start_afresh().await?;
        self.session.save().await?;
        self.set_joined(Vec::new()).await.map(Ok)
    }

    async fn check_operator_key(&self, typed: &str) -> Result<(), Error> {
        let key = self.app.operator_key.as_ref().ok_or_else(|| {
            Error::invalid("this server has no operator; start it with ANNALS_OPERATOR_KEY")
        })?;
        let database = &self.database;
        let attempt =
            accounts::attempt_sign_in(database, OPERATOR, self.device.known_as(database, OPERATOR))
                .await?;
        let is_right = key.matches(typed.trim());
        members::audit_operator_sign_in(database, is_right).await?;
        if !is_right {
            return Err(Error::invalid("that is not the operator's key; check it and try again"));
        }
        self.device.remember(database, OPERATOR)?;
        attempt.succeed().await
    }

    pub async fn sign_out(&self) -> PageResult<()> {
        Ok(self.session.flush().await?)
    }

    /// With a new id, so that one that someone else planted is worth nothing.
    async fn start_afresh(&self) -> PageResult<()> {
        self.session.clear().await;
        Ok(self.session.cycle_id().await?)
    }
}

/// The database has neither the key nor the session's id, so it cannot forge or guess from this.
fn operator_proof(app: &App, session: &Session) -> Option<Hash> {
    Some(app.operator_key.as_ref()?.proof(&session.id()?.0.to_be_bytes()))
}

fn page_of(parts: &Parts) -> Option<String> {
    let referrer = parts.headers.get(header::REFERER).filter(|_| parts.method == Method::POST);
    let referrer = referrer.and_then(|address| Uri::try_from(address.as_bytes()).ok());
    let address = referrer.as_ref().unwrap_or(&parts.uri).path_and_query()?;
    nearest_page(address.as_str()).map(str::to_owned)
}

impl FromRequestParts<Arc<App>> for Visitor {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> PageResult<Self> {
        let (Ok(database), Some(session)) =
            (app.tenancy.database(), parts.extensions.get::<Session>())
        else {
            let detail = "the dashboard needs PostgreSQL; start the server without STORAGE=memory";
            return Err(Problem::new(Code::NeedsPostgres, detail).into());
        };
        let identity = match session.get(CLAIM).await? {
            Some(Claim::Account { id, epoch }) => accounts::get(database, id)
                .await?
                .filter(|it| it.epoch == epoch)
                .map(Identity::Account),
            Some(Claim::Operator { proof, joined }) => (operator_proof(app, session)
                == Some(proof))
            .then_some(Identity::Operator { joined }),
            None => None,
        };
        let accept = parts.headers.get("accept").and_then(|accept| accept.to_str().ok());
        let is_get = parts.method == Method::GET;
        Ok(Self {
            app: app.clone(),
            database: database.clone(),
            session: session.clone(),
            device: parts.extensions.get().cloned().unwrap_or_default(),
            identity,
            page: page_of(parts),
            sent_form: parts.method == Method::POST,
            wants_page: is_get && accept.is_some_and(|accept| accept.contains("text/html")),
        })
    }
}
