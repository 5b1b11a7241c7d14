//! The audit log.

mod acts;
mod erased;
mod listing;
mod reads;
mod tampering;

use annals_tests::*;

/// The rows that `query` selects, oldest first.
fn rows(t: &Tenant, query: &str) -> Vec<Value> {
    t.list(&format!("/v1/audit?{query}")).into_iter().rev().collect()
}

fn column(rows: &[Value], field: &str) -> Value {
    rows.iter().map(|row| row[field].clone()).collect()
}

/// A new key with these scopes, and its name in the log.
fn key(t: &Tenant, name: &str, scopes: &[&str]) -> (Client, String) {
    let key = t.post("/v1/keys", json!({"name": name, "scopes": scopes})).ok();
    (t.with_key(key.str("apiKey")), format!("key:{}", key.str("keyId")))
}

/// Adds a `document.import` row for each id, in one request.
pub fn import_empty(t: &Tenant, ids: impl IntoIterator<Item = impl AsRef<str>>) {
    let line = |id: &str| format!("{}\n", json!({"type": "document", "id": id, "snapshot": 0}));
    t.post("/v1/import", String::from_iter(ids.into_iter().map(|id| line(id.as_ref())))).ok();
}
