//! What a document said at one of its versions.

use annals_model::{self as model, DocId, Seq};
use axum::Json;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use super::{
    Routes,
    extract::{Access, Path, Query, Read},
    problem::ApiResult,
};

pub fn routes() -> Routes {
    Routes::default().routes(routes!(state))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Moment {
    /// The version to read. The default is the head.
    seq: Option<Seq>,
}

#[derive(Serialize, ToSchema)]
struct State {
    seq: Seq,
    /// In the shape of the format's snapshots.
    state: model::Json,
}

/// Read a version
#[utoipa::path(
    get, path = "/v1/docs/{id}/state", operation_id = "state", tag = "replay",
    security(("key" = ["read"])), params(Moment),
    responses(
        (status = 200, description = "The document after that entry.", body = State),
        (status = 404, description = "`doc_not_found`, or `not_found` past the head."),
        (status = 410, description = "`history_pruned`, with `earliestSeq`."),
        (status = 422, description = "`not_replayable`: `opaque`, with no snapshot at that seq."),
    ),
)]
async fn state(
    access: Access<Read>,
    Path(id): Path<DocId>,
    Query(moment): Query<Moment>,
) -> ApiResult<Json<State>> {
    let snapshot = access.documents().state(&id, moment.seq).await?;
    Ok(Json(State { seq: snapshot.seq, state: snapshot.state }))
}
