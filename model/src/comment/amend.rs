//! Changing a thread in the editor's own shape. Every byte that a change does not name stays.

use serde::Serialize;
use uuid::Uuid;

use super::{
    Thread,
    shape::{Field, LISTS, Post, object},
};
use crate::{InputError, Json, Timestamp, UserId};

/// One change to a thread.
#[derive(Clone, Debug)]
pub enum Amendment {
    Reply(String),
    /// `message` counts from 0, as [`Thread::messages`] lists them.
    Edit {
        message: usize,
        text: String,
    },
    Resolve,
    Reopen,
}

/// Who amends a thread, and when.
#[derive(Clone, Debug)]
pub struct Amender {
    pub id: UserId,
    pub name: &'static str,
    pub at: Timestamp,
    /// For a new message, where the editor gives them ids.
    pub fresh_id: Uuid,
}

impl Thread {
    /// Whether its messages are plain text, so that the editor could read one more.
    #[doc(hidden)]
    pub fn takes_replies(&self) -> bool {
        self.last_plain_message().is_some()
    }

    #[doc(hidden)]
    pub fn amended(&self, amendment: &Amendment, by: &Amender) -> Result<Self, InputError> {
        let post = Post::of(self.json.as_str()).expect("a thread is an object");
        let time = |value: Option<&str>| match value.or(post.get("createdAt")) {
            Some(other) if is_number(other) => json(by.at.millis()),
            _ => json(by.at),
        };
        let amended = match amendment {
            Amendment::Reply(text) => {
                let foreign = || InputError::invalid("only the editor can reply to this thread");
                let last = self.last_plain_message().ok_or_else(foreign)?;
                let reply = reply_like(&last, typed(text)?, time(last.get("createdAt")), by);
                with_reply(&post, &reply).ok_or_else(foreign)?
            }
            Amendment::Edit { message, text } => {
                let found = self.messages().into_iter().nth(*message);
                let old = found.and_then(|message| message.text).ok_or_else(|| {
                    InputError::invalid("that message is gone, or is not in plain text")
                })?;
                if typed(&old).ok() == Some(typed(text)?) {
                    return Ok(self.clone());
                }
                let (text, at) = (typed(text)?, time(None));
                Edit { before: Some(*message), text, at }.post(self.json.as_str())
            }
            Amendment::Resolve if self.is_resolved() => return Ok(self.clone()),
            Amendment::Reopen if !self.is_resolved() => return Ok(self.clone()),
            Amendment::Resolve => resolution(&post, Some((time(None), by))),
            Amendment::Reopen => resolution(&post, None),
        };
        Self::new(self.id().clone(), Json::parse(&amended)?)
    }

    fn last_plain_message(&self) -> Option<Post<'_>> {
        let thread = Post::of(self.json.as_str())?;
        let items = thread.0.iter().filter_map(Field::messages).flatten();
        let is_plain = |post: &Post| post.text().is_some_and(|text| text.starts_with('"'));
        let reply = items.filter_map(Post::of).rfind(is_plain);
        reply.or(is_plain(&thread).then_some(thread))
    }
}

fn json(value: impl Serialize) -> String {
    serde_json::to_string(&value).expect("text and numbers are JSON")
}

fn is_number(json: &str) -> bool {
    json.parse::<f64>().is_ok()
}

/// As JSON, without the CRLF that a browser makes of each line break.
fn typed(text: &str) -> Result<String, InputError> {
    match text.trim() {
        "" => Err(InputError::invalid("a message cannot be empty; write something")),
        text => Ok(json(text.replace("\r\n", "\n"))),
    }
}

/// `post` with new values under these names. Those that it lacks come last.
fn with_values(post: &Post, values: &[(&str, String)]) -> String {
    let changed = post.0.iter().map(|field| {
        let new = values.iter().find(|(name, _)| *name == field.name);
        (field.key, new.map_or(field.value, |(_, value)| value))
    });
    let added = values.iter().filter(|(name, _)| !post.has(name));
    let added: Vec<_> = added.map(|(name, value)| (json(name), value.as_str())).collect();
    object(changed.chain(added.iter().map(|(key, value)| (key.as_str(), *value))))
}

fn person(by: &Amender) -> String {
    format!(r#"{{"id":{},"name":{}}}"#, json(&by.id), json(by.name))
}

/// A message with the fields of `other` that Annals understands.
fn reply_like(other: &Post, text: String, at: String, by: &Amender) -> String {
    let value = |field: &Field| match field.name.as_str() {
        "id" if is_number(field.value) => Some(json(by.at.millis())),
        "id" => Some(json(by.fresh_id)),
        "userId" | "authorId" => Some(json(&by.id)),
        "author" if field.value.starts_with('{') => Some(person(by)),
        "author" | "authorName" | "userName" => Some(json(by.name)),
        name => (Some(name) == other.text_name()).then(|| text.clone()),
    };
    let like = object(other.0.iter().filter_map(|field| Some((field.key, value(field)?))));
    let like = Post::of(&like).expect("members were joined into an object");
    let mut rest = vec![("createdAt", at)];
    rest.extend(like.authors().next().is_none().then(|| ("userId", json(&by.id))));
    with_values(&like, &rest)
}

fn with_reply(thread: &Post, reply: &str) -> Option<String> {
    let lists = || thread.0.iter().filter(|field| field.is_list());
    let Some(list) = lists().rfind(|list| list.value != "[]").or_else(|| lists().next_back())
    else {
        // A name that holds something else, such as a count of replies, is not taken over.
        let name = LISTS.into_iter().rfind(|name| thread.get(name).is_none())?;
        return Some(with_values(thread, &[(name, format!("[{reply}]"))]));
    };
    let mut items = list.messages().unwrap_or_default();
    items.push(reply);
    Some(with_values(thread, &[(&list.name, format!("[{}]", items.join(",")))]))
}

/// Sets the fields that the thread has. With neither of the two that tell, it gets both.
fn resolution(thread: &Post, resolved: Option<(String, &Amender)>) -> String {
    let flag = match thread.get("resolved").is_some_and(is_number) {
        true => json(u8::from(resolved.is_some())),
        false => json(resolved.is_some()),
    };
    let is_person = thread.get("resolvedBy").is_some_and(|by| by.starts_with('{'));
    let (at, by) = match resolved {
        Some((at, by)) => (at, if is_person { person(by) } else { json(&by.id) }),
        None => ("null".into(), "null".into()),
    };
    let tells = thread.has("resolved") || thread.has("resolvedAt");
    let mut values = vec![("resolved", flag), ("resolvedAt", at), ("resolvedBy", by)];
    values.retain(|(name, _)| thread.has(name) || !tells && *name != "resolvedBy");
    with_values(thread, &values)
}

struct Edit {
    /// How many messages come before the one to change. `None` once that is done.
    before: Option<usize>,
    text: String,
    at: String,
}

impl Edit {
    fn post(&mut self, json: &str) -> String {
        let Some(post) = self.before.and_then(|_| Post::of(json)) else { return json.to_owned() };
        if post.is_message() {
            self.before = self.before.and_then(|before| before.checked_sub(1));
            if let (None, Some(name)) = (self.before, post.text_name()) {
                let values = [(name, self.text.clone()), ("editedAt", self.at.clone())];
                return with_values(&post, &values);
            }
        }
        object(post.0.iter().map(|field| (field.key, self.value(field))))
    }

    fn value(&mut self, field: &Field) -> String {
        let Some(items) = field.messages() else { return field.value.to_owned() };
        let items: Vec<_> = items.into_iter().map(|item| self.post(item)).collect();
        format!("[{}]", items.join(","))
    }
}
