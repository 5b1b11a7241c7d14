use proptest::prelude::*;
use serde_json::json;

use super::*;
use crate::{
    Change, Patches, Replayer, Seq,
    content::Origin,
    format::laws::{Laws, entries, restore as restored, seeded, tracked},
};

fn parse(text: &str) -> Json {
    Json::parse(text).unwrap()
}

/// One entry for each operation.
fn log(operations: &str) -> Vec<Patches> {
    let all = Patches::parse(operations).unwrap();
    all.each().map(|one| Patches::parse(&format!("[{one}]")).unwrap()).collect()
}

fn track(start: &str, operations: &str, purpose: Purpose) -> Box<dyn Tracker> {
    tracked::<JsonPatch>(&parse(start), &entries(&log(operations)), purpose)
}

fn diff_law(old: &Json, changes: &[Change], new: &Json) {
    let mut document = JsonPatch::open(old).unwrap();
    for Change { path, before, after, .. } in changes {
        let path: Pointer = path.as_ref().unwrap().parse().unwrap();
        let read = |json: &Option<Json>| json.as_ref().map(|json| Value::read(json).unwrap());
        if let Some(value) = read(before) {
            document.apply(Operation::Test { path: path.clone(), value }).unwrap();
        }
        let operation = match (before, read(after)) {
            (_, None) => Operation::Remove { path },
            (None, Some(value)) => Operation::Add { path, value },
            (Some(_), Some(value)) => Operation::Replace { path, value },
        };
        document.apply(operation).unwrap();
    }
    assert_eq!(document.root, Value::read(new).unwrap(), "{changes:?}");
}

fn check_laws(start: &Json, log: &[Patches]) -> Json {
    let end = Laws { by_path: Some(diff_law), ..Laws::default() }.check::<JsonPatch>(start, log);
    let text = |json| Attributable::content(&JsonPatch::open(json).unwrap()).plain_text();
    let outline = |purpose| tracked::<JsonPatch>(start, &entries(log), purpose).content().unwrap();
    let diff = outline(Purpose::Diff);
    let old = diff.pieces().filter(|(_, credit)| !matches!(credit.origin, Origin::Inserted(_)));
    assert_eq!(String::from_iter(old.map(|(text, _)| text)), text(start));
    assert_eq!([diff.plain_text(), outline(Purpose::Blame).plain_text()], [&end; 2].map(text));
    end
}

fn refusal(start: &str, operations: &str) -> InputError {
    let mut replica = Replayer::of::<JsonPatch>().open(&parse(start)).unwrap();
    replica.apply(&Patches::parse(operations).unwrap()).unwrap_err()
}

fn nested(depth: usize) -> String {
    "[".repeat(depth) + &"]".repeat(depth)
}

