//! API keys, managed by a tenant itself or, for a lost or leaked key, by the operator.

use annals_model::{KeyId, TenantId};
use annals_store::postgres::access::{
    keys::{self, IssuedKey, Key, KeyOrder, NewKey},
    token::TokenSeed,
};
use axum::{Json, http::StatusCode};
use utoipa_axum::routes;

use super::{
    Routes,
    extract::{Access, Admin, Body, List, Operator, Paging, PagingQuery, Path},
    problem::ApiResult,
};

pub fn routes() -> Routes {
    Routes::default()
        .routes(routes!(create, list))
        .routes(routes!(revoke))
        .routes(routes!(create_for_tenant, list_for_tenant))
        .routes(routes!(revoke_for_tenant))
}

/// Create an API key
#[utoipa::path(
    post, path = "/v1/keys", operation_id = "createKey", tag = "keys",
    security(("key" = ["admin"])), request_body = NewKey,
    responses((status = 201, description = "The key, shown only this once.", body = IssuedKey)),
)]
async fn create(
    access: Access<Admin>,
    Body(key): Body<NewKey>,
) -> ApiResult<(StatusCode, Json<IssuedKey>)> {
    Ok((StatusCode::CREATED, Json(keys::create(access.db()?, key, TokenSeed::random()).await?)))
}

/// List API keys
#[utoipa::path(
    get, path = "/v1/keys", operation_id = "listKeys", tag = "keys",
    security(("key" = ["admin"])), params(PagingQuery),
    responses((status = 200, description = "A page of keys, without secrets.", body = List<Key>)),
)]
async fn list(access: Access<Admin>, Paging(page): Paging<KeyOrder>) -> ApiResult<Json<List<Key>>> {
    Ok(List::reply(keys::list(access.db()?, page).await?))
}

/// Revoke an API key
#[utoipa::path(
    delete, path = "/v1/keys/{keyId}", operation_id = "revokeKey", tag = "keys",
    security(("key" = ["admin"])),
    responses(
        (status = 204, description = "No node accepts it any more."),
        (status = 404, description = "`not_found`"),
    ),
)]
async fn revoke(access: Access<Admin>, Path(key): Path<KeyId>) -> ApiResult<StatusCode> {
    keys::revoke(access.db()?, key).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Create an API key for a tenant
#[utoipa::path(
    post, path = "/v1/tenants/{tenantId}/keys", operation_id = "createTenantKey", tag = "operator",
    security(("operator" = [])), request_body = NewKey,
    responses(
        (status = 201, description = "The key, shown only this once.", body = IssuedKey),
        (status = 404, description = "`not_found`"),
    ),
)]
async fn create_for_tenant(
    operator: Operator,
    Path(tenant): Path<TenantId>,
    Body(key): Body<NewKey>,
) -> ApiResult<(StatusCode, Json<IssuedKey>)> {
    Ok((
        StatusCode::CREATED,
        Json(keys::create(&operator.tenant(tenant)?, key, TokenSeed::random()).await?),
    ))
}

/// List a tenant's API keys
#[utoipa::path(
    get, path = "/v1/tenants/{tenantId}/keys", operation_id = "listTenantKeys", tag = "operator",
    security(("operator" = [])), params(PagingQuery),
    responses(
        (status = 200, description = "A page of keys, without secrets.", body = List<Key>),
        (status = 404, description = "`not_found`"),
    ),
)]
async fn list_for_tenant(
    operator: Operator,
    Path(tenant): Path<TenantId>,
    Paging(page): Paging<KeyOrder>,
) -> ApiResult<Json<List<Key>>> {
    Ok(List::reply(keys::list(&operator.tenant(tenant)?, page).await?))
}

/// Revoke a tenant's API key
#[utoipa::path(
    delete, path = "/v1/tenants/{tenantId}/keys/{keyId}", operation_id = "revokeTenantKey",
    tag = "operator", security(("operator" = [])),
    responses(
        (status = 204, description = "No node accepts it any more."),
        (status = 404, description = "`not_found`"),
    ),
)]
async fn revoke_for_tenant(
    operator: Operator,
    Path(tenant): Path<TenantId>,
    Path(key): Path<KeyId>,
) -> ApiResult<StatusCode> {
    keys::revoke(&operator.tenant(tenant)?, key).await?;
    Ok(StatusCode::NO_CONTENT)
}
