//! A document's events, framed as server-sent events.

use annals_model::{CommentId, DocId, Entry, InputError, Seq, Thread, Uid, chain::Hash};
use annals_store::{Event, LinkedEvent};
use axum::{
    http::HeaderMap,
    response::{
        IntoResponse, Response,
        sse::{self, KeepAlive, Sse},
    },
};
use futures_util::{Stream, StreamExt};
use serde::{Deserialize, Serialize};
use serde_json::json;
use utoipa::IntoParams;
use utoipa_axum::routes;

use super::{
    Routes,
    extract::{Access, Lease, Path, Query, Read},
    problem::ApiResult,
};

pub const LAST_EVENT_ID: &str = "Last-Event-ID";
const START_LINK: &str = "Annals-Link";
/// Or nginx would hold events back until its buffer is full.
pub const UNBUFFERED: (&str, &str) = ("x-accel-buffering", "no");

pub fn routes() -> Routes {
    Routes::default().routes(routes!(follow))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Start {
    /// The last seq that the reader has; `earliestSeq` by default.
    after: Option<Seq>,
    /// Follow only the history that has this link at `after`.
    link: Option<Hash>,
    /// Follow only this document, and not a later one with its id.
    uid: Option<Uid>,
}

#[derive(Serialize)]
struct LinkedEntry {
    #[serde(flatten)]
    entry: Entry,
    #[serde(skip_serializing_if = "Option::is_none")]
    link: Option<Hash>,
}

#[derive(Serialize)]
struct Comment {
    id: CommentId,
    thread: Option<Thread>,
}

/// Follow a document
///
/// Server-sent events: `entry`, whose id is its seq and whose data also has its `link`; `comment`,
/// with `{id, thread}` and a null thread for a deletion; and `erased`. When the stream ends, ask
/// again from the last seq and link.
#[utoipa::path(
    get, path = "/v1/docs/{id}/events", operation_id = "followDoc", tag = "documents",
    security(("key" = ["read"]), ("token" = ["read"])),
    params(Start, ("Last-Event-ID" = Option<String>, Header, description = "Wins over `after` and `link`.")),
    responses(
        (
            status = 200, description = "Events.", body = String, content_type = "text/event-stream",
            headers(("Annals-Link" = String, description = "The link where the stream starts.")),
        ),
        (status = 404, description = "`doc_not_found`"),
        (status = 409, description = "`seq_conflict`: `after` is past the head. `history_diverged`: the log has another `link`."),
        (status = 410, description = "`history_pruned`"),
    ),
)]
async fn follow(
    access: Access<Read>,
    lease: Lease,
    Path(id): Path<DocId>,
    Query(Start { after, link, uid }): Query<Start>,
    headers: HeaderMap,
) -> ApiResult<Response> {
    // A client that reconnects repeats the URL that it started with.
    let (after, link) = match last_event_id(&headers)? {
        Some(last) if Some(last) != after => (Some(last), None),
        _ => (after, link),
    };
    let stopping = lease.server_stopping();
    let (start, events) = access.documents().follow_linked(&id, uid, after, link, lease).await?;
    let frames = events.map(|event| frame(event, |seq, _| seq.to_string()));
    let link = start.link.map(|link| [(START_LINK, link.to_string())]);
    Ok((link, reply(frames.take_until(access.expiry()), stopping)).into_response())
}

pub fn reply(
    frames: impl Stream<Item = Result<sse::Event, axum::Error>> + Send + 'static,
    stopping: impl Future<Output = ()> + Send + 'static,
) -> Response {
    let frames = Sse::new(frames.take_until(stopping)).keep_alive(KeepAlive::new());
    ([UNBUFFERED], frames).into_response()
}

fn last_event_id(headers: &HeaderMap) -> Result<Option<Seq>, InputError> {
    let id = headers.get(LAST_EVENT_ID).filter(|id| !id.is_empty());
    let seq = id.map(|id| String::from_utf8_lossy(id.as_bytes()).parse::<Seq>()).transpose();
    seq.map_err(|error| InputError::at(LAST_EVENT_ID, &error.to_string()))
}

/// Only entries have an id, so a client's last one always names a place in the log.
pub fn frame(
    event: LinkedEvent,
    id: fn(Seq, Option<Hash>) -> String,
) -> Result<sse::Event, axum::Error> {
    let id =
        if let (Event::Entry(entry), link) = &event { Some(id(entry.seq, *link)) } else { None };
    Ok(id.into_iter().fold(unnumbered(event)?, sse::Event::id))
}

pub fn unnumbered((event, link): LinkedEvent) -> Result<sse::Event, axum::Error> {
    let named = |name| sse::Event::default().event(name);
    match event {
        Event::Entry(entry) => named("entry").json_data(LinkedEntry { entry, link }),
        Event::Comment { id, thread } => named("comment").json_data(Comment { id, thread }),
        Event::Erased { uid } => named("erased").json_data(json!({"uid": uid})),
        _ => Err(axum::Error::new("an event has no frame")),
    }
}
