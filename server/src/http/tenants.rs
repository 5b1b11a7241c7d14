//! The operator's routes for tenants.

use annals_model::TenantName;
use annals_store::postgres::{NewTenant, Tenant};
use axum::{Json, http::StatusCode};
use serde::Deserialize;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::{
    Routes,
    extract::{Body, List, Operator, Paging, PagingQuery},
    problem::ApiResult,
};

pub fn routes() -> Routes {
    Routes::default().routes(routes!(create, list))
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
    Ok((StatusCode::CREATED, Json(operator.database()?.create_tenant(body.name).await?)))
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
    Ok(List::reply(operator.database()?.list_tenants(page).await?))
}
