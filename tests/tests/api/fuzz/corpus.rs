//! The sound histories that mutations start from. Those of rich text come from the real editors.

use std::sync::LazyLock;

use annals_tests::*;

pub struct History {
    pub format: &'static str,
    pub start: Value,
    /// The patches of each entry.
    pub log: Vec<Value>,
}

pub static HISTORIES: LazyLock<Vec<History>> = LazyLock::new(|| {
    let history = |format, start: &Value, entries: &Value| History {
        format,
        start: start.clone(),
        log: entries.as_array().unwrap().iter().map(|entry| entry["patches"].clone()).collect(),
    };
    let paragraph = |text| json!({"type": "paragraph", "children": [{"text": text}]});
    let start = json!([paragraph("0123"), paragraph("456")]);
    let alphabets = json!({"ann": "abcé", "bo": "XY\"", "cy": "12語"});
    let input = json!({"seeds": [1, 2, 3], "steps": 40, "start": start, "alphabets": alphabets});

    let mut histories = vec![text(), json_patch()];
    for steps in editor_script("slate-edit.ts", &input).as_array().unwrap() {
        histories.push(history("slate", &start, steps));
    }
    for session in editor_script("yjs-edit.ts", &input).as_array().unwrap() {
        histories.push(history("yjs", &json!(""), &session["entries"]));
    }
    histories
});

/// Random steps and deltas, less those that the editors' libraries refuse.
pub static RANDOM_HISTORIES: LazyLock<Vec<History>> = LazyLock::new(|| {
    let (mut histories, input) = (Vec::new(), json!({"seeds": [1, 2], "count": 80}));
    let parse = |text: &Value| serde_json::from_str::<Value>(text.as_str().unwrap());
    for (format, script) in
        [("prosemirror", "differential/steps.ts"), ("delta", "differential/deltas.ts")]
    {
        for history in editor_script(script, &input).as_array().unwrap() {
            let cases = history["cases"].as_array().unwrap().iter();
            // A `Value` cannot hold half of a surrogate pair.
            let patches = cases
                .filter(|case| !case["result"].is_null())
                .map_while(|case| parse(&case["patch"]).ok());
            let (start, log) =
                (parse(&history["snapshot"]).unwrap(), patches.map(|it| json!([it])).collect());
            histories.push(History { format, start, log });
        }
    }
    histories
});

fn text() -> History {
    let round = [
        json!([{"at": 0, "insert": "A😀B\n"}]),
        json!([{"at": 3, "delete": 1, "insert": "é\"\u{0}"}, {"at": 0, "insert": "語"}]),
        json!([{"at": 2, "delete": 2}]),
    ];
    History {
        format: "text",
        start: json!("😀"),
        log: round.iter().cycle().take(18).cloned().collect(),
    }
}

fn json_patch() -> History {
    let round = [
        json!([{"op": "add", "path": "/a/-", "value": {"b": [1, 2.5], "c~/": null}}]),
        json!([{"op": "copy", "from": "/a/0", "path": "/d"}, {"op": "test", "path": "/a/0/b/0", "value": 1}]),
        json!([{"op": "replace", "path": "/d/c~0~1", "value": ["é"]}]),
        json!([{"op": "move", "from": "/d/b", "path": "/a/1"}]),
        json!([{"op": "remove", "path": "/a/1/0"}, {"op": "move", "from": "/d", "path": "/e"}]),
    ];
    let log = round.iter().cycle().take(15).cloned().collect();
    History { format: "json-patch", start: json!({"a": []}), log }
}

impl History {
    /// Stores its first `count` entries as the document `id`, by two users.
    pub fn store(&self, t: &Tenant, id: &str, count: usize) {
        t.create(id, self.format, self.start.clone());
        let entry = |(seq, patches): (usize, &Value)| {
            let user = ["ann", "bo"][seq / 2 % 2];
            json!({"seq": seq, "clientId": "c", "userId": user, "patches": patches})
        };
        t.append(id, (1..=count).zip(&self.log).map(entry)).ok();
    }
}
