//! Checkpoints, and verifying that a document was not changed outside Annals.

use annals_model::{
    DocId,
    governance::{Checkpoint, Verification},
    signature::Signed,
};
use axum::Json;
use serde::Deserialize;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::{
    Routes,
    extract::{Access, Body, Path, Read},
    problem::ApiResult,
};

pub fn routes() -> Routes {
    Routes::default().routes(routes!(checkpoint)).routes(routes!(verify))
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
    Ok(Json(access.postgres()?.checkpoint(&id).await?))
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
    Ok(Json(access.postgres()?.verify(&id, checkpoint.as_ref()).await?))
}
