//! Reading a thread: who said what.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    Thread,
    shape::{Field, Post, object},
};
use crate::{Json, Timestamp, UserId, json::Members};

/// One person's contribution to a thread.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Message {
    pub author: Option<UserId>,
    /// What the editor calls the author.
    pub author_name: Option<String>,
    pub created_at: Option<Timestamp>,
    pub edited_at: Option<Timestamp>,
    /// `None` also for rich text, which only `json` has.
    pub text: Option<String>,
    /// The message as it was written, less the replies to it.
    pub json: Json,
}

impl Message {
    fn of(post: &Post) -> Self {
        let string = |json| serde_json::from_str(json).ok();
        let name = post.get("author").and_then(|author| Members::of(author)?.get("name"));
        let name = name.or_else(|| post.get("authorName")).or_else(|| post.get("userName"));
        let own = post.0.iter().filter(|field| !field.is_list());
        Self {
            author: post.authors().next(),
            author_name: name.and_then(string),
            created_at: post.time("createdAt"),
            edited_at: post.time("editedAt"),
            text: post.text().and_then(string),
            json: Json::parse(&object(own.map(|field| (field.key, field.value))))
                .expect("some members of an object are an object"),
        }
    }
}

impl Thread {
    /// In the order of the JSON, a message before its replies. Empty for an unknown shape.
    pub fn messages(&self) -> Vec<Message> {
        let mut messages = Vec::new();
        Post::walk(self.json.as_str(), &mut |post| {
            messages.extend(post.is_message().then(|| Message::of(post)));
        });
        messages
    }

    /// Everyone whom the thread names, with the number of their messages. That is 0 for someone
    /// who only began or resolved it.
    pub fn commenters(&self) -> BTreeMap<UserId, u32> {
        let mut counts = BTreeMap::new();
        Post::walk(self.json.as_str(), &mut |post| {
            let messages = u32::from(post.is_message());
            for author in post.authors().collect::<BTreeSet<_>>() {
                *counts.entry(author).or_default() += messages;
            }
            for resolver in post.0.iter().filter_map(Field::resolver) {
                counts.entry(resolver).or_default();
            }
        });
        counts
    }

    /// `resolved` decides where the thread has both it and `resolvedAt`.
    pub fn is_resolved(&self) -> bool {
        let post = Post::of(self.json.as_str()).expect("a thread is an object");
        let value = post.get("resolved").or_else(|| post.get("resolvedAt"));
        value.is_some_and(|value| !matches!(value, "false" | "0" | "\"\""))
    }
}
