//! The trait's pages, which go by keys, on the API's lists, which go by cursors.

use annals_model::{CommentId, DocId, Json, Page, PageRequest, Thread, ThreadKey, cursor};
use reqwest::{Method, RequestBuilder, StatusCode};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::{Client, Result, reply};

#[derive(Deserialize)]
struct Threads {
    items: Vec<Json>,
    ids: Vec<CommentId>,
    next: Option<String>,
}

pub(super) async fn page<T: DeserializeOwned, K: Serialize>(
    client: &Client,
    request: RequestBuilder,
    page: PageRequest<K>,
    key: fn(&T) -> K,
) -> Result<Page<T, K>> {
    let Page::<T, String> { items, next } = client.fetch(paged(request, page)).await?;
    Ok(Page { next: next.and(items.last()).map(key), items })
}

pub(super) async fn threads(
    client: &Client,
    doc: &DocId,
    page: PageRequest<ThreadKey>,
) -> Result<Page<Thread, ThreadKey>> {
    let request = client.call_doc(Method::GET, doc, &["comments"]).query(&[("ids", true)]);
    let Threads { items, ids, next } = client.fetch(paged(request, page)).await?;
    if ids.len() != items.len() {
        return Err(reply::unexpected(StatusCode::OK, "it lacks one id for each thread"));
    }
    let items = ids.into_iter().zip(items).map(|(id, json)| Thread::new(id, json));
    let items: Vec<_> = (items.collect::<Result<_, _>>())
        .map_err(|error| reply::unexpected(StatusCode::OK, error.to_string()))?;
    Ok(Page { next: next.and(items.last()).map(|last| last.key().clone()), items })
}

/// Makes the cursor itself, so that a page can start after any key.
fn paged<K: Serialize>(request: RequestBuilder, page: PageRequest<K>) -> RequestBuilder {
    let cursor = page.after.map(cursor::encode);
    let limit = page.limit.min(PageRequest::<K>::MAX_LIMIT);
    request.query(&[("limit", limit)]).query(&[("cursor", cursor)])
}
