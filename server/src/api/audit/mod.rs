//! The audit log: as a list, as a file for a spreadsheet, and checked.

mod sheet;

use annals_model::{
    DocId, Timestamp, UserId,
    chain::Hash,
    governance::{Action, AuditFilter, AuditOrder, AuditRow, AuditVerdict, Principal},
};
use annals_store::postgres::{audit, db::TenantDb};
use axum::{Json, response::Response};
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_axum::routes;

use super::{
    Routes,
    download::attachment,
    extract::{Access, Admin, List, Paging, PagingQuery, Query, query_time},
    problem::{ApiResult, Problem},
};

pub fn routes() -> Routes {
    Routes::default().routes(routes!(list)).routes(routes!(csv)).routes(routes!(verify))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Conditions {
    /// Who acted. A bare `keyId` will do for a key.
    #[param(value_type = Option<Principal>, inline)]
    actor: Option<String>,
    #[param(inline)]
    action: Option<Action>,
    /// A document's id. It also finds the rows of erased documents that had it.
    doc: Option<DocId>,
    /// The user whom the act was about, also after their erasure.
    user: Option<UserId>,
    /// Only refused attempts, or only what was done.
    refused: Option<bool>,
    /// At or after this time.
    #[param(value_type = Option<Timestamp>)]
    since: Option<String>,
    /// At or before this time.
    #[param(value_type = Option<Timestamp>)]
    until: Option<String>,
}

impl Conditions {
    fn filter(self) -> ApiResult<AuditFilter> {
        let Self { actor, action, doc, user, refused, since, until } = self;
        let actor = actor.map(|actor| actor.parse().map(Principal::Key).or_else(|_| actor.parse()));
        let actor = actor.transpose().map_err(|why| Problem::invalid(format!("actor: {why}")))?;
        let since = since.map(|time| query_time("since", &time)).transpose()?;
        let until = until.map(|time| query_time("until", &time)).transpose()?;
        Ok(AuditFilter { actor, action, doc, user, refused, since, until })
    }
}

/// List the audit log, newest first
#[utoipa::path(
    get, path = "/v1/audit", operation_id = "listAudit", tag = "audit",
    security(("key" = ["admin"])), params(Conditions, PagingQuery),
    responses((status = 200, description = "A page of rows.", body = List<AuditRow>)),
)]
async fn list(
    access: Access<Admin>,
    Query(conditions): Query<Conditions>,
    Paging(page): Paging<AuditOrder>,
) -> ApiResult<Json<List<AuditRow>>> {
    Ok(List::reply(audit::list(access.db()?, &conditions.filter()?, page).await?))
}

/// Download the audit log for a spreadsheet
///
/// Text that a spreadsheet would run as a formula has a `'` before it.
#[utoipa::path(
    get, path = "/v1/audit.csv", operation_id = "exportAudit", tag = "audit",
    security(("key" = ["admin"])), params(Conditions),
    responses((status = 200, description = "Every row.", body = String, content_type = "text/csv")),
)]
async fn csv(access: Access<Admin>, Query(conditions): Query<Conditions>) -> ApiResult<Response> {
    download(access.db()?, conditions.filter()?).await
}

pub async fn download(storage: &TenantDb, filter: AuditFilter) -> ApiResult<Response> {
    let pieces = sheet::pieces(storage.clone(), filter).await?;
    Ok(attachment("audit.csv", "text/csv; charset=utf-8", pieces))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Earlier {
    /// The `link` of an earlier check, which the log must still have.
    link: Option<Hash>,
}

/// Check that the audit log was not tampered with
#[utoipa::path(
    get, path = "/v1/audit/verify", operation_id = "verifyAudit", tag = "audit",
    security(("key" = ["admin"])), params(Earlier),
    responses((status = 200, description = "The verdict, good or bad.", body = AuditVerdict)),
)]
async fn verify(
    access: Access<Admin>,
    Query(Earlier { link }): Query<Earlier>,
) -> ApiResult<Json<AuditVerdict>> {
    Ok(Json(audit::verify(access.db()?, link).await?))
}
