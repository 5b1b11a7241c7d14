//! Reading a document's log: from the latest snapshot, from an earlier one, or entries alone.

use annals_model::{
    self as model, Budget, DocId, DocInfo, Entry, FormatName, Seq, Slice, Timestamp, Uid,
    chain::Hash,
};
use annals_store::storage::Range;
use axum::Json;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use super::{
    Routes,
    extract::{CachedAuth, Path, Query, Read},
    problem::{ApiResult, Problem},
};

pub fn routes() -> Routes {
    Routes::default().routes(routes!(load)).routes(routes!(history)).routes(routes!(entries))
}

/// A snapshot and the entries after it.
#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct History {
    uid: Uid,
    format: FormatName,
    snapshot_seq: Seq,
    snapshot: model::Json,
    entries: Vec<Entry>,
    head_seq: Seq,
    /// The hash chain's link at `headSeq`. Only PostgreSQL keeps a chain.
    #[serde(skip_serializing_if = "Option::is_none")]
    head_link: Option<Hash>,
    earliest_seq: Seq,
    created_at: Timestamp,
    /// The time of the entry at the head, or of creation while there is none.
    updated_at: Timestamp,
    /// The reply is full. Go on with `entries?after=`.
    more: bool,
}

impl From<(Slice, Option<Hash>)> for History {
    fn from((Slice { doc, snapshot, entries, more }, head_link): (Slice, Option<Hash>)) -> Self {
        Self {
            uid: doc.uid,
            format: doc.format,
            snapshot_seq: snapshot.seq,
            snapshot: snapshot.state,
            entries,
            head_seq: doc.head_seq,
            head_link,
            earliest_seq: doc.earliest_seq,
            created_at: doc.created_at,
            updated_at: doc.updated_at,
            more,
        }
    }
}

/// Load a document
#[utoipa::path(
    get, path = "/v1/docs/{id}", operation_id = "load", tag = "documents",
    security(("key" = ["read"])),
    responses(
        (status = 200, description = "The latest snapshot and what follows.", body = History),
        (status = 404, description = "`doc_not_found`"),
    ),
)]
async fn load(
    CachedAuth(access): CachedAuth<Read>,
    Path(id): Path<DocId>,
) -> ApiResult<Json<History>> {
    Ok(Json(access.documents().linked_slice(&id, None).await?.into()))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Span {
    /// Start at the greatest snapshot at or before this. The default is `earliestSeq`.
    from: Option<Seq>,
    /// The last entry to return. The default is the head.
    to: Option<Seq>,
}

/// Read part of a history
#[utoipa::path(
    get, path = "/v1/docs/{id}/history", operation_id = "history", tag = "documents",
    security(("key" = ["read"])), params(Span),
    responses(
        (status = 200, description = "A snapshot and the entries up to `to`.", body = History),
        (status = 404, description = "`doc_not_found`"),
        (status = 410, description = "`history_pruned`, with `earliestSeq`."),
    ),
)]
async fn history(
    CachedAuth(access): CachedAuth<Read>,
    Path(id): Path<DocId>,
    Query(Span { from, to }): Query<Span>,
) -> ApiResult<Json<History>> {
    Ok(Json(access.documents().linked_slice(&id, Some(Range { from, to })).await?.into()))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Run {
    /// Start after this entry. The default is `earliestSeq`.
    after: Option<Seq>,
    /// Read only the history that has this link at `after`.
    link: Option<Hash>,
    /// The last entry to return. The default is the head.
    to: Option<Seq>,
    /// The most entries to return. A reply never carries more than 10,000.
    #[param(value_type = Option<u64>, minimum = 1)]
    limit: Option<String>,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct Entries {
    /// Changes if the document was erased and created again between two replies.
    uid: Uid,
    format: FormatName,
    entries: Vec<Entry>,
    /// The hash chain's link at the last entry or, with none, at `after`. Only PostgreSQL keeps one.
    #[serde(skip_serializing_if = "Option::is_none")]
    link: Option<Hash>,
    head_seq: Seq,
    earliest_seq: Seq,
    created_at: Timestamp,
    /// The time of the entry at the head, or of creation while there is none.
    updated_at: Timestamp,
    /// The reply is full. Ask again after its last entry.
    more: bool,
}

/// Read entries
#[utoipa::path(
    get, path = "/v1/docs/{id}/entries", operation_id = "listEntries", tag = "documents",
    security(("key" = ["read"])), params(Run),
    responses(
        (status = 200, description = "Entries in order.", body = Entries),
        (status = 404, description = "`doc_not_found`"),
        (status = 409, description = "`history_diverged`: the log has another `link`."),
        (status = 410, description = "`history_pruned`, with `earliestSeq`."),
    ),
)]
async fn entries(
    CachedAuth(access): CachedAuth<Read>,
    Path(id): Path<DocId>,
    Query(Run { after, link, to, limit }): Query<Run>,
) -> ApiResult<Json<Entries>> {
    let limit = match limit.map_or(Ok(usize::MAX), |limit| limit.parse()) {
        Ok(limit @ 1..) => limit.min(Budget::REPLY.entries),
        _ => return Err(Problem::invalid("limit: must be a whole number, 1 or more")),
    };
    let range = Range { from: after, to };
    let read = access.documents().linked_entries(&id, range, link, Budget::entries(limit)).await?;
    let DocInfo { uid, format, head_seq, earliest_seq, created_at, updated_at, .. } = read.page.doc;
    let (entries, link, more) = (read.page.entries, read.link, read.page.more);
    Ok(Json(Entries {
        uid,
        format,
        entries,
        link,
        head_seq,
        earliest_seq,
        created_at,
        updated_at,
        more,
    }))
}
