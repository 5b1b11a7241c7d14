//! JSON Pointers (RFC 6901): reading one, finding its value, and writing one.

use std::{fmt, str::FromStr};

use serde::Serialize;

use crate::{
    InputError, Limit,
    value::{Step, Value},
};

/// A well-formed JSON Pointer. The default is the whole document.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Pointer(String);

impl Pointer {
    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub(super) fn join(&self, step: &Step) -> Self {
        Self(match step {
            Step::Index(index) => format!("{}/{index}", self.0),
            Step::Key(key) => format!("{}/{}", self.0, key.replace('~', "~0").replace('/', "~1")),
        })
    }

    /// The same place once an item is put at the front of the document, which must be an array.
    pub(super) fn shifted(&self) -> Self {
        let tokens = self.0.trim_start_matches('/');
        let (index, rest) = tokens.split_at(tokens.find('/').unwrap_or(tokens.len()));
        let index: usize = index.parse().expect("a pointer into an array");
        Self(format!("/{}{rest}", index + 1))
    }

    pub(super) fn contains(&self, other: &Self) -> bool {
        other.0.strip_prefix(&self.0).is_some_and(|rest| rest.starts_with('/'))
    }

    /// The value that it names, and the way there.
    pub(super) fn find<'a>(&self, root: &'a Value) -> Result<(Vec<Step>, &'a Value), InputError> {
        let (mut steps, mut value) = (Vec::new(), root);
        for token in self.0.split('/').skip(1) {
            let step = self.step(value, token)?;
            value = value.get(&step).ok_or_else(|| self.absent(value))?;
            steps.push(step);
        }
        Ok((steps, value))
    }

    /// The way to where `add` puts a value: any key of an object, or up to the end of an array.
    pub(super) fn find_insertion_point(&self, root: &Value) -> Result<Vec<Step>, InputError> {
        let Some((parent, token)) = self.0.rsplit_once('/') else { return Ok(Vec::new()) };
        let (mut steps, parent) = Self(parent.to_owned()).find(root)?;
        match (self.step(parent, token)?, parent) {
            (Step::Index(at), Value::Array(array)) if at > array.len() => Err(self.absent(parent)),
            (step, _) => {
                steps.push(step);
                Ok(steps)
            }
        }
    }

    fn step(&self, parent: &Value, token: &str) -> Result<Step, InputError> {
        let why = match parent {
            Value::Object(_) => {
                return Ok(Step::Key(token.replace("~1", "/").replace("~0", "~").into()));
            }
            Value::Array(array) if token == "-" => return Ok(Step::Index(array.len())),
            Value::Array(_) => match token.as_bytes() {
                [b'0'] => return Ok(Step::Index(0)),
                [b'1'..=b'9', rest @ ..] if rest.iter().all(u8::is_ascii_digit) => {
                    return Ok(Step::Index(token.parse().unwrap_or(usize::MAX)));
                }
                _ => "needs an array index there: `-`, or digits with no leading zero",
            },
            _ => "leads into a value that is neither an object nor an array",
        };
        Err(InputError::Invalid(format!("{self} {why}")))
    }

    fn absent(&self, parent: &Value) -> InputError {
        InputError::Invalid(match parent.as_array() {
            Some(array) => format!("{self} is past the end of an array of {}", array.len()),
            None => format!("{self} does not exist"),
        })
    }
}

impl FromStr for Pointer {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Self, InputError> {
        if !text.is_empty() && !text.starts_with('/') {
            return Err(InputError::invalid("a JSON Pointer is empty or starts with `/`"));
        }
        if !text.split('~').skip(1).all(|rest| rest.starts_with(['0', '1'])) {
            return Err(InputError::invalid("a JSON Pointer spells `~` as `~0` and `/` as `~1`"));
        }
        Ok(Self(text.to_owned()))
    }
}

/// For a message: quoted, and cut short.
impl fmt::Display for Pointer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0.char_indices().nth(200) {
            _ if self.0.is_empty() => f.write_str("the document"),
            Some((end, _)) => write!(f, "`{}…`", &self.0[..end]),
            None => write!(f, "`{}`", self.0),
        }
    }
}

/// Writes the pointers of one answer. Each repeats the keys above it, so that together they could
/// be thousands of times the document's size; they may take what a state may.
#[derive(Default)]
pub(super) struct Pointers {
    written: usize,
}

impl Pointers {
    pub fn join(&mut self, parent: &Pointer, step: &Step) -> Result<Pointer, Limit> {
        let pointer = parent.join(step);
        self.written += pointer.0.len();
        Limit::StateBytes.check(self.written).map(|()| pointer)
    }
}
