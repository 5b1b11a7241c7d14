use proptest::{collection::vec, prelude::*};
use serde_json::{Value as Plain, json};

use super::*;
use crate::{
    Limit, Op, Patches, Replayer, Seq,
    content::{Kind, Node as Drawn, Origin},
    format::laws,
};

fn paragraphs(texts: &[&str]) -> Json {
    let paragraph = |text| json!({"type": "paragraph", "children": [{"text": text}]});
    Json::of(&Vec::from_iter(texts.iter().map(paragraph))).unwrap()
}

fn log(entries: Plain) -> Vec<Patches> {
    let entries = entries.as_array().unwrap().iter();
    entries.map(|entry| Patches::parse(&entry.to_string()).unwrap()).collect()
}

fn blame(start: &Json, log: &[Patches]) -> String {
    let tracker = laws::tracked::<Slate>(start, &laws::entries(log), Purpose::Blame);
    let spans = tracker.blame(Seq::ZERO).unwrap().into_iter();
    let show = |span: crate::Span| match span.user_id {
        Some(user) => format!("[{}:{}]", user.as_str(), span.text.unwrap()),
        None => span.text.unwrap(),
    };
    spans.map(show).collect()
}

fn diff_tracker(start: &Json, log: &[Patches]) -> Box<dyn Tracker> {
    laws::tracked::<Slate>(start, &laws::entries(log), Purpose::Diff)
}

/// Checks the laws, the blame and the diff, in which `[ann+a]` is an insertion by `ann`.
fn check(start: &[&str], entries: Plain, expected_blame: &str, expected_diff: &str) {
    let (start, log) = (paragraphs(start), log(entries));
    laws::check::<Slate>(&start, &log);
    assert_eq!(blame(&start, &log), expected_blame);
    let show = |change: crate::Change| match (change.user_id, change.text.unwrap()) {
        (Some(user), text) if change.op == Op::Insert => format!("[{}+{text}]", user.as_str()),
        (Some(user), text) => format!("[{}-{text}]", user.as_str()),
        (None, text) => text,
    };
    let changes = diff_tracker(&start, &log).diff().unwrap().0;
    assert_eq!(String::from_iter(changes.into_iter().map(show)), expected_diff);
}

fn refusal(start: &Json, patches: &str) -> InputError {
    let mut replica = Replayer::of::<Slate>().open(start).unwrap();
    replica.apply(&Patches::parse(patches).unwrap()).unwrap_err()
}

#[test]
fn text_keeps_its_author_through_splits_merges_and_moves() {
    let typed = json!([{"type": "insert_text", "path": [0, 0], "offset": 3.0, "text": "xy"}]);
    let enter = json!([
        {"type": "split_node", "path": [0, 0], "position": 4, "properties": {}},
        {"type": "split_node", "path": [0], "position": 1, "properties": {"type": "paragraph"}},
    ]);
    let joined = json!([{"type": "merge_node", "path": [2], "position": 1, "properties": {}}]);
    let moved = json!([{"type": "move_node", "path": [1], "newPath": [0]}]);
    let start = ["a😀b", "c"];
    let (blame, diff) = ("a😀[ann:x][bo:\n][ann:y]bc", "a😀[ann+x][bo+\n][ann+y]b[cy-\n]c");
    check(&start, json!([typed, enter, joined]), blame, diff);
    let blame = "[ann:y]b\na😀[ann:x]\nc";
    check(&start, json!([typed, enter, moved]), blame, "[ann+y][cy+b\n]a😀[cy-b][ann+x]\nc");
}

#[test]
fn wrapping_a_block_changes_no_text() {
    let wrap = json!([
        {"type": "insert_node", "path": [1], "node": {"type": "quote", "children": []}},
        {"type": "move_node", "path": [0], "newPath": [1, 0]},
    ]);
    check(&["a", "b"], json!([wrap]), "a\nb", "a\nb");
}

