use serde_json::{Value, json};

use super::ProseMirror;
use crate::{Attributable, Json, Limit, Patches, Purpose, Replayer, Seq, format::laws};

pub fn schema() -> Value {
    json!({
        "nodes": {
            "doc": {"content": "block+", "attrs": {"lang": {"default": null}}},
            "paragraph": {"content": "inline*", "group": "block"},
            "heading": {"content": "inline*", "group": "block", "attrs": {"level": {"default": 1}}},
            "blockquote": {"content": "block+", "group": "block"},
            "code_block": {"content": "text*", "group": "block", "marks": ""},
            "image": {"inline": true, "group": "inline", "attrs": {"src": {}}},
            "text": {"group": "inline"},
        },
        "marks": {"code": {"excludes": "_"}, "em": {}, "link": {"attrs": {"href": {}}}},
    })
}

fn line(kind: &str, text: &str) -> Value {
    json!({"type": kind, "content": [{"type": "text", "text": text}]})
}

fn snapshot(blocks: &[Value]) -> Json {
    Json::of(&json!({"schema": schema(), "doc": {"type": "doc", "content": blocks}})).unwrap()
}

fn log(steps: &[Value]) -> Vec<Patches> {
    steps.iter().map(|step| Patches::of(&[step]).unwrap()).collect()
}

fn refusal(step: Value) -> String {
    let start = snapshot(&[line("paragraph", "A😀B"), line("code_block", "x")]);
    let mut replica = Replayer::of::<ProseMirror>().open(&start).unwrap();
    replica.apply(&log(&[step])[0]).unwrap_err().to_string()
}

fn history() -> Vec<Patches> {
    let around = |from: usize, to: usize, inset: usize, node: Value| {
        json!({"stepType": "replaceAround", "from": from, "to": to, "gapFrom": from + inset, "gapTo": to - inset,
            "insert": 1, "slice": {"content": [node]}, "structure": true})
    };
    let blank = json!({"type": "paragraph"});
    log(&[
        json!({"stepType": "replace", "from": 8, "to": 8, "slice": {"content": [{"type": "text", "text": " three"}]}}),
        json!({"stepType": "replace", "from": 5, "to": 5, "slice": {"content": [blank, blank], "openStart": 1, "openEnd": 1}}),
        around(0, 6, 1, json!({"type": "heading"})),
        around(6, 17, 0, json!({"type": "blockquote"})),
        json!({"stepType": "attr", "pos": 0, "attr": "level", "value": 2}),
        json!({"stepType": "markSet", "steps": [{"stepType": "addMark", "from": 2, "to": 10, "mark": {"type": "em"}}]}),
        json!({"stepType": "replace", "from": 1, "to": 1, "slice": {"content": [{"type": "image", "attrs": {"src": "a.png"}}]}}),
        json!({"stepType": "addNodeMark", "pos": 1, "mark": {"type": "link", "attrs": {"href": "/"}}}),
        json!({"stepType": "docAttr", "attr": "lang", "value": "en"}),
        json!({"stepType": "removeMark", "from": 0, "to": 4, "mark": {"type": "em"}}),
        json!({"stepType": "removeNodeMark", "pos": 1, "mark": {"type": "link", "attrs": {"href": "/"}}}),
    ])
}

#[test]
fn all_kinds_of_step_keep_the_laws() {
    let laws = laws::Laws { rough_size: true, ..Default::default() };
    let last: Value = laws
        .check::<ProseMirror>(&snapshot(&[line("paragraph", "one two")]), &history())
        .to()
        .unwrap();
    assert_eq!(last["doc"]["attrs"]["lang"], "en");
    assert_eq!(last["doc"]["content"][0]["attrs"]["level"], 2);
    assert_eq!(last["doc"]["content"][1]["content"][0]["content"][1]["text"], "o three");
}

#[test]
fn text_keeps_its_writer_through_replace_around() {
    let entries = laws::entries(&history());
    let tracker = laws::tracked::<ProseMirror>(
        &snapshot(&[line("paragraph", "one two")]),
        &entries,
        Purpose::Blame,
    );
    let spans = tracker.blame(Seq::ZERO).unwrap();
    let written = spans.iter().filter(|span| span.text.as_deref() != Some("\n"));
    let written = Vec::from_iter(
        written.map(|it| (it.text.as_deref().unwrap(), it.user_id.as_ref().map(|it| it.as_str()))),
    );
    assert_eq!(written, [("one ", None), ("two", None), (" three", Some("ann"))]);
}

#[test]
fn refusals_name_the_cause() {
    let replace =
        |from, to, slice| json!({"stepType": "replace", "from": from, "to": to, "slice": slice});
    let text = |marks| json!({"content": [{"type": "text", "text": "x", "marks": marks}]});
    for (step, cause) in [
        (replace(0, 10, json!(null)), "`to` is 10, past the end of the document, whose size is 9"),
        (replace(2, 1, json!(null)), "`to` is before `from`"),
        (replace(0, 1, json!(null)), "does not fit positions that are 0 and 1 deep"),
        (replace(3, 3, text(json!([]))), "splits a surrogate pair"),
        (replace(0, 0, text(json!([]))), "allows no `text` in `doc`"),
        (
            replace(7, 7, text(json!([{"type": "em"}]))),
            "no content with the mark `em` in `code_block`",
        ),
        (replace(1, 1, text(json!([{"type": "bold"}]))), "slice: the schema has no mark `bold`"),
        (
            replace(1, 1, json!({"content": [], "openStart": 1, "openEnd": 1})),
            "open deeper than its content",
        ),
        (
            json!({"stepType": "replace", "from": 1, "to": 2, "structure": true}),
            "would overwrite content",
        ),
        (replace(0, 9, json!(null)), "requires more content in `doc`"),
        (json!({"stepType": "attr", "pos": 1, "attr": "a"}), "no node but text"),
        (json!({"stepType": "addMark", "from": 1, "to": 2}), "needs `mark`"),
        (json!({"stepType": "setDocAttr"}), "unknown variant `setDocAttr`"),
    ] {
        let refusal = refusal(step);
        assert!(refusal.contains(cause), "{refusal}");
    }
}

