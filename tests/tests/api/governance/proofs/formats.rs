//! Replaying finds no fault in the snapshots of any format, and the docs suffice to check a proof.

use annals_tests::*;

use super::{honest::assert_sound_everywhere, *};

/// Imports a history whose first third is old, and verifies it before and after that is cut off.
fn check(format: &str, start: Value, entries: &[Value]) {
    let (t, old) = (tenant(), entries.len() / 3);
    t.put("/v1/settings", json!({"snapshotEvery": 7})).ok();
    let mut archive =
        json!({"type": "document", "id": "a", "format": format, "snapshot": start}).to_string();
    for (seq, edit) in (1..).zip(entries) {
        let time = (seq <= old).then_some(seq);
        let line = json!({
            "type": "entry", "seq": seq, "clientId": "c", "userId": edit["userId"],
            "createdAt": time, "patches": edit["patches"],
        });
        archive += &format!("\n{line}");
    }
    t.post("/v1/import", archive).ok();
    t.put("/v1/docs/a/versions/middle", json!({"seq": entries.len() / 2})).ok();
    let kept = checkpoint(&t);
    assert_eq!(assert_sound_everywhere(&t, &kept)["snapshots"], entries.len() / 7 + 1);

    t.put("/v1/settings", json!({"retention": [{"prefix": "", "maxAgeDays": 1}]})).ok();
    t.post("/v1/retention/run", json!({})).ok();
    t.post("/v1/docs/a/restore", json!({"seq": old + 1})).ok();
    assert_eq!(assert_sound_everywhere(&t, &kept)["earliestSeq"], old);
}

#[test]
fn real_yjs_sessions_verify_before_and_after_a_cut() {
    let alphabets = json!({"ann": "abcé", "bo": "XYZ", "cy": "123語"});
    let input = json!({"seeds": [1, 2], "steps": 120, "alphabets": alphabets});
    for session in editor_script("yjs-edit.ts", &input).as_array().unwrap() {
        check("yjs", json!(""), session["entries"].as_array().unwrap());
    }
}

#[test]
fn a_real_slate_session_verifies_before_and_after_a_cut() {
    let start = json!([{"type": "paragraph", "children": [{"text": "0123"}]}]);
    let alphabets = json!({"ann": "abc😀", "bo": "xyzé\""});
    let input = json!({"seeds": [1], "steps": 50, "start": start, "alphabets": alphabets});
    check("slate", start, editor_script("slate-edit.ts", &input)[0].as_array().unwrap());
}

#[test]
fn json_patches_verify_before_and_after_a_cut() {
    let add = |n: u64| entry(n, json!([{"op": "add", "path": format!("/{}", n % 9), "value": n}]));
    check("json-patch", json!({"z": 1.0}), &Vec::from_iter((1..=40).map(add)));
}

#[test]
fn a_program_written_from_the_docs_checks_an_export_and_a_checkpoint() {
    let t = scene();
    t.append("a", [word(9, "é\"😀 ")]).ok();
    let kept = checkpoint(&t);
    let receipt = t.post("/v1/erasures", json!({"kind": "user", "id": "ann", "reason": "§ \"7\""}));
    let (key, archive) = (public_key(&t), export(&t));
    let input =
        json!({"key": key, "archive": archive, "checkpoint": kept, "receipt": receipt.ok().json()});
    let expected = json!({"head": kept["hash"], "digest": true, "signed": [true, true, true]});
    assert_eq!(editor_script("proofs.ts", &input), expected);
}
