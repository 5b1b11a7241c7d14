//! Named versions, which keep their state when the history is pruned.

use annals_model::{DocId, NamedVersion, Seq, Uid, UserId, VersionInfo, VersionName};
use annals_store::Error;
use axum::{Json, http::StatusCode};
use serde::Deserialize;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::{
    Routes,
    extract::{Access, Body, List, Paging, PagingQuery, Path, Read, Write},
    problem::ApiResult,
};

pub fn routes() -> Routes {
    Routes::default().routes(routes!(list)).routes(routes!(read, save, delete))
}

/// List named versions, by name
#[utoipa::path(
    get, path = "/v1/docs/{id}/versions", operation_id = "listVersions", tag = "replay",
    security(("key" = ["read"]), ("token" = ["read"])), params(PagingQuery),
    responses(
        (status = 200, description = "A page, without states.", body = List<VersionInfo>),
        (status = 404, description = "`doc_not_found`"),
        (status = 501, description = "`needs_postgres`: the adapter has no named versions."),
    ),
)]
async fn list(
    access: Access<Read>,
    Path(id): Path<DocId>,
    Paging(page): Paging<VersionName>,
) -> ApiResult<Json<List<VersionInfo>>> {
    let page = access.documents().storage().list_versions(&id, page).await?;
    Ok(List::reply(page.ok_or(Error::DocNotFound)?))
}

/// Read a named version
#[utoipa::path(
    get, path = "/v1/docs/{id}/versions/{name}", operation_id = "getVersion", tag = "replay",
    security(("key" = ["read"]), ("token" = ["read"])),
    responses(
        (status = 200, description = "The version, with its state.", body = NamedVersion),
        (status = 404, description = "`doc_not_found`, or `not_found` if only the name is."),
        (status = 501, description = "`needs_postgres`: the adapter has no named versions."),
    ),
)]
async fn read(
    access: Access<Read>,
    Path(id): Path<DocId>,
    Path(name): Path<VersionName>,
) -> ApiResult<Json<NamedVersion>> {
    Ok(Json(access.documents().named_version(&id, &name).await?))
}

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Naming {
    seq: Seq,
    /// The document that is meant, should its id have been used again.
    uid: Option<Uid>,
    /// Who gives the name.
    user_id: Option<UserId>,
}

/// Name a version, or move a name
#[utoipa::path(
    put, path = "/v1/docs/{id}/versions/{name}", operation_id = "saveVersion", tag = "replay",
    security(("key" = ["write"]), ("token" = ["write"])), request_body = Naming,
    responses(
        (status = 201, description = "The name is new.", body = VersionInfo),
        (status = 200, description = "The name moved, or was there already.", body = VersionInfo),
        (status = 404, description = "`doc_not_found`, or `not_found` past the head."),
        (status = 410, description = "`history_pruned`, with `earliestSeq`."),
        (status = 422, description = "`not_replayable`: `opaque`, with no snapshot at that seq."),
        (status = 501, description = "`needs_postgres`: the adapter has no named versions."),
    ),
)]
async fn save(
    access: Access<Write>,
    Path(id): Path<DocId>,
    Path(name): Path<VersionName>,
    Body(Naming { seq, uid, user_id }): Body<Naming>,
) -> ApiResult<(StatusCode, Json<VersionInfo>)> {
    let named =
        access.documents().name_version_as(&id, uid, name, seq, access.author(user_id)).await?;
    Ok((if named.is_new { StatusCode::CREATED } else { StatusCode::OK }, Json(named.version)))
}

/// Delete a named version
#[utoipa::path(
    delete, path = "/v1/docs/{id}/versions/{name}", operation_id = "deleteVersion", tag = "replay",
    security(("key" = ["write"]), ("token" = ["write"])),
    responses(
        (status = 204, description = "It is gone, or was never there."),
        (status = 501, description = "`needs_postgres`: the adapter has no named versions."),
    ),
)]
async fn delete(
    access: Access<Write>,
    Path(id): Path<DocId>,
    Path(name): Path<VersionName>,
) -> ApiResult<StatusCode> {
    access.documents().storage().delete_version(&id, &name).await?;
    Ok(StatusCode::NO_CONTENT)
}
