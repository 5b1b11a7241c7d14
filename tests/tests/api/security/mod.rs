//! What a customer's security review asks about: encryption, their own key, and signing in.

mod customer_key;
mod encryption;
mod forged_rows;
pub mod second_factor;
mod sessions;
mod single_sign_on;

use annals_tests::*;

use crate::governance::proofs::sql;

/// The details of the tenant's audit rows of one action, and why each was refused, oldest first.
fn audited(t: &Tenant, action: &str) -> Vec<Value> {
    let rows = t.list(&format!("/v1/audit?action={action}")).into_iter().rev();
    rows.map(|row| json!([row["details"], row["refusal"]])).collect()
}

#[track_caller]
pub fn wait_for_encryption(t: &Client) -> Reply {
    wait_for("all is under the newest key", || {
        Some(t.get("/v1/encryption").ok()).filter(|it| it["done"] == true)
    })
}

/// Every kind of content, in a tail, a segment and a sealed segment. Each has `marker`, and no id does.
fn furnish(t: &Tenant, marker: &str) {
    let long = format!("{marker} ").repeat(400);
    for (id, format, snapshot, patch) in [
        ("text", "text", json!(marker), json!({"at": 0, "insert": long})),
        (
            "json",
            "json-patch",
            json!({marker: 1}),
            json!({"op": "add", "path": "/a", "value": marker}),
        ),
        ("opaque", "opaque", json!(marker), json!(marker)),
    ] {
        t.create(id, format, snapshot);
        t.append(
            id,
            (1..=210)
                .map(|seq| entry(seq, if seq % 100 == 1 { json!([patch]) } else { json!([]) })),
        )
        .ok();
        t.compact();
        t.append(id, [entry(211, json!([patch]))]).ok();
        t.put(&format!("/v1/docs/{id}/comments/c"), json!({"createdAt": 1, "quote": marker})).ok();
    }
    t.put("/v1/docs/opaque/snapshots/211", json!({"snapshot": [marker]})).ok();
    t.put("/v1/docs/text/versions/sent", json!({"seq": 7})).ok();
    // A hold keeps the thread that this replaces.
    t.hold("document", "json");
    t.put("/v1/docs/json/comments/c", json!({"createdAt": 1, "text": marker})).ok();
    t.append("text", [insert(212, 0, marker)]).ok();
}

/// All that a tenant's key can read of its documents.
#[track_caller]
fn everything(t: &Tenant) -> Vec<String> {
    for doc in t.list("/v1/docs") {
        t.post(&format!("/v1/docs/{}/verify", doc["id"].as_str().unwrap()), "")
            .assert_has(json!({"ok": true}));
    }
    content(&t.get("/v1/export?snapshots=all").ok().text).into_iter().map(String::from).collect()
}

/// The numbers of the data keys that the tenant's blobs are under.
fn keys_in_use(t: &Tenant) -> Vec<String> {
    let columns = [
        ("segments", "data"),
        ("segments", "link"),
        ("snapshots", "data"),
        ("versions", "data"),
        ("comments", "thread"),
        ("kept_threads", "thread"),
        ("replay_cache", "data"),
        ("documents", "head_link"),
        ("documents", "floor_link"),
    ];
    let numbers = columns.map(|(table, column)| {
        format!("SELECT get_byte({column}, 1) FROM annals.{table} WHERE MINE")
    });
    sql(t, &(numbers.join(" UNION ") + " ORDER BY 1"))
}
