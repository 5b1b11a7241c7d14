//! `slate`, compared with the real editor.

use annals_tests::*;

const ALPHABETS: [(&str, &str); 2] = [("ann", "abc😀"), ("bo", "xyzé\"")];

fn paragraph(text: &str) -> Value {
    json!({"type": "paragraph", "children": [{"text": text}]})
}

/// The text of some spans or changes, less those of one `op` and the line feeds between blocks.
fn joined(runs: &[Value], without: &str) -> String {
    let runs = runs.iter().filter(|run| run["op"] != without);
    String::from_iter(runs.map(|run| run["text"].as_str().unwrap())).replace('\n', "")
}

/// Each user types an alphabet of their own, so a character tells who wrote it.
fn author(character: char) -> Value {
    json!(ALPHABETS.iter().find(|(_, letters)| letters.contains(character)).map(|(user, _)| user))
}

#[test]
fn random_editing_agrees_with_slate_and_slate_can_apply_a_restore() {
    let start = json!([paragraph("0123"), paragraph("456"), paragraph("789")]);
    let alphabets = Value::from_iter(ALPHABETS);
    let input = json!({"seeds": [1, 2, 3, 4], "steps": 50, "start": start, "alphabets": alphabets});
    let t = Node::memory_with(&[("SNAPSHOT_EVERY", "7")]).tenant();
    let (mut restores, mut restored) = (Vec::new(), Vec::new());
    for (doc, steps) in
        editor_script("slate-edit.ts", &input).as_array().unwrap().iter().enumerate()
    {
        let (doc, steps) = (&doc.to_string(), steps.as_array().unwrap());
        let get = |route: &str| t.get(&format!("/v1/docs/{doc}/{route}")).ok();
        t.create(doc, "slate", start.clone());
        let entries = (1..).zip(steps).map(|(seq, step): (u64, _)| {
            json!({"seq": seq, "clientId": "c", "userId": step["userId"], "patches": step["patches"]})
        });
        t.append(doc, entries).ok();
        for (seq, step) in (1..).zip(steps) {
            assert_eq!(t.state(doc, seq), step["state"], "document {doc} at {seq}");
        }
        for seq in [40, 25, 10] {
            let (old, last) = (&steps[seq - 1], &steps[49]);
            let blame = get(&format!("blame?seq={seq}"));
            assert_eq!(joined(blame.array("spans"), ""), old["text"]);
            for span in blame.array("spans") {
                let mut typed = span["text"].as_str().unwrap().chars().filter(|&it| it != '\n');
                assert!(typed.all(|it| author(it) == span["userId"]), "{span}");
            }
            let diff = get(&format!("diff?from={seq}&to=50"));
            assert_eq!(joined(diff.array("changes"), "insert"), old["text"]);
            assert_eq!(joined(diff.array("changes"), "delete"), last["text"]);
        }
        for seq in [40, 10] {
            let state = t.state(doc, None);
            t.post(&format!("/v1/docs/{doc}/restore"), json!({"seq": seq})).ok();
            assert_eq!(t.state(doc, None), steps[seq - 1]["state"]);
            let patches = t.entries(doc).pop().unwrap()["patches"].take();
            restores.push(json!({"state": state, "patches": patches}));
            restored.push(steps[seq - 1]["state"].clone());
        }
    }
    assert_eq!(editor_script("slate-apply.ts", &json!(restores)), json!(restored));
}

#[test]
fn a_refused_last_operation_leaves_no_mark() {
    for t in each_storage() {
        t.create("a", "slate", json!([paragraph("Hi")]));
        let typed = json!({"type": "insert_text", "path": [0, 0], "offset": 2, "text": "!"});
        t.append("a", [entry(1, json!([typed, {"type": "merge_node", "path": [1]}]))])
            .assert_problem(422, "invalid_patch")
            .assert_detail("patches[1]: there is no node at [1]");
        t.append("a", [entry(1, json!([typed]))]).ok();
        assert_eq!(t.state("a", None), json!([paragraph("Hi!")]));
    }
}

#[test]
fn moves_that_nest_past_the_limit_are_refused() {
    for t in each_storage() {
        t.create("a", "slate", json!([paragraph("Hi")]));
        let wrap = [
            json!({"type": "insert_node", "path": [1], "node": {"children": []}}),
            json!({"type": "move_node", "path": [0], "newPath": [1, 0]}),
        ];
        let wraps = |count: usize| Value::from_iter(wrap.iter().cycle().take(2 * count).cloned());
        t.append("a", [entry(1, wraps(254))]).ok();
        t.append("a", [entry(2, wraps(1))]).assert_problem(413, "too_large");
        assert_eq!(t.get("/v1/docs/a/state").ok().text.matches("children").count(), 255);
        assert_eq!(joined(t.get("/v1/docs/a/blame").ok().array("spans"), ""), "Hi");
        t.post("/v1/docs/a/restore", json!({"seq": 0})).ok();
        assert_eq!(t.state("a", None), json!([paragraph("Hi")]));
    }
}
