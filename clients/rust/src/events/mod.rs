//! Following a document through its server-sent events, across lost connections.

mod frames;

use std::time::Duration;

use annals_model::{CommentId, DocId, Entry, Json, Seq, Uid, chain::Hash, input};
use futures_util::{Stream, stream};
use reqwest::{Method, RequestBuilder, Response, StatusCode};
use serde::{Deserialize, de::DeserializeOwned};

use self::frames::{Frame, Frames};
use crate::{Client, Result, error::found, reply, retry::Repeat};

/// The waits before each attempt to resume, in milliseconds. After the last, the stream fails.
const BACKOFF: [u64; 8] = [100, 400, 1000, 2000, 4000, 8000, 15_000, 30_000];

/// Something that happened to a document.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// Each entry comes once, in order.
    Entry(Entry),
    /// A thread as it is now, or `None` if it was deleted.
    Comment { id: CommentId, thread: Option<Json> },
    /// The connection was replaced. No entry is missed, but threads may have changed unreported.
    Resumed,
    /// The last event.
    Erased,
}

#[derive(Deserialize)]
struct Comment {
    id: CommentId,
    thread: Option<Json>,
}

#[derive(Deserialize)]
struct Linked {
    link: Option<Hash>,
}

impl Client {
    /// The entries after `after`, then whatever happens to the document. `uid` and `after` come
    /// from [`load`](Self::load), or from any other read that the events are to continue.
    ///
    /// A lost connection is resumed, for about a minute. The stream ends with [`Event::Erased`] or
    /// with an error, such as `unauthenticated` or `history_pruned`. After `history_diverged` or
    /// `seq_conflict`, the database has lost entries that the reader has: load the document again.
    pub async fn events(
        &self,
        doc: &DocId,
        uid: Uid,
        after: Seq,
    ) -> Result<impl Stream<Item = Result<Event>> + Send + use<>> {
        self.events_after_link(doc, uid, after, None).await
    }

    /// As [`events`](Self::events), only for the history that has `link` at `after`. With a load's
    /// `head_seq` and `head_link`, a failover between the load and this call is noticed too.
    pub async fn events_after_link(
        &self,
        doc: &DocId,
        uid: Uid,
        after: Seq,
        link: Option<Hash>,
    ) -> Result<impl Stream<Item = Result<Event>> + Send + use<>> {
        let mut position =
            StreamPosition { client: self.clone(), doc: doc.clone(), uid, after, link };
        let response = self.run(Repeat::Harmless, position.request(), connect).await?;
        position.link = reply::header(&response, "annals-link").and_then(|link| link.parse().ok());
        let reader = Reader { response, frames: Frames::default(), position };
        Ok(stream::try_unfold(Some(reader), |reader| async {
            let Some(mut reader) = reader else { return Ok(None) };
            let event = reader.next().await?;
            let rest = (event != Event::Erased).then_some(reader);
            Ok(Some((event, rest)))
        }))
    }
}

/// How far a reader has come.
struct StreamPosition {
    client: Client,
    doc: DocId,
    uid: Uid,
    after: Seq,
    /// At `after`, if the server keeps a chain.
    link: Option<Hash>,
}

impl StreamPosition {
    fn request(&self) -> RequestBuilder {
        let request = self.client.call_doc(Method::GET, &self.doc, &["events"]);
        let request = request.query(&[("after", self.after)]).query(&[("link", self.link)]);
        request.query(&[("uid", self.uid)])
    }

    async fn reconnect(&self) -> Result<Response> {
        let mut waits = BACKOFF.into_iter().map(Duration::from_millis).peekable();
        let mut asked = Duration::ZERO;
        loop {
            tokio::time::sleep(waits.next().unwrap_or_default().max(asked)).await;
            match connect(self.request()).await {
                Err(error) if error.may_pass() && waits.peek().is_some() => {
                    asked = error.retry_after().unwrap_or_default();
                }
                outcome => return outcome,
            }
        }
    }
}

async fn connect(request: RequestBuilder) -> Result<Response> {
    let response = reply::send(request).await?;
    if !reply::has_type(&response, "text/event-stream") {
        return Err(reply::unexpected(response.status(), "it is not a stream of events"));
    }
    Ok(response)
}

struct Reader {
    position: StreamPosition,
    response: Response,
    frames: Frames,
}

impl Reader {
    async fn next(&mut self) -> Result<Event> {
        loop {
            while let Some(frame) = self.frames.pop() {
                if let Some(event) = self.decode(&frame)? {
                    return Ok(event);
                }
            }
            // Whether the stream ended or broke, asking again either resumes it or tells why not.
            let Ok(Some(bytes)) = self.response.chunk().await else { break };
            self.frames.push(&bytes);
        }
        let Some(response) = found(self.position.reconnect().await)? else {
            return Ok(Event::Erased);
        };
        (self.response, self.frames) = (response, Frames::default());
        Ok(Event::Resumed)
    }

    /// `None` for a keep-alive, or an event that a later server adds.
    fn decode(&mut self, frame: &Frame) -> Result<Option<Event>> {
        Ok(Some(match &frame.name[..] {
            b"entry" => {
                let entry: Entry = data(frame)?;
                if entry.seq != self.position.after.plus(1) {
                    let reason = format!("entry {} follows {}", entry.seq, self.position.after);
                    return Err(reply::unexpected(StatusCode::OK, reason));
                }
                (self.position.after, self.position.link) =
                    (entry.seq, data::<Linked>(frame)?.link);
                Event::Entry(entry)
            }
            b"comment" => {
                data(frame).map(|Comment { id, thread }| Event::Comment { id, thread })?
            }
            b"erased" => Event::Erased,
            _ => return Ok(None),
        }))
    }
}

fn data<T: DeserializeOwned>(frame: &Frame) -> Result<T> {
    input::parse(&frame.data)
        .map_err(|error| reply::unexpected(StatusCode::OK, format!("an event is wrong ({error})")))
}
