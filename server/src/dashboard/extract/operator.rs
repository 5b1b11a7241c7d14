//! The operator's permission. It opens no tenant's content: that takes a [`Member`](super::Member).

use std::sync::Arc;

use annals_model::{
    TenantId,
    governance::{Action, Principal, Role},
};
use annals_store::{
    Error,
    postgres::{
        access::tenants,
        audit::{self, AuditEvent},
        db::TenantDb,
    },
};
use axum::{extract::FromRequestParts, http::request::Parts};

use super::Visitor;
use crate::{
    app::App,
    dashboard::reply::{Failure, PageResult},
};

pub struct Operator {
    visitor: Visitor,
    joined: Vec<(TenantId, Role)>,
}

impl Operator {
    pub fn visitor(&self) -> &Visitor {
        &self.visitor
    }

    /// For the tenant's settings and usage. Its audit log will name the operator.
    pub fn tenant(&self, id: TenantId) -> TenantDb {
        self.visitor.database().tenant(id).acting_as(Principal::Operator)
    }

    /// The tenant's audit log has it before the session does.
    pub async fn join(&self, id: TenantId, role: Role) -> PageResult<()> {
        self.record(id, AuditEvent::new(Action::OperatorJoin).detail("role", role)).await?;
        self.visitor.set_joined(self.all_but(id).chain([(id, role)]).collect()).await
    }

    pub async fn leave(&self, id: TenantId) -> PageResult<()> {
        let others = Vec::from_iter(self.all_but(id));
        if others.len() == self.joined.len() {
            return Ok(());
        }
        self.visitor.set_joined(others).await?;
        match self.record(id, AuditEvent::new(Action::OperatorLeave)).await {
            Err(Error::NotFound(_)) => Ok(()),
            recorded => Ok(recorded?),
        }
    }

    fn all_but(&self, id: TenantId) -> impl Iterator<Item = (TenantId, Role)> {
        self.joined.iter().copied().filter(move |(tenant, _)| *tenant != id)
    }

    async fn record(&self, id: TenantId, event: AuditEvent) -> Result<(), Error> {
        let storage = self.tenant(id);
        tenants::get(&storage).await?;
        audit::record_alone(&storage, event).await
    }
}

impl FromRequestParts<Arc<App>> for Operator {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> PageResult<Self> {
        let visitor = Visitor::from_request_parts(parts, app).await?;
        Ok(Self { joined: visitor.joined_as_operator()?.to_vec(), visitor })
    }
}
