//! The link that `annals serve --demo` prints.

use std::sync::Arc;

use annals_store::Error;
use axum::extract::{Path, State};

use super::{
    Routes,
    extract::{Identity, Visitor},
    reply::{PageResult, redirect},
};
use crate::app::App;

pub fn routes() -> Routes {
    Routes::default().get("/demo/{token}", enter)
}

/// A GET that signs in, so that the demo is one click away. Whoever used it may use it again.
async fn enter(
    visitor: Visitor,
    State(app): State<Arc<App>>,
    Path(token): Path<String>,
) -> PageResult {
    let spent = || {
        let why = "this link has been used, or is from an earlier start; `annals serve --demo` prints a new one";
        Error::NotFound(why.into())
    };
    let ticket = app.demo.as_ref().filter(|ticket| ticket.matches(&token)).ok_or_else(spent)?;
    let is_back = matches!(
        visitor.identity(),
        Ok(Identity::Account(account)) if account.member_id == ticket.account.member_id
    );
    match (ticket.take(), is_back) {
        (true, _) => visitor.sign_in(&ticket.account).await?,
        (false, true) => {}
        (false, false) => return Err(spent().into()),
    }
    redirect(&ticket.landing)
}
