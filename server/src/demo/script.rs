//! Plays the story of one document into an archive. A script has one step on each line:
//!
//! | Line | Step |
//! |---|---|
//! | `@ maya 20 09:30` | A sitting begins, this many days ago |
//! | `^ words` | The lines that follow go after the one with these words; `^` alone is the end |
//! | `~ old => new` | Replaces some words |
//! | `= name` | Names the version |
//! | `? text`, `: text`, `!` | Begins a thread, replies to the last one, resolves it |
//! | `{…}` | A patch, as it is |
//! | `+ a,b c` | Edits that a real editor made, each of one or more Yjs updates |
//! | anything else | Is typed: a line of Markdown, where `*` marks bold and `_` italic |

use annals_model::{
    Timestamp,
    millis::{DAY, MINUTE},
};
use serde_json::{Value, json};

use super::{editors::Editor, typist::Typist};

const PEOPLE: [(&str, &str); 5] = [
    ("maya.okafor", "Maya Okafor"),
    ("tomas.lindqvist", "Tomas Lindqvist"),
    ("priya.nair", "Priya Nair"),
    ("jonah.weiss", "Jonah Weiss"),
    ("elena.ruiz", "Elena Ruiz"),
];

pub struct Played {
    pub archive: String,
    /// Of each entry.
    pub times: Vec<Timestamp>,
    /// What the typists had before them at the end.
    #[cfg(test)]
    pub text: String,
}

pub fn play(id: &str, editor: Box<dyn Editor>, script: &str, now: Timestamp) -> Played {
    let midnight = now.plus_millis(-now.millis().rem_euclid(DAY));
    let (format, snapshot) = editor.start();
    let mut typist = Typist::new(editor);
    let (mut threads, mut author, mut created_at) = (Vec::<Value>::new(), Value::Null, None);
    for line in script.lines().filter(|line| !line.is_empty()) {
        let (step, rest) = line.split_once(' ').unwrap_or((line, ""));
        match step {
            "@" => {
                let ((user, name), ago) = sitting(rest).expect("a name, days and a time");
                author = json!({"id": user, "name": name});
                created_at.get_or_insert(midnight.plus_millis(-ago));
                typist.sit(user, midnight.plus_millis(-ago));
            }
            "^" => typist.go_after(rest),
            "~" => {
                let (old, new) = rest.split_once(" => ").expect("the old words and the new");
                typist.replace(old, new);
            }
            "+" => rest
                .split(' ')
                .for_each(|edit| typist.recorded(edit.split(',').map(Value::from).collect())),
            "=" => typist.name_version(rest),
            "?" | ":" => {
                let at = typist.pause(2 * MINUTE).millis();
                if step == "?" {
                    let id = format!("thread-{}", threads.len() + 1);
                    threads.push(
                        json!({"id": id, "createdAt": at, "resolved": false, "comments": []}),
                    );
                }
                let messages =
                    threads.last_mut().and_then(|thread| thread["comments"].as_array_mut());
                let message =
                    json!({"id": at.to_string(), "author": author, "text": rest, "createdAt": at});
                messages.expect("a thread to reply to").push(message);
            }
            "!" => threads.last_mut().expect("a thread to resolve")["resolved"] = true.into(),
            _ if line.starts_with('{') => typist.patch(line.parse().expect("a patch")),
            _ => typist.write_line(line),
        }
    }
    typist.save();
    let document = json!({
        "type": "document", "id": id, "format": format, "snapshot": snapshot, "createdAt": created_at,
    });
    let comment = |thread: Value| json!({"type": "comment", "id": thread["id"], "thread": thread});
    #[cfg(test)]
    let text = typist.text();
    let lines =
        [document].into_iter().chain(typist.archive).chain(threads.into_iter().map(comment));
    Played {
        archive: lines.map(|line| format!("{line}\n")).collect(),
        times: typist.times,
        #[cfg(test)]
        text,
    }
}

/// Who sits down, and how long before the last midnight.
fn sitting(text: &str) -> Option<((&'static str, &'static str), i64)> {
    let (name, when) = text.split_once(' ')?;
    let mut numbers = when.split([' ', ':']).map(|number| number.parse::<i64>().ok());
    let (days, hour, minute) = (numbers.next()??, numbers.next()??, numbers.next()??);
    let person = PEOPLE.into_iter().find(|(id, _)| id.starts_with(name))?;
    Some((person, days * DAY - (hour * 60 + minute) * MINUTE))
}
