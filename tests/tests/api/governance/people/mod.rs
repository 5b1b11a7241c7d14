//! Who wrote in a tenant, and one person's export.

mod directory;
mod export;

use annals_tests::*;

fn by(user: &str, seq: u64, patches: Value) -> Value {
    json!({"seq": seq, "clientId": format!("tab of {user}"), "userId": user, "patches": patches})
}

/// `essay` is by Ann and Bo, `notes` is Ann's, and Cy only comments on `brief`.
fn office() -> Tenant {
    let t = tenant();
    t.create("essay", "text", json!(""));
    let anonymous = json!({"seq": 4, "clientId": "guest", "patches": [{"at": 0, "insert": ">"}]});
    let entries = [
        by("ann", 1, json!([{"at": 0, "insert": "Dear all"}])),
        by("bo", 2, json!([{"at": 8, "insert": ", from Bo"}])),
        by("ann", 3, json!([{"at": 17, "insert": "!"}])),
        anonymous,
    ];
    t.append("essay", entries).ok();
    t.create("notes", "opaque", json!(0));
    t.fill("notes", 1..=3);
    t.create("brief", "opaque", json!(0));
    let messages = json!([
        {"author": {"id": "cy", "name": "Cy Twombly"}, "text": "Too short", "createdAt": 1000},
        {"author": {"id": "ann", "name": "Ann Lee"}, "text": "It is a brief", "createdAt": 2000},
    ]);
    t.put("/v1/docs/brief/comments/t", json!({"createdAt": 1000, "comments": messages})).ok();
    t
}
