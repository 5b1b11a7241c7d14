//! A thread's JSON as a tree whose every key and scalar is left as it was written.

use std::{borrow::Cow, fmt};

use serde::Serialize;

use crate::Timestamp;

#[derive(Clone)]
pub(super) enum Node<'a> {
    Object(Vec<Field<'a>>),
    Array(Vec<Node<'a>>),
    /// As JSON text.
    Scalar(Cow<'a, str>),
}

/// One member of an object.
#[derive(Clone)]
pub(super) struct Field<'a> {
    pub name: String,
    /// As JSON text.
    key: Cow<'a, str>,
    pub value: Node<'a>,
}

impl<'a> Node<'a> {
    /// `json` must be the text of a [`Json`](crate::Json), which is valid and has no white space.
    pub fn of(mut json: &'a str) -> Self {
        Self::read(&mut json)
    }

    fn read(rest: &mut &'a str) -> Self {
        let Some(end) = rest
            .chars()
            .next()
            .and_then(|first| [('{', '}'), ('[', ']')].into_iter().find(|it| it.0 == first))
            .map(|it| it.1)
        else {
            return Self::Scalar(scalar(rest).into());
        };
        let (mut fields, mut items) = (Vec::new(), Vec::new());
        while !rest.starts_with(end) {
            *rest = &rest[1..];
            if rest.starts_with(end) {
                break;
            } else if end == ']' {
                items.push(Self::read(rest));
                continue;
            }
            let key = scalar(rest);
            *rest = &rest[1..];
            let name = serde_json::from_str(key).unwrap_or_default();
            fields.push(Field { name, key: key.into(), value: Self::read(rest) });
        }
        *rest = &rest[1..];
        if end == ']' { Self::Array(items) } else { Self::Object(fields) }
    }

    pub fn new(value: impl Serialize) -> Node<'static> {
        Node::Scalar(serde_json::to_string(&value).expect("text and numbers are JSON").into())
    }

    pub fn object<const N: usize>(fields: [(&str, Node<'a>); N]) -> Self {
        let mut object = Self::Object(Vec::new());
        fields.into_iter().for_each(|(name, value)| object.set(name, value));
        object
    }

    /// None unless it is an object.
    pub fn fields(&self) -> &[Field<'a>] {
        if let Self::Object(fields) = self { fields } else { &[] }
    }

    /// None unless it is an array.
    pub fn items(&self) -> &[Self] {
        if let Self::Array(items) = self { items } else { &[] }
    }

    /// The value under `name`, unless it is null. The last of equal keys wins.
    pub fn get(&self, name: &str) -> Option<&Self> {
        let field = self.fields().iter().rfind(|field| field.name == name)?;
        (field.value.scalar() != Some("null")).then_some(&field.value)
    }

    /// Unlike [`Node::get`], it counts a null.
    pub fn has(&self, name: &str) -> bool {
        self.fields().iter().any(|field| field.name == name)
    }

    /// A field that it lacks comes last.
    pub fn set(&mut self, name: &str, value: Self) {
        let Self::Object(fields) = self else { return };
        match fields.iter_mut().rfind(|field| field.name == name) {
            Some(field) => field.value = value,
            None => fields.push(Field {
                name: name.into(),
                key: Self::new(name).to_string().into(),
                value,
            }),
        }
    }

    pub fn remove(&mut self, name: &str) {
        if let Self::Object(fields) = self {
            fields.retain(|field| field.name != name);
        }
    }

    pub fn scalar(&self) -> Option<&str> {
        if let Self::Scalar(json) = self { Some(json) } else { None }
    }

    pub fn string(&self) -> Option<String> {
        serde_json::from_str(self.scalar()?).ok()
    }

    pub fn is_number(&self) -> bool {
        self.scalar().is_some_and(|json| {
            json.starts_with(|first: char| first == '-' || first.is_ascii_digit())
        })
    }

    /// Whether its `type` is `name`.
    pub fn is(&self, name: &str) -> bool {
        self.get("type").and_then(Self::string).is_some_and(|own| own == name)
    }

    pub fn time(&self, name: &str) -> Option<Timestamp> {
        serde_json::from_str(self.get(name)?.scalar()?).ok()
    }
}

/// Takes a string, a number or a word from the front.
fn scalar<'a>(rest: &mut &'a str) -> &'a str {
    let mut is_escaped = false;
    let closes = |character| {
        let is_end = character == '"' && !is_escaped;
        is_escaped = character == '\\' && !is_escaped;
        is_end
    };
    let end = match rest.strip_prefix('"') {
        Some(inside) => inside.find(closes).map(|at| at + 2),
        None => rest.find([',', '}', ']']),
    };
    let (scalar, after) = rest.split_at(end.unwrap_or(rest.len()));
    *rest = after;
    scalar
}

impl fmt::Display for Node<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let comma = |index| if index == 0 { "" } else { "," };
        match self {
            Self::Scalar(json) => f.write_str(json),
            Self::Array(items) => {
                f.write_str("[")?;
                items.iter().enumerate().try_for_each(|(index, item)| {
                    f.write_str(comma(index)).and_then(|()| item.fmt(f))
                })?;
                f.write_str("]")
            }
            Self::Object(fields) => {
                f.write_str("{")?;
                for (index, Field { key, value, .. }) in fields.iter().enumerate() {
                    write!(f, "{}{key}:", comma(index))?;
                    value.fmt(f)?;
                }
                f.write_str("}")
            }
        }
    }
}
