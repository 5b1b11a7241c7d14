//! Checkpoints, verifying a document, and rebuilding the snapshots that fail.

use annals_model::{
    DocId,
    governance::{Checkpoint, Rebuilt, Verification},
    signature::Signed,
};
use annals_store::postgres::{governance::rebuild, log::proof};
use axum::Json;
use serde::Deserialize;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::{
    Routes,
    extract::{Access, Admin, Body, Path, Read},
    problem::ApiResult,
};

pub fn routes() -> Routes {
    Routes::default().routes(routes!(checkpoint)).routes(routes!(verify)).routes(routes!(rebuild))
}

/// Get a signed checkpoint
///
/// Keep it outside Annals: only a checkpoint shows that the database was later rolled back.
#[utoipa::path(
    get, path = "/v1/docs/{id}/checkpoint", operation_id = "getCheckpoint", tag = "governance",
    security(("key" = ["read"])),
    responses(
        (status = 200, description = "The document's head, signed.", body = Signed<Checkpoint>),
        (status = 404, description = "`doc_not_found`"),
        (status = 501, description = "`needs_postgres`"),
    ),
)]
async fn checkpoint(
    access: Access<Read>,
    Path(id): Path<DocId>,
) -> ApiResult<Json<Signed<Checkpoint>>> {
    Ok(Json(proof::checkpoint(access.db()?, &id).await?))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct Against {
    /// As it was given earlier.
    checkpoint: Option<Signed<Checkpoint>>,
}

/// Verify a document
///
/// Checks its entries, authors, snapshots and named versions, and locates the first fault.
#[utoipa::path(
    post, path = "/v1/docs/{id}/verify", operation_id = "verifyDoc", tag = "governance",
    security(("key" = ["read"])), request_body = Option<Against>,
    responses(
        (status = 200, description = "The outcome, also where `ok` is false.", body = Verification),
        (status = 404, description = "`doc_not_found`"),
        (status = 501, description = "`needs_postgres`"),
    ),
)]
async fn verify(
    access: Access<Read>,
    Path(id): Path<DocId>,
    body: Option<Body<Against>>,
) -> ApiResult<Json<Verification>> {
    let checkpoint = body.and_then(|Body(against)| against.checkpoint);
    Ok(Json(proof::verify(access.db()?, &id, checkpoint.as_ref()).await?))
}

/// Rebuild wrong snapshots
///
/// Replays an intact log, and replaces each snapshot and named version that differs from it.
#[utoipa::path(
    post, path = "/v1/docs/{id}/rebuild", operation_id = "rebuildSnapshots", tag = "governance",
    security(("key" = ["admin"])),
    responses(
        (status = 200, description = "How many were replaced.", body = Rebuilt),
        (status = 404, description = "`doc_not_found`"),
        (status = 409, description = "`legal_hold`"),
        (status = 422, description = "`not_replayable`. `invalid_snapshot`: the log is not intact."),
        (status = 501, description = "`needs_postgres`"),
    ),
)]
async fn rebuild(access: Access<Admin>, Path(id): Path<DocId>) -> ApiResult<Json<Rebuilt>> {
    Ok(Json(rebuild::rebuild(access.db()?, &id).await?))
}
