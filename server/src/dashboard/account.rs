//! One's own account, and the link that recovers one.

use annals_store::{Error, postgres::access::accounts};
use annals_web::{
    Href,
    pages::{
        account::{self, PasswordForm},
        sign_in::Credentials,
    },
};
use axum::extract::Path;

use super::{
    Routes,
    extract::{Form, Owner, Visitor},
    reply::{PageResult, page, redirect, refused},
};

pub fn routes() -> Routes {
    Routes::default()
        .get("/account", show)
        .post("/account/password", change_password)
        .post("/account/erase", erase)
        .get("/account/erased", async |_: Visitor| page(account::erased()))
        .get("/recovery/{token}", recovery)
        .post("/recovery/{token}", recover)
}

async fn show(Owner { visitor, account }: Owner) -> PageResult {
    page(account::page(&visitor.signed().await?, &account.email, None))
}

async fn explain(Owner { visitor, account }: Owner, error: Error) -> PageResult {
    let signed = visitor.signed().await?;
    refused(error, |why| account::page(&signed, &account.email, Some(why)))
}

async fn change_password(owner: Owner, Form(typed): Form<PasswordForm>) -> PageResult {
    if typed.password != typed.again {
        return explain(owner, Error::invalid("the two new passwords differ; type them again"))
            .await;
    }
    let Owner { visitor, account } = &owner;
    match accounts::change_password(visitor.database(), account, &typed.current, &typed.password)
        .await
    {
        Ok(renewed) => {
            visitor.sign_in(&renewed).await?;
            let message = "Your password is changed, and you are signed out everywhere else.";
            visitor.done(message, &Href::to("account")).await
        }
        Err(error) => explain(owner, error).await,
    }
}

async fn erase(owner: Owner, Form(typed): Form<Credentials>) -> PageResult {
    match accounts::erase(owner.visitor.database(), &owner.account, &typed.password).await {
        Ok(()) => owner
            .visitor
            .sign_out()
            .await
            .and_then(|()| redirect(&Href::to("account").join("erased"))),
        Err(error) => explain(owner, error).await,
    }
}

async fn recovery(visitor: Visitor, Path(token): Path<String>) -> PageResult {
    page(account::recovery(&accounts::recovery(visitor.database(), &token).await?.email, None))
}

async fn recover(
    visitor: Visitor,
    Path(token): Path<String>,
    Form(typed): Form<Credentials>,
) -> PageResult {
    match accounts::recover(visitor.database(), &token, &typed.password).await {
        Ok(account) => {
            visitor.sign_in(&account).await?;
            visitor.done("Your new password is set.", &Href::to("account")).await
        }
        Err(error) => {
            let account = accounts::recovery(visitor.database(), &token).await?;
            refused(error, |why| account::recovery(&account.email, Some(why)))
        }
    }
}
