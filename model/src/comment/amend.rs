//! Changing a thread in the editor's own shape. Every byte that a change does not name stays.

use uuid::Uuid;

use super::{
    Thread,
    body::{self, Style},
    people,
    shape::{DELETED, LISTS},
    tree::{Field, Node},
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

impl Amendment {
    /// As the audit log has it.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Reply(_) => "reply",
            Self::Edit { .. } => "edit",
            Self::Resolve => "resolve",
            Self::Reopen => "reopen",
        }
    }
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
    /// Whether Annals can write one more message that the editor could read.
    #[doc(hidden)]
    pub fn takes_replies(&self) -> bool {
        last_message(&self.tree()).is_some() && self.deleted_at().is_none()
    }

    #[doc(hidden)]
    pub fn amended(&self, amendment: &Amendment, by: &Amender) -> Result<Self, InputError> {
        let mut thread = self.tree();
        if self.deleted_at().is_some() {
            return Err(InputError::invalid("this thread has been deleted in its editor"));
        }
        let now = by.time_like(thread.get("createdAt"));
        match amendment {
            Amendment::Reply(text) => {
                let foreign = || InputError::invalid("only the editor can reply to this thread");
                let (last, style) = last_message(&thread).ok_or_else(foreign)?;
                let reply = by.reply_like(
                    last,
                    style.write(&typed(text)?, None, &by.fresh_id.to_string()),
                    now,
                );
                add_reply(&mut thread, reply).ok_or_else(foreign)?;
            }
            Amendment::Edit { message, text } => {
                let gone = || {
                    InputError::invalid("that message is gone, or only the editor can change it")
                };
                let post = thread
                    .message_mut(&mut message.clone())
                    .filter(|it| it.get("deletedAt").is_none());
                if !by.edit(post.ok_or_else(gone)?, &typed(text)?, now).ok_or_else(gone)? {
                    return Ok(self.clone());
                }
            }
            Amendment::Resolve if self.is_resolved() => return Ok(self.clone()),
            Amendment::Reopen if !self.is_resolved() => return Ok(self.clone()),
            Amendment::Resolve => by.resolve(&mut thread, true, now),
            Amendment::Reopen => by.resolve(&mut thread, false, now),
        }
        if thread.has("updatedAt") {
            thread.set("updatedAt", by.time_like(thread.get("updatedAt")));
        }
        Self::new(self.id().clone(), Json::from_string(thread.to_string())?)
    }
}

/// The last one whose text Annals can read, and so write.
fn last_message<'n, 'a>(thread: &'n Node<'a>) -> Option<(&'n Node<'a>, Style)> {
    let replies =
        thread.fields().iter().filter(|field| field.is_list()).flat_map(|list| list.value.items());
    replies.rev().chain([thread]).find_map(|post| Some((post, Style::of(post.body()?)?)))
}

/// Without the CRLF that a browser makes of each line break.
fn typed(text: &str) -> Result<String, InputError> {
    match text.trim() {
        "" => Err(InputError::invalid("a message cannot be empty; write something")),
        text => Ok(text.replace("\r\n", "\n")),
    }
}

fn add_reply<'a>(thread: &mut Node<'a>, reply: Node<'a>) -> Option<()> {
    let lists = || thread.fields().iter().filter(|field| field.is_list() && field.name != DELETED);
    let (name, mut items) = match lists()
        .rfind(|list| !list.value.items().is_empty())
        .or_else(|| lists().next_back())
    {
        Some(list) => (list.name.clone(), list.value.items().to_vec()),
        // A name that holds something else, such as a count of replies, is not taken over.
        None => {
            (LISTS.into_iter().rfind(|name| thread.get(name).is_none())?.to_owned(), Vec::new())
        }
    };
    items.push(reply);
    thread.set(&name, Node::Array(items));
    Some(())
}

