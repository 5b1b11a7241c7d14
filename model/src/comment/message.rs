//! Reading a thread: who said what.

use std::collections::{BTreeMap, BTreeSet};

use super::{Thread, body, people, tree::Node};
use crate::{Json, Timestamp, UserId, chain::Hasher};

/// One person's contribution to a thread.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Message {
    pub author: Option<UserId>,
    /// What the editor calls the author.
    pub author_name: Option<String>,
    pub created_at: Option<Timestamp>,
    pub edited_at: Option<Timestamp>,
    pub deleted_at: Option<Timestamp>,
    /// Rich text is read as plain text. `None` for a shape that Annals does not know.
    pub text: Option<String>,
    /// The message as it was written, less the replies to it.
    pub json: Json,
}

impl Message {
    fn of(post: &Node) -> Self {
        let own =
            Node::Object(post.fields().iter().filter(|field| !field.is_list()).cloned().collect());
        let created_at = post.time("createdAt");
        // Of a thread that is a message too, `updatedAt` also follows its replies.
        let updated_at = post
            .time("updatedAt")
            .filter(|at| Some(*at) > created_at && own.fields().len() == post.fields().len());
        Self {
            author: people::authors(post).into_iter().next(),
            author_name: people::author_name(post),
            created_at,
            edited_at: post.time("editedAt").or(updated_at),
            deleted_at: post.time("deletedAt"),
            text: post.body().and_then(body::text),
            json: Json::from_string(own.to_string())
                .expect("some members of an object are an object"),
        }
    }

    /// Finds it again after the thread has changed: by its author and id, or else by what it says.
    /// An editor that numbers its messages may give the id to someone else's.
    #[doc(hidden)]
    pub fn key(&self) -> String {
        let (post, hasher) = (Node::of(self.json.as_str()), Hasher::new("annals.message.1"));
        let known_by = match post.get("id") {
            Some(id) => format!("{:?} {id}", self.author),
            None => format!("{:?}", (&self.author, self.created_at, &self.text)),
        };
        hex::encode(&hasher.text(&known_by).finish().0[..8])
    }

    /// Whether its text is rich, and so could lose its formatting in an edit.
    #[doc(hidden)]
    pub fn is_rich(&self) -> bool {
        Node::of(self.json.as_str()).body().is_some_and(|body| body.scalar().is_none())
    }
}

impl Thread {
    pub(super) fn tree(&self) -> Node<'_> {
        Node::of(self.json.as_str())
    }

    /// In the order of the JSON, a message before its replies. Empty for an unknown shape.
    pub fn messages(&self) -> Vec<Message> {
        self.tree().posts().into_iter().filter(|post| post.is_message()).map(Message::of).collect()
    }

    /// Everyone whom the thread names, with the number of their messages. That is 0 for someone who
    /// only began, resolved or reacted to it, or is mentioned in it.
    pub fn commenters(&self) -> BTreeMap<UserId, u32> {
        let (tree, mut counts) = (self.tree(), BTreeMap::new());
        people::all(&tree, false, &mut |user| _ = counts.entry(user).or_default());
        for post in tree.posts().into_iter().filter(|post| post.is_message()) {
            for author in BTreeSet::from_iter(people::authors(post)) {
                *counts.entry(author).or_default() += 1;
            }
        }
        counts
    }

    /// `resolved` decides where the thread has both it and `resolvedAt`, unless it is Tiptap's.
    pub fn is_resolved(&self) -> bool {
        let tree = self.tree();
        let value = tree.get("resolved").filter(|_| !tree.is_tiptaps()).or(tree.get("resolvedAt"));
        value.is_some_and(|value| !matches!(value.scalar(), Some("false" | "0" | "\"\"")))
    }

    /// Whether it no longer belongs among the open ones.
    #[doc(hidden)]
    pub fn is_closed(&self) -> bool {
        self.is_resolved() || self.deleted_at().is_some()
    }

    /// When its editor marked it as deleted.
    pub fn deleted_at(&self) -> Option<Timestamp> {
        self.tree().time("deletedAt")
    }

    /// Whether the id is anywhere in it, in a field that denotes a person or not.
    #[doc(hidden)]
    pub fn has_trace_of(&self, user: &UserId) -> bool {
        self.commenters().contains_key(user) || people::has_trace(&self.tree(), user)
    }
}
