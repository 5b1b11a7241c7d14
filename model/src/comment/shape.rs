//! The names under which editors keep a thread's messages and their text.

use super::{
    people,
    tree::{Field, Node},
};

pub(super) const LISTS: [&str; 3] = ["comments", "messages", "replies"];
/// Where Tiptap moves a message that is deleted.
pub(super) const DELETED: &str = "deletedComments";
const TEXTS: [&str; 3] = ["text", "body", "content"];

impl Field<'_> {
    /// Whether it is a list of messages.
    pub fn is_list(&self) -> bool {
        (LISTS.contains(&&*self.name) || self.name == DELETED)
            && matches!(self.value, Node::Array(_))
    }

    pub fn is_text(&self) -> bool {
        TEXTS.contains(&&*self.name)
    }
}

/// A post is a thread, or an object in one of its lists of messages.
impl<'a> Node<'a> {
    /// This post and then those under it, in the order of writing.
    pub fn posts(&self) -> Vec<&Self> {
        let (mut posts, mut next) = (Vec::new(), vec![self]);
        while let Some(post) = next.pop() {
            posts.push(post);
            let lists = post.fields().iter().filter(|field| field.is_list());
            next.extend(lists.flat_map(|list| list.value.items()).rev());
        }
        posts
    }

    /// The message that has so many before it in [`Node::posts`].
    pub fn message_mut(&mut self, before: &mut usize) -> Option<&mut Self> {
        if self.is_message() {
            if *before == 0 {
                return Some(self);
            }
            *before -= 1;
        }
        let Self::Object(fields) = self else { return None };
        let lists = fields.iter_mut().filter(|field| field.is_list());
        let mut replies = lists
            .filter_map(
                |list| if let Self::Array(items) = &mut list.value { Some(items) } else { None },
            )
            .flatten();
        replies.find_map(|reply| reply.message_mut(before))
    }

    pub fn text_name(&self) -> Option<&'static str> {
        TEXTS.into_iter().find(|name| self.get(name).is_some())
    }

    pub fn body(&self) -> Option<&Node<'a>> {
        self.get(self.text_name()?)
    }

    /// An object that only wraps a list is no message, though it may name who began the thread.
    pub fn is_message(&self) -> bool {
        self.body().is_some()
            || !people::authors(self).is_empty() && !self.fields().iter().any(Field::is_list)
    }

    /// Whether the thread is Tiptap's, which has no `resolved` and reads none.
    pub fn is_tiptaps(&self) -> bool {
        self.has("data") && self.has("comments") && self.has("updatedAt")
    }
}
