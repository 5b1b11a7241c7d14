//! A history as an application shows it: its timeline, and the content of each version.

use annals_model::{
    DocId, Seq, Timestamp, VersionName,
    render::{ContentRequest, ContentType},
    timeline::TimelineItem,
};
use axum::{
    Json,
    http::header,
    response::{IntoResponse, Response},
};
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_axum::routes;

use super::{
    Routes,
    extract::{Access, List, Paging, PagingQuery, Path, Query, Read, query_time},
    problem::ApiResult,
};

pub fn routes() -> Routes {
    Routes::default().routes(routes!(timeline)).routes(routes!(content))
}

/// List the versions that make themselves, newest first
///
/// An item ends at a pause of five minutes, at a named version, and on each side of a restore.
#[utoipa::path(
    get, path = "/v1/docs/{id}/timeline", operation_id = "timeline", tag = "replay",
    security(("key" = ["read"]), ("token" = ["read"])), params(PagingQuery),
    responses(
        (status = 200, description = "A page of the timeline.", body = List<TimelineItem>),
        (status = 404, description = "`doc_not_found`"),
    ),
)]
async fn timeline(
    access: Access<Read>,
    Path(id): Path<DocId>,
    Paging(page): Paging<Seq>,
) -> ApiResult<Json<List<TimelineItem>>> {
    Ok(List::reply(access.documents().timeline(&id, page).await?))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Wanted {
    /// The default is `text`.
    #[serde(rename = "as")]
    #[param(inline)]
    form: Option<ContentType>,
    /// The version after this entry. The default is the head.
    seq: Option<Seq>,
    /// In place of `seq`: the version after the last entry made at or before this time.
    #[param(value_type = Option<Timestamp>)]
    time: Option<String>,
    /// In place of `seq`: a named version, even one whose history was pruned.
    version: Option<VersionName>,
    /// In `html` and `json`: mark what changed after this seq, and by whom.
    since: Option<Seq>,
    /// On `yjs`: only this root.
    root: Option<String>,
}

/// Read a version as text, Markdown, HTML or its editor's JSON
#[utoipa::path(
    get, path = "/v1/docs/{id}/content", operation_id = "content", tag = "replay",
    security(("key" = ["read"]), ("token" = ["read"])), params(Wanted),
    responses(
        (
            status = 200, description = "The content, in the media type that was asked for.",
            content(
                (String = "text/plain"), (String = "text/markdown"), (String = "text/html"),
                (annals_model::Json = "application/json"),
            ),
            headers(("Annals-Seq" = u64, description = "The version that this is.")),
        ),
        (status = 404, description = "`doc_not_found`, or `not_found` outside its lifetime or for an unknown name."),
        (status = 410, description = "`history_pruned`, with `earliestSeq`."),
        (status = 422, description = "`not_replayable`: `opaque`, with no snapshot at that seq."),
    ),
)]
async fn content(
    access: Access<Read>,
    Path(id): Path<DocId>,
    Query(Wanted { form, seq, time, version, since, root }): Query<Wanted>,
) -> ApiResult<Response> {
    let time = time.map(|time| query_time("time", &time)).transpose()?;
    let request =
        ContentRequest { r#as: form.unwrap_or_default(), seq, time, version, since, root };
    let (seq, content) = access.documents().content(&id, &request).await?;
    // The dashboard has the same origin, so users' content must never act as a page here.
    let headers = [
        (header::CONTENT_TYPE, request.r#as.media_type()),
        (header::CONTENT_SECURITY_POLICY, "sandbox; default-src 'none'"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    ];
    Ok((headers, [("Annals-Seq", seq.to_string())], content).into_response())
}
