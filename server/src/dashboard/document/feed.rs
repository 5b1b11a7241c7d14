//! The log, for the browser to replay: in windows, and live.

use std::sync::Arc;

use annals_model::{Budget, InputError, Seq, Uid, chain::Hash};
use annals_store::{Error, Permit, async_trait, storage::Range};
use annals_web::reading::Window;
use axum::{
    Json,
    extract::{FromRequestParts, State},
    http::request::Parts,
    response::sse,
};
use futures_util::{StreamExt, stream};
use serde::Deserialize;
use tower_sessions::Session;

use super::Opened;
use crate::{
    api::events,
    app::App,
    dashboard::{
        extract::{Member, Query, Reader},
        reply::PageResult,
    },
};

const BUDGET: Budget = Budget { entries: Window::ENTRIES as usize, bytes: 2 << 20 };

#[derive(Deserialize)]
pub struct Start {
    uid: Option<Uid>,
    from: Option<Seq>,
}

pub async fn window(
    Opened { member, doc }: Opened<Reader>,
    Query(Start { uid, from }): Query<Start>,
) -> PageResult<Json<Window>> {
    let from = from.unwrap_or(doc.earliest_seq);
    let range = Range::new(from, from.plus(Window::ENTRIES - from.get() % Window::ENTRIES));
    let slice = member.documents().await?.window(&doc.id, uid, range, BUDGET).await?;
    Ok(Json(Window::pack(slice.snapshot, slice.entries)))
}

#[derive(Deserialize)]
pub struct Resume {
    uid: Option<Uid>,
    /// A seq, or the id of an event.
    after: Option<String>,
}

/// The API's events, between two of the dashboard's own: `start`, and `diverged` where the page
/// shows a history that the log no longer has. An id is a seq and its link, since that is all that
/// a browser sends when it resumes.
pub async fn events(
    Opened { member, doc }: Opened<Reader>,
    Query(Resume { uid, after }): Query<Resume>,
    State(app): State<Arc<App>>,
    request: Parts,
) -> PageResult {
    let last = request.headers.get(events::LAST_EVENT_ID).and_then(|id| id.to_str().ok());
    let last = last.filter(|id| !id.is_empty()).or(after.as_deref());
    let (after, link) = last.map_or(Ok((doc.head_seq, None)), parse_id).map_err(Error::from)?;
    let stopping = app.stopping.clone().cancelled_owned();
    let (documents, permit) = (member.documents().await?, Readmission { app, request });
    let notice = |name| sse::Event::default().event(name).data("{}");
    let frames = match documents.follow_linked(&doc.id, uid, Some(after), link, permit).await {
        Ok((start, followed)) => stream::iter([Ok(notice("start").id(id(start.seq, start.link)))])
            .chain(followed.map(|event| events::frame(event, id)))
            .boxed(),
        Err(Error::HistoryDiverged { .. } | Error::SeqConflict { .. }) => {
            stream::iter([Ok(notice("diverged"))]).boxed()
        }
        Err(error) => return Err(error.into()),
    };
    Ok(events::reply(frames, stopping))
}

fn id(seq: Seq, link: Option<Hash>) -> String {
    link.map_or(seq.to_string(), |link| format!("{seq}-{link}"))
}

fn parse_id(id: &str) -> Result<(Seq, Option<Hash>), InputError> {
    match id.split_once('-') {
        Some((seq, link)) => Ok((seq.parse()?, Some(link.parse()?))),
        None => Ok((id.parse()?, None)),
    }
}

/// Holds for as long as the same request would be let in again.
struct Readmission {
    app: Arc<App>,
    request: Parts,
}

#[async_trait]
impl Permit for Readmission {
    async fn holds(&self) -> Result<bool, Error> {
        let Some(session) = self.request.extensions.get::<Session>() else { return Ok(false) };
        session.load().await.map_err(Error::unavailable)?;
        Ok(Member::<Reader>::from_request_parts(&mut self.request.clone(), &self.app).await.is_ok())
    }
}
