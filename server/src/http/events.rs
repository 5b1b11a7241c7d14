//! A document's events, framed as server-sent events.

use annals_model::{CommentId, DocId, InputError, Seq, Thread, Uid};
use annals_store::Event;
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

const LAST_EVENT_ID: &str = "Last-Event-ID";
/// Or nginx would hold events back until its buffer is full.
const UNBUFFERED: (&str, &str) = ("x-accel-buffering", "no");

pub fn routes() -> Routes {
    Routes::default().routes(routes!(follow))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Start {
    /// The last seq that the reader has; `earliestSeq` by default.
    after: Option<Seq>,
    /// Follow only this document, and not a later one with its id.
    uid: Option<Uid>,
}

#[derive(Serialize)]
struct Comment {
    id: CommentId,
    thread: Option<Thread>,
}

/// Follow a document
///
/// Server-sent events: `entry`, whose id is its seq; `comment`, with `{id, thread}` and a null
/// thread for a deletion; and `erased`. When the stream ends, ask again from the last seq.
#[utoipa::path(
    get, path = "/v1/docs/{id}/events", operation_id = "followDoc", tag = "documents",
    security(("key" = ["read"])),
    params(Start, ("Last-Event-ID" = Option<String>, Header, description = "Wins over `after`.")),
    responses(
        (status = 200, description = "Events.", body = String, content_type = "text/event-stream"),
        (status = 404, description = "`doc_not_found`"),
        (status = 409, description = "`seq_conflict`: `after` is past the head."),
        (status = 410, description = "`history_pruned`"),
    ),
)]
async fn follow(
    access: Access<Read>,
    lease: Lease,
    Path(id): Path<DocId>,
    Query(Start { after, uid }): Query<Start>,
    headers: HeaderMap,
) -> ApiResult<Response> {
    // A client that reconnects repeats the URL that it started with.
    let after = last_event_id(&headers)?.or(after);
    let stopping = lease.server_stopping();
    let events = access.documents().follow(&id, uid, after, lease).await?;
    Ok(reply(events, stopping))
}

pub fn reply(
    events: impl Stream<Item = Event> + Send + 'static,
    stopping: impl Future<Output = ()> + Send + 'static,
) -> Response {
    let frames = Sse::new(events.take_until(stopping).map(frame)).keep_alive(KeepAlive::new());
    ([UNBUFFERED], frames).into_response()
}

pub fn last_event_id(headers: &HeaderMap) -> Result<Option<Seq>, InputError> {
    let id = headers.get(LAST_EVENT_ID).filter(|id| !id.is_empty());
    let seq = id.map(|id| String::from_utf8_lossy(id.as_bytes()).parse::<Seq>()).transpose();
    seq.map_err(|error| InputError::at(LAST_EVENT_ID, &error.to_string()))
}

/// Only entries have an id, so a client's last one is always a seq.
fn frame(event: Event) -> Result<sse::Event, axum::Error> {
    let named = |name| sse::Event::default().event(name);
    match event {
        Event::Entry(entry) => named("entry").id(entry.seq.to_string()).json_data(entry),
        Event::Comment { id, thread } => named("comment").json_data(Comment { id, thread }),
        Event::Erased { uid } => named("erased").json_data(json!({"uid": uid})),
        _ => Err(axum::Error::new("an event has no frame")),
    }
}
