//! After an erasure, the subject is in no table and everything else is as it was.

use super::*;

/// Long enough to be compressed, wherever it is stored.
fn content(marker: &str) -> String {
    format!("{marker} ").repeat(40)
}

/// Two documents by three users, with all that can name them.
fn scene() -> (Tenant, Database) {
    let db = Database::fresh();
    let t = db.node_with(&[("SNAPSHOT_EVERY", "2")]).tenant();
    for (doc, people) in [("doc-x", ["ann", "cy"]), ("doc-y", ["ann", "bob"])] {
        for person in people {
            write(&t, doc, &format!("user-{person}"), &content(&format!("{doc}-draft")));
        }
        let path = format!("/v1/docs/{doc}");
        t.put(&format!("{path}/versions/{doc}-label"), json!({"seq": 2})).ok();
        let length = t.state(doc, None).as_str().unwrap().len();
        let rewrite =
            json!([{"at": 0, "delete": length, "insert": content(&format!("{doc}-final"))}]);
        t.append(doc, [json!({"seq": 3, "clientId": "last", "patches": rewrite})]).ok();
        let remark =
            |person| message(&format!("user-{person}"), 1, &format!("{doc}-says-{person}"));
        discuss(&t, doc, json!(people.map(remark)));
        // These are audited.
        t.state(doc, 1);
        t.get(&format!("{path}/export")).ok();
    }
    (t, db)
}

fn of_doc(t: &Tenant, doc: &str) -> Vec<Value> {
    let lines = archive(t).into_iter();
    let mut lines = lines.skip_while(|line| line["type"] != "document" || line["id"] != doc);
    lines.next().into_iter().chain(lines.take_while(|line| line["type"] != "document")).collect()
}

/// Erases, and checks that `gone` was in the database and no longer is.
fn check(t: &Tenant, db: &Database, mut request: Value, gone: &[&str], staying: &[&str]) -> Value {
    db.scan().assert_has(gone);
    request["reason"] = json!(format!("case 12, about {}", request["id"]));
    let receipt = erase(t, request).assert_has(json!({"reason": r#"case 12, about "[erased]""#}));
    db.scan().assert_lacks(gone).assert_has(staying);
    let log = t.node().log();
    assert!(gone.iter().all(|marker| !log.contains(marker)), "{log}");
    counts(&receipt)
}

#[test]
fn a_document_leaves_no_trace() {
    let (t, db) = scene();
    let other = of_doc(&t, "doc-y");
    let gone = ["doc-x", "doc-x-draft", "doc-x-final", "doc-x-label", "doc-x-says", "user-cy"];
    let request = json!({"kind": "document", "id": "doc-x"});
    assert_eq!(
        check(&t, &db, request, &gone, &["doc-y-draft", "user-ann-email"]),
        json!({"documents": 1, "entries": 3, "snapshots": 2, "versions": 1, "comments": 1})
    );
    assert_eq!(archive(&t), other);
}

#[test]
fn a_history_leaves_no_trace() {
    let (t, db) = scene();
    let (other, messages) = (of_doc(&t, "doc-y"), messages_in(&t, "doc-x"));
    let gone = ["doc-x-draft", "doc-x-label", "user-cy-client"];
    let request = json!({"kind": "history", "id": "doc-x"});
    assert_eq!(
        check(&t, &db, request, &gone, &["doc-x-final", "doc-y-draft"]),
        json!({"documents": 1, "entries": 3, "snapshots": 2, "versions": 1})
    );
    assert_eq!(t.state("doc-x", None), content("doc-x-final"));
    assert_eq!((of_doc(&t, "doc-y"), messages_in(&t, "doc-x")), (other, messages));
}

#[test]
fn a_user_leaves_no_trace_but_what_they_wrote() {
    let (t, db) = scene();
    let mut expected = archive(&t);
    for line in &mut expected {
        if line["userId"] == "user-ann" {
            line.as_object_mut().unwrap().remove("userId");
            line["clientId"] = json!("");
        } else if line["type"] == "comment" {
            line["thread"]["messages"][0].as_object_mut().unwrap().remove("author");
        }
    }
    let gone = ["user-ann", "user-ann-client", "user-ann-name", "user-ann-email"];
    assert_eq!(
        check(&t, &db, user("user-ann"), &gone, &["doc-x-says-ann", "user-bob-email"]),
        json!({"documents": 2, "entries": 2, "comments": 2, "messages": 2})
    );
    // An export also has what its entries' hashes are made of, which an erasure changes.
    let content = |lines: Vec<Value>| {
        let fields = ["type", "id", "seq", "clientId", "userId", "createdAt", "patches", "thread"];
        let fields = fields.iter().chain(&["snapshot", "name", "state"]);
        Vec::from_iter(
            lines.iter().map(|it| Value::from_iter(fields.clone().map(|f| it[f].clone()))),
        )
    };
    assert_eq!(content(archive(&t)), content(expected));
}

#[test]
fn a_user_whose_messages_are_deleted_leaves_no_trace_of_those_either() {
    let (t, db) = scene();
    t.put("/v1/docs/doc-y/comments/solo", message("user-ann", 2, "solo-says-ann")).ok();
    let request = json!({"kind": "user", "id": "user-ann", "comments": "delete"});
    assert_eq!(
        check(&t, &db, request, &["user-ann", "says-ann"], &["doc-x-draft"]),
        json!({"documents": 2, "entries": 2, "comments": 3, "messages": 3})
    );
    assert_eq!(messages_in(&t, "doc-y"), json!([message("user-bob", 1, "doc-y-says-bob")]));
    assert_eq!(t.list("/v1/docs/doc-y/comments").len(), 1);
}
