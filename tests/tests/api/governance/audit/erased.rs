//! The log after an erasure: whole, and without the name.

use annals_tests::*;

use super::{column, rows};

#[test]
fn rows_lose_an_erased_id_and_nothing_else() {
    let t = Database::fresh().node().tenant();
    let (db, doc, user) = (t.node().database(), unique(), unique());
    t.create(&doc, "text", json!(""));
    let patches = json!([{"at": 0, "insert": "a"}]);
    t.append(&doc, [json!({"seq": 1, "clientId": "c", "userId": user, "patches": patches})]).ok();
    let thread = json!({"createdAt": 1, "userId": user, "text": "b"});
    t.put(&format!("/v1/docs/{doc}/comments/t"), thread).ok();
    t.post(&format!("/v1/docs/{doc}/restore"), json!({"seq": 0, "userId": user})).ok();
    t.get(&format!("/v1/users/{user}/export")).ok();
    let tag = db.sql(&format!("SELECT annals.user_tag('{user}')")).concat();
    db.scan().assert_has(&[&tag]);

    for (kind, id, filter) in [("user", &user, "user"), ("document", &doc, "doc")] {
        let (query, field) = (format!("{filter}={id}"), format!("{filter}Id"));
        let mut before = rows(&t, &query);
        assert_eq!(column(&before, &field), json!([id]));
        let receipt = t.post("/v1/erasures", json!({"kind": kind, "id": id})).ok();

        let after = rows(&t, &query);
        before[0][&field] = Value::Null;
        assert_eq!(after[0], before[0]);
        let last = after.last().unwrap();
        assert_eq!(last["action"], format!("{kind}.erase"));
        assert_eq!(last[format!("{filter}Hash")], receipt["subject"]);
        assert!(!t.get("/v1/audit.csv").ok().text.contains(id));
        db.scan().assert_lacks(&[id, &tag]);
        t.get("/v1/users").ok().assert_has(json!({"items": []}));
        t.get("/v1/audit/verify").ok().assert_has(json!({"ok": true}));
    }
}
