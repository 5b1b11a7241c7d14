//! Permissions. A handler reaches storage only through these, and only a checked key makes one.

use std::{marker::PhantomData, sync::Arc};

use annals_model::{TenantId, governance::Principal};
use annals_store::{
    Documents, Error, Scope, Scopes,
    postgres::{Database, PostgresStorage},
};
use axum::{
    extract::FromRequestParts,
    http::{header, request::Parts},
};

use crate::{
    http::{
        App,
        problem::{ApiResult, Code, Problem},
    },
    telemetry,
    tenancy::Caller,
};

/// The scope that an [`Access`] proves.
pub trait Needs {
    const SCOPE: Scope;
}

macro_rules! scopes {
    ($($name:ident),+) => {$(
        pub enum $name {}

        impl Needs for $name {
            const SCOPE: Scope = Scope::$name;
        }
    )+};
}

scopes!(Read, Write, Prune, Erase, Admin);

/// One tenant's storage, opened by a key that has the scope `S`.
pub struct Access<S> {
    documents: Documents,
    postgres: Option<Arc<PostgresStorage>>,
    scopes: Scopes,
    needs: PhantomData<S>,
}

impl<S> Access<S> {
    pub fn documents(&self) -> &Documents {
        &self.documents
    }

    /// For what lies outside the `CollabStorage` contract. Answers 501 on any other storage.
    pub fn postgres(&self) -> ApiResult<&PostgresStorage> {
        Ok(self.postgres.as_deref().ok_or(Error::Unsupported("this route"))?)
    }

    /// Whether the key has another scope as well.
    pub fn allows(&self, scope: Scope) -> bool {
        self.scopes.contains(scope)
    }
}

impl<S: Needs> FromRequestParts<Arc<App>> for Access<S> {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> ApiResult<Self> {
        Self::open(app.tenancy.authenticate(bearer(parts)?).await?, parts, app).await
    }
}

/// An [`Access`] for the calls that editors make all day. The key is checked within the handler's
/// own round trips to the storage, so the handler must answer nothing without one.
pub struct Quick<S>(pub Access<S>);

impl<S: Needs> FromRequestParts<Arc<App>> for Quick<S> {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> ApiResult<Self> {
        Access::open(app.tenancy.recognize(bearer(parts)?).await?, parts, app).await.map(Self)
    }
}

impl<S: Needs> Access<S> {
    async fn open(caller: Option<Caller>, parts: &mut Parts, app: &App) -> ApiResult<Self> {
        let caller = caller.ok_or_else(|| {
            unauthenticated("the API key is unknown, expired or revoked; use a current one")
        })?;
        telemetry::note_tenant(caller.tenant);
        app.fairness.admit(caller.tenant, caller.terms.requests_per_second).await?;
        if !caller.terms.scopes.contains(S::SCOPE) {
            if let Some(storage) = &caller.postgres {
                super::refusal::audit(storage, parts, S::SCOPE).await?;
            }
            let detail = format!("this needs the `{}` scope; use a key that has it", S::SCOPE);
            return Err(Problem::lacking(S::SCOPE, detail));
        }
        let sequencers = app.sequencers.clone();
        Ok(Self {
            documents: Documents::new(
                caller.storage,
                caller.tenant,
                caller.terms.policy,
                sequencers,
            )
            .with_default_format(caller.terms.default_format),
            postgres: caller.postgres,
            scopes: caller.terms.scopes,
            needs: PhantomData,
        })
    }
}

/// All tenants, opened by the operator's key.
pub struct Operator(Arc<App>);

impl Operator {
    /// Answers 501 on any storage but PostgreSQL.
    pub fn database(&self) -> ApiResult<&Database> {
        Ok(self.0.tenancy.database()?)
    }

    /// One tenant's storage, whose audit log will name the operator.
    pub fn tenant(&self, id: TenantId) -> ApiResult<PostgresStorage> {
        Ok(self.database()?.storage(id).acting_as(Principal::Operator))
    }
}

impl FromRequestParts<Arc<App>> for Operator {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> ApiResult<Self> {
        let key = app.operator_key.as_ref().ok_or_else(|| {
            unauthenticated("operator routes are off; start the server with ANNALS_OPERATOR_KEY")
        })?;
        if !key.check(bearer(parts)?).await? {
            return Err(unauthenticated("this route takes ANNALS_OPERATOR_KEY; send that key"));
        }
        Ok(Self(app.clone()))
    }
}

pub(super) fn bearer(parts: &Parts) -> ApiResult<&str> {
    let header = parts.headers.get(header::AUTHORIZATION);
    match header.and_then(|value| value.to_str().ok()?.trim().split_once(' ')) {
        Some((scheme, key)) if scheme.eq_ignore_ascii_case("Bearer") => Ok(key.trim_start()),
        _ => Err(unauthenticated("no key was sent; add the header `Authorization: Bearer KEY`")),
    }
}

fn unauthenticated(detail: &str) -> Problem {
    Problem::new(Code::Unauthenticated, detail)
}
