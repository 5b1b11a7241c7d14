//! The permission to change one's own account.

use std::sync::Arc;

use annals_store::postgres::access::accounts::Account;
use axum::{extract::FromRequestParts, http::request::Parts};

use super::{Identity, Visitor};
use crate::{
    app::App,
    dashboard::reply::{Failure, PageResult},
};

/// Someone who is signed in with an account, which the operator is not.
pub struct Owner {
    pub visitor: Visitor,
    pub account: Account,
}

impl FromRequestParts<Arc<App>> for Owner {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> PageResult<Self> {
        let visitor = Visitor::from_request_parts(parts, app).await?;
        let Identity::Account(account) = visitor.identity()? else {
            return Err(Failure::no_page());
        };
        Ok(Self { account: account.clone(), visitor })
    }
}
