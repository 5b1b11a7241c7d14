//! The operator's routes for tenants.

use annals_model::{
    TenantId, TenantName,
    governance::{ErasureOutcome, Tenant, TenantChange},
};
use annals_store::postgres::{
    access::{
        tenants::{self, NewTenant},
        token::TokenSeed,
    },
    log::sealing::{self, Compacted},
};
use axum::{Json, http::StatusCode};
use serde::Deserialize;
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use super::{
    Routes,
    extract::{Body, List, Operator, Paging, PagingQuery, Path, Query},
    problem::ApiResult,
};

pub fn routes() -> Routes {
    Routes::default()
        .routes(routes!(create, list))
        .routes(routes!(read, change, erase))
        .routes(routes!(compact))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct TenantRequest {
    /// Unique among tenants.
    name: TenantName,
}

/// Create a tenant
#[utoipa::path(
    post, path = "/v1/tenants", operation_id = "createTenant", tag = "operator",
    security(("operator" = [])), request_body = TenantRequest,
    responses(
        (status = 201, description = "The tenant, and a key with every scope.", body = NewTenant),
        (status = 409, description = "`already_exists`: the name is taken."),
    ),
)]
async fn create(
    operator: Operator,
    Body(body): Body<TenantRequest>,
) -> ApiResult<(StatusCode, Json<NewTenant>)> {
    Ok((
        StatusCode::CREATED,
        Json(tenants::create(operator.database()?, body.name, TokenSeed::random()).await?),
    ))
}

/// List tenants, by name
#[utoipa::path(
    get, path = "/v1/tenants", operation_id = "listTenants", tag = "operator",
    security(("operator" = [])), params(PagingQuery),
    responses((status = 200, description = "A page of tenants.", body = List<Tenant>)),
)]
async fn list(
    operator: Operator,
    Paging(page): Paging<TenantName>,
) -> ApiResult<Json<List<Tenant>>> {
    Ok(List::reply(tenants::list(operator.database()?, page).await?))
}

/// Read a tenant
#[utoipa::path(
    get, path = "/v1/tenants/{tenantId}", operation_id = "getTenant", tag = "operator",
    security(("operator" = [])),
    responses(
        (status = 200, description = "The tenant.", body = Tenant),
        (status = 404, description = "`not_found`"),
    ),
)]
async fn read(operator: Operator, Path(tenant): Path<TenantId>) -> ApiResult<Json<Tenant>> {
    Ok(Json(tenants::get(&operator.tenant(tenant)?).await?))
}

/// Rename a tenant, suspend it or set its quota
#[utoipa::path(
    patch, path = "/v1/tenants/{tenantId}", operation_id = "changeTenant", tag = "operator",
    security(("operator" = [])), request_body = TenantChange,
    responses(
        (status = 200, description = "The tenant, as every node now treats it.", body = Tenant),
        (status = 404, description = "`not_found`"),
        (status = 409, description = "`already_exists`: the name is taken."),
    ),
)]
async fn change(
    operator: Operator,
    Path(tenant): Path<TenantId>,
    Body(change): Body<TenantChange>,
) -> ApiResult<Json<Tenant>> {
    Ok(Json(tenants::change(&operator.tenant(tenant)?, change).await?))
}

/// Seal a tenant's documents now
///
/// It does what the background would do later, and changes no reply but `storedBytes`.
#[utoipa::path(
    post, path = "/v1/tenants/{tenantId}/compact", operation_id = "compact", tag = "operator",
    security(("operator" = [])),
    responses(
        (status = 200, description = "What was written before is sealed.", body = Compacted),
        (status = 404, description = "`not_found`"),
    ),
)]
async fn compact(operator: Operator, Path(tenant): Path<TenantId>) -> ApiResult<Json<Compacted>> {
    Ok(Json(sealing::compact(&operator.tenant(tenant)?).await?))
}

#[derive(Deserialize, IntoParams)]
#[serde(rename_all = "camelCase")]
#[into_params(parameter_in = Query)]
struct Options {
    /// Count, and change nothing.
    dry_run: Option<bool>,
}

/// Erase a suspended tenant
///
/// For a tenant that is erased already, it answers with the same receipt.
#[utoipa::path(
    delete, path = "/v1/tenants/{tenantId}", operation_id = "eraseTenant", tag = "operator",
    security(("operator" = [])), params(Options),
    responses(
        (status = 200, description = "The receipt, or a dry run's counts.", body = ErasureOutcome),
        (status = 404, description = "`not_found`"),
        (status = 409, description = "`not_suspended` or `legal_hold`"),
    ),
)]
async fn erase(
    operator: Operator,
    Path(tenant): Path<TenantId>,
    Query(Options { dry_run }): Query<Options>,
) -> ApiResult<Json<ErasureOutcome>> {
    let storage = operator.tenant(tenant)?;
    Ok(Json(match dry_run {
        Some(true) => ErasureOutcome::Previewed(tenants::preview_erasure(&storage).await?),
        _ => ErasureOutcome::Erased(Box::new(tenants::erase(&storage).await?)),
    }))
}
