//! The names under which editors keep a thread's messages, their authors and their text.

use crate::{Timestamp, UserId, json::Members};

pub(super) const LISTS: [&str; 3] = ["comments", "messages", "replies"];
const TEXTS: [&str; 3] = ["text", "body", "content"];
const PERSONAL: [&str; 5] = ["name", "displayName", "email", "avatar", "avatarUrl"];

/// One member of an object. `key` and `value` are JSON text, as it was written.
pub(super) struct Field<'a> {
    pub name: String,
    pub key: &'a str,
    pub value: &'a str,
}

impl<'a> Field<'a> {
    /// The items of a list of messages.
    pub fn messages(&self) -> Option<Vec<&'a str>> {
        let items: Vec<&serde_json::value::RawValue> =
            self.is_list().then(|| serde_json::from_str(self.value).ok())??;
        Some(items.into_iter().map(|item| item.get()).collect())
    }

    pub fn is_list(&self) -> bool {
        LISTS.contains(&self.name.as_str()) && self.value.starts_with('[')
    }

    pub fn is_text(&self) -> bool {
        TEXTS.contains(&self.name.as_str())
    }

    /// Whether it describes the author: `author` and `userName` do, `authoredAt` does not.
    pub fn is_personal(&self) -> bool {
        let rest = self.name.strip_prefix("author").or_else(|| self.name.strip_prefix("user"));
        rest.is_some_and(|rest| rest == "name" || !rest.starts_with(char::is_lowercase))
            || PERSONAL.contains(&self.name.as_str())
    }

    pub fn author(&self) -> Option<UserId> {
        match self.name.as_str() {
            "userId" | "authorId" => user_id(self.value),
            "author" => user_id(Members::of(self.value)?.get("id")?),
            _ => None,
        }
    }

    pub fn resolver(&self) -> Option<UserId> {
        (self.name == "resolvedBy").then(|| match Members::of(self.value) {
            Some(person) => user_id(person.get("id")?),
            None => user_id(self.value),
        })?
    }
}

/// A number stands for the id that has its digits.
fn user_id(json: &str) -> Option<UserId> {
    let is_number = json.starts_with(|first: char| first == '-' || first.is_ascii_digit());
    if is_number { json.parse().ok() } else { serde_json::from_str(json).ok() }
}

/// A thread, or an object in one of its lists of messages.
pub(super) struct Post<'a>(pub Vec<Field<'a>>);

impl<'a> Post<'a> {
    /// `None` unless `json` is an object.
    pub fn of(json: &'a str) -> Option<Self> {
        let field = |(key, value)| Field {
            name: serde_json::from_str(key).unwrap_or_default(),
            key,
            value,
        };
        Some(Self(Members::of(json)?.0.into_iter().map(field).collect()))
    }

    /// Visits the post in `json` and then those under it, in the order of writing.
    pub fn walk(json: &'a str, visit: &mut impl FnMut(&Self)) {
        let Some(post) = Self::of(json) else { return };
        visit(&post);
        for item in post.0.iter().filter_map(Field::messages).flatten() {
            Self::walk(item, visit);
        }
    }

    /// The value under `name`, unless it is null. The last of equal keys wins.
    pub fn get(&self, name: &str) -> Option<&'a str> {
        let field = self.0.iter().rfind(|field| field.name == name)?;
        (field.value != "null").then_some(field.value)
    }

    /// Everyone whom it names as its author: as a rule one person, or nobody.
    pub fn authors(&self) -> impl Iterator<Item = UserId> {
        self.0.iter().filter_map(Field::author)
    }

    pub fn text(&self) -> Option<&'a str> {
        self.get(self.text_name()?)
    }

    pub fn text_name(&self) -> Option<&'static str> {
        TEXTS.into_iter().find(|name| self.get(name).is_some())
    }

    /// Unlike [`Post::get`], it counts a null.
    pub fn has(&self, name: &str) -> bool {
        self.0.iter().any(|field| field.name == name)
    }

    pub fn time(&self, name: &str) -> Option<Timestamp> {
        serde_json::from_str(self.get(name)?).ok()
    }

    /// An object that only wraps a list is no message, though it may name who began the thread.
    pub fn is_message(&self) -> bool {
        self.text().is_some()
            || self.authors().next().is_some() && !self.0.iter().any(Field::is_list)
    }
}

/// Joins keys and values, given as JSON text, into an object.
pub(super) fn object<'a>(members: impl Iterator<Item = (&'a str, impl AsRef<str>)>) -> String {
    let members: Vec<_> = members.map(|(key, value)| [key, value.as_ref()].join(":")).collect();
    format!("{{{}}}", members.join(","))
}