#[test]
fn a_deleted_block_is_drawn_as_a_block() {
    let log = log(json!([[{"type": "remove_node", "path": [0], "node": {"text": ""}}]]));
    let diff = diff_tracker(&paragraphs(&["a", "b"]), &log).content().unwrap();
    let [Drawn::Block(first), Drawn::Break(_), Drawn::Block(_)] = &diff.nodes[..] else {
        panic!("{diff:?}")
    };
    assert_eq!(first.kind, Kind::Paragraph);
    let gone = Origin::Deleted((&laws::entries(&log)[0]).into());
    let pieces = Vec::from_iter(diff.pieces().map(|(text, credit)| (text, &credit.origin)));
    assert_eq!(pieces, [("a", &gone), ("\n", &gone), ("b", &Origin::Base)]);
}

#[test]
fn links_and_marks_stay_within_their_line() {
    let link = json!({"type": "link", "url": "/a", "children": [{"text": "b", "bold": true}]});
    let heading = json!([{"type": "heading", "level": 2, "children": [{"text": "a"}, link]}]);
    let content = Slate::open(&Json::of(&heading).unwrap()).unwrap().content();
    let [Drawn::Block(line)] = &content.nodes[..] else { panic!("{content:?}") };
    let [Drawn::Text(plain), Drawn::Text(linked)] = &line.children[..] else { panic!("{line:?}") };
    assert_eq!((&line.kind, &*plain.text, plain.marks.is_empty()), (&Kind::Heading(2), "a", true));
    assert_eq!(
        (&*linked.text, linked.marks.link(), linked.marks.flag("bold")),
        ("b", Some("/a"), Some(true))
    );
}

