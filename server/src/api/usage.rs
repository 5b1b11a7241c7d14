//! What a tenant stores, for the tenant itself and for the operator.

use annals_model::{TenantId, governance::Usage};
use annals_store::postgres::reports::usage;
use axum::Json;
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_axum::routes;

use super::{
    Routes,
    extract::{Access, Operator, Path, Query, Read},
    problem::ApiResult,
};

pub fn routes() -> Routes {
    Routes::default().routes(routes!(own)).routes(routes!(of_tenant))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Period {
    /// How many days to list, ending today.
    #[param(minimum = 1, maximum = 366, default = 30)]
    days: Option<u32>,
}

/// Read the usage and the quota
#[utoipa::path(
    get, path = "/v1/usage", operation_id = "getUsage", tag = "usage",
    security(("key" = ["read"])), params(Period),
    responses((status = 200, description = "What is stored, now and by day.", body = Usage)),
)]
async fn own(access: Access<Read>, Query(period): Query<Period>) -> ApiResult<Json<Usage>> {
    Ok(Json(usage::read(access.db()?, period.days).await?))
}

/// Read a tenant's usage
#[utoipa::path(
    get, path = "/v1/tenants/{tenantId}/usage", operation_id = "getTenantUsage", tag = "operator",
    security(("operator" = [])), params(Period),
    responses(
        (status = 200, description = "What is stored, now and by day.", body = Usage),
        (status = 404, description = "`not_found`"),
    ),
)]
async fn of_tenant(
    operator: Operator,
    Path(tenant): Path<TenantId>,
    Query(period): Query<Period>,
) -> ApiResult<Json<Usage>> {
    Ok(Json(usage::read(&operator.tenant(tenant)?, period.days).await?))
}
