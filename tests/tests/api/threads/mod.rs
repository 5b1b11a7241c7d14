//! Threads as real editors keep them: managing them, and finding and erasing the people in them.

mod conflicts;
mod products;
mod reindex;
mod remains;
mod shapes;

use annals_tests::*;

const GONE: &str = "gone-user";

fn erase(t: &Tenant, user: &str) -> Reply {
    t.post("/v1/erasures", json!({"kind": "user", "id": user}))
}

fn dry_run(t: &Tenant, user: &str) -> Reply {
    t.post("/v1/erasures", json!({"kind": "user", "id": user, "dryRun": true}))
}

fn release(t: &Tenant, hold: &str) {
    t.delete(&format!("/v1/holds/{hold}")).ok();
}

/// The text of each message in a person's export.
fn exported(t: &Tenant, user: &str) -> Vec<Value> {
    let export = t.get(&format!("/v1/users/{user}/export")).ok();
    let messages =
        export.array("documents").iter().flat_map(|doc| doc["messages"].as_array().unwrap());
    messages.map(|message| message["text"].clone()).collect()
}
