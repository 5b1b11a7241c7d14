//! Taking people out of a thread. Every byte that is not theirs stays as it was.

use super::{
    Thread,
    shape::{Field, Post, object},
};
use crate::{Json, Timestamp, UserId};

impl Thread {
    /// The thread with no author on the chosen messages: no id, name or email.
    ///
    /// `is_chosen` is given an author and the message's `createdAt`, if it has one.
    #[doc(hidden)]
    pub fn without_authors(&self, is_chosen: impl Fn(&UserId, Option<Timestamp>) -> bool) -> Self {
        self.redacted(&mut Redaction { is_chosen, deletes: false, deleted: 0 })
    }

    /// The thread without the chosen messages, or `None` if they were all that it had. Replies by
    /// others stay, under what is left of the message: its `id` and `createdAt`.
    #[doc(hidden)]
    pub fn without_messages(
        &self,
        is_chosen: impl Fn(&UserId, Option<Timestamp>) -> bool,
    ) -> Option<Self> {
        let mut redaction = Redaction { is_chosen, deletes: true, deleted: 0 };
        let rest = self.redacted(&mut redaction);
        (redaction.deleted == 0 || has_content(rest.json.as_str())).then_some(rest)
    }

    fn redacted(&self, redaction: &mut Redaction<impl Chooser>) -> Self {
        let json = redaction.post(self.json.as_str(), true).expect("the thread itself stays");
        let json = Json::parse(&json).expect("whole members and items were taken out");
        Self { key: self.key.clone(), json }
    }
}

/// Whether there is text, or anything in a list, be it of an unknown shape.
fn has_content(json: &str) -> bool {
    Post::of(json).is_some_and(|post| {
        post.is_message() || post.0.iter().any(|field| field.is_list() && field.value != "[]")
    })
}

trait Chooser: Fn(&UserId, Option<Timestamp>) -> bool {}

impl<F: Fn(&UserId, Option<Timestamp>) -> bool> Chooser for F {}

struct Redaction<F> {
    is_chosen: F,
    deletes: bool,
    deleted: usize,
}

impl<F: Chooser> Redaction<F> {
    /// What is left of a post, if anything.
    fn post(&mut self, json: &str, is_thread: bool) -> Option<String> {
        let Some(post) = Post::of(json) else { return Some(json.to_owned()) };
        let (written, resolved) = (post.time("createdAt"), post.time("resolvedAt"));
        let is_chosen = post.authors().any(|author| (self.is_chosen)(&author, written));
        let is_deleted = is_chosen && self.deletes;
        self.deleted += usize::from(is_deleted && post.is_message());

        let stays = |field: &&Field| match field.resolver() {
            Some(resolver) if (self.is_chosen)(&resolver, resolved) => false,
            _ if is_deleted && !is_thread => {
                field.is_list() || matches!(field.name.as_str(), "id" | "createdAt")
            }
            _ => !(is_chosen && field.is_personal() || is_deleted && field.is_text()),
        };
        let kept: Vec<_> = post.0.iter().filter(stays).collect();
        let rest = object(kept.into_iter().map(|field| (field.key, self.value(field))));
        (is_thread || !is_deleted || has_content(&rest)).then_some(rest)
    }

    fn value(&mut self, field: &Field) -> String {
        let Some(items) = field.messages() else { return field.value.to_owned() };
        let items: Vec<_> = items.into_iter().filter_map(|item| self.post(item, false)).collect();
        format!("[{}]", items.join(","))
    }
}
