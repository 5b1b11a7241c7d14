//! What a cut leaves in the database, and what it makes of a damaged document.

use base64::prelude::{BASE64_STANDARD, Engine};

use super::*;

/// Yjs updates of client 1: typing `keep` and `word`, deleting `word`, and the state after both
/// from an editor that collects no garbage.
fn yjs_updates(word: &str) -> [String; 3] {
    let length = word.len() as u8;
    let blocks = [b"\x01\x01\x01\0\x04\x01\x04text", &[4 + length][..], b"keep", word.as_bytes()];
    let (blocks, deletion) = (blocks.concat(), [1, 1, 1, 4, length]);
    [[&blocks[..], &[0]], [&[0], &deletion], [&blocks, &deletion]]
        .map(|parts| BASE64_STANDARD.encode(parts.concat()))
}

#[test]
fn what_is_dropped_is_in_no_table_yjs_deleted_text_included() {
    let db = Database::fresh();
    let t = db.node().tenant();
    for (id, word) in [("replayed", "FIRSTSECRET"), ("uncollected", "SECONDSECRET")] {
        let [typed, deleted, state] = yjs_updates(word);
        let line = |seq: u64, update: &str| {
            json!({"type": "entry", "seq": seq, "clientId": "GONECLIENT", "userId": "GONEUSER",
                   "createdAt": "2020-01-01T00:00:00Z", "patches": [update]})
        };
        let start = json!({"type": "document", "id": id, "format": "yjs", "snapshot": ""});
        import(&t, [start, line(1, &typed), line(2, &deleted)]);
        if id == "uncollected" {
            t.put("/v1/docs/uncollected/snapshots/2", json!({"snapshot": state})).ok();
        }
    }
    aged(&t, "IDLEDOCUMENT", "text", &TEN);
    let idle = json!({"prefix": "I", "eraseIdleAfterDays": 1});
    set_rules(&t, json!([{"prefix": "", "maxAgeDays": 30}, idle]));

    let markers = ["FIRSTSECRET", "SECONDSECRET", "GONECLIENT", "GONEUSER", "IDLEDOCUMENT"];
    db.scan().assert_has(&markers);
    run(&t);
    db.scan().assert_lacks(&markers);
    for id in ["replayed", "uncollected"] {
        t.get(&format!("/v1/docs/{id}/state")).assert_has(json!({"json": {"text": "keep"}}));
    }
}

#[test]
fn a_forged_document_is_reported_and_left_as_evidence_while_the_rest_are_cut() {
    let t = tenant_on(&Node::shared());
    ["author", "head", "row", "sound"].into_iter().for_each(|id| aged(&t, id, "text", &TEN));
    set_rules(&t, json!([{"prefix": "", "maxAgeDays": 60, "eraseIdleAfterDays": 30}]));
    let doc = |id| format!("annals.documents WHERE tenant_id = '{}' AND id = '{id}'", t.id());
    let change = |table: &str, set: &str, id| {
        let sql =
            format!("UPDATE {table} SET {set} WHERE doc_key = (SELECT doc_key FROM {})", doc(id));
        t.node().database().sql(&sql);
    };
    change("annals.actors", "user_id = 'bo'", "author");
    change("annals.documents", "updated_at = '2001-01-01'", "head");
    change("annals.documents", "floor_link = 'short'", "row");

    let report = t.post("/v1/retention/run", json!({})).assert_has(json!({"failed": 3}));
    let reason = report["outcomes"][0]["reason"].as_str().unwrap();
    assert!(reason.contains("up to seq 10 was changed outside Annals"), "{reason}");
    let floor = |id| t.node().database().sql(&format!("SELECT earliest_seq FROM {}", doc(id)));
    assert_eq!(["author", "head", "row", "sound"].map(floor), [["0"], ["0"], ["0"], ["5"]]);
}
