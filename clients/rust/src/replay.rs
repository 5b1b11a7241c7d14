//! Versions that the server replays.

use annals_model::{DocId, Json, Seq, Timestamp};
use reqwest::Method;
use serde::Deserialize;

use crate::{Client, Result, error::found, reply};

/// Picks a version of a document.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum At {
    Head,
    Seq(Seq),
    /// The version that was current at that moment.
    Time(Timestamp),
}

/// A document's content after the entry `seq`, in the shape of its snapshots.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
pub struct State {
    pub seq: Seq,
    pub state: Json,
}

impl Client {
    /// `None` if there is no such document. A version that it lacks is an error.
    pub async fn state(&self, doc: &DocId, at: At) -> Result<Option<State>> {
        let request = self.call_doc(Method::GET, doc, &["state"]);
        let request = match at {
            At::Head => request,
            At::Seq(seq) => request.query(&[("seq", seq)]),
            At::Time(time) => request.query(&[("time", time)]),
        };
        found(reply::json(request).await)
    }
}
