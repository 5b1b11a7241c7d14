//! The places where a thread names a person, at any depth.
//!
//! Only a field whose name denotes a person counts, so that user `1` is not message `1`.

use super::tree::{Field, Node};
use crate::UserId;

/// It stands where a shape requires an id and the person has been erased.
pub(super) const PLACEHOLDER: &str = "annals:erased";

/// Whose object it is. The other roles only have a part in it.
const OWN_ROLES: [&str; 2] = ["user", "author"];
const ROLES: [&str; 15] = [
    "approver",
    "assignedto",
    "assignee",
    "commenter",
    "creator",
    "follower",
    "mention",
    "mentioneduser",
    "owner",
    "participant",
    "reporter",
    "resolver",
    "reviewer",
    "sender",
    "subscriber",
];
/// What describes the person whose object it is.
const PERSONAL: [&str; 9] = [
    "avatar",
    "avatarurl",
    "displayname",
    "email",
    "firstname",
    "fullname",
    "lastname",
    "name",
    "picture",
];

/// `author_id` and `authorId` alike.
fn plain(name: &str) -> String {
    crate::content::plain_name(name)
}

/// Such as `resolvedBy`, but not `sortBy`.
fn is_role(name: &str) -> bool {
    OWN_ROLES.contains(&name)
        || ROLES.contains(&name)
        || name.ends_with("edby")
        || ["readby", "seenby"].contains(&name)
}

/// A number stands for the id that has its digits.
fn user_id(node: &Node) -> Option<UserId> {
    let id = if node.is_number() { node.scalar()?.to_owned() } else { node.string()? };
    id.parse().ok().filter(|_| id != PLACEHOLDER)
}

/// An id, or an object that has one.
pub(super) fn person(node: &Node) -> Option<UserId> {
    user_id(["userId", "id"].into_iter().find_map(|name| node.get(name)).unwrap_or(node))
}

/// The role that a field gives someone, and who that is.
pub(super) fn named(field: &Field, object: &Node) -> Option<(String, UserId)> {
    let name = plain(&field.name);
    if let Some(role) = name.strip_suffix("id").filter(|role| is_role(role)) {
        return Some((role.into(), user_id(&field.value)?));
    }
    // Beside an id, a string such as `author` is a name to show.
    let is_name = || {
        field.value.scalar().is_some()
            && object.fields().iter().take(64).any(|other| {
                plain(&other.name).strip_suffix("id").is_some_and(|role| is_same_role(role, &name))
            })
    };
    (is_role(&name) && !is_name()).then_some(name).zip(person(&field.value))
}

fn is_same_role(one: &str, other: &str) -> bool {
    one == other || is_own(one) && is_own(other)
}

pub(super) fn is_own(role: &str) -> bool {
    OWN_ROLES.contains(&role)
}

/// Whether it is a list of people, such as `userIds`. Each emoji of `reactions` may have one too.
pub(super) fn is_list(field: &Field, in_reactions: bool) -> bool {
    let name = plain(&field.name);
    let role = name.strip_suffix("ids").or(name.strip_suffix('s')).unwrap_or(&name);
    matches!(field.value, Node::Array(_))
        && (is_role(role) || in_reactions && !field.name.is_ascii())
}

pub(super) fn is_reactions(name: &str) -> bool {
    matches!(&*plain(name), "reactions" | "reactionsbyuser")
}

/// Whether a field describes the person in `role`: `userName` does, and `authoredAt` does not.
pub(super) fn describes(field: &Field, role: &str, in_node: bool) -> bool {
    let starts = |role: &str| {
        let mut letters = 0;
        let end = field.name.find(|it: char| {
            letters += usize::from(!matches!(it, '_' | '-'));
            letters > role.len()
        });
        let (start, rest) = field.name.split_at(end.unwrap_or(field.name.len()));
        plain(start) == role
            && (rest == "name"
                || start.ends_with(['_', '-'])
                || !rest.starts_with(char::is_lowercase))
    };
    match is_own(role) {
        true => {
            OWN_ROLES.into_iter().any(starts) || in_node && PERSONAL.contains(&&*plain(&field.name))
        }
        false => starts(role),
    }
}

