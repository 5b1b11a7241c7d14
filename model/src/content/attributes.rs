//! Named values: the attributes of a block or an object, and the marks of text.

use std::sync::Arc;

use super::kind::plain_name;
use crate::value::{Object, Value};

/// Values under the editor's own names, in the order of the names. None is null. Cheap to clone.
///
/// As marks, a value is `true` or what the editor gave the mark, such as a colour or `{href}`.
#[derive(Clone, Debug, Default, Eq)]
pub struct Attributes(Arc<[(Arc<str>, Value)]>);

impl PartialEq for Attributes {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.0 == other.0
    }
}

/// A mark that Annals knows how to draw.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Style {
    Link,
    Bold,
    Italic,
    Underline,
    Strike,
    Code,
    Superscript,
    Subscript,
    Highlight,
    /// Lexical keeps a mention as text.
    Mention,
}

impl Style {
    /// Reads the marks of the common editors and of HTML.
    pub fn of(name: &str, value: &Value) -> Option<Self> {
        Some(match (plain_name(name).as_str(), value.as_str()) {
            ("link" | "autolink" | "a", _) => Self::Link,
            ("bold" | "strong" | "b", _) => Self::Bold,
            ("italic" | "emphasis" | "em" | "i", _) => Self::Italic,
            ("underline" | "u", _) => Self::Underline,
            ("strike" | "strikethrough" | "s" | "del", _) => Self::Strike,
            ("code" | "inlinecode", _) => Self::Code,
            ("superscript" | "sup", _) | ("script", Some("super")) => Self::Superscript,
            ("subscript" | "sub", _) | ("script", Some("sub")) => Self::Subscript,
            ("highlight" | "mark" | "background" | "backgroundcolor", _) => Self::Highlight,
            ("mention", _) => Self::Mention,
            _ => return None,
        })
    }
}

impl Attributes {
    pub(crate) const MOST_MARKS: usize = 64;

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (&Arc<str>, &Value)> {
        self.0.iter().map(|(name, value)| (name, value))
    }

    pub fn get(&self, name: &str) -> Option<&Value> {
        let index = self.0.binary_search_by(|(own, _)| (**own).cmp(name)).ok()?;
        Some(&self.0[index].1)
    }

    /// The first of `names` whose value is a string.
    pub fn string(&self, names: &[&str]) -> Option<&str> {
        names.iter().find_map(|name| self.get(name)?.as_str())
    }

    /// The first of `names` whose value is a whole number, or a string of one.
    pub fn number(&self, names: &[&str]) -> Option<u32> {
        names.iter().find_map(|name| match self.get(name)? {
            Value::Number(number) => number.as_str().parse().ok(),
            other => other.as_str()?.parse().ok(),
        })
    }

    pub fn flag(&self, name: &str) -> Option<bool> {
        match self.get(name)? {
            Value::Bool(flag) => Some(*flag),
            other => other.as_str()?.parse().ok(),
        }
    }

    /// As marks: where a link leads, as its author wrote it, so not safe to follow.
    pub fn link(&self) -> Option<&str> {
        let (_, link) = self.iter().find(|(name, it)| Style::of(name, it) == Some(Style::Link))?;
        let member = |name| link.as_object()?.get(name)?.as_str();
        link.as_str().or_else(|| member("href")).or_else(|| member("url"))
    }

    /// With `more`, which win. A null removes a value.
    pub fn with(&self, more: impl IntoIterator<Item = (Arc<str>, Value)>) -> Self {
        self.0.iter().cloned().chain(more).collect()
    }

    pub(crate) fn without(&self, names: &[&str]) -> Self {
        self.0.iter().filter(|(name, _)| !names.contains(&&**name)).cloned().collect()
    }

    /// As marks: with one more, for an element that wraps text within a line, such as a link.
    pub(crate) fn wrapped(&self, name: &str, attributes: &Self) -> Self {
        let value = if attributes.is_empty() { Value::Bool(true) } else { attributes.to_value() };
        // Each run has its own list of marks, so their number is bounded.
        if self.0.len() < Self::MOST_MARKS {
            self.with([(name.into(), value)])
        } else {
            self.clone()
        }
    }

    /// As a JSON object.
    pub fn to_value(&self) -> Value {
        let mut object = Object::default();
        for (name, value) in self.iter() {
            object.insert(name.clone(), value.clone());
        }
        object.into()
    }
}

/// Of values with one name, the last counts.
impl<N: Into<Arc<str>>> FromIterator<(N, Value)> for Attributes {
    fn from_iter<I: IntoIterator<Item = (N, Value)>>(pairs: I) -> Self {
        let mut pairs = Vec::from_iter(pairs.into_iter().map(|(name, value)| (name.into(), value)));
        pairs.reverse();
        pairs.sort_by(|(one, _), (other, _)| Arc::<str>::cmp(one, other));
        pairs.dedup_by(|(one, _), (other, _)| one == other);
        pairs.retain(|(_, value)| *value != Value::Null);
        if pairs.is_empty() { Self::default() } else { Self(pairs.into()) }
    }
}
