//! What a reply that stays open depends on: its key, and the server running.

use std::sync::Arc;

use annals_model::{DocId, TenantId};
use annals_store::{Permit, Result, async_trait};
use axum::{extract::FromRequestParts, http::request::Parts};
use tokio_util::sync::WaitForCancellationFutureOwned;

use super::access::bearer;
use crate::{
    api::problem::{ApiResult, Problem},
    app::App,
    token::Claims,
};

/// The request's key, to be checked again and again. It opens nothing: pair it with an `Access`.
pub struct Lease {
    app: Arc<App>,
    key: String,
}

impl Lease {
    pub fn server_stopping(&self) -> WaitForCancellationFutureOwned {
        self.app.stopping.clone().cancelled_owned()
    }

    /// The lease of another key, or for `None` of this one.
    pub fn of(&self, key: Option<&str>) -> Self {
        Self { app: self.app.clone(), key: key.unwrap_or(&self.key).to_owned() }
    }

    /// A token that ends with this key, which must be one of `tenant`.
    pub fn issue_token(&self, tenant: TenantId, claims: Claims) -> Result<String> {
        self.app.tenancy.issue_token(tenant, &self.key, claims)
    }

    /// Whether the key's tenant has erased a document with this id.
    pub async fn finds_erased(&self, id: DocId) -> Result<bool> {
        let Some(caller) = self.app.tenancy.authenticate(&self.key).await? else {
            return Ok(false);
        };
        Ok(!caller.storage.adapter().erased_among(&[id]).await?.is_empty())
    }
}

#[async_trait]
impl Permit for Lease {
    async fn holds(&self) -> Result<bool> {
        Ok(self.app.tenancy.authenticate(&self.key).await?.is_some())
    }
}

impl FromRequestParts<Arc<App>> for Lease {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> ApiResult<Self> {
        Ok(Self { app: app.clone(), key: bearer(parts)?.to_owned() })
    }
}
