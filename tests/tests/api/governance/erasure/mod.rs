//! Erasing documents, histories and users.

mod after_redaction;
mod history;
mod in_flight;
mod markers;
mod passages;
mod planted;
mod receipts;
mod requests;
mod resuming;
mod stale;
mod users;

use annals_tests::*;

/// Previews an erasure, makes it, and checks what holds for every receipt.
#[track_caller]
fn erase(t: &Tenant, request: Value) -> Reply {
    let mut dry = request.clone();
    dry["dryRun"] = json!(true);
    let before = archive(t);
    let preview = t.post("/v1/erasures", dry).assert_has(json!({"dryRun": true}));
    assert!(preview["signature"].is_null() && preview["receiptId"].is_null(), "{preview:?}");
    assert_eq!(archive(t), before, "a dry run changed something");

    let receipt = t.post("/v1/erasures", &request).assert_status(200).assert_has(json!({
        "kind": request["kind"], "subject": preview["subject"], "counts": preview["counts"],
    }));
    let id = encode(request["id"].as_str().unwrap());
    assert_eq!(&t.list(&format!("/v1/erasures?id={id}"))[0], receipt.json());
    receipt
}

fn user(id: &str) -> Value {
    json!({"kind": "user", "id": id})
}

/// The receipt's counts, less those that are 0.
fn counts(receipt: &Reply) -> Value {
    let counts = receipt["counts"].as_object().unwrap().clone();
    Value::Object(counts.into_iter().filter(|(_, count)| *count != 0).collect())
}

/// The content of the tenant's export.
fn archive(t: &Tenant) -> Vec<Value> {
    let export = t.get("/v1/export?snapshots=all").ok().text;
    let lines = export.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let types = ["document", "entry", "snapshot", "comment", "version"];
    lines.filter(|line| types.iter().any(|name| line["type"] == *name)).collect()
}

/// Has `user` put `text` at the start of a `text` document, which is created if need be.
fn write(t: &Tenant, doc: &str, user: &str, text: &str) {
    t.put(&format!("/v1/docs/{doc}"), json!({"format": "text", "snapshot": ""})).ok();
    let (seq, patches) = (t.head(doc) + 1, json!([{"at": 0, "insert": text}]));
    let client = format!("{user}-client");
    t.append(doc, [json!({"seq": seq, "clientId": client, "userId": user, "patches": patches})])
        .ok();
}

fn message(user: &str, at: impl Into<Value>, text: &str) -> Value {
    let author =
        json!({"id": user, "name": format!("{user}-name"), "email": format!("{user}-email")});
    json!({"createdAt": at.into(), "author": author, "text": text})
}

fn anonymous(at: impl Into<Value>, text: &str) -> Value {
    json!({"createdAt": at.into(), "text": text})
}

/// Saves the thread `c`, and returns the messages that it then has.
fn discuss(t: &Tenant, doc: &str, messages: Value) -> Value {
    t.put(&format!("/v1/docs/{doc}/comments/c"), json!({"createdAt": 1, "messages": messages}))
        .ok();
    messages_in(t, doc)
}

fn messages_in(t: &Tenant, doc: &str) -> Value {
    t.get(&format!("/v1/docs/{doc}/comments/c"))["messages"].clone()
}

/// The `userId` of each entry.
fn writers(t: &Tenant, doc: &str) -> Value {
    t.entries(doc).iter().map(|entry| entry["userId"].clone()).collect()
}

/// Places a hold, and returns what releases it.
fn hold<'a>(t: &'a Tenant, kind: &str, id: &str) -> impl FnOnce() + use<'a> {
    let id = (kind != "tenant").then_some(id);
    let placed = t.post("/v1/holds", json!({"kind": kind, "id": id, "reason": "a case"})).ok();
    move || drop(t.delete(&format!("/v1/holds/{}", placed.str("holdId"))).ok())
}
