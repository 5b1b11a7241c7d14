//! Signing in and out, and accepting an invitation.

use annals_model::governance::Action;
use annals_store::postgres::{
    access::{
        accounts::{self, Login},
        members,
    },
    audit::AuditEvent,
};
use annals_web::{
    Flash, Href,
    pages::sign_in::{self, Credentials},
};
use axum::{
    extract::Path,
    http::uri::PathAndQuery,
    response::{IntoResponse, Redirect},
};
use serde::Deserialize;

use super::{
    Routes,
    extract::{Form, Identity, Query, Visitor},
    reply::{PageResult, page, redirect, refused},
};

pub fn routes() -> Routes {
    Routes::default()
        .get("/", home)
        .get("/sign-in", async |_: Visitor, Query(onward): Query<Onward>| {
            page(sign_in::member("", onward.reason()))
        })
        .post("/sign-in", as_member)
        .get("/operator/sign-in", async |_: Visitor, Query(onward): Query<Onward>| {
            page(sign_in::operator(onward.reason()))
        })
        .post("/operator/sign-in", as_operator)
        .post("/sign-out", sign_out)
        .get("/invitations/{token}", invitation)
        .post("/invitations/{token}", accept)
}

#[derive(Deserialize)]
struct Onward {
    next: Option<String>,
    /// A form was sent from that page after the session had ended.
    #[serde(default)]
    unsent: bool,
}

impl Onward {
    fn reason(&self) -> Option<String> {
        let ended = "your session had ended, so the form did nothing; sign in to go back to it";
        self.unsent.then(|| ended.to_owned())
    }

    /// Only to a page of the dashboard, so that a link to sign in cannot lead elsewhere.
    async fn go(self, visitor: &Visitor) -> PageResult {
        let is_ours = |next: &PathAndQuery| {
            ["/t/", "/account", "/operator"].iter().any(|start| next.as_str().starts_with(start))
        };
        let next = self.next.and_then(|next| next.parse().ok()).filter(is_ours);
        let next = next.as_ref().map_or("/", PathAndQuery::as_str);
        if self.unsent {
            visitor.leave(Flash::Unsent, next).await?;
        }
        Ok(Redirect::to(next).into_response())
    }
}

async fn home(visitor: Visitor) -> PageResult {
    let Identity::Account(account) = visitor.identity()? else {
        return redirect(&Href::to("operator"));
    };
    let memberships = members::memberships(visitor.database(), account.member_id).await?;
    redirect(
        &memberships.first().map_or(Href::to("account"), |first| Href::tenant(first.tenant_id)),
    )
}

async fn as_member(
    visitor: Visitor,
    Query(onward): Query<Onward>,
    Form(typed): Form<Credentials>,
) -> PageResult {
    let check = async {
        let (database, email) = (visitor.database(), typed.email.parse()?);
        let account =
            accounts::sign_in(database, &email, &typed.password, &|id| visitor.device(id)).await?;
        accounts::audit_in_tenants(database, &account, AuditEvent::new(Action::AccountSignIn))
            .await
            .map(|()| account)
    };
    match check.await {
        Ok(account) => {
            visitor.sign_in(&account).await?;
            onward.go(&visitor).await
        }
        Err(error) => refused(error, |why| sign_in::member(&typed.email, Some(why))),
    }
}

async fn as_operator(
    visitor: Visitor,
    Query(onward): Query<Onward>,
    Form(typed): Form<Credentials>,
) -> PageResult {
    match visitor.sign_in_as_operator(&typed.password).await? {
        Ok(()) => onward.go(&visitor).await,
        Err(error) => refused(error, |why| sign_in::operator(Some(why))),
    }
}

async fn sign_out(visitor: Visitor) -> PageResult {
    visitor.sign_out().await?;
    redirect(&Href::to("sign-in"))
}

async fn invitation(visitor: Visitor, Path(token): Path<String>) -> PageResult {
    page(sign_in::invitation(&members::invitation(visitor.database(), &token).await?, "", None))
}

async fn accept(
    visitor: Visitor,
    Path(token): Path<String>,
    Form(typed): Form<Credentials>,
) -> PageResult {
    let database = visitor.database();
    let device = &|id| visitor.device(id);
    let login = Login { password: &typed.password, device, wants_own_account: typed.own };
    match members::accept_invitation(database, &token, &typed.email, login).await {
        Ok((account, tenant)) => {
            visitor.sign_in(&account).await?;
            redirect(&Href::tenant(tenant))
        }
        Err(error) => {
            let welcome = members::invitation(database, &token).await?;
            refused(error, |why| sign_in::invitation(&welcome, &typed.email, Some(why)))
        }
    }
}
