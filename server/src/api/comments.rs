//! A document's comment threads, with ETags against lost updates.

use annals_model::{self as model, CommentId, DocId, Page, Thread, ThreadKey, cursor};
use annals_store::{Error, storage::IfMatch};
use axum::{
    Json,
    http::{HeaderMap, HeaderName, StatusCode, header},
    response::IntoResponse,
};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use super::{
    Routes,
    extract::{Access, Body, Paging, PagingQuery, Path, Query, Read, Write},
    problem::{ApiResult, Problem},
};

pub fn routes() -> Routes {
    Routes::default().routes(routes!(list)).routes(routes!(read, save, delete))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Options {
    /// Also give the threads' ids, which a thread need not hold itself.
    ids: Option<bool>,
}

#[derive(Serialize, ToSchema)]
struct Threads {
    items: Vec<Thread>,
    /// The `cursor` for the following page; null on the last.
    #[schema(required)]
    next: Option<String>,
    /// With `ids=true`: the id of each item, in their order.
    #[serde(skip_serializing_if = "Option::is_none")]
    ids: Option<Vec<CommentId>>,
}

/// List threads, by `createdAt`, then id
#[utoipa::path(
    get, path = "/v1/docs/{id}/comments", operation_id = "listComments", tag = "comments",
    security(("key" = ["read"])), params(Options, PagingQuery),
    responses(
        (status = 200, description = "A page; empty if no such document.", body = Threads),
    ),
)]
async fn list(
    access: Access<Read>,
    Path(id): Path<DocId>,
    Query(options): Query<Options>,
    Paging(page): Paging<ThreadKey>,
) -> ApiResult<Json<Threads>> {
    let Page { items, next } = access.documents().storage().list_comments(&id, page).await?;
    let ids = (options.ids == Some(true))
        .then(|| items.iter().map(|thread| thread.id().clone()).collect());
    Ok(Json(Threads { items, next: next.map(cursor::encode), ids }))
}

/// Read a thread
#[utoipa::path(
    get, path = "/v1/docs/{id}/comments/{commentId}", operation_id = "getComment", tag = "comments",
    security(("key" = ["read"])),
    responses(
        (status = 200, description = "The thread.", body = Thread, headers(("ETag" = String))),
        (status = 404, description = "`doc_not_found`, or `not_found` if only the thread is."),
    ),
)]
async fn read(
    access: Access<Read>,
    Path(id): Path<DocId>,
    Path(comment): Path<CommentId>,
) -> ApiResult<impl IntoResponse> {
    let storage = access.documents().storage().clone();
    let Some(thread) = storage.comment(&id, &comment).await? else {
        storage.info(&id).await?.ok_or(Error::DocNotFound)?;
        return Err(Error::NotFound("no such thread; list the document's comments".into()).into());
    };
    Ok((etag(&thread), Json(thread)))
}

/// Save a thread
#[utoipa::path(
    put, path = "/v1/docs/{id}/comments/{commentId}", operation_id = "saveComment", tag = "comments",
    security(("key" = ["write"])), request_body = Thread,
    params(("If-Match" = Option<String>, Header, description = "Save only over one of these ETags.")),
    responses(
        (status = 204, description = "The thread is durable.", headers(("ETag" = String))),
        (status = 404, description = "`doc_not_found`"),
        (status = 412, description = "`version_mismatch`: the thread has changed."),
    ),
)]
async fn save(
    access: Access<Write>,
    Path(id): Path<DocId>,
    Path(comment): Path<CommentId>,
    headers: HeaderMap,
    Body(json): Body<model::Json>,
) -> ApiResult<impl IntoResponse> {
    let thread = Thread::new(comment, json)?;
    access.documents().storage().save_comment(&id, &thread, &if_match(&headers)?).await?;
    Ok((StatusCode::NO_CONTENT, etag(&thread)))
}

/// Delete a thread
#[utoipa::path(
    delete, path = "/v1/docs/{id}/comments/{commentId}", operation_id = "deleteComment",
    tag = "comments", security(("key" = ["write"])),
    responses((status = 204, description = "It is gone, or was never there.")),
)]
async fn delete(
    access: Access<Write>,
    Path(id): Path<DocId>,
    Path(comment): Path<CommentId>,
    headers: HeaderMap,
) -> ApiResult<StatusCode> {
    // The storage has no conditional delete, and ignoring a condition could lose a reply.
    if headers.contains_key(header::IF_MATCH) {
        return Err(Problem::invalid("If-Match: a delete cannot be conditional; leave it out"));
    }
    access.documents().storage().delete_comment(&id, &comment).await?;
    Ok(StatusCode::NO_CONTENT)
}

fn etag(thread: &Thread) -> [(HeaderName, String); 1] {
    [(header::ETAG, format!("\"{}\"", thread.etag()))]
}

/// RFC 9110, 13.1.1. The comparison is strong, so a weak or foreign tag matches nothing.
/// A shell easily drops the quotes, so a tag is also taken without them.
fn if_match(headers: &HeaderMap) -> ApiResult<IfMatch> {
    let lines = headers.get_all(header::IF_MATCH).iter().map(|line| line.to_str());
    let lines: Vec<_> = (lines.collect::<Result<_, _>>())
        .map_err(|_| Problem::invalid("If-Match: must be `*`, or ETags that Annals gave"))?;
    let tags = lines.iter().flat_map(|line| line.split(',')).map(str::trim);
    Ok(match lines[..] {
        [] => IfMatch::Always,
        ["*"] => IfMatch::Exists,
        _ => IfMatch::OneOf(tags.filter_map(|tag| tag.trim_matches('"').parse().ok()).collect()),
    })
}
