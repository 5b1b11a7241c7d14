//! A short history in each format, by the users `ann`, `bo` and `cy`.

use annals_tests::*;
use base64::prelude::{BASE64_STANDARD, Engine};

const USERS: [&str; 3] = ["ann", "bo", "cy"];

/// Its format is also its id.
pub struct History {
    pub format: &'static str,
    pub start: Value,
    /// The JSON of each entry.
    pub entries: Vec<String>,
}

pub fn of_the_first_formats() -> [History; 5] {
    [opaque(), text(), json_patch(), slate(), yjs()]
}

pub fn all() -> Vec<History> {
    of_the_first_formats().into_iter().chain([delta(), prosemirror()]).collect()
}

impl History {
    /// The users take turns, and the sixth entry has none.
    fn of(format: &'static str, start: Value, patches: impl Iterator<Item = String>) -> Self {
        let entry = |(seq, patches): (usize, String)| {
            let (turn, user) = (seq % 3, json!((seq != 6).then_some(USERS[seq % 3])));
            format!(
                r#"{{"seq":{seq},"clientId":"tab-{turn}","userId":{user},"patches":{patches}}}"#
            )
        };
        Self { format, start, entries: (1..).zip(patches).map(entry).collect() }
    }
}

/// Values that only their own bytes can hold, and base64 of two lengths.
fn opaque() -> History {
    let odd = r#"{"z":"\u0000\ud800\"","a":[1e400,-0,1.0,18446744073709551616,null]}"#;
    let patches = (0..12_u8).map(|n| match n % 3 {
        0 => format!("[{odd},{}]", [i64::MIN, i64::MAX][usize::from(n % 2)]),
        1 => json!([BASE64_STANDARD.encode(Vec::from_iter(n..n + 20))]).to_string(),
        _ => json!([BASE64_STANDARD.encode(Vec::from_iter(n..n + 70))]).to_string(),
    });
    History::of("opaque", json!({"rows": []}), patches)
}

fn text() -> History {
    let (start, mut length) = ("Tide table\n", 11);
    let words = "High water at Ærøskøbing 🌊 comes \"an hour\" after 潮 turns, so leave by six.";
    let patches = words.split_inclusive(' ').enumerate().map(move |(n, word)| {
        let delete = usize::from(n == 2);
        let at = length - delete;
        length = at + word.encode_utf16().count();
        json!([{"at": at, "delete": delete, "insert": word}]).to_string()
    });
    History::of("text", json!(start), patches)
}

fn json_patch() -> History {
    let patches = (0..12).map(|n| match n % 4 {
        0 => json!([{"op": "add", "path": "/berths/-", "value": {"number": n, "ship": "Tern"}}]),
        1 => json!([{"op": "copy", "from": "/berths/0", "path": "/a~1b"}]),
        2 => json!([{"op": "move", "from": "/a~1b", "path": "/berths/0"},
                    {"op": "replace", "path": "/berths/0/ship", "value": "Skua"}]),
        _ => json!([{"op": "test", "path": "/berths/0/ship", "value": "Skua"},
                    {"op": "remove", "path": "/berths/1"}]),
    });
    History::of("json-patch", json!({"berths": []}), patches.map(|it| it.to_string()))
}

fn delta() -> History {
    let patches = (0..12).map(|n| match n % 4 {
        0 => json!([{"insert": format!("Buoy {n} 🌊\n")}]),
        1 => {
            json!([{"retain": 4, "attributes": {"bold": true}}, {"insert": {"image": "buoy.png"}}])
        }
        2 => json!([{"insert": "Lights"}, {"insert": "\n", "attributes": {"header": 2}}]),
        _ => json!([{"retain": 1}, {"delete": 2}]),
    });
    let start = json!({"ops": [{"insert": "Chart\n"}]});
    History::of("delta", start, patches.map(|ops| json!([{"ops": ops}]).to_string()))
}

fn prosemirror() -> History {
    let steps = (0..12).map(|n| match n % 4 {
        0 => json!({"stepType": "replace", "from": 1, "to": 1,
                    "slice": {"content": [{"type": "text", "text": format!("Pier {n} 潮")}]}}),
        1 => json!({"stepType": "addMark", "from": 1, "to": 5, "mark": {"type": "bold"}}),
        2 => json!({"stepType": "replace", "from": 6, "to": 6, "structure": true, "slice":
                    {"content": [{"type": "paragraph"}, {"type": "paragraph"}], "openStart": 1, "openEnd": 1}}),
        _ => json!({"stepType": "replace", "from": 2, "to": 3}),
    });
    let nodes =
        json!({"doc": {"content": "paragraph+"}, "paragraph": {"content": "text*"}, "text": {}});
    let start = json!({
        "schema": {"nodes": nodes, "marks": {"bold": {}}},
        "doc": {"type": "doc", "content": [{"type": "paragraph"}]},
    });
    History::of("prosemirror", start, steps.map(|step| json!([step]).to_string()))
}

fn by_an_editor(script: &str, steps: usize, start: &Value) -> Value {
    let alphabets = json!({"ann": "abcé", "bo": "XYZ", "cy": "123語"});
    let input = json!({"seeds": [1], "steps": steps, "start": start, "alphabets": alphabets});
    editor_script(script, &input)[0].take()
}

fn patches_of(entries: &Value) -> impl Iterator<Item = String> {
    entries.as_array().unwrap().iter().map(|entry| entry["patches"].to_string())
}

fn slate() -> History {
    let start = json!([{"type": "paragraph", "children": [{"text": "Notice to passengers"}]}]);
    let steps = by_an_editor("slate-edit.ts", 16, &start);
    History::of("slate", start, patches_of(&steps))
}

fn yjs() -> History {
    let session = by_an_editor("yjs-edit.ts", 24, &Value::Null);
    History::of("yjs", json!(""), patches_of(&session["entries"]))
}