#[test]
fn refusals_name_the_cause() {
    for (operation, cause) in [
        (r#""insert_text","path":[0,0],"offset":2,"text":"x""#, "splits a surrogate pair"),
        (r#""insert_text","path":[0,0],"offset":5,"text":"x""#, "past the end"),
        (r#""insert_text","path":[0],"offset":0,"text":"x""#, "is not a text"),
        (r#""insert_text","path":[0,0],"text":"x""#, "missing field `offset`"),
        (r#""remove_text","path":[0,0],"offset":0,"text":"x""#, "has other text"),
        (r#""insert_node","path":[2],"node":{"text":""}"#, "past the end"),
        (r#""insert_node","path":[0,0,0],"node":{"text":""}"#, "is not an element"),
        (r#""insert_node","path":[0],"node":{"children":[1]}"#, "a node must be"),
        (r#""insert_node","path":[0],"node":{"text":"\ud800"}"#, "lone surrogate"),
        (r#""remove_node","path":[1]"#, "no node at [1]"),
        (r#""remove_node","path":[]"#, "the editor itself"),
        (r#""split_node","path":[0],"position":2"#, "past the end"),
        (r#""merge_node","path":[0]"#, "to merge with"),
        (r#""move_node","path":[0],"newPath":[0,1]"#, "outside the moved node"),
        (r#""set_node","path":[0],"newProperties":{"children":[]}"#, "cannot be set"),
        (r#""set_node","path":[0,0],"properties":{"text":""},"newProperties":{}"#, "cannot be"),
        (r#""bold""#, "unknown variant `bold`"),
    ] {
        let error = refusal(&paragraphs(&["a😀b"]), &format!(r#"[{{"type":{operation}}}]"#));
        assert!(error.to_string().contains(cause), "{operation}: {error}");
    }
}

#[test]
fn the_deepest_document_works_and_cannot_be_deepened() {
    let deepest = r#"{"children":["#.repeat(255) + r#"{"text":"a"}"# + &"]}".repeat(255);
    let start = Json::parse(&format!(r#"[{deepest},{{"children":[]}}]"#)).unwrap();
    let typed = json!([{"type": "insert_text", "path": vec![0; 256], "offset": 0, "text": "b"}]);
    laws::check::<Slate>(&start, &log(json!([typed, [{"type": "remove_node", "path": [0]}]])));

    let sink = json!({"type": "move_node", "path": [0], "newPath": [1, 0]});
    let set = json!({"type": "set_node", "path": vec![0; 256], "newProperties": {"a": []}});
    for operation in [&sink, &set] {
        assert_eq!(refusal(&start, &format!("[{operation}]")), Limit::Depth.into());
    }
    laws::check::<Slate>(&start, &log(json!([[{"type": "remove_node", "path": [0, 0]}, sink]])));
}

#[test]
fn more_than_an_entry_of_new_text_can_be_undone() {
    let text = "\u{1}".repeat(3 << 19);
    let insert = json!([{"type": "insert_text", "path": [0, 0], "offset": 1, "text": text}]);
    let (start, mut log) = (paragraphs(&["ab"]), log(json!([insert, insert])));
    log.push(laws::restore::<Slate>(&start, &log));
    assert_eq!(blame(&start, &log), "ab");
}

#[test]
fn a_restore_touches_only_what_differs() {
    let log = log(json!([[
        {"type": "insert_text", "path": [1, 0], "offset": 4, "text": "new "},
        {"type": "set_node", "path": [1], "newProperties": {"type": "heading"}},
        {"type": "remove_node", "path": [0]},
    ]]));
    let start = paragraphs(&["Gone", "One two three four five six seven eight nine", "Last"]);
    let expected = json!([
        {"type": "remove_text", "path": [0, 0], "offset": 4, "text": "new "},
        {"type": "set_node", "path": [0], "properties": {"type": "heading"}, "newProperties": {"type": "paragraph"}},
        {"type": "insert_node", "path": [0], "node": {"type": "paragraph", "children": [{"text": "Gone"}]}, "restoredFrom": 0},
    ]);
    let patches = laws::restore::<Slate>(&start, &log);
    assert_eq!(serde_json::from_str::<Plain>(patches.as_str()).unwrap(), expected);
}

/// An operation that fits `state`, chosen by four draws. Each character is typed only once.
fn operation(state: &Slate, [kind, a, b, c]: [usize; 4], fresh: char) -> Plain {
    let mut nodes = vec![(Vec::new(), &state.root)];
    for next in 0.. {
        let Some((path, node)) = nodes.get(next).cloned() else { break };
        let children = node.children.iter().enumerate();
        nodes.extend(children.map(|(index, child)| ([&path[..], &[index]].concat(), &**child)));
    }
    let ((path, node), (to, parent)) = (&nodes[a % nodes.len()], &nodes[b % nodes.len()]);
    let to = [&to[..], &[c % (parent.width() + 1)]].concat();
    let at = c % (node.width() + 1);
    let leaf = json!({"text": fresh, "id": null});
    let properties = [json!({}), json!({"bold": true}), json!({"id": [1], "bold": null})];
    match kind {
        0 | 1 => json!({"type": "insert_text", "path": path, "offset": at, "text": fresh}),
        2 => {
            let text = String::from_iter(node.string().chars().skip(at).take(2));
            json!({"type": "remove_text", "path": path, "offset": at, "text": text})
        }
        3 => json!({"type": "insert_node", "path": to, "node": leaf}),
        4 => json!({"type": "insert_node", "path": to, "node": {"children": [leaf]}}),
        5 => json!({"type": "remove_node", "path": path}),
        6 | 7 => json!({
            "type": "split_node", "path": path, "position": at, "properties": properties[b % 3],
        }),
        8..=10 => json!({"type": "merge_node", "path": path}),
        11 | 12 => json!({"type": "move_node", "path": path, "newPath": to}),
        _ => json!({
            "type": "set_node", "path": path,
            "properties": properties[b % 3], "newProperties": properties[c % 3],
        }),
    }
}

proptest! {
    #![proptest_config(laws::seeded(40))]

    #[test]
    fn the_laws_hold(
        draws in vec([0..14_usize, 0..999_usize, 0..999_usize, 0..999_usize], 0..45),
    ) {
        let start = paragraphs(&["abcdef", "ghi", "", "jklm"]);
        let (mut snapshot, mut log) = (start.clone(), Vec::new());
        for (draw, fresh) in draws.into_iter().zip('À'..) {
            let mut state = Slate::open(&snapshot).unwrap();
            let patch = Json::of(&operation(&state, draw, fresh)).unwrap();
            if state.apply(patch.to().unwrap()).is_ok() {
                snapshot = state.snapshot().unwrap();
                log.push(Patches::of(&[patch]).unwrap());
            }
        }
        laws::check::<Slate>(&start, &log);
    }
}