#[test]
fn operations_keep_key_order_and_digits() {
    let operations = r#"[
        {"op":"replace","path":"/z","value":18446744073709551617,"from":7,"note":1},
        {"op":"add","path":"/a~1b/-","value":1e400},
        {"op":"remove","path":"/gone"},
        {"op":"copy","from":"/a~1b","path":"/~01"},
        {"op":"move","from":"/~01/0","path":"/~01/1"},
        {"op":"test","path":"/a~1b","value":[1,10e399]}]"#;
    let end = check_laws(&parse(r#"{"gone":0,"z":0,"a/b":[1.0]}"#), &log(operations));
    assert_eq!(end.as_str(), r#"{"z":18446744073709551617,"a/b":[1.0,1e400],"~1":[1e400,1.0]}"#);
}

#[test]
fn refusals_name_the_cause() {
    for (operation, cause) in [
        (r#"["add","/b",1]"#, "must be one JSON Patch operation"),
        (r#"{"op":"insert","path":""}"#, "op: must be one of"),
        (r#"{"op":"add","path":"/b"}"#, "`value` is missing"),
        (r#"{"op":"add","op":"remove","path":"/a"}"#, "`op` is given twice"),
        (r#"{"op":"remove","path":"a"}"#, "path: a JSON Pointer is empty or starts with `/`"),
        (r#"{"op":"remove","path":"/~"}"#, "spells `~` as `~0`"),
        (r#"{"op":"remove","path":"/b/c"}"#, "`/b/c` does not exist"),
        (r#"{"op":"remove","path":"/a/-"}"#, "past the end of an array of 1"),
        (r#"{"op":"add","path":"/a/99999999999999999999","value":1}"#, "past the end"),
        (r#"{"op":"remove","path":"/a/+0"}"#, "needs an array index"),
        (r#"{"op":"add","path":"/a/0/x","value":1}"#, "neither an object nor an array"),
        (r#"{"op":"remove","path":""}"#, "not removed"),
        (r#"{"op":"move","from":"/a","path":"/a/0"}"#, "into itself"),
        (r#"{"op":"test","path":"/a/0","value":"1"}"#, "test failed"),
        (r#"{"op":"add","path":"/b","value":{"\ud800":1}}"#, "lone surrogate"),
    ] {
        let error = refusal(r#"{"a":[1]}"#, &format!("[{operation}]")).to_string();
        assert!(error.contains(cause), "{operation}: {error}");
    }
}

#[test]
fn growth_past_a_limit_is_refused() {
    let doublings = format!("[{}]", [r#"{"op":"copy","from":"","path":"/-"}"#; 40].join(","));
    assert_eq!(refusal("[1]", &doublings), Limit::StateNodes.into());
    let long = json!(["x".repeat(1000)]).to_string();
    assert_eq!(refusal(&long, &doublings), Limit::StateBytes.into());
    let deep = format!("[[],{}]", nested(511));
    assert_eq!(refusal(&deep, r#"[{"op":"move","from":"/1","path":"/0/0"}]"#), Limit::Depth.into());
}

#[test]
fn every_law_holds_at_the_greatest_depth() {
    let objects = r#"{"a":"#.repeat(511) + "1" + &"}".repeat(511);
    let operations = json!([
        {"op": "replace", "path": format!("/1{}", "/a".repeat(511)), "value": 2},
        {"op": "add", "path": format!("/2{}", "/0".repeat(511)), "value": 3},
        {"op": "move", "from": "/1", "path": "/2"},
        {"op": "remove", "path": "/2/a"},
        {"op": "move", "from": "/2", "path": "/0/0"},
        {"op": "replace", "path": "", "value": null},
    ]);
    check_laws(&parse(&format!("[[],{objects},{}]", nested(511))), &log(&operations.to_string()));
}

const START: &str = r#"{"title":"a","tags":["x","y"],"old":{"k":1}}"#;
/// By `ann`, `bo` and `cy` in turn.
const HISTORY: &str = r#"[
    {"op":"add","path":"/meta","value":{"n":1,"none":[]}},
    {"op":"replace","path":"/meta/n","value":2},
    {"op":"add","path":"/tags/0","value":"w"},
    {"op":"remove","path":"/tags/2"},
    {"op":"move","from":"/old","path":"/new"},
    {"op":"copy","from":"/meta/n","path":"/title"}]"#;

#[test]
fn blame_follows_moves_and_credits_a_copy_to_the_copier() {
    let spans = track(START, HISTORY, Purpose::Blame).blame(Seq::ZERO).unwrap();
    let spans = Vec::from_iter(spans.iter().map(|s| json!([s.path, s.user_id, s.last_seq])));
    let expected = json!([
        ["/title", "cy", 6],
        ["/tags/0", "cy", 3],
        ["/tags/1", null, 0],
        ["/meta/n", "bo", 2],
        ["/meta/none", "ann", 1],
        ["/new/k", null, 0],
    ]);
    assert_eq!(json!(spans), expected);
}

#[test]
fn a_diff_names_who_wrote_and_who_removed_each_value() {
    let expected = json!([
        {"op": "delete", "path": "/old", "before": {"k": 1}, "userId": "bo"},
        {"op": "delete", "path": "/tags/1", "before": "y", "userId": "ann"},
        {"op": "insert", "path": "/title", "before": "a", "after": 2, "userId": "cy"},
        {"op": "insert", "path": "/tags/0", "after": "w", "userId": "cy"},
        {"op": "insert", "path": "/meta", "after": {}, "userId": "ann"},
        {"op": "insert", "path": "/meta/n", "after": 2, "userId": "bo"},
        {"op": "insert", "path": "/meta/none", "after": [], "userId": "ann"},
        {"op": "insert", "path": "/new", "after": {"k": 1}, "userId": "bo"},
    ]);
    assert_eq!(json!(track(START, HISTORY, Purpose::Diff).diff().unwrap().0), expected);
}

#[test]
fn a_moved_value_is_moved_back_and_not_written_again() {
    let start = json!([["x".repeat(10_000)], 1, 2]).to_string();
    let moved = r#"[{"op":"move","from":"/0","path":"/2"}]"#;
    let undo = restored::<JsonPatch>(&parse(&start), &log(moved));
    assert!(undo.as_str().len() < 200, "{undo:?}");
}

#[test]
fn blame_is_refused_where_its_paths_would_outgrow_a_state() {
    let start = json!({"k".repeat(1 << 20): vec![0; 100]}).to_string();
    let blame = track(&start, "[]", Purpose::Blame).blame(Seq::ZERO);
    assert_eq!(blame.unwrap_err(), Limit::StateBytes.into());
}

/// Every value's pointer, and for each container a few more that `add` takes.
fn pointers(value: &Value, at: Pointer, all: &mut Vec<Pointer>) {
    for (step, child) in value.children() {
        pointers(child, at.join(&step), all);
    }
    if value.emptied().is_some() {
        all.extend(["-", "0", "a/~"].map(|key| at.join(&Step::Key(key.into()))));
    }
    all.push(at);
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn the_laws_hold_for_random_histories(
        start in 0..2usize,
        rolls in prop::collection::vec(any::<[u16; 4]>(), 0..30),
    ) {
        let values = ["null", "1", r#""é\n""#, "[]", "[1,[2],3]", r#"{"a":{},"0":true}"#];
        let start = parse([START, r#"[[1,2,3],"a",{"b":[4],"c":5},6]"#][start]);
        let (mut document, mut applied) = (JsonPatch::open(&start).unwrap(), Vec::new());
        for [kind, from, path, value] in rolls.into_iter().map(|roll| roll.map(usize::from)) {
            let mut all = Vec::new();
            pointers(&document.root, Pointer::default(), &mut all);
            let [from, path] = [from, path].map(|roll| all[roll % all.len()].clone());
            let value = Value::read(&parse(values[value % values.len()])).unwrap();
            let operation = match kind % 6 {
                0 => Operation::Add { path, value },
                1 => Operation::Remove { path },
                2 => Operation::Replace { path, value },
                3 => Operation::Copy { from, path },
                _ => Operation::Move { from, path },
            };
            let mut next = document.clone();
            if next.apply(operation.clone()).is_ok() {
                document = next;
                applied.push(operation);
            }
        }
        let log = Vec::from_iter(applied.chunks(2).map(|entry| Patches::of(entry).unwrap()));
        prop_assert_eq!(check_laws(&start, &log), document.snapshot().unwrap());
    }
}
