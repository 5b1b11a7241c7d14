//! Taking people out of a thread. Every byte that is not theirs stays as it was.

use super::{
    Thread,
    people::{self, PLACEHOLDER},
    tree::{Field, Node},
};
use crate::{Json, Timestamp, UserId};

impl Thread {
    /// The thread without the chosen people: no id, name or email, in any role.
    ///
    /// `is_chosen` is given a person and the time of their message or act, if it has one.
    #[doc(hidden)]
    pub fn without_authors(&self, is_chosen: impl Fn(&UserId, Option<Timestamp>) -> bool) -> Self {
        self.redacted(self.tree(), &is_chosen)
    }

    /// As [`Thread::without_authors`], but their messages go too. `None` if those were all that it
    /// had. Replies by others stay, under what is left of the message: its `id` and `createdAt`.
    #[doc(hidden)]
    pub fn without_messages(
        &self,
        is_chosen: impl Fn(&UserId, Option<Timestamp>) -> bool,
    ) -> Option<Self> {
        let (mut thread, mut deleted) = (self.tree(), 0);
        delete(&mut thread, true, &is_chosen, &mut deleted);
        let rest = self.redacted(thread, &is_chosen);
        (deleted == 0 || has_content(&rest.tree())).then_some(rest)
    }

    fn redacted(&self, mut thread: Node, is_chosen: Chooser) -> Self {
        anonymize(
            &mut thread,
            Context { time: None, is_reactions: false, is_data: false, is_post: true },
            is_chosen,
        );
        let json =
            Json::from_string(thread.to_string()).expect("whole members and items were taken out");
        Self { key: self.key.clone(), json }
    }
}

type Chooser<'a> = &'a dyn Fn(&UserId, Option<Timestamp>) -> bool;

/// Whether there is text, or anything in a list, be it of an unknown shape.
fn has_content(post: &Node) -> bool {
    post.is_message()
        || post.fields().iter().any(|field| field.is_list() && !field.value.items().is_empty())
}

/// Returns whether anything is left of the post.
fn delete(post: &mut Node, is_thread: bool, is_chosen: Chooser, deleted: &mut usize) -> bool {
    let is_deleted =
        people::authors(post).iter().any(|author| is_chosen(author, post.time("createdAt")));
    *deleted += usize::from(is_deleted && post.is_message());
    let Node::Object(fields) = post else { return true };
    fields.retain(|field| match (is_deleted, is_thread) {
        (false, _) => true,
        (true, true) => !field.is_text(),
        (true, false) => field.is_list() || matches!(&*field.name, "id" | "createdAt"),
    });
    for list in fields.iter_mut().filter(|field| field.is_list()) {
        if let Node::Array(replies) = &mut list.value {
            replies.retain_mut(|reply| delete(reply, false, is_chosen, deleted));
        }
    }
    !is_deleted || has_content(post)
}

/// What lies around a node.
#[derive(Clone, Copy)]
struct Context {
    /// Of the nearest object that has one.
    time: Option<Timestamp>,
    /// It is the list or the map of reactions.
    is_reactions: bool,
    /// It is the data that an application gave a message.
    is_data: bool,
    is_post: bool,
}

/// Returns whether the node was the chosen people's alone, as a reaction is that nobody else made.
fn anonymize(node: &mut Node, place: Context, is_chosen: Chooser) -> bool {
    let time = node.time("createdAt").or(place.time);
    let inner = Context { time, is_reactions: false, is_data: false, is_post: false };
    if let Node::Array(items) = node {
        let inner = Context { is_post: place.is_post, ..inner };
        items.retain_mut(|item| !(anonymize(item, inner, is_chosen) && place.is_reactions));
        return false;
    }
    if let Some((holder, _)) = people::mention(node).filter(|(_, user)| is_chosen(user, time)) {
        blank_mention(node, holder);
    }
    let mut was_theirs = remove_people(node, Context { time, ..place }, is_chosen);
    let Node::Object(fields) = node else { return false };
    fields.retain_mut(|field| {
        let mut is_emptied = false;
        if people::is_list(field, place.is_reactions)
            && let Node::Array(people) = &mut field.value
        {
            is_emptied = !people.is_empty();
            people.retain(|it| !people::person(it).is_some_and(|user| is_chosen(&user, time)));
            is_emptied &= people.is_empty();
        }
        was_theirs |= is_emptied;
        let (is_reactions, is_data) =
            (people::is_reactions(&field.name), place.is_post && field.name == "data");
        let inner = Context { is_reactions, is_data, is_post: field.is_list(), ..inner };
        !((anonymize(&mut field.value, inner, is_chosen) || is_emptied) && place.is_reactions)
    });
    was_theirs
}

/// Takes out the fields that name or describe a chosen person. Returns whether the object is theirs.
fn remove_people(object: &mut Node, place: Context, is_chosen: Chooser) -> bool {
    let named = Vec::from_iter(object.fields().iter().map(|field| people::named(field, object)));
    let chosen = Vec::from_iter(named.iter().map(|named| {
        let (role, user) = named.as_ref()?;
        let acted = match &**role {
            "resolvedby" | "resolver" => {
                object.time("resolvedAt").or(object.time("resolvedUpdatedAt"))
            }
            _ => None,
        };
        is_chosen(user, acted.or(place.time)).then_some(&**role)
    }));
    let roles = std::collections::BTreeSet::from_iter(chosen.iter().flatten().copied());
    if roles.is_empty() {
        return false;
    }
    // Liveblocks and BlockNote require a message's `userId`, and BlockNote that in Tiptap's data.
    let needs_id = object.is("comment") || object.is("mention") || place.is_data;
    let is_shared = named.iter().zip(&chosen).any(|(named, chosen)| {
        chosen.is_none() && named.as_ref().is_some_and(|(role, _)| people::is_own(role))
    });
    let Node::Object(fields) = object else { return false };
    let mut fates = named.iter().zip(&chosen);
    fields.retain_mut(|field: &mut Field| match fates.next().expect("one for each field") {
        (_, Some(_)) if needs_id && field.name == "userId" => {
            field.value = Node::new(PLACEHOLDER);
            true
        }
        (_, Some(_)) => false,
        (Some(_), None) => true,
        (None, _) => {
            let is_placeholder = field.value.string().is_some_and(|it| it == PLACEHOLDER);
            let describes = |role: &&str| people::describes(field, role, !is_shared);
            is_placeholder || people::is_list(field, false) || !roles.iter().take(16).any(describes)
        }
    });
    roles.into_iter().any(people::is_own)
}

/// A mention stays in its sentence, with nothing of whom it was.
fn blank_mention(mention: &mut Node, holder: Option<&str>) {
    let blank = |node: &mut Node| {
        ["label", "name", "user", "userName", "email", "avatar", "avatarUrl"]
            .into_iter()
            .for_each(|name| node.remove(name));
        node.set("id", Node::new(PLACEHOLDER));
    };
    let Some((name, mut inner)) = holder.and_then(|name| Some((name, mention.get(name)?.clone())))
    else {
        return blank(mention);
    };
    blank(&mut inner);
    mention.set(name, inner);
}
