//! Legal holds. What one covers is exported through `/v1/export`.

use annals_model::{
    DocId, DocInfo, HoldId,
    governance::{Hold, HoldOrder, NewHold},
};
use annals_store::postgres::governance::holds;
use axum::{Json, http::StatusCode};
use utoipa_axum::routes;

use super::{
    Routes,
    extract::{Access, Admin, Body, List, Paging, PagingQuery, Path},
    problem::ApiResult,
};

pub fn routes() -> Routes {
    Routes::default()
        .routes(routes!(place, list))
        .routes(routes!(show, release))
        .routes(routes!(documents))
}

/// Place a legal hold
///
/// Once it is acknowledged, no node deletes anything that it covers.
#[utoipa::path(
    post, path = "/v1/holds", operation_id = "placeHold", tag = "holds",
    security(("key" = ["admin"])), request_body = NewHold,
    responses((status = 201, description = "The hold is in force.", body = Hold)),
)]
async fn place(
    access: Access<Admin>,
    Body(hold): Body<NewHold>,
) -> ApiResult<(StatusCode, Json<Hold>)> {
    Ok((StatusCode::CREATED, Json(holds::place(access.db()?, hold).await?)))
}

/// List the holds in force
#[utoipa::path(
    get, path = "/v1/holds", operation_id = "listHolds", tag = "holds",
    security(("key" = ["admin"])), params(PagingQuery),
    responses((status = 200, description = "A page of holds, oldest first.", body = List<Hold>)),
)]
async fn list(
    access: Access<Admin>,
    Paging(page): Paging<HoldOrder>,
) -> ApiResult<Json<List<Hold>>> {
    Ok(List::reply(holds::list(access.db()?, page).await?))
}

/// Read a hold
#[utoipa::path(
    get, path = "/v1/holds/{holdId}", operation_id = "getHold", tag = "holds",
    security(("key" = ["admin"])),
    responses(
        (status = 200, description = "The hold.", body = Hold),
        (status = 404, description = "`not_found`"),
    ),
)]
async fn show(access: Access<Admin>, Path(hold): Path<HoldId>) -> ApiResult<Json<Hold>> {
    Ok(Json(holds::get(access.db()?, hold).await?))
}

/// List the documents that a hold covers
#[utoipa::path(
    get, path = "/v1/holds/{holdId}/documents", operation_id = "listHeldDocs", tag = "holds",
    security(("key" = ["admin"])), params(PagingQuery),
    responses(
        (status = 200, description = "A page of documents, by id.", body = List<DocInfo>),
        (status = 404, description = "`not_found`"),
    ),
)]
async fn documents(
    access: Access<Admin>,
    Path(hold): Path<HoldId>,
    Paging(page): Paging<DocId>,
) -> ApiResult<Json<List<DocInfo>>> {
    Ok(List::reply(holds::documents(access.db()?, hold, page).await?))
}

/// Release a hold
///
/// The threads that were kept for it alone are deleted, so export them first.
#[utoipa::path(
    delete, path = "/v1/holds/{holdId}", operation_id = "releaseHold", tag = "holds",
    security(("key" = ["admin"])),
    responses(
        (status = 204, description = "It is released."),
        (status = 404, description = "`not_found`"),
    ),
)]
async fn release(access: Access<Admin>, Path(hold): Path<HoldId>) -> ApiResult<StatusCode> {
    holds::release(access.db()?, hold).await?;
    Ok(StatusCode::NO_CONTENT)
}