/// If `node` is a mention in rich text: the field that has its id, unless it has it itself, and whom.
pub(super) fn mention(node: &Node) -> Option<(Option<&'static str>, UserId)> {
    let is_of_user = node.get("kind").and_then(Node::string).is_none_or(|kind| kind == "user");
    if !node.is("mention") || !is_of_user {
        return None;
    }
    let inner = ["attrs", "props"].into_iter().find(|name| node.get(name).is_some());
    Some((inner, user_id(inner.map_or(Some(node), |name| node.get(name))?.get("id")?)?))
}

/// The object that describes a post's author: the post, or the data that an application gave it.
pub(super) fn author_holder<'n, 'a>(post: &'n Node<'a>) -> Option<&'n Node<'a>> {
    let holders = [Some(post), post.get("data"), post.get("metadata")];
    holders.into_iter().flatten().find(|holder| in_role(holder, is_own).next().is_some())
}

fn in_role(holder: &Node, wanted: fn(&str) -> bool) -> impl Iterator<Item = UserId> {
    let named = holder.fields().iter().filter_map(|field| named(field, holder));
    named.filter(move |(role, _)| wanted(role)).map(|(_, user)| user)
}

/// Everyone whom a post names as its author: as a rule one person, or nobody.
pub(super) fn authors(post: &Node) -> Vec<UserId> {
    match author_holder(post) {
        Some(holder) => in_role(holder, is_own).collect(),
        None => in_role(post, |role| matches!(role, "createdby" | "creator" | "sender")).collect(),
    }
}

/// What the editor calls a post's author.
pub(super) fn author_name(post: &Node) -> Option<String> {
    let holder = author_holder(post).unwrap_or(post);
    let of_person =
        ["author", "user", "createdBy"].into_iter().find_map(|role| holder.get(role)?.get("name"));
    of_person.or(holder.get("authorName")).or(holder.get("userName"))?.string()
}

/// Everyone in `node`, however often.
pub(super) fn all(node: &Node, in_reactions: bool, found: &mut impl FnMut(UserId)) {
    mention(node).into_iter().for_each(|(_, user)| found(user));
    node.items().iter().for_each(|item| all(item, false, found));
    for field in node.fields() {
        named(field, node).into_iter().for_each(|(_, user)| found(user));
        if is_list(field, in_reactions) {
            field.value.items().iter().filter_map(person).for_each(&mut *found);
        }
        all(&field.value, is_reactions(&field.name), found);
    }
}

/// Whether `user` is a key or a value anywhere in `node`, or a word of one.
pub(super) fn has_trace(node: &Node, user: &UserId) -> bool {
    let id = user.as_str();
    // A short id, or a number, is also a word of other texts.
    let is_distinct = id.len() > 2 && id.contains(char::is_alphabetic);
    let has_word = |text: &str| {
        let joins = |side: Option<char>| side.is_some_and(|it| it.is_ascii_alphanumeric());
        text == id
            || is_distinct
                && text.match_indices(id).any(|(at, _)| {
                    !joins(text[..at].chars().next_back())
                        && !joins(text[at + id.len()..].chars().next())
                })
    };
    let is_structural = |field: &&Field| {
        !is_distinct && ["id", "threadId", "roomId", "type"].contains(&&*field.name)
    };
    node.string().is_some_and(|text| text != PLACEHOLDER && has_word(&text))
        || node.items().iter().any(|item| has_trace(item, user))
        || node
            .fields()
            .iter()
            .filter(|field| !is_structural(field))
            .any(|field| is_distinct && has_word(&field.name) || has_trace(&field.value, user))
}
