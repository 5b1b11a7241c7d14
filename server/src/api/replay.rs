//! What a document said at any moment, who wrote it, and bringing it back.

use annals_model::{
    At, Author, Blame, Diff, DocId, Revert, Reverted, Seq, State, Timestamp, Uid, UserId,
    VersionName,
    format::restore::{Restore as RestoreRequest, VersionRef},
};
use annals_store::Scope;
use axum::Json;
use serde::Deserialize;
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use super::{
    Routes,
    extract::{
        Access, Body, CachedAuth, List, Paging, PagingQuery, Path, Query, Read, Write, query_time,
    },
    log::Head,
    problem::{ApiResult, Problem},
};

pub fn routes() -> Routes {
    Routes::default()
        .routes(routes!(state))
        .routes(routes!(blame))
        .routes(routes!(diff))
        .routes(routes!(authors))
        .routes(routes!(restore))
        .routes(routes!(revert))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Moment {
    /// The version after this entry. The default is the head.
    seq: Option<Seq>,
    /// In place of `seq`: the version after the last entry made at or before this time.
    #[param(value_type = Option<Timestamp>)]
    time: Option<String>,
}

impl Moment {
    fn at(self) -> ApiResult<At> {
        match (self.seq, self.time) {
            (None, None) => Ok(At::Head),
            (Some(seq), None) => Ok(At::Seq(seq)),
            (None, Some(time)) => Ok(At::Time(query_time("time", &time)?)),
            (Some(_), Some(_)) => Err(Problem::invalid("give `seq` or `time`, not both")),
        }
    }
}

/// Read a version
#[utoipa::path(
    get, path = "/v1/docs/{id}/state", operation_id = "state", tag = "replay",
    security(("key" = ["read"]), ("token" = ["read"])), params(Moment),
    responses(
        (status = 200, description = "The document after that entry.", body = State),
        (status = 404, description = "`doc_not_found`, or `not_found` outside its lifetime."),
        (status = 410, description = "`history_pruned`, with `earliestSeq`."),
        (status = 422, description = "`not_replayable`: `opaque`, with no snapshot at that seq."),
    ),
)]
async fn state(
    CachedAuth(access): CachedAuth<Read>,
    Path(id): Path<DocId>,
    Query(moment): Query<Moment>,
) -> ApiResult<Json<State>> {
    Ok(Json(access.documents().state_at(&id, moment.at()?).await?))
}

/// Find who wrote each part of a version
#[utoipa::path(
    get, path = "/v1/docs/{id}/blame", operation_id = "blame", tag = "replay",
    security(("key" = ["read"]), ("token" = ["read"])), params(Moment),
    responses(
        (status = 200, description = "Runs by one author, in reading order.", body = Blame),
        (status = 404, description = "`doc_not_found`, or `not_found` outside its lifetime."),
        (status = 410, description = "`history_pruned`, with `earliestSeq`."),
        (status = 422, description = "`not_replayable`: `opaque`, with no snapshot of text at that seq."),
    ),
)]
async fn blame(
    access: Access<Read>,
    Path(id): Path<DocId>,
    Query(moment): Query<Moment>,
) -> ApiResult<Json<Blame>> {
    Ok(Json(access.documents().blame(&id, moment.at()?).await?))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(rename_all = "camelCase")]
struct Versions {
    /// The earlier version. The default is `earliestSeq`.
    from: Option<Seq>,
    /// The later version. The default is the head.
    to: Option<Seq>,
    /// In place of `from`: a named version, even one whose history was pruned.
    from_version: Option<VersionName>,
    /// In place of `to`: a named version.
    to_version: Option<VersionName>,
}

impl Versions {
    fn ends(self) -> ApiResult<[Option<VersionRef>; 2]> {
        let end = |field, seq: Option<Seq>, name| match (seq, name) {
            (Some(_), Some(_)) => {
                Err(Problem::invalid(format!("give `{field}` or `{field}Version`, not both")))
            }
            (_, Some(name)) => Ok(Some(VersionRef::Named(name))),
            (seq, None) => Ok(seq.map(VersionRef::Seq)),
        };
        Ok([end("from", self.from, self.from_version)?, end("to", self.to, self.to_version)?])
    }
}

/// Compare two versions
#[utoipa::path(
    get, path = "/v1/docs/{id}/diff", operation_id = "diff", tag = "replay",
    security(("key" = ["read"]), ("token" = ["read"])), params(Versions),
    responses(
        (status = 200, description = "What was kept, and who changed the rest.", body = Diff),
        (status = 404, description = "`doc_not_found`, or `not_found` for an unknown name."),
        (status = 410, description = "`history_pruned`, with `earliestSeq`."),
        (status = 422, description = "`not_replayable`: `opaque`, with no snapshot of text at that seq."),
    ),
)]
async fn diff(
    access: Access<Read>,
    Path(id): Path<DocId>,
    Query(versions): Query<Versions>,
) -> ApiResult<Json<Diff>> {
    Ok(Json(access.documents().diff_versions(&id, versions.ends()?).await?))
}