#[test]
fn a_document_moves_to_a_schema_that_it_fits() {
    let mut later = schema();
    later["nodes"]["paragraph"]["attrs"] = json!({"align": {"default": "left"}});
    later["nodes"]["aside"] = json!({"content": "inline*", "group": "block"});
    let moved =
        |schema: &Value| json!({"stepType": "replace", "from": 0, "to": 0, "schema": schema});
    let aside = json!({"stepType": "replace", "from": 0, "to": 0, "slice": {"content": [line("aside", "new")]}});
    let (start, steps) = (snapshot(&[line("paragraph", "old")]), log(&[moved(&later), aside]));
    let mut replica = Replayer::of::<ProseMirror>().open(&start).unwrap();
    steps.iter().for_each(|step| replica.apply(step).unwrap());
    let state: Value = replica.snapshot().unwrap().to().unwrap();
    assert_eq!(
        (&state["schema"], &state["doc"]["content"][1]["attrs"]),
        (&later, &json!({"align": "left"}))
    );

    replica.apply(&laws::restore::<ProseMirror>(&start, &steps)).unwrap();
    let state: Value = replica.snapshot().unwrap().to().unwrap();
    assert_eq!((&state["schema"], state["doc"]["content"].as_array().unwrap().len()), (&later, 1));

    later["nodes"].as_object_mut().unwrap().remove("code_block");
    assert!(
        refusal(moved(&later))
            .contains("does not fit the new schema: the schema has no node `code_block`")
    );
}

#[test]
fn short_steps_that_each_visit_the_whole_document_are_refused() {
    let mut replica = Replayer::of::<ProseMirror>()
        .open(&snapshot(&vec![json!({"type": "paragraph"}); 100_000]))
        .unwrap();
    let step = json!({"stepType": "addMark", "from": 0, "to": 200_000, "mark": {"type": "em"}});
    assert_eq!(
        replica.apply(&Patches::of(&vec![step; 100_000]).unwrap()),
        Err(Limit::EntryWork.into())
    );
}

#[test]
fn a_restore_of_very_many_blocks_fits_in_an_entry() {
    let blocks =
        |text| Vec::from_iter((0..10_000).map(|it| line("paragraph", &format!("{it} {text}"))));
    let [old, present] = ["old", "new"].map(|text| snapshot(&blocks(text)));
    let mut replica = Replayer::of::<ProseMirror>().open(&present).unwrap();
    replica.apply(&ProseMirror::restore(&present, &old, &Default::default()).unwrap()).unwrap();
    assert_eq!(replica.matches(&old), Ok(true));
}

#[test]
fn a_dragged_letter_keeps_its_writer() {
    let typed = |at, text| json!({"stepType": "replace", "from": at, "to": at, "slice": {"content": [{"type": "text", "text": text}]}});
    let drag = [json!({"stepType": "replace", "from": 1, "to": 2}), typed(5, "x")];
    let entries =
        laws::entries(&[Patches::of(&[typed(1, "x")]).unwrap(), Patches::of(&drag).unwrap()]);
    let start = snapshot(&[line("paragraph", " and ")]);
    let spans =
        laws::tracked::<ProseMirror>(&start, &entries, Purpose::Blame).blame(Seq::ZERO).unwrap();
    let letter = spans.iter().find(|span| span.text.as_deref() == Some("x")).unwrap();
    assert_eq!(letter.user_id, entries[0].user_id);
}

#[test]
fn an_undo_keeps_the_writer_of_what_another_pasted_meanwhile() {
    let sentence = json!({"content": [{"type": "text", "text": "A sentence of Ann's. "}]});
    let put = |at| json!({"stepType": "replace", "from": at, "to": at, "slice": sentence});
    let (cut, idle) = (
        json!({"stepType": "replace", "from": 1, "to": 22}),
        json!({"stepType": "docAttr", "attr": "lang"}),
    );
    let writers = |last| {
        let entries = laws::entries(&log(&[put(1), cut.clone(), put(5), idle.clone(), last]));
        let start = snapshot(&[line("paragraph", "one two")]);
        let spans = laws::tracked::<ProseMirror>(&start, &entries, Purpose::Blame)
            .blame(Seq::ZERO)
            .unwrap();
        Vec::from_iter(spans.into_iter().filter_map(|span| Some(span.user_id?.to_string())))
    };
    assert_eq!(writers(put(1)), ["ann", "ann"]);
    assert_eq!(writers(put(29)), ["ann", "bo"], "a paste elsewhere is a copy");
}