impl Amender {
    fn time_like(&self, other: Option<&Node>) -> Node<'static> {
        if other.is_some_and(Node::is_number) {
            Node::new(self.at.millis())
        } else {
            Node::new(self.at)
        }
    }

    /// As a whole person, where `other` is one.
    fn like(&self, other: Option<&Node>) -> Node<'static> {
        match other {
            Some(Node::Object(_)) => {
                Node::object([("id", Node::new(&self.id)), ("name", Node::new(self.name))])
            }
            _ => Node::new(&self.id),
        }
    }

    /// A message with the fields of `other` that Annals understands.
    fn reply_like<'a>(&self, other: &Node<'a>, body: Node<'a>, now: Node<'a>) -> Node<'a> {
        let mut reply = self.fields_like(other);
        reply.set(other.text_name().unwrap_or_default(), body);
        reply.set("createdAt", other.get("createdAt").map_or(now, |at| self.time_like(Some(at))));
        if people::authors(&reply).is_empty() {
            // Tiptap keeps no field of a message that it does not know.
            let mut data = reply.get("data").cloned();
            data.as_mut().unwrap_or(&mut reply).set("userId", Node::new(&self.id));
            data.into_iter().for_each(|data| reply.set("data", data));
        }
        reply
    }

    fn fields_like<'a>(&self, other: &Node<'a>) -> Node<'a> {
        let value = |field: &Field<'a>| {
            Some(match (&*field.name, &field.value) {
                ("id", id) if id.is_number() => Node::new(self.at.millis()),
                // Liveblocks tells a comment's id by how it starts.
                ("id", id) if id.string().is_some_and(|id| id.starts_with("cm_")) => {
                    Node::new(format!("cm_{}", self.fresh_id.simple()))
                }
                ("id", _) => Node::new(self.fresh_id),
                ("type" | "threadId" | "roomId", same) => same.clone(),
                ("createdAt" | "updatedAt", at) => self.time_like(Some(at)),
                ("reactions" | "attachments", Node::Array(_)) => Node::Array(Vec::new()),
                ("data" | "metadata", inner @ Node::Object(_)) => {
                    let mut inner = self.fields_like(inner);
                    ["id", "type"].into_iter().for_each(|name| inner.remove(name));
                    inner
                }
                ("data" | "metadata", _) => Node::object([]),
                ("userId" | "authorId" | "user_id" | "author_id", _) => Node::new(&self.id),
                ("author" | "user" | "createdBy", value)
                    if people::named(field, other).is_some() =>
                {
                    self.like(Some(value))
                }
                ("author" | "user", value @ Node::Object(_)) => self.like(Some(value)),
                ("author" | "user" | "authorName" | "userName", _) => Node::new(self.name),
                _ if field.is_text() && Some(&*field.name) == other.text_name() => Node::new(""),
                _ => return None,
            })
        };
        Node::Object(
            other
                .fields()
                .iter()
                .filter_map(|field| {
                    let mut like = field.clone();
                    like.value = value(field)?;
                    Some(like)
                })
                .collect(),
        )
    }

    /// Whether it changed anything. `None` if Annals cannot write its shape.
    fn edit<'a>(&self, post: &mut Node<'a>, text: &str, now: Node<'a>) -> Option<bool> {
        let (name, old) = (post.text_name()?, post.body()?);
        if typed(&body::text(old)?).is_ok_and(|old| old == text) {
            return Some(false);
        }
        let new = Style::of(old)?.write(text, Some(old), &self.fresh_id.to_string());
        post.set(name, new);
        match post.get("updatedAt").filter(|_| !post.fields().iter().any(Field::is_list)) {
            Some(at) => post.set("updatedAt", self.time_like(Some(at))),
            None => post.set("editedAt", now),
        }
        Some(true)
    }

    /// Sets the fields that the thread's editor reads. One of no known shape gets both that tell.
    fn resolve<'a>(&self, thread: &mut Node<'a>, is_resolved: bool, now: Node<'a>) {
        let (mut at, by) = (now.clone(), self.like(thread.get("resolvedBy")));
        let is_blocknotes = thread.is("thread") && thread.has("resolved") && !thread.has("roomId");
        let is_typed = is_blocknotes || thread.is_tiptaps();
        let wanted = if thread.is_tiptaps() {
            thread.remove("resolved");
            at = Node::new(self.at);
            vec!["resolvedAt"]
        } else if is_blocknotes {
            vec!["resolvedBy", "resolvedUpdatedAt"]
        } else if thread.has("resolved") || thread.has("resolvedAt") {
            Vec::new()
        } else {
            vec!["resolved", "resolvedAt"]
        };
        let is_number = thread.get("resolved").is_some_and(Node::is_number);
        let flag =
            if is_number { Node::new(u8::from(is_resolved)) } else { Node::new(is_resolved) };
        let [at, by] = [at, by].map(|value| is_resolved.then_some(value));
        for (name, value) in [
            ("resolved", Some(flag)),
            ("resolvedAt", at),
            ("resolvedBy", by),
            ("resolvedUpdatedAt", Some(now)),
        ] {
            match value {
                _ if !thread.has(name) && !wanted.contains(&name) => {}
                Some(value) => thread.set(name, value),
                // Their types allow no null.
                None if is_typed => thread.remove(name),
                None => thread.set(name, Node::new(())),
            }
        }
    }
}
