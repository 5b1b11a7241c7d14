//! The `text` format: a string, edited at offsets in UTF-16 code units as JavaScript counts them.

use ropey::Rope;
use serde::{Deserialize, Serialize};

use super::Format;
use crate::{InputError, Json, Limit};

/// Plain text.
#[derive(Clone, Debug)]
pub struct Text {
    rope: Rope,
    /// The exact length of the snapshot, so that no accepted edit makes one too large to store.
    size: usize,
}

/// Deletes `delete` units at `at`, then inserts there.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a text patch: {at, delete?, insert?}")]
pub struct TextPatch {
    pub at: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub delete: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub insert: Option<String>,
}

impl Text {
    pub fn content(&self) -> String {
        self.rope.to_string()
    }

    fn char_index(&self, offset: usize) -> Result<usize, InputError> {
        let length = self.rope.len_utf16_cu();
        if offset > length {
            return Err(InputError::Invalid(format!(
                "offset {offset} is past the end of the text, which is {length} UTF-16 units long"
            )));
        }
        let index = self.rope.utf16_cu_to_char(offset);
        if self.rope.char_to_utf16_cu(index) != offset {
            return Err(InputError::Invalid(format!("offset {offset} splits a surrogate pair")));
        }
        Ok(index)
    }
}

impl Format for Text {
    const NAME: &'static str = "text";
    type Patch = TextPatch;

    fn open(snapshot: &Json) -> Result<Self, InputError> {
        let text: String = snapshot.to().map_err(|_| {
            InputError::invalid("a text snapshot must be a JSON string with no lone surrogate")
        })?;
        Ok(Self { size: escaped_len(&text) + 2, rope: Rope::from(text) })
    }

    fn apply(&mut self, patch: TextPatch) -> Result<(), InputError> {
        let start = self.char_index(patch.at)?;
        if let Some(count @ 1..) = patch.delete {
            let range = start..self.char_index(patch.at.saturating_add(count))?;
            self.size -= self.rope.slice(range.clone()).chunks().map(escaped_len).sum::<usize>();
            self.rope.remove(range);
        }
        if let Some(insert) = patch.insert {
            self.size += escaped_len(&insert);
            Limit::StateBytes.check(self.size)?;
            self.rope.insert(start, &insert);
        }
        Ok(())
    }

    fn snapshot(&self) -> Result<Json, InputError> {
        Json::of(&self.content())
    }

    fn size(&self) -> usize {
        self.size
    }

    fn same_content(&self, other: &Self) -> bool {
        self.rope == other.rope
    }
}

/// The length of `text` between the quotes of a JSON string.
pub(crate) fn escaped_len(text: &str) -> usize {
    let escaped = |byte| match byte {
        b'"' | b'\\' | b'\n' | b'\r' | b'\t' | 0x08 | 0x0c => 2,
        ..0x20 => 6,
        _ => 1,
    };
    text.bytes().map(escaped).sum()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Patches, Replayer};

    fn check(start: &str, patches: &str, expected: Result<&str, &str>) {
        let mut text = Replayer::of::<Text>().open(&Json::of(start).unwrap()).unwrap();
        match (text.apply(&Patches::parse(patches).unwrap()), expected) {
            (Ok(()), Ok(expected)) => {
                let snapshot = text.snapshot().unwrap();
                assert_eq!(snapshot, Json::of(expected).unwrap());
                assert_eq!(text.size(), snapshot.size());
            }
            (Err(error), Err(cause)) => assert!(error.to_string().contains(cause), "{error}"),
            (outcome, _) => panic!("{patches}: {outcome:?}, expected {expected:?}"),
        }
    }

    #[test]
    fn offsets_are_utf16_units() {
        check("A😀B", r#"[{"at":4,"insert":"x"}]"#, Ok("A😀Bx"));
        check("A😀B", r#"[{"at":1,"delete":2,"insert":"\u0000\n\""}]"#, Ok("A\0\n\"B"));
        check("a\u{1}\\b", r#"[{"at":1,"delete":2},{"at":0}]"#, Ok("ab"));
    }

    #[test]
    fn refusals_name_the_cause() {
        check("A😀B", r#"[{"at":2,"insert":"x"}]"#, Err("splits a surrogate pair"));
        check("A😀B", r#"[{"at":0,"delete":2}]"#, Err("splits a surrogate pair"));
        check("ab", r#"[{"at":0},{"at":3}]"#, Err("patches[1]: offset 3 is past the end"));
        check("ab", r#"[{"at":1,"delete":18446744073709551615}]"#, Err("past the end"));
        check("", r#"[{"at":0,"insert":"\ud800"}]"#, Err("insert: "));
        check("", r#"[{"at":0,"text":"a"}]"#, Err("unknown field `text`"));
    }
}