/// List authors, in the order of their first entries
#[utoipa::path(
    get, path = "/v1/docs/{id}/authors", operation_id = "listAuthors", tag = "replay",
    security(("key" = ["read"]), ("token" = ["read"])), params(PagingQuery),
    responses(
        (status = 200, description = "Who made the entries that are kept.", body = List<Author>),
        (status = 404, description = "`doc_not_found`"),
    ),
)]
async fn authors(
    access: Access<Read>,
    Path(id): Path<DocId>,
    Paging(page): Paging<Seq>,
) -> ApiResult<Json<List<Author>>> {
    Ok(List::reply(access.documents().authors(&id, page).await?))
}

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Restore {
    /// The version to bring back.
    seq: Option<Seq>,
    /// In place of `seq`: a named version, even one whose history was pruned.
    version: Option<VersionName>,
    /// The author of the new entry.
    user_id: Option<UserId>,
    /// Write only to this document, not to a later one with its id.
    uid: Option<Uid>,
    /// Restore only while this is the head. A repeat of a request that succeeded answers as the
    /// first did, and appends nothing.
    if_head: Option<Seq>,
    /// On `yjs`: the roots to bring back. The default is all, except comment threads.
    roots: Option<Vec<String>>,
}

/// The version that a request gives by seq or by name, in the two `fields`.
fn version(
    fields: [&str; 2],
    seq: Option<Seq>,
    name: Option<VersionName>,
) -> ApiResult<Option<VersionRef>> {
    match (seq, name) {
        (Some(_), Some(_)) => {
            Err(Problem::invalid(format!("give `{}` or `{}`, not both", fields[0], fields[1])))
        }
        (seq, name) => Ok(seq.map(VersionRef::Seq).or(name.map(VersionRef::Named))),
    }
}

/// Restore a version
///
/// Appends one entry that brings its content back. The history stays as it is.
#[utoipa::path(
    post, path = "/v1/docs/{id}/restore", operation_id = "restore", tag = "replay",
    security(("key" = ["write"]), ("token" = ["write"])), request_body = Restore,
    responses(
        (status = 200, description = "The entry is durable.", body = Head),
        (status = 404, description = "`doc_not_found`, or `not_found` past the head or for an unknown name."),
        (status = 409, description = "`seq_conflict`, with `headSeq`: the head is not `ifHead`. `history_diverged`: a failover lost entries meanwhile."),
        (status = 410, description = "`history_pruned`, with `earliestSeq`."),
        (status = 422, description = "`not_replayable`: the document is `opaque`."),
    ),
)]
async fn restore(
    access: Access<Write>,
    Path(id): Path<DocId>,
    Body(asked): Body<Restore>,
) -> ApiResult<Json<Head>> {
    let version = version(["seq", "version"], asked.seq, asked.version)?;
    let missing = || Problem::invalid("give the `seq` or the named `version` to bring back");
    let mut request = RestoreRequest::of(version.ok_or_else(missing)?);
    (request.user_id, request.uid) = (access.author(asked.user_id), asked.uid);
    (request.if_head, request.roots) = (asked.if_head, asked.roots);
    Ok(Json(Head { head_seq: access.documents().restore_with(&id, &request).await? }))
}

/// Undo some entries
///
/// Appends one entry that undoes those that match, and keeps what all others did. Without the `read`
/// scope, `changes` is empty and a dry run is refused.
#[utoipa::path(
    post, path = "/v1/docs/{id}/revert", operation_id = "revert", tag = "replay",
    security(("key" = ["write"]), ("token" = ["write"])), request_body = Revert,
    responses(
        (status = 200, description = "The entry is durable, or this is a dry run.", body = Reverted),
        (status = 404, description = "`doc_not_found`"),
        (status = 409, description = "`seq_conflict`, with `headSeq`: the head is not `ifHead`. `history_diverged`: a failover lost entries meanwhile."),
        (status = 410, description = "`history_pruned`, with `earliestSeq`."),
        (status = 422, description = "`not_replayable`: the document is `opaque`."),
    ),
)]
async fn revert(
    access: Access<Write>,
    Path(id): Path<DocId>,
    Body(mut request): Body<Revert>,
) -> ApiResult<Json<Reverted>> {
    if request.dry_run {
        access.require(Scope::Read)?;
    }
    request.user_id = access.author(request.user_id);
    let mut reverted = access.documents().revert(&id, &request).await?;
    if !access.allows(Scope::Read) {
        reverted.changes.clear();
        reverted.properties.clear();
    }
    Ok(Json(reverted))
}
