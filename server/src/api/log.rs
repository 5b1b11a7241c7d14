//! Writing a document's log: appends, snapshots and pruning.

use annals_model::{self as model, DocId, Seq, Snapshot, Submission, Uid, chain::Hash};
use annals_store::{
    Error, Scope, Stored,
    storage::{Act, OnExisting},
};
use axum::{Json, http::StatusCode};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::{
    Routes,
    extract::{Access, Body, Bounded, CachedAuth, Path, Prune, Write},
    problem::ApiResult,
};

pub fn routes() -> Routes {
    Routes::default().routes(routes!(append)).routes(routes!(save_snapshot)).routes(routes!(prune))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct NewEntries {
    #[schema(value_type = Vec<Submission>, max_items = 10000)]
    entries: Bounded<Submission>,
    /// Write only to this document, not to a later one with its id.
    uid: Option<Uid>,
    /// Write only to the history that has this link before the first entry. It needs seqs.
    link: Option<Hash>,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct Head {
    pub head_seq: Seq,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct Appended {
    head_seq: Seq,
    /// The hash chain's link at the last of the entries. Only PostgreSQL keeps a chain.
    #[serde(skip_serializing_if = "Option::is_none")]
    link: Option<Hash>,
}

impl From<Stored> for Appended {
    fn from(Stored { head_seq, link }: Stored) -> Self {
        Self { head_seq, link }
    }
}

/// Append entries
///
/// They are stored together or not at all. Entries that are already stored and identical count as
/// a retry.
#[utoipa::path(
    post, path = "/v1/docs/{id}/entries", operation_id = "append", tag = "documents",
    security(("key" = ["write"])), request_body = NewEntries,
    responses(
        (status = 200, description = "The entries are durable.", body = Appended),
        (status = 404, description = "`doc_not_found`"),
        (status = 409, description = "`seq_conflict` or `history_diverged`, with `headSeq`."),
        (status = 422, description = "`invalid_patch`, with `seq`."),
    ),
)]
async fn append(
    CachedAuth(access): CachedAuth<Write>,
    Path(id): Path<DocId>,
    Body(NewEntries { entries, uid, link }): Body<NewEntries>,
) -> ApiResult<Json<Appended>> {
    Ok(Json(access.documents().append_linked(&id, uid, link, entries.0).await?.into()))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct NewSnapshot {
    snapshot: model::Json,
    /// Write only to this document, not to a later one with its id.
    uid: Option<Uid>,
    /// Write only to the history that has this link at the snapshot's seq.
    link: Option<Hash>,
    /// With `false`, a different snapshot at that seq stays, whatever the key may do.
    replace: Option<bool>,
}

/// Save a snapshot
///
/// Replacing a different snapshot at that seq also needs the `prune` scope.
#[utoipa::path(
    put, path = "/v1/docs/{id}/snapshots/{seq}", operation_id = "saveSnapshot", tag = "documents",
    security(("key" = ["write"])), request_body = NewSnapshot,
    responses(
        (status = 204, description = "The snapshot is durable."),
        (status = 404, description = "`doc_not_found`"),
        (status = 409, description = "`seq_conflict`: past the head. `history_diverged`: see `link`. `already_exists`: see `replace`."),
        (status = 410, description = "`history_pruned`, with `earliestSeq`."),
        (status = 422, description = "`invalid_snapshot`: not the replayed state."),
    ),
)]
async fn save_snapshot(
    CachedAuth(access): CachedAuth<Write>,
    Path(id): Path<DocId>,
    Path(seq): Path<Seq>,
    Body(body): Body<NewSnapshot>,
) -> ApiResult<StatusCode> {
    let keeps = body.replace == Some(false);
    let replaces = !keeps && access.allows(Scope::Prune);
    let existing = if replaces { OnExisting::Replace } else { OnExisting::Refuse };
    let snapshot = Snapshot { seq, state: body.snapshot };
    match access
        .documents()
        .save_linked_snapshot(&id, body.uid, body.link, snapshot, existing)
        .await
    {
        Err(Error::SnapshotExists) if keeps => {
            let detail = "a different snapshot is stored at that seq, and `replace` is false";
            return Err(Error::AlreadyExists(detail.to_owned()).into());
        }
        Err(refusal @ Error::SnapshotExists) => {
            access.documents().storage().witness(Act::RefusedReplacement { id: &id, seq }).await?;
            return Err(refusal.into());
        }
        saved => saved?,
    }
    Ok(StatusCode::NO_CONTENT)
}

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Keep {
    /// How many of the newest snapshots stay. Below 1, nothing is deleted.
    keep_snapshots: i64,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct Floor {
    earliest_seq: Seq,
}

/// Delete the history before the newest snapshots
#[utoipa::path(
    post, path = "/v1/docs/{id}/prune", operation_id = "prune", tag = "documents",
    security(("key" = ["prune"])), request_body = Keep,
    responses(
        (status = 200, description = "The oldest version left; 0 if no such document.", body = Floor),
    ),
)]
async fn prune(
    access: Access<Prune>,
    Path(id): Path<DocId>,
    Body(body): Body<Keep>,
) -> ApiResult<Json<Floor>> {
    let floor = access.documents().prune(&id, body.keep_snapshots.try_into().unwrap_or(0)).await?;
    Ok(Json(Floor { earliest_seq: floor.unwrap_or_default() }))
}
