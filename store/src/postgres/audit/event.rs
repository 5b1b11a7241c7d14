//! What is about to be written to the audit log.

use annals_model::{DocId, Thread, UserId, governance::Action};
use serde::Serialize;
use serde_json::{Map, Value};

/// One act. Its document and user are stored as keyed hashes, so erasing them leaves no trace here.
#[derive(Clone, Debug)]
#[must_use]
pub struct AuditEvent {
    pub(super) action: Action,
    pub(super) doc: Option<DocId>,
    pub(super) user: Option<UserId>,
    pub(super) details: Map<String, Value>,
    pub(super) refusal: Option<&'static str>,
}

impl AuditEvent {
    pub fn new(action: Action) -> Self {
        Self { action, doc: None, user: None, details: Map::new(), refusal: None }
    }

    /// A request to `route` by someone who may not make it.
    pub fn forbidden(
        route: &str,
        action: Option<Action>,
        (doc, user): (Option<DocId>, Option<UserId>),
    ) -> Self {
        let event = Self { doc, user, ..Self::new(action.unwrap_or(Action::Request)) };
        event.detail("route", route).refused("forbidden")
    }

    pub fn doc(self, id: &DocId) -> Self {
        Self { doc: Some(id.clone()), ..self }
    }

    pub fn user(self, id: &UserId) -> Self {
        Self { user: Some(id.clone()), ..self }
    }

    /// Details are kept for good, so they never hold an id that a client chose, or content.
    pub fn detail(mut self, name: &str, value: impl Serialize) -> Self {
        let value = serde_json::to_value(value).expect("a detail has only string keys");
        self.details.insert(name.to_owned(), value);
        self
    }

    /// A thread is told by its time, since its id is a client's.
    pub fn thread(self, thread: &Thread) -> Self {
        self.detail("threadCreatedAt", thread.key().created_at)
    }

    /// The act was attempted, and refused with the API's `code`.
    pub fn refused(self, code: &'static str) -> Self {
        Self { refusal: Some(code), ..self }
    }
}
