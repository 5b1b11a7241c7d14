//! The log, for the browser to replay: in windows, and live.

use std::sync::Arc;

use annals_model::{Budget, Seq, Uid};
use annals_store::{Error, Permit, async_trait, storage::Range};
use annals_web::reading::Window;
use axum::{
    Json,
    extract::{FromRequestParts, State},
    http::request::Parts,
};
use serde::Deserialize;
use tower_sessions::Session;

use super::Opened;
use crate::{
    dashboard::{
        extract::{Member, Query, Reader},
        reply::PageResult,
    },
    http::{App, events},
};

const BUDGET: Budget = Budget { entries: Window::ENTRIES as usize, bytes: 2 << 20 };

#[derive(Deserialize)]
pub struct Start {
    uid: Option<Uid>,
    #[serde(alias = "after")]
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

pub async fn events(
    Opened { member, doc }: Opened<Reader>,
    Query(Start { uid, from }): Query<Start>,
    State(app): State<Arc<App>>,
    request: Parts,
) -> PageResult {
    let after = events::last_event_id(&request.headers)?.or(from).unwrap_or(doc.head_seq);
    let stopping = app.stopping.clone().cancelled_owned();
    let permit = Readmission { app, request };
    let followed = member.documents().await?.follow(&doc.id, uid, Some(after), permit).await?;
    Ok(events::reply(followed, stopping))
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
