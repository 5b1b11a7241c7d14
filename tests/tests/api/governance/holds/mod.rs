//! Legal holds: what they cover, what they refuse and what they keep.

mod coverage;
mod export;
mod races;
mod register;
mod threads;

use annals_tests::*;

/// Each kind of hold, with an id that makes it cover the document `case/1` of [`furnish`].
const KINDS: [(&str, &str); 4] =
    [("document", "case/1"), ("prefix", "case/"), ("user", "ann"), ("tenant", "")];

/// Creates a document by `ann` with all that can be destroyed, and returns its path.
fn furnish(t: &Tenant, doc: &str) -> String {
    let path = format!("/v1/docs/{}", encode(doc));
    t.create(doc, "opaque", json!("first"));
    t.fill(doc, 1..=3);
    t.put(&format!("{path}/snapshots/2"), json!({"snapshot": "second"})).ok();
    t.put(&format!("{path}/versions/signed"), json!({"seq": 2})).ok();
    t.put(&format!("{path}/comments/t"), thread("bo", "as first said")).ok();
    path
}

fn thread(user: &str, text: &str) -> Value {
    json!({"createdAt": 1, "comments": [{"userId": user, "text": text}]})
}

/// The history and the named version of a document from [`furnish`].
fn contents(t: &Tenant, path: &str) -> [String; 3] {
    ["", "/history", "/versions/signed"].map(|part| t.get(&format!("{path}{part}")).text)
}

fn release(t: &Tenant, hold: &str) {
    t.delete(&format!("/v1/holds/{hold}")).assert_status(204);
}

/// Rows of one of the tenant's tables, as the given columns.
fn rows(t: &Tenant, columns: &str, table: &str, rest: &str) -> Vec<String> {
    let query = format!("SELECT {columns} FROM annals.{table} WHERE tenant_id = '{}'", t.id());
    t.node().database().sql(&format!("{query} {rest}"))
}
