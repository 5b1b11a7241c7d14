use serde_json::{Value, json};

use crate::{
    Attributable, Json, Patches, Replayer,
    format::{
        delta::Delta, json_patch::JsonPatch, laws, prosemirror::ProseMirror, slate::Slate,
        text::Text,
    },
};

/// The state after `log` and a revert of the entries that are marked `true`.
fn reverted<F: Attributable>(start: Value, log: &[(bool, Value)]) -> Value {
    let start = Json::of(&start).unwrap();
    let patches =
        Vec::from_iter(log.iter().map(|(_, it)| Patches::parse(&it.to_string()).unwrap()));
    let undo =
        laws::revert::<F>(&start, &laws::entries(&patches), |it| log[it.seq.get() as usize - 1].0);
    let mut replica = Replayer::of::<F>().open(&start).unwrap();
    patches.iter().chain(&undo).for_each(|it| replica.apply(it).unwrap());
    replica.snapshot().unwrap().to().unwrap()
}

fn splice(at: usize, delete: usize, insert: &str) -> Value {
    json!([{"at": at, "delete": delete, "insert": insert}])
}

#[test]
fn text_that_others_typed_inside_stays() {
    let log = [(true, splice(4, 0, "very long ")), (false, splice(9, 0, "old, "))];
    assert_eq!(reverted::<Text>(json!("The ferry"), &log), "The old, ferry");
}

#[test]
fn deleted_text_comes_back_where_it_stood() {
    let log = [
        (false, splice(9, 0, " sails at noon")),
        (true, splice(4, 11, "boat")),
        (false, splice(0, 0, "Note: ")),
    ];
    assert_eq!(reverted::<Text>(json!("The ferry"), &log), "Note: The ferry sails at noon");
}

#[test]
fn what_others_deleted_stays_deleted_and_what_they_moved_goes() {
    let sentence = "A sentence of the agent. ";
    let log = [
        (true, splice(0, 0, sentence)),
        (false, splice(25, 4, "")),
        (false, splice(0, 25, "")),
        (false, splice(5, 0, sentence)),
    ];
    assert_eq!(reverted::<Text>(json!("The ferry"), &log), "ferry");
}

#[test]
fn a_move_goes_back() {
    let moved = json!([{"at": 0, "delete": 20}, {"at": 28, "insert": "The first sentence. "}]);
    let log = [(true, moved), (false, splice(0, 0, "Hi. "))];
    let start = json!("The first sentence. The second one, much longer. ");
    assert_eq!(
        reverted::<Text>(start, &log),
        "The first sentence. Hi. The second one, much longer. "
    );
}

#[test]
fn a_format_goes_back_unless_another_replaced_it() {
    let format = |from, count, attributes| json!([{"ops": [{"retain": from}, {"retain": count, "attributes": attributes}]}]);
    let log = [
        (true, format(0, 7, json!({"bold": true, "color": "red"}))),
        (false, format(4, 3, json!({"color": "blue"}))),
    ];
    assert_eq!(
        reverted::<Delta>(json!({"ops": [{"insert": "one two\n"}]}), &log),
        json!({"ops": [{"insert": "one "}, {"insert": "two", "attributes": {"color": "blue"}}, {"insert": "\n"}]})
    );
}

#[test]
fn a_split_is_joined_with_what_others_typed_after_it() {
    let split = json!([
        {"type": "split_node", "path": [0, 0], "position": 4, "properties": {}},
        {"type": "split_node", "path": [0], "position": 1, "properties": {"type": "p"}},
    ]);
    let typed = json!([{"type": "insert_text", "path": [1, 0], "offset": 3, "text": " three"}]);
    let line = |text| json!([{"type": "p", "children": [{"text": text}]}]);
    assert_eq!(
        reverted::<Slate>(line("one two"), &[(true, split), (false, typed)]),
        line("one two three")
    );
}

