//! The events of many documents in one reply, for a sync server that has them all open.

use std::{collections::HashSet, future::ready, sync::Arc};

use annals_model::{DocId, Seq, Uid, chain::Hash};
use annals_store::{Error, fair::RequestContext};
use axum::response::{Response, sse};
use futures_util::{
    StreamExt,
    stream::{self, BoxStream},
};
use serde::Deserialize;
use serde_json::json;
use tokio::sync::Semaphore;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::{
    Routes,
    events::{reply, unnumbered},
    extract::{Body, Bounded, Lease, OtherKeys, Read},
    problem::{ApiResult, Problem},
};

const MAX_STREAMS: usize = 1000;
/// So that one request does not fill a tenant's queue for connections.
const OPENING_AT_ONCE: usize = 4;

type Frames = BoxStream<'static, Result<sse::Event, axum::Error>>;

pub fn routes() -> Routes {
    Routes::default().routes(routes!(follow))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct Streams {
    #[schema(value_type = Vec<KeyedStream>, max_items = 1000)]
    streams: Bounded<KeyedStream>,
}

/// A document, and where to start in it, as for its own `events`.
#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct KeyedStream {
    /// The API key that it is read with. The default is the request's.
    key: Option<String>,
    doc_id: DocId,
    after: Option<Seq>,
    link: Option<Hash>,
    uid: Option<Uid>,
}

/// Follow many documents
///
/// Server-sent events, each with its stream's place in the request as its id. A stream has `open`,
/// with `{link}`, then the events of its document, then `end`. One that is refused has only `end`,
/// with `{error}`.
#[utoipa::path(
    post, path = "/v1/events", operation_id = "followDocs", tag = "documents",
    security(("key" = ["read"])), request_body = Streams,
    responses((status = 200, description = "Events.", body = String, content_type = "text/event-stream")),
)]
async fn follow(
    keys: OtherKeys<Read>,
    lease: Lease,
    Body(body): Body<Streams>,
) -> ApiResult<Response> {
    if !(1..=MAX_STREAMS).contains(&body.streams.0.len()) {
        return Err(Problem::invalid(format!("streams: send from 1 to {MAX_STREAMS} at a time")));
    }
    let (turns, mut counted) = (Arc::new(Semaphore::new(OPENING_AT_ONCE)), HashSet::new());
    let streams = body.streams.0.into_iter().enumerate().map(|(index, asked)| {
        let lease = lease.of(asked.key.as_deref());
        let (keys, turns, is_counted) =
            (keys.clone(), turns.clone(), counted.insert(asked.key.clone()));
        // A task, since a reader who is slow would otherwise leave it holding a connection.
        let opening = tokio::spawn(async move {
            let (_turn, context) = (turns.acquire().await, RequestContext::default());
            let opened = context.scope(open(keys, asked, is_counted, lease)).await;
            context.note_answered();
            match opened {
                // It counts as in flight until it ends.
                Ok(frames) => {
                    frames.chain(stream::once(async move { end(json!({}), context) })).boxed()
                }
                Err(error) => stream::once(ready(end(json!({"error": error}), context))).boxed(),
            }
        });
        let failed = |error| stream::once(ready(Err(axum::Error::new(error)))).boxed();
        let frames = stream::once(opening).flat_map(move |frames| frames.unwrap_or_else(failed));
        frames.map(move |frame| Ok(frame?.id(index.to_string())))
    });
    Ok(reply(stream::select_all(streams), lease.server_stopping()))
}

async fn open(
    keys: OtherKeys<Read>,
    asked: KeyedStream,
    is_counted: bool,
    lease: Lease,
) -> ApiResult<Frames> {
    let KeyedStream { key, doc_id, after, link, uid } = asked;
    let access = keys.open(key.as_deref(), is_counted).await?.for_doc(&doc_id)?;
    let documents = access.documents();
    let followed = documents.follow_linked(&doc_id, uid, after, link, lease).await;
    if matches!(followed, Err(Error::DocNotFound))
        && !documents.storage().erased_among(&[doc_id]).await?.is_empty()
    {
        return Err(Problem::erased());
    }
    let (start, events) = followed?;
    let open = sse::Event::default().event("open").json_data(json!({"link": start.link}));
    Ok(stream::once(ready(open)).chain(events.map(unnumbered)).boxed())
}

fn end(data: serde_json::Value, _: RequestContext) -> Result<sse::Event, axum::Error> {
    sse::Event::default().event("end").json_data(data)
}
