//! A export as one JSON object, with a line for each item.

use serde::Serialize;
use serde_json::json;

use super::{Layout, Part, Section};
use crate::{CommentId, Json, Timestamp};

#[derive(Default)]
pub struct JsonLayout {
    /// Whether the innermost open array has an item.
    needs_comma: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Comment<'a> {
    thread_id: &'a CommentId,
    created_at: Option<Timestamp>,
    text: Option<&'a str>,
    message: &'a Json,
}

impl Layout for JsonLayout {
    fn write(&mut self, part: Part, out: &mut String) {
        let is_item = matches!(
            part,
            Part::Document(_) | Part::Sitting(_) | Part::Message(..) | Part::Entry(_)
        );
        if is_item {
            out.push_str(if self.needs_comma { ",\n" } else { "\n" });
        }
        self.needs_comma = !matches!(part, Part::Start(..) | Part::Section(_));
        out.push_str(&match part {
            Part::Start(person, at) => {
                format!(r#"{},"exportedAt":"{at}","documents":["#, unclosed(person))
            }
            Part::Document(it) => {
                unclosed(&json!({"id": it.id, "uid": it.uid, "format": it.format}))
            }
            Part::Section(Section::Sittings) => r#","sittings":["#.into(),
            Part::Section(Section::Messages) => r#","messages":["#.into(),
            Part::Section(Section::Entries) => r#","entries":["#.into(),
            Part::Sitting(sitting) => text(sitting),
            Part::Message(thread_id, it) => text(&Comment {
                thread_id,
                created_at: it.created_at,
                text: it.text.as_deref(),
                message: &it.json,
            }),
            Part::Entry(entry) => text(entry),
            Part::SectionEnd => "]".into(),
            Part::DocumentEnd => "}".into(),
            Part::End => "]}\n".into(),
        });
    }
}

fn text(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("a part has only string keys")
}

/// An object to which more members can be added.
fn unclosed(object: &impl Serialize) -> String {
    let mut text = text(object);
    text.pop();
    text
}
