//! Tiptap's, Liveblocks' and BlockNote's threads keep their published types, whatever Annals does.

use annals_tests::*;

use super::{GONE, erase, exported, release};

const API: &str = "/v1/docs/a/comments/t";

/// The thread as it is stored after each step. The last two are what each kind of erasure leaves.
fn work_through(sample: &Value) -> Vec<Value> {
    let t = tenant();
    t.create("a", "text", json!(""));
    t.put(API, sample.clone()).ok();
    let (admin, page) = (t.member("admin"), t.page("/docs/a/comments/t"));
    let stored = || t.get(API).ok().json().clone();
    let act = |query: &str, verb: &str, text: &str| {
        let (before, form) = (stored(), admin.form(&format!("{page}{query}"), verb));
        admin.send_form(&form.with(&[("text", text)])).assert_status(303);
        assert_ne!(stored(), before, "{verb}");
        assert_ne!(stored()["updatedAt"], sample["updatedAt"], "{verb}");
        stored()
    };
    let listed = |show: &str| admin.get(&t.page(&format!("/comments?show={show}"))).ok();
    listed("open")
        .assert_shows(&[">Is it final?<", ">Not yet", "This message was deleted."])
        .assert_hides(&["Withdrawn", "Anonymous or erased"]);

    let mut steps = vec![
        sample.clone(),
        act("", "/reply", "Soon\r\nI hope"),
        act("?edit=0", "/edit", "Is it done?"),
        act("", "/resolve", ""),
    ];
    listed("resolved").assert_shows(&[">Is it done?<", ">Soon\nI hope<"]);
    steps.push(act("", "/reopen", ""));
    listed("resolved").assert_hides(&["Is it done?"]);
    assert_eq!(exported(&t, GONE), ["Is it done?"]);

    let (hold, whole) = (t.hold("user", GONE), stored());
    erase(&t, GONE).assert_problem(409, "legal_hold");
    t.post("/v1/erasures", json!({"kind": "document", "id": "a"}))
        .assert_problem(409, "legal_hold");
    assert_eq!(stored(), whole);
    release(&t, &hold);

    let other = tenant();
    other.create("a", "text", json!(""));
    other.put(API, whole).ok();
    for (t, fate) in [(&t, "anonymize"), (&other, "delete")] {
        let receipt =
            t.post("/v1/erasures", json!({"kind": "user", "id": GONE, "comments": fate})).ok();
        assert_eq!(
            (&receipt["counts"]["messages"], &receipt["remains"]),
            (&json!(1), &Value::Null)
        );
        let left = t.get(API).ok().assert_hides(&[GONE, "Gone User", "gone.png"]);
        let left = left.assert_shows(&[r#""ann""#, "Not yet", "I hope"]);
        assert_eq!(left.text.contains("Is it done?"), fate == "anonymize");
        t.get("/v1/users/annals%3Aerased").assert_status(404);
        steps.push(left.json().clone());
    }
    steps
}

fn assert_blocknote_reads(product: &str, steps: &[Value]) {
    let admin = steps[1]["comments"].as_array().unwrap().last().unwrap();
    let admin = admin["userId"].as_str().or(admin["data"]["userId"].as_str()).unwrap();
    let said = |by: &str, text: &str, reacted: &[&str]| json!({"by": by, "text": text, "reacted": reacted, "isDated": true});
    let (reply, answer) = (said(admin, "Soon\nI hope", &[]), said("ann", "Not yet", &["bo"]));
    let everyone =
        [said(GONE, "Is it done?", &[]), said("ann", "Not yet", &[GONE, "bo"]), reply.clone()];
    let expected = json!([
        {"resolved": true, "comments": everyone},
        {"resolved": false, "comments": everyone},
        {"resolved": false, "comments": [said("annals:erased", "Is it done?", &[]), answer, reply]},
        {"resolved": false, "comments": [answer, reply]},
    ]);
    let cases: Value = steps[3..].iter().map(|thread| json!([product, thread])).collect();
    assert_eq!(editor_script("threads/blocknote-read.ts", &cases), expected, "{product}");
}

#[test]
fn a_thread_keeps_its_published_type_through_every_change() {
    let samples = editor_script("threads/samples.ts", &Value::Null);
    let (mut cases, mut are_valid) = (Vec::new(), Vec::new());
    for product in ["tiptap", "liveblocks", "blocknote", "blocknoteOnTiptap"] {
        eprintln!("For {product}:");
        let steps = work_through(&samples[product]);
        if product.starts_with("blocknote") {
            assert_blocknote_reads(product, &steps);
        }
        // The check must notice a field that is missing, and one too many.
        let (mut lacking, mut surplus) = (steps[1].clone(), steps[1].clone());
        lacking["comments"][0].as_object_mut().unwrap().remove("createdAt");
        surplus["isResolved"] = json!(true);
        let valid = steps.into_iter().map(|thread| (thread, true));
        for (thread, is_valid) in valid.chain([(lacking, false), (surplus, false)]) {
            cases.push(json!([product, thread]));
            are_valid.push(is_valid);
        }
    }
    let errors = editor_script("threads/typecheck.ts", &json!(cases));
    for (index, is_valid) in are_valid.into_iter().enumerate() {
        assert_eq!(errors[index] == json!([]), is_valid, "{} in {}", errors[index], cases[index]);
    }
}