#[test]
fn a_new_block_stays_for_what_others_typed_in_it() {
    let schema = crate::format::prosemirror::tests::schema();
    let line = |text| json!({"type": "paragraph", "content": [{"type": "text", "text": text}]});
    let insert = |at, nodes| json!([{"stepType": "replace", "from": at, "to": at, "slice": {"content": nodes}}]);
    let log = [
        (
            true,
            insert(
                5,
                json!([{"type": "blockquote", "content": [line("first"), line("second")]}, line("third")]),
            ),
        ),
        (false, insert(15, json!([{"type": "text", "text": "mine"}]))),
    ];
    let start = json!({"schema": schema, "doc": {"type": "doc", "content": [line("one")]}});
    assert_eq!(
        reverted::<ProseMirror>(start, &log)["doc"]["content"],
        json!([line("one"), {"type": "blockquote", "content": [line("mine")]}])
    );
}

#[test]
fn values_go_back_unless_others_changed_them() {
    let log = [
        (
            true,
            json!([
                {"op": "replace", "path": "/a", "value": 2},
                {"op": "replace", "path": "/b", "value": 2},
                {"op": "remove", "path": "/list/1"},
                {"op": "add", "path": "/list/-", "value": {"by": "agent"}},
                {"op": "add", "path": "/new", "value": {"x": 1}},
            ]),
        ),
        (
            false,
            json!([
                {"op": "replace", "path": "/b", "value": 3},
                {"op": "add", "path": "/list/0", "value": "first"},
                {"op": "add", "path": "/new/y", "value": 2},
            ]),
        ),
    ];
    assert_eq!(
        reverted::<JsonPatch>(json!({"a": 1, "b": 1, "list": ["x", "y", "z"]}), &log),
        json!({"a": 1, "b": 3, "list": ["first", "x", "y", "z"], "new": {"y": 2}})
    );
}

#[test]
fn an_agent_and_a_user_may_type_in_turn_without_end() {
    // With a merge at each turn, these would be more pieces than a revert may compare.
    let log =
        Vec::from_iter((0..12_000).map(|at| (at % 2 == 0, splice(at, 0, ["A", "b"][at % 2]))));
    assert_eq!(reverted::<Text>(json!(""), &log), "b".repeat(6000));
}

#[test]
fn what_the_agent_cut_and_later_pasted_goes_back() {
    let sentence = "The first sentence. ";
    let log = [
        (true, splice(0, 20, "")),
        (false, splice(12, 0, "Hi. ")),
        (true, splice(16, 0, sentence)),
    ];
    let start = json!("The first sentence. The second. ");
    assert_eq!(reverted::<Text>(start, &log), "The first sentence. The second. Hi. ");
}

#[test]
fn a_line_keeps_the_one_type_that_another_gave_it() {
    let format =
        |attributes| json!([{"ops": [{"retain": 1}, {"retain": 1, "attributes": attributes}]}]);
    let line = |format| json!({"ops": [{"insert": "a"}, {"insert": "\n", "attributes": format}]});
    let log = [(true, format(json!({"list": null}))), (false, format(json!({"header": 1})))];
    assert_eq!(
        reverted::<Delta>(line(json!({"list": "bullet"})), &log),
        line(json!({"header": 1}))
    );
}

#[test]
fn what_comes_back_gives_way_to_the_schema() {
    let mut schema = crate::format::prosemirror::tests::schema();
    schema["nodes"]["doc"]["content"] = "heading? paragraph+".into();
    let line = |kind, text| json!({"type": kind, "content": [{"type": "text", "text": text}]});
    let replace = |from, to, nodes| json!([{"stepType": "replace", "from": from, "to": to, "slice": {"content": nodes}}]);
    let start = json!({"schema": schema, "doc": {"type": "doc", "content": [line("heading", "old"), line("paragraph", "a")]}});
    let log =
        [(true, replace(0, 5, json!([]))), (false, replace(0, 0, json!([line("heading", "new")])))];
    let doc = &reverted::<ProseMirror>(start, &log)["doc"]["content"];
    let blocks =
        doc.as_array().unwrap().iter().map(|it| json!([it["type"], it["content"][0]["text"]]));
    assert_eq!(
        Value::from_iter(blocks),
        json!([["heading", "old"], ["paragraph", "new"], ["paragraph", "a"]])
    );
}
